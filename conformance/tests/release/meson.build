sources = files('core.cpp', 'weights.cpp', 'skin.cpp', 'cor.cpp', 'weld.cpp', 'shelter.cpp', 'snow.cpp', 'wetness.cpp',
  'crowd.cpp', 'stored.cpp')
foreach feature : with_vulkan ? features : []
  test('release in GLSL, ' + feature, glslang,
    args: ['--quiet', '-V', '--target-env', 'vulkan1.1', '-I' + meson.project_source_root() / 'reference_shaders',
           '-o', meson.current_build_dir() / feature + '.spv', files(feature + '.comp')])
endforeach
