add_part(io USES propsynth_model
  PRIVATE sbml ${NETTLE_LIBRARY} ICU::uc LibArchive::LibArchive LibXml2::LibXml2 Boost::headers
  TESTS_USE sbml LibArchive::LibArchive Boost::headers)

if(CSV_LIBRARY)
  target_link_libraries(propsynth_io PRIVATE ${CSV_LIBRARY})
else()
  target_sources(propsynth_io PRIVATE ${libcsv_SOURCE_DIR}/libcsv.c)
  target_include_directories(propsynth_io SYSTEM PRIVATE ${libcsv_SOURCE_DIR})
endif()
