render_deps = [suite_dep, dependency('stb', include_type: 'system')]
render_sources = files('image.cpp', 'scene.cpp')
if with_vulkan
  render_deps += host_dep
  render_sources += files('painter.cpp', 'renderer.cpp')
  shaders += files('render.frag', 'render_posed.vert', 'render_skinned.vert')
else
  render_sources += files('painter_absent.cpp')
endif
render_lib = static_library('render', render_sources, dependencies: render_deps)
render_dep = declare_dependency(link_with: render_lib, dependencies: render_deps)
