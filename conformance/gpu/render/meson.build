render_deps = [suite_dep]
render_sources = files('image.cpp', 'scene.cpp')
if with_vulkan
  render_deps += [host_dep, dependency('stb', include_type: 'system')]
  render_sources += files('painter.cpp', 'png.cpp', 'renderer.cpp')
  shaders += files('render_posed.vert', 'render_skinned.vert', 'render_flat.frag', 'render_ground.frag',
                   'render_heights.frag', 'render_lit.frag', 'render_rain.frag', 'render_rain_moving.frag')
else
  render_sources += files('absent.cpp')
endif
render_lib = static_library('render', render_sources, dependencies: render_deps)
render_dep = declare_dependency(link_with: render_lib, dependencies: render_deps)
