cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES C CXX)

find_package(propsynth 0.1 REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE propsynth::study)
target_compile_definitions(example PRIVATE PROPSYNTH_HOME="${propsynth_HOME}")
