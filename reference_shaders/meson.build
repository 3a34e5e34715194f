passes = files(
  'passes/weights_encode.comp',
  'passes/preskin_records.comp', 'passes/preskin_runs.comp',
  'passes/cor_preskin_records.comp', 'passes/cor_preskin_records_sheared.comp',
  'passes/cor_preskin_runs.comp', 'passes/cor_preskin_runs_sheared.comp',
  'passes/weld_apply.comp', 'passes/weld_apply_tangents.comp', 'passes/weld_crowd.comp',
  'passes/weld_bin.comp', 'passes/weld_rest.comp', 'passes/weld_search.comp',
  'passes/shelter_export.comp', 'passes/shelter_layers.vert', 'passes/shelter_layers16.vert',
  'passes/shelter_layers_resolve.comp', 'passes/shelter_raster.comp', 'passes/shelter_raster16.comp',
  'passes/shelter_resolve.comp',
  'passes/snow_cap.comp', 'passes/snow_carry.comp', 'passes/snow_settle.comp', 'passes/snow_resample.comp',
  'passes/snow_mesh_count.comp', 'passes/snow_mesh_write.comp', 'passes/snow_mesh_write16.comp',
  'passes/snow_mesh_ride.comp',
  'passes/wetness_tick.comp', 'passes/wetness_carry.comp',
)

# `shaders` holds the suite's own, since its programs look for all their SPIR-V in one folder.
fs = import('fs')
spirv = []
foreach shader : with_vulkan ? passes + shaders : []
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

# The same compute shaders as text, a folder for each API. `./run conform --api NAME` asks for its own.
translated = {}
python = find_program('python3', required: false)
foreach api : is_variable('translated_dep') and python.found() ? ['opengl', 'webgpu', 'd3d12'] : []
  folder = custom_target(api + ' shaders',
    output: api + '-shaders',
    depfile: api + '-shaders.d',
    command: [python, '-B', files('../scripts/translator/shaders.py'), 'build', '--api', api, '--depfile', '@DEPFILE@',
              '@OUTPUT@'],
    install: true,
    install_dir: data_dir,
  )
  translated += {api: folder}
  alias_target('suite-' + api, programs + folder)
endforeach
