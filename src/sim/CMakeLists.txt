find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_part(sim USES propsynth_model PRIVATE Boost::headers Eigen3::Eigen TBB::tbb
  TESTS_USE propsynth_io Boost::headers TBB::tbb)
