add_part(logic USES propsynth_model Boost::headers)
