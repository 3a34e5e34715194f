sources = files('bake.cpp', 'bones.cpp', 'characters.cpp', 'offset.cpp', 'skin.cpp')
gpu_sources = files('crowd.cpp')
