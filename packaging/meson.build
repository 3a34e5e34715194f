# What `meson install` ships besides the programs and their SPIR-V, which the suite's own targets install.
root = meson.project_source_root()
share = get_option('datadir') / 'rigcoat'

install_subdir(root / 'include/rigcoat', install_dir: get_option('includedir'))
install_subdir(root / 'reference_shaders/rigcoat', install_dir: share / 'glsl')
install_subdir(root / 'reference_shaders/passes', install_dir: share / 'glsl')
foreach translated : ['hlsl', 'opengl', 'wgsl']
  install_subdir(root / 'reference_shaders' / translated, install_dir: share)
endforeach
install_subdir(root / 'conformance/vectors', install_dir: share)
install_subdir(root / 'docs/spec', install_dir: share)
install_data(root / 'LICENSE', install_dir: share)
install_data('rigcoatGlm.cmake', install_dir: get_option('datadir') / 'cmake/rigcoat')

# The packages find the headers from where they lie themselves, so that an installation can be moved.
# Meson leaves a folder absolute only if it is outside the prefix.
fs = import('fs')
cmake_headers = get_option('prefix') / get_option('includedir')
pc_headers = cmake_headers
if not fs.is_absolute(get_option('datadir')) and not fs.is_absolute(get_option('includedir'))
  up = '..'
  foreach _ : get_option('datadir').split('/')
    up = up / '..'
  endforeach
  cmake_headers = '${CMAKE_CURRENT_LIST_DIR}/..' / up / get_option('includedir')
  pc_headers = '${pcfiledir}' / up / get_option('includedir')
endif

package = {
  'VERSION': meson.project_version(),
  'CMAKE_HEADERS': cmake_headers,
  'PC_HEADERS': pc_headers,
}
foreach name, folder : {
  'rigcoat.pc': 'pkgconfig',
  'rigcoatConfig.cmake': 'cmake/rigcoat',
  'rigcoatConfigVersion.cmake': 'cmake/rigcoat',
}
  configure_file(input: name + '.in', output: name, configuration: package,
    install_dir: get_option('datadir') / folder)
endforeach
