sources = files(
  'claims.cpp', 'commands.cpp', 'formats.cpp', 'outputs.cpp', 'ports.cpp', 'random.cpp', 'revisions.cpp',
  'traceability.cpp',
)
gpu_sources = files('shaders.cpp')

# The branches for POSIX systems other than Linux.
if host_machine.system() == 'linux'
  test('judge without Linux', executable('test_judge_posix',
    'posix.cpp', '../../judge/child.cpp', '../../judge/child_posix.cpp', '../../system/locations.cpp',
    '../../protocol/buffers.cpp', '../../protocol/protocol.cpp', '../../system/files.cpp', '../../system/text.cpp',
    cpp_args: '-U__linux__',
    dependencies: [suite_dep, rapidjson, cpp.find_library('dl', required: false)],
    override_options: ['optimization=0'],
  ), env: test_env)
endif
