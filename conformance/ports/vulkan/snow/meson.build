sources = files('port.cpp')
shaders += files(
  passes / 'snow_cap.comp', passes / 'snow_carry.comp', passes / 'snow_settle.comp', passes / 'snow_resample.comp',
  passes / 'snow_mesh_count.comp', passes / 'snow_mesh_emit.comp', 'snow_depth.comp',
)
