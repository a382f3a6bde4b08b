add_part(logic)
set_source_files_properties(signal.cpp PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math")
