project('rigcoat', 'cpp',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2', 'unity=on', 'unity_size=99'],
)

# glm's own releases have no pkg-config file, so its headers on the compiler's path will do too.
cpp = meson.get_compiler('cpp')
glm = dependency('glm', include_type: 'system', required: not cpp.has_header('glm/glm.hpp'), allow_fallback: true)
rigcoat_dep = declare_dependency(include_directories: 'include', dependencies: glm, variables: {
  'glsldir': meson.project_source_root() / 'reference_shaders',
  'hlsldir': meson.project_source_root() / 'reference_shaders/hlsl',
  'opengldir': meson.project_source_root() / 'reference_shaders/opengl',
  'wgsldir': meson.project_source_root() / 'reference_shaders/wgsl',
})
meson.override_dependency('rigcoat', rigcoat_dep)
if not meson.is_subproject()
  subdir('packaging')
endif

# Everything else is the suite, which an engine that only wants the headers never builds.
if get_option('suite').disabled() or (get_option('suite').auto() and meson.is_subproject())
  subdir_done()
endif

add_project_arguments(cpp.get_supported_arguments('-Wshadow', '-Wconversion'), language: 'cpp')

# Each feature has a folder of this name under operations, ports/shaders, tests and bench.
features = [
  'weights',
  'skin',
  'cor',
  'weld',
  'shelter',
  'snow',
  'wetness',
]
# The crowd stands above them, and has a profile too.
profiles = features + ['crowd']

vulkan = dependency('vulkan', required: get_option('vulkan'))
glslang = find_program('glslangValidator', required: get_option('vulkan'))
with_vulkan = vulkan.found() and glslang.found()

subdir('conformance')
subdir('bench')
subdir('reference_shaders')
alias_target('suite', programs + spirv)
if with_vulkan
  alias_target('crowd', [crowd_program] + spirv)
endif
if is_variable('bench')
  alias_target('benchmarks', [bench] + spirv)
endif

subdir('conformance/tests')
subdir('docs/examples')
subdir('conformance/ports/python')
subdir('conformance/ports/mutants')
subdir('conformance/adoption')
subdir('fuzz')
