# Two one-file libraries that conda-forge lacks. Where they are not installed, their releases are downloaded.
include(FetchContent)

find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
  FetchContent_Declare(libcsv
    URL https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
    URL_HASH SHA256=d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4)
  FetchContent_MakeAvailable(libcsv)
endif()

find_path(MUSTACHE_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow)
if(NOT MUSTACHE_INCLUDE_DIR)
  # Its top folder would build its tests, so a folder that does not exist is named.
  FetchContent_Declare(mustache SOURCE_SUBDIR none
    URL https://github.com/kainjow/Mustache/archive/refs/tags/v4.1.tar.gz
    URL_HASH SHA256=acd66359feb4318b421f9574cfc5a511133a77d916d0b13c7caa3783c0bfe167)
  FetchContent_MakeAvailable(mustache)
  set(MUSTACHE_INCLUDE_DIR ${mustache_SOURCE_DIR})
endif()
