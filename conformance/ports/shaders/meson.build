if not with_vulkan
  shader_port_dep = disabler()
  subdir_done()
endif

# Kernels that wrap single functions, so that the judge can reach them.
shaders += files(
  'weights/weights_decode.comp', 'weights/weights_decode_runs.comp', 'weights/weights_distance.comp',
  'skin/skin_vertex.comp',
  'cor/cor_decode.comp', 'cor/cor_transform.comp',
  'weld/weld_compare.comp', 'weld/weld_snap.comp',
  'shelter/shelter_cover.comp', 'shelter/shelter_drop.comp', 'shelter/shelter_locate.comp', 'shelter/shelter_snap.comp',
  'shelter/shelter_cover_now.comp', 'shelter/shelter_unlocate.comp',
  'snow/snow_depth.comp',
  'wetness/wetness_unpack.comp',
)

shader_port_libs = []
foreach feature : profiles
  shader_port_libs += static_library('shaders_' + feature, feature / 'port.cpp',
    feature == 'snow' ? 'snow/meshes.cpp' : [],
    dependencies: compute_dep, override_options: ['optimization=1'])
endforeach
shader_port_libs += static_library('shader_trials', 'trial.cpp', 'skin/wearers.cpp', 'shelter/casters.cpp',
  dependencies: compute_dep, override_options: ['optimization=1'])
shader_port_dep = declare_dependency(link_with: shader_port_libs, dependencies: compute_dep)
