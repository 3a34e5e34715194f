sources = files('core.cpp', 'weights.cpp', 'skin.cpp', 'cor.cpp', 'weld.cpp', 'shelter.cpp', 'snow.cpp')
if with_vulkan
  test('release in GLSL', glslang,
    args: ['--quiet', '-V', '--target-env', 'vulkan1.1', '-I' + meson.project_source_root() / 'reference_shaders',
           '-o', meson.current_build_dir() / 'names.spv', files('names.comp')])
endif
