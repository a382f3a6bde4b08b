include(CMakePackageConfigHelpers)

# The program finds its module, classifier and templates beside its real path, as in the build folder.
install(TARGETS propsynth propsynth_torch DESTINATION lib/propsynth COMPONENT program)
install(FILES models/classifier.pt DESTINATION lib/propsynth/share/propsynth COMPONENT program)
install(DIRECTORY templates DESTINATION lib/propsynth/share/propsynth COMPONENT program)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/link)
file(CREATE_LINK ../lib/propsynth/propsynth ${PROJECT_BINARY_DIR}/link/propsynth SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/link/propsynth DESTINATION bin COMPONENT program)
install(FILES ${PROJECT_BINARY_DIR}/propsynth.1 DESTINATION share/man/man1 COMPONENT program)
install(FILES ${PROJECT_BINARY_DIR}/propsynth.bash DESTINATION share/bash-completion/completions RENAME propsynth
  COMPONENT program)
install(DIRECTORY docs models DESTINATION share/doc/propsynth COMPONENT program PATTERN *.pt EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE scripts/workflow/Snakefile DESTINATION share/doc/propsynth COMPONENT program)

list(TRANSFORM libraries PREPEND propsynth_)
install(TARGETS ${libraries} EXPORT propsynth ARCHIVE DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
install(DIRECTORY include/propsynth DESTINATION include COMPONENT library)
install(EXPORT propsynth NAMESPACE propsynth:: FILE propsynthTargets.cmake DESTINATION lib/cmake/propsynth
  COMPONENT library)
write_basic_package_version_file(propsynthConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/propsynthConfig.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/propsynthConfigVersion.cmake
  DESTINATION lib/cmake/propsynth COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The propsynth project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Certified temporal logic properties of SBML models")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME propsynth)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)

if(BUILD_TESTING)
  add_test(NAME install COMMAND ${PROJECT_SOURCE_DIR}/tests/install/run ${PROJECT_BINARY_DIR})
endif()
