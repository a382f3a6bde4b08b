add_part(synth USES propsynth_features propsynth_io
  PRIVATE Boost::headers TBB::tbb TESTS_USE TBB::tbb)

file(GLOB templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/templates/*.json)
foreach(template ${templates})
  configure_file(${PROJECT_SOURCE_DIR}/${template} ${PROJECT_BINARY_DIR}/share/propsynth/${template} COPYONLY)
endforeach()
