add_part(batch PRIVATE propsynth_io propsynth_properties propsynth_report Boost::headers nlohmann_json::nlohmann_json
  TESTS_USE nlohmann_json::nlohmann_json)
