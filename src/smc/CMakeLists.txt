add_part(smc USES propsynth_logic PRIVATE Boost::headers TBB::tbb)
