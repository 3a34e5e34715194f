sources = files('mannequin.cpp', 'pose.cpp')
if have_gltf
  sources += files('gltf_assembly.cpp', 'gltf_corpus.cpp', 'gltf_forms.cpp', 'gltf_meshes.cpp', 'gltf_meshopt.cpp',
    'gltf_refusals.cpp', 'gltf_rigs.cpp', 'gltf_unused.cpp')
endif
