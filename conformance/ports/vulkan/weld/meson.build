sources = files('port.cpp')
shaders += files(
  passes / 'weld_apply.comp', passes / 'weld_bin.comp', passes / 'weld_rest.comp', passes / 'weld_search.comp',
  'weld_compare.comp', 'weld_snap.comp',
)
