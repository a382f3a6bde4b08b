<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="enzyme" name="Michaelis-Menten mechanism" timeUnits="second" substanceUnits="substance"
         extentUnits="substance" volumeUnits="litre">
    <notes>
      <body xmlns="http://www.w3.org/1999/xhtml">
        <p>An enzyme turns substrate into product through a complex, by mass action. The complex is transient and the
          product is sustained. Concentrations are in mol/l.</p>
        <p>Equations and constants: D. J. Higham, "Modeling and simulating chemical reactions", SIAM Review 50,
          347-368 (2008).</p>
      </body>
    </notes>
    <listOfUnitDefinitions>
      <unitDefinition id="substance">
        <listOfUnits><unit kind="mole" exponent="1" scale="0" multiplier="1"/></listOfUnits>
      </unitDefinition>
    </listOfUnitDefinitions>
    <listOfCompartments>
      <compartment id="cell" spatialDimensions="3" size="1" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="S" name="Substrate" compartment="cell" initialConcentration="5e-7"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="E" name="Free enzyme" compartment="cell" initialConcentration="2e-7"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="ES" name="Complex" compartment="cell" initialConcentration="0"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="P" name="Product" compartment="cell" initialConcentration="0"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="k1" value="1e6" constant="true"/>
      <parameter id="k2" value="1e-4" constant="true"/>
      <parameter id="k3" value="0.1" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="binding" reversible="false">
        <listOfReactants>
          <speciesReference species="S" stoichiometry="1" constant="true"/>
          <speciesReference species="E" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts><speciesReference species="ES" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k1</ci><ci>S</ci><ci>E</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="release" reversible="false">
        <listOfReactants><speciesReference species="ES" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts>
          <speciesReference species="S" stoichiometry="1" constant="true"/>
          <speciesReference species="E" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k2</ci><ci>ES</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="catalysis" reversible="false">
        <listOfReactants><speciesReference species="ES" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts>
          <speciesReference species="P" stoichiometry="1" constant="true"/>
          <speciesReference species="E" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k3</ci><ci>ES</ci></apply>
        </math></kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
