add_part(study USES propsynth_report propsynth_batch propsynth_io
  PRIVATE propsynth_sim propsynth_classify Boost::headers TBB::tbb
  TESTS_USE sbml)

# The build does not make the installed library's example, but the linter needs to know how to read it.
if(BUILD_TESTING)
  add_executable(library_example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/install/example.cpp)
  target_link_libraries(library_example PRIVATE propsynth_study)
  target_compile_definitions(library_example PRIVATE PROPSYNTH_HOME="${PROJECT_BINARY_DIR}")
endif()
