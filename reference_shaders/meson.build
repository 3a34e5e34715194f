fs = import('fs')
spirv = []
foreach shader : with_vulkan ? shaders : []
  # A compute shader goes by its stem; other stages keep their suffix.
  name = fs.name(shader).endswith('.comp') ? fs.stem(shader) : fs.name(shader)
  spirv += custom_target(name + '.spv',
    input: shader,
    output: name + '.spv',
    depfile: name + '.d',
    command: [glslang, '--quiet', '-V', '--target-env', 'vulkan1.1', '-I' + meson.current_source_dir(),
              '--depfile', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
    install: not name.startswith('bench_'),
    install_dir: data_dir / 'spirv',
  )
endforeach
