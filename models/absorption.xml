<?xml version="1.0" encoding="UTF-8"?>
<!-- A drug passes from the gut to the plasma, and is cleared. Nothing happens until the dose is set. -->
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="absorption" name="Oral absorption with saturable clearance">
    <listOfCompartments>
      <compartment id="volume" spatialDimensions="3" size="1" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="Gut" compartment="volume" initialConcentration="0" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="Plasma" compartment="volume" initialConcentration="0" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="dose" value="0" constant="true"/>
      <parameter id="ka" value="1.2" constant="true"/>
      <parameter id="Vmax" value="8" constant="true"/>
      <parameter id="Km" value="5" constant="true"/>
    </listOfParameters>
    <listOfInitialAssignments>
      <initialAssignment symbol="Gut">
        <math xmlns="http://www.w3.org/1998/Math/MathML"><ci>dose</ci></math>
      </initialAssignment>
    </listOfInitialAssignments>
    <listOfReactions>
      <reaction id="absorption" reversible="false">
        <listOfReactants><speciesReference species="Gut" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="Plasma" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>ka</ci><ci>Gut</ci></apply>
          </math>
        </kineticLaw>
      </reaction>
      <reaction id="clearance" reversible="false">
        <listOfReactants><speciesReference species="Plasma" stoichiometry="1" constant="true"/></listOfReactants>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><divide/><apply><times/><ci>Vmax</ci><ci>Plasma</ci></apply><apply><plus/><ci>Km</ci><ci>Plasma</ci></apply></apply>
          </math>
        </kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
