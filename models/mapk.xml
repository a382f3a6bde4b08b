<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="mapk" name="MAPK cascade with negative feedback" timeUnits="second" substanceUnits="substance"
         extentUnits="substance" volumeUnits="litre">
    <notes>
      <body xmlns="http://www.w3.org/1999/xhtml">
        <p>A three-tier kinase cascade that oscillates because active ERK inhibits the first step. Concentrations are
          in nM.</p>
        <p>Equations and constants: B. N. Kholodenko, "Negative feedback and ultrasensitivity can bring about
          oscillations in the mitogen-activated protein kinase cascades", Eur. J. Biochem. 267, 1583-1588 (2000). Its
          MKKK, MKK and MAPK are called RAF, MEK and ERK here.</p>
      </body>
    </notes>
    <listOfFunctionDefinitions>
      <functionDefinition id="saturation">
        <math xmlns="http://www.w3.org/1998/Math/MathML"><lambda>
          <bvar><ci>x</ci></bvar><bvar><ci>K</ci></bvar>
          <apply><divide/><ci>x</ci><apply><plus/><ci>K</ci><ci>x</ci></apply></apply>
        </lambda></math>
      </functionDefinition>
      <functionDefinition id="inhibition">
        <math xmlns="http://www.w3.org/1998/Math/MathML"><lambda>
          <bvar><ci>x</ci></bvar><bvar><ci>K</ci></bvar><bvar><ci>h</ci></bvar>
          <apply><divide/><cn>1</cn><apply><plus/><cn>1</cn><apply><power/><apply><divide/><ci>x</ci><ci>K</ci></apply><ci>h</ci></apply></apply></apply>
        </lambda></math>
      </functionDefinition>
    </listOfFunctionDefinitions>
    <listOfUnitDefinitions>
      <unitDefinition id="substance">
        <listOfUnits><unit kind="mole" exponent="1" scale="-9" multiplier="1"/></listOfUnits>
      </unitDefinition>
    </listOfUnitDefinitions>
    <listOfCompartments>
      <compartment id="cell" spatialDimensions="3" size="1" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="RAF" name="Inactive RAF" compartment="cell" initialConcentration="90"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="pRAF" name="Active RAF" compartment="cell" initialConcentration="10"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="MEK" name="Inactive MEK" compartment="cell" initialConcentration="280"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="pMEK" name="Singly phosphorylated MEK" compartment="cell" initialConcentration="10"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="ppMEK" name="Active MEK" compartment="cell" initialConcentration="10"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="ERK" name="Inactive ERK" compartment="cell" initialConcentration="280"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="pERK" name="Singly phosphorylated ERK" compartment="cell" initialConcentration="10"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="ppERK" name="Active ERK" compartment="cell" initialConcentration="10"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="V1" value="2.5" constant="true"/>
      <parameter id="KI" value="9" constant="true"/>
      <parameter id="n" value="1" constant="true"/>
      <parameter id="K1" value="10" constant="true"/>
      <parameter id="V2" value="0.25" constant="true"/>
      <parameter id="K2" value="8" constant="true"/>
      <parameter id="k3" value="0.025" constant="true"/>
      <parameter id="K3" value="15" constant="true"/>
      <parameter id="k4" value="0.025" constant="true"/>
      <parameter id="K4" value="15" constant="true"/>
      <parameter id="V5" value="0.75" constant="true"/>
      <parameter id="K5" value="15" constant="true"/>
      <parameter id="V6" value="0.75" constant="true"/>
      <parameter id="K6" value="15" constant="true"/>
      <parameter id="k7" value="0.025" constant="true"/>
      <parameter id="K7" value="15" constant="true"/>
      <parameter id="k8" value="0.025" constant="true"/>
      <parameter id="K8" value="15" constant="true"/>
      <parameter id="V9" value="0.5" constant="true"/>
      <parameter id="K9" value="15" constant="true"/>
      <parameter id="V10" value="0.5" constant="true"/>
      <parameter id="K10" value="15" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="v1" reversible="false">
        <listOfReactants><speciesReference species="RAF" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="pRAF" stoichiometry="1" constant="true"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="ppERK"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>V1</ci><apply><ci>saturation</ci><ci>RAF</ci><ci>K1</ci></apply><apply><ci>inhibition</ci><ci>ppERK</ci><ci>KI</ci><ci>n</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v2" reversible="false">
        <listOfReactants><speciesReference species="pRAF" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="RAF" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>V2</ci><apply><ci>saturation</ci><ci>pRAF</ci><ci>K2</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v3" reversible="false">
        <listOfReactants><speciesReference species="MEK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="pMEK" stoichiometry="1" constant="true"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="pRAF"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k3</ci><ci>pRAF</ci><apply><ci>saturation</ci><ci>MEK</ci><ci>K3</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v4" reversible="false">
        <listOfReactants><speciesReference species="pMEK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="ppMEK" stoichiometry="1" constant="true"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="pRAF"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k4</ci><ci>pRAF</ci><apply><ci>saturation</ci><ci>pMEK</ci><ci>K4</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v5" reversible="false">
        <listOfReactants><speciesReference species="ppMEK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="pMEK" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>V5</ci><apply><ci>saturation</ci><ci>ppMEK</ci><ci>K5</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v6" reversible="false">
        <listOfReactants><speciesReference species="pMEK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="MEK" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>V6</ci><apply><ci>saturation</ci><ci>pMEK</ci><ci>K6</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v7" reversible="false">
        <listOfReactants><speciesReference species="ERK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="pERK" stoichiometry="1" constant="true"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="ppMEK"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k7</ci><ci>ppMEK</ci><apply><ci>saturation</ci><ci>ERK</ci><ci>K7</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v8" reversible="false">
        <listOfReactants><speciesReference species="pERK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="ppERK" stoichiometry="1" constant="true"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="ppMEK"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k8</ci><ci>ppMEK</ci><apply><ci>saturation</ci><ci>pERK</ci><ci>K8</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v9" reversible="false">
        <listOfReactants><speciesReference species="ppERK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="pERK" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>V9</ci><apply><ci>saturation</ci><ci>ppERK</ci><ci>K9</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="v10" reversible="false">
        <listOfReactants><speciesReference species="pERK" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="ERK" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>V10</ci><apply><ci>saturation</ci><ci>pERK</ci><ci>K10</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
