add_part(properties USES propsynth_model PRIVATE propsynth_io propsynth_logic Boost::headers nlohmann_json::nlohmann_json
  TESTS_USE nlohmann_json::nlohmann_json)
