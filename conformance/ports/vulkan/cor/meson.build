sources = files('port.cpp')
shaders += files(passes / 'cor_preskin.comp', passes / 'cor_preskin_sheared.comp', 'cor_decode.comp',
  'cor_transform.comp')
