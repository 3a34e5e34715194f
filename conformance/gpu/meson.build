# The suite's own GLSL, which reference_shaders/meson.build compiles beside the passes.
shaders = []

compute_lib = static_library('compute', 'compute.cpp', dependencies: port_dep, override_options: ['optimization=1'])
compute_dep = declare_dependency(
  link_with: compute_lib,
  dependencies: port_dep,
  # Descriptions of passes and Vulkan's structs are meant to be zero where they are not named.
  compile_args: cpp.get_supported_arguments('-Wno-missing-field-initializers'),
)

if with_vulkan
  vulkan_dep = declare_dependency(dependencies: [vulkan, compute_dep])
  host_lib = static_library('vulkan_host',
    'host/commands.cpp', 'host/context.cpp', 'host/device.cpp', 'host/graphics.cpp', 'host/memory.cpp',
    'host/reversed.cpp', 'host/shaders.cpp',
    dependencies: vulkan_dep, override_options: ['optimization=1'],
  )
  host_dep = declare_dependency(link_with: host_lib, dependencies: vulkan_dep)
else
  host_dep = disabler()
endif

# The other APIs are loaded or started only when they are asked for, so they add nothing to what the build needs.
if with_vulkan and not on_windows
  translated_lib = static_library('translated',
    'translated.cpp', 'remote.cpp', 'opengl/context.cpp', 'opengl/device.cpp',
    dependencies: compute_dep, override_options: ['optimization=1'],
  )
  translated_dep = declare_dependency(
    link_with: translated_lib,
    dependencies: [compute_dep, cpp.find_library('dl', required: false)],
  )
  install_data('runtimes.sh', 'records.hpp', install_dir: data_dir / 'devices')
  foreach api : ['webgpu', 'd3d12']
    install_subdir(api, install_dir: data_dir / 'devices')
  endforeach
endif

subdir('render')
