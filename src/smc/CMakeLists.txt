add_part(smc USES propsynth_logic PRIVATE Boost::headers TBB::tbb
  TESTS_USE propsynth_sim propsynth_io sbml)
