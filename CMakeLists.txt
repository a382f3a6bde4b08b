cmake_minimum_required(VERSION 4.4)
project(propsynth VERSION 0.1.0 LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "propsynth needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}. See docs/install.md.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and looking for them would preprocess every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# An installed program keeps finding libraries that are not the system's, such as conda's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Results are repeatable to the byte only if the compiler never fuses a multiplication and an addition on its own.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)

include(CTest)
include(cmake/parts.cmake)

include(cmake/dependencies.cmake)
include(cmake/embedded.cmake)

# A part uses only parts listed before it.
set(libraries expr model io sim logic properties smc features classify synth analysis report batch study)
foreach(part ${libraries} cli)
  add_subdirectory(src/${part})
endforeach()

add_executable(classify_once EXCLUDE_FROM_ALL scripts/benchmarking/classify_once.cpp)
target_link_libraries(classify_once PRIVATE propsynth_classify)
add_executable(synthesize_with_chains EXCLUDE_FROM_ALL scripts/benchmarking/synthesize_with_chains.cpp)
target_link_libraries(synthesize_with_chains PRIVATE propsynth_study)

if(BUILD_TESTING)
  add_subdirectory(tests/fuzz)
endif()

include(cmake/install.cmake)
