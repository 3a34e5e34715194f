sources = have_gltf ? files('command.cpp', 'folder.cpp', 'real_files.cpp', 'wide_skins.cpp') : files('folder.cpp')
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
