project('engine', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

rigcoat = dependency('rigcoat', version: '>=1.0')
executable('engine', 'main.cpp', dependencies: rigcoat, install: true)

fs = import('fs')
assert(fs.is_file(rigcoat.get_variable('glsldir') / 'rigcoat/skin.glsl'), 'glsldir is wrong')
assert(fs.is_file(rigcoat.get_variable('hlsldir') / 'rigcoat/skin.hlsli'), 'hlsldir is wrong')
assert(fs.is_file(rigcoat.get_variable('opengldir') / 'passes/weld_apply.comp'), 'opengldir is wrong')
assert(fs.is_file(rigcoat.get_variable('wgsldir') / 'passes/weld_apply.wgsl'), 'wgsldir is wrong')
