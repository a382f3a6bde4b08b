add_part(classify USES propsynth_io PRIVATE TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})

# LibTorch takes most of a second to start, so only this module links it, and only classifying loads the module.
# Its own CMake package is not used: that links every component and asks for their development files.
find_path(TORCH_INCLUDE_DIR torch/csrc/jit/serialization/import.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
add_library(propsynth_torch MODULE module/torch_network.cpp)
target_include_directories(propsynth_torch PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(propsynth_torch SYSTEM PRIVATE ${TORCH_INCLUDE_DIR})
target_link_libraries(propsynth_torch PRIVATE ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
target_link_options(propsynth_torch PRIVATE LINKER:--as-needed)
# C++17, because clang 14 cannot read the headers of LibTorch 1.13 as C++20.
set_target_properties(propsynth_torch PROPERTIES CXX_STANDARD 17
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_dependencies(propsynth_classify propsynth_torch)

configure_file(${PROJECT_SOURCE_DIR}/models/classifier.pt ${PROJECT_BINARY_DIR}/share/propsynth/classifier.pt COPYONLY)

# The module and the network are found beside the running executable, and each part's tests run in its own folder.
file(GLOB parts RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*)
foreach(part ${parts})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/src/${part})
  foreach(name libpropsynth_torch.so share)
    file(CREATE_LINK ../../${name} ${PROJECT_BINARY_DIR}/src/${part}/${name} SYMBOLIC)
  endforeach()
endforeach()
