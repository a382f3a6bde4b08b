add_part(analysis USES propsynth_synth propsynth_model)
