add_part(properties USES propsynth_logic PRIVATE propsynth_io Boost::headers nlohmann_json::nlohmann_json
  TESTS_USE nlohmann_json::nlohmann_json)
