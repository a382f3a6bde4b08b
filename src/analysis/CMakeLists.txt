find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_library(NLOPT_LIBRARY nlopt REQUIRED)

add_part(analysis USES propsynth_synth propsynth_model PRIVATE propsynth_sim Eigen3::Eigen TBB::tbb ${NLOPT_LIBRARY}
  )
