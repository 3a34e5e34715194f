characters_lib = static_library('characters',
  'bind_pose.cpp', 'hierarchy.cpp', 'mesh_streams.cpp', 'pose.cpp',
  'mannequin/cage.cpp', 'mannequin/mannequin.cpp', 'mannequin/motion.cpp', 'mannequin/props.cpp',
  'mannequin/refine.cpp', 'mannequin/rig.cpp',
  dependencies: suite_dep,
)
gltf_lib = static_library('gltf', 'gltf/absent.cpp', dependencies: suite_dep)
characters_dep = declare_dependency(link_with: [gltf_lib, characters_lib], dependencies: suite_dep)
