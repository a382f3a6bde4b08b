add_part(io USES propsynth_model
  PRIVATE sbml ${CSV_LIBRARY}  ${NETTLE_LIBRARY} ICU::uc LibArchive::LibArchive LibXml2::LibXml2 Boost::headers
  TESTS_USE sbml LibArchive::LibArchive Boost::headers)
