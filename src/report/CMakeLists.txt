add_part(report
  USES propsynth_analysis propsynth_synth
  PRIVATE Boost::headers nlohmann_json::nlohmann_json
  TESTS_USE nlohmann_json::nlohmann_json)
set_source_files_properties(moments.cpp PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math")
