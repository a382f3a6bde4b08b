add_part(expr USES Boost::headers)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(propsynth_expr PRIVATE x86/assembler.cpp x86/functions.cpp)
  # The only code compiled for AVX2; it is called after the processor has been asked.
  set_source_files_properties(x86/functions.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  target_compile_definitions(propsynth_expr PRIVATE PROPSYNTH_X86)
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)
  target_include_directories(propsynth_expr SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
  target_link_libraries(propsynth_expr PRIVATE PkgConfig::SLEEF)
endif()
