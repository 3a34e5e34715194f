sources = files('port.cpp')
shaders += files(
  passes / 'shelter_export.comp', passes / 'shelter_layers.vert', passes / 'shelter_layers_resolve.comp',
  passes / 'shelter_raster.comp', passes / 'shelter_resolve.comp',
  'shelter_cover.comp', 'shelter_drop.comp', 'shelter_locate.comp', 'shelter_snap.comp',
)
