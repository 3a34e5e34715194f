sources = files('folder.cpp', 'weather.cpp')
if have_gltf
  sources += files('command.cpp', 'real_files.cpp', 'seams.cpp', 'wide_skins.cpp')
endif
extra_deps = [report_dep]
if with_vulkan
  gpu_sources = files('pictures.cpp', 'stages.cpp')
  foreach shader : ['skinning_probe.vert', 'skinning_probe.frag']
    gpu_sources += custom_target(shader + '.spv',
      input: shader,
      output: shader + '.spv',
      depfile: shader + '.d',
      command: [glslang, '--quiet', '-V', '--target-env', 'vulkan1.1',
                '-I' + meson.project_source_root() / 'reference_shaders',
                '-I' + meson.project_source_root() / 'conformance',
                '--depfile', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
    )
  endforeach
endif
