find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_path(SBML_INCLUDE_DIR sbml/SBMLTypes.h REQUIRED)
find_library(SBML_LIBRARY sbml REQUIRED)

add_part(io USES propsynth_model
  PRIVATE ${SBML_LIBRARY} ICU::uc LibArchive::LibArchive LibXml2::LibXml2 OpenSSL::Crypto Boost::headers
  TESTS_USE LibArchive::LibArchive ${SBML_LIBRARY} Boost::headers)
target_include_directories(propsynth_io SYSTEM PRIVATE ${SBML_INCLUDE_DIR})
