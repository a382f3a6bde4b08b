include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/propsynthTargets.cmake)
# Holds the LibTorch module, the classifier and the templates.
cmake_path(SET propsynth_HOME NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../propsynth)
