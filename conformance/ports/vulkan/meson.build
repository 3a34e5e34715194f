# Each feature adds its GLSL to `shaders`, which reference_shaders/meson.build compiles.
shaders = []
passes = meson.project_source_root() / 'reference_shaders/passes'
if not with_vulkan
  host_dep = disabler()
  shader_port_dep = disabler()
  subdir_done()
endif

# Vulkan's structs are meant to be zero where they are not named.
vulkan_dep = declare_dependency(
  dependencies: [vulkan, port_dep],
  compile_args: cpp.get_supported_arguments('-Wno-missing-field-initializers'),
)
host_lib = static_library('vulkan_host',
  'host/commands.cpp', 'host/context.cpp', 'host/device.cpp', 'host/graphics.cpp', 'host/memory.cpp',
  'host/shaders.cpp',
  dependencies: vulkan_dep, override_options: ['optimization=1'],
)
host_dep = declare_dependency(link_with: host_lib, dependencies: vulkan_dep)

shader_port_libs = []
foreach feature : features
  subdir(feature)
  shader_port_libs += static_library('shaders_' + feature, sources,
    dependencies: host_dep, override_options: ['optimization=1'])
endforeach
shader_port_dep = declare_dependency(link_with: shader_port_libs, dependencies: [host_dep, operations_dep])
