if(BUILD_TESTING)
  find_package(GTest REQUIRED)
endif()

# Reading the standard library and fmt costs more than most sources do, so each folder is compiled and linted as one
# unit. Names that are local to a file therefore have to differ within its folder.
option(CMAKE_UNITY_BUILD "Compile the sources of each folder together" ON)

function(group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library propsynth_NAME from src/NAME, and the test program NAME_tests from tests/NAME.
#   USES: what its headers need.  PRIVATE: what only its sources need.  TESTS_USE: what only its tests need.
function(add_part name)
  cmake_parse_arguments(PART "" "" "USES;PRIVATE;TESTS_USE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  # A part's own CMakeLists.txt says where these go.
  list(FILTER sources EXCLUDE REGEX "/src/${name}/(main\\.cpp|(x86|module)/.*)$")
  add_library(propsynth_${name} STATIC ${sources})
  group_by_folder(propsynth_${name} ${sources})
  target_include_directories(propsynth_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_features(propsynth_${name} PUBLIC cxx_std_23)
  set_target_properties(propsynth_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(propsynth_${name} PUBLIC ${PART_USES} PRIVATE fmt::fmt ${PART_PRIVATE})

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(BUILD_TESTING AND tests)
    add_executable(${name}_tests ${tests})
    group_by_folder(${name}_tests ${tests})
    target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${name}_tests PRIVATE propsynth_${name} ${PART_TESTS_USE} fmt::fmt GTest::gmock_main)
    target_compile_definitions(${name}_tests PRIVATE PROPSYNTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Test bodies take far longer to optimise than to run.
    target_compile_options(${name}_tests PRIVATE -O0)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  endif()
endfunction()
