add_part(features USES propsynth_smc propsynth_properties PRIVATE TBB::tbb)
