add_part(analysis USES propsynth_synth propsynth_model PRIVATE propsynth_sim Eigen3::Eigen TBB::tbb Boost::headers
  TESTS_USE propsynth_sim sbml)
