add_part(model USES propsynth_expr PRIVATE Boost::headers)
