<?xml version="1.0" encoding="UTF-8"?>
<!-- A kinase activates itself cooperatively, so most of it ends up either off or on. -->
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="switch" name="Self-activating kinase">
    <listOfCompartments>
      <compartment id="volume" spatialDimensions="3" size="1" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="Off" compartment="volume" initialConcentration="10" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="On" compartment="volume" initialConcentration="0" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="basal" value="0.01" constant="true"/>
      <parameter id="feedback" value="6" constant="true"/>
      <parameter id="K" value="6" constant="true"/>
      <parameter id="decay" value="2" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="activation" reversible="false">
        <listOfReactants><speciesReference species="Off" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="On" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>Off</ci><apply><plus/><ci>basal</ci><apply><divide/><apply><times/><ci>feedback</ci><ci>On</ci><ci>On</ci></apply><apply><plus/><apply><times/><ci>K</ci><ci>K</ci></apply><apply><times/><ci>On</ci><ci>On</ci></apply></apply></apply></apply></apply>
          </math>
        </kineticLaw>
      </reaction>
      <reaction id="deactivation" reversible="false">
        <listOfReactants><speciesReference species="On" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="Off" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>decay</ci><ci>On</ci></apply>
          </math>
        </kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
