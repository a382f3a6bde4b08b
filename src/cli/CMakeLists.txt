find_package(CLI11 2.1 REQUIRED)
add_part(cli
  USES propsynth_study
  PRIVATE CLI11::CLI11
  TESTS_USE sbml nlohmann_json::nlohmann_json)
set_source_files_properties(parsing/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS PROPSYNTH_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1)

add_executable(propsynth main.cpp)
target_link_libraries(propsynth PRIVATE propsynth_cli)
set_target_properties(propsynth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET cli_tests)
  add_dependencies(cli_tests propsynth)
  target_compile_definitions(cli_tests PRIVATE PROPSYNTH_PROGRAM="$<TARGET_FILE:propsynth>")
endif()

foreach(form "manual;propsynth.1" "completion;propsynth.bash")
  list(POP_FRONT form option file)
  add_custom_command(TARGET propsynth POST_BUILD COMMAND propsynth --${option} > ${PROJECT_BINARY_DIR}/${file})
endforeach()
