add_part(sim USES propsynth_model PRIVATE Boost::headers Eigen3::Eigen TBB::tbb
  TESTS_USE propsynth_io sbml Boost::headers TBB::tbb)

# The uBLAS of Boost 1.74, which rosenbrock4 needs, does not compile as C++20.
set_source_files_properties(${PROJECT_SOURCE_DIR}/tests/sim/rosenbrock4_reference.cpp PROPERTIES
  COMPILE_OPTIONS "-std=c++17;-Wno-deprecated-declarations")
