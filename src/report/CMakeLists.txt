add_part(report
  USES propsynth_analysis propsynth_synth
  PRIVATE propsynth_io Boost::headers nlohmann_json::nlohmann_json
  TESTS_USE nlohmann_json::nlohmann_json)
set_source_files_properties(moments.cpp PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math")

foreach(page plot report)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pages/${page}.mustache)
  file(READ pages/${page}.mustache text)
  string(APPEND pages "constexpr const char* ${page}_page = R\"page(${text})page\";\n")
endforeach()
file(CONFIGURE OUTPUT pages.inc CONTENT "@pages@" @ONLY)
target_include_directories(propsynth_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(propsynth_report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
