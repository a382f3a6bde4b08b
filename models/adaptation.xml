<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="adaptation" name="Perfect adaptation by incoherent feed-forward">
    <notes>
      <body xmlns="http://www.w3.org/1999/xhtml">
        <p>A signal S makes both a response R and the inhibitor X that removes it, so R peaks and then returns to its
          resting level whatever the signal. The model starts at rest for S = 1, just as S steps to 4. It has no
          units.</p>
        <p>Equations and constants: the "sniffer" of J. J. Tyson, K. C. Chen and B. Novak, "Sniffers, buzzers, toggles
          and blinkers: dynamics of regulatory and signaling pathways in the cell", Curr. Opin. Cell Biol. 15, 221-231
          (2003).</p>
      </body>
    </notes>
    <listOfCompartments>
      <compartment id="cell" spatialDimensions="3" size="1" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="R" name="Response" compartment="cell" initialConcentration="1"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="X" name="Inhibitor" compartment="cell" initialConcentration="1"
               hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="S" value="4" constant="true"/>
      <parameter id="k1" value="2" constant="true"/>
      <parameter id="k2" value="2" constant="true"/>
      <parameter id="k3" value="1" constant="true"/>
      <parameter id="k4" value="1" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="R_synthesis" reversible="false">
        <listOfProducts><speciesReference species="R" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k1</ci><ci>S</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="R_removal" reversible="false">
        <listOfReactants><speciesReference species="R" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfModifiers><modifierSpeciesReference species="X"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k2</ci><ci>X</ci><ci>R</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="X_synthesis" reversible="false">
        <listOfProducts><speciesReference species="X" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k3</ci><ci>S</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="X_decay" reversible="false">
        <listOfReactants><speciesReference species="X" stoichiometry="1" constant="true"/></listOfReactants>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cell</ci><ci>k4</ci><ci>X</ci></apply>
        </math></kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
