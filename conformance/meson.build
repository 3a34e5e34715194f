json = dependency('nlohmann_json', include_type: 'system')
cli11 = dependency('CLI11', include_type: 'system')
# Only for its streams, which tell and convert the encodings of Unicode.
rapidjson = dependency('RapidJSON', include_type: 'system')
on_windows = host_machine.system() == 'windows'

# Cases and oracles must come out the same whether or not the processor can fuse multiply-adds.
unfused = cpp.get_supported_arguments('-ffp-contract=off')

data_dir = get_option('datadir') / 'rigcoat'
bin_to_prefix = '.'
foreach _ : get_option('bindir').split('/')
  bin_to_prefix = bin_to_prefix / '..'
endforeach
config = configuration_data()
config.set_quoted('RIGCOAT_VERSION', meson.project_version())
config.set_quoted('RIGCOAT_SOURCE_DIR', meson.project_source_root())
config.set_quoted('RIGCOAT_BUILD_DIR', meson.project_build_root())
config.set_quoted('RIGCOAT_BIN_TO_DATA', bin_to_prefix / data_dir)
config.set10('RIGCOAT_SANITIZED', get_option('b_sanitize') != 'none')
configure_file(output: 'build_config.hpp', configuration: config)

kernels_lib = static_library('kernels', 'system/kernels.cpp', dependencies: rigcoat_dep)
suite_dep = declare_dependency(
  include_directories: '.',
  compile_args: '-DRIGCOAT_SEPARATE_KERNELS',
  link_with: kernels_lib,
  dependencies: rigcoat_dep,
)

# What a port needs: buffers, the protocol, the requests' layouts and files.
port_lib = static_library('port',
  'protocol/buffers.cpp', 'protocol/protocol.cpp', 'protocol/serve.cpp', 'protocol/weld.cpp',
  'system/files.cpp', 'system/outputs.cpp', 'system/streams.cpp', 'system/text.cpp',
  'system/folder_lock.cpp', 'system/locations.cpp',
  dependencies: [suite_dep, rapidjson],
)
port_dep = declare_dependency(link_with: port_lib, dependencies: suite_dep)

subdir('characters')
subdir('operations')
subdir('gpu')
subdir('ports/reference')
subdir('ports/shaders')
subdir('judge')
subdir('inspect')

programs = [
  executable('rigcoat',
    'cli/chosen_cases.cpp', 'cli/judging.cpp', 'cli/listing.cpp', 'cli/main.cpp',
    dependencies: [judge_dep, reference_dep, report_dep, cli11],
    override_options: ['optimization=1'],
    install: true,
  ),
]
if with_vulkan
  programs += executable('rigcoat-vulkan', 'ports/vulkan/main.cpp', dependencies: [shader_port_dep, host_dep], install: true)
  subdir('crowd')
endif
if is_variable('translated_dep')
  programs += executable('rigcoat-shaders', 'ports/shaders/main.cpp', dependencies: [shader_port_dep, translated_dep],
    override_options: ['optimization=1'], install: true)
endif
