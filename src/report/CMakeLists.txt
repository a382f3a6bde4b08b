add_part(report
  USES propsynth_analysis propsynth_synth
  PRIVATE nlohmann_json::nlohmann_json
  TESTS_USE nlohmann_json::nlohmann_json)
target_compile_options(propsynth_report PRIVATE -fopenmp-simd)
