find_package(BZip2 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)
find_path(SBML_INCLUDE_DIR sbml/SBMLTypes.h REQUIRED)
# Binding the shared library's symbols takes a fifth of a whole check.
find_library(SBML_LIBRARY NAMES sbml-static sbml REQUIRED)

add_library(sbml INTERFACE IMPORTED GLOBAL)
target_include_directories(sbml INTERFACE ${SBML_INCLUDE_DIR})
target_link_libraries(sbml INTERFACE ${SBML_LIBRARY} LibXml2::LibXml2 BZip2::BZip2 ZLIB::ZLIB)

add_part(io USES propsynth_model
  PRIVATE sbml ${CSV_LIBRARY}  ${NETTLE_LIBRARY} ICU::uc LibArchive::LibArchive LibXml2::LibXml2 Boost::headers
  TESTS_USE sbml LibArchive::LibArchive Boost::headers)
