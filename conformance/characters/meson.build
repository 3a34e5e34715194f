characters_lib = static_library('characters',
  'armatures.cpp', 'assemble.cpp', 'bind_pose.cpp', 'hierarchy.cpp', 'mesh_streams.cpp', 'pose.cpp', 'root_motion.cpp',
  'mannequin/cage.cpp', 'mannequin/figure.cpp', 'mannequin/mannequin.cpp', 'mannequin/modular.cpp',
  'mannequin/motion.cpp', 'mannequin/props.cpp', 'mannequin/refine.cpp', 'mannequin/rig.cpp', 'mannequin/sheet.cpp',
  dependencies: suite_dep,
  cpp_args: unfused,
  override_options: ['optimization=1'],
)

gltf_deps = [
  cpp.find_library('b64', has_headers: 'b64/cdecode.h', required: false),
  dependency('draco', required: false),
  cpp.find_library('meshoptimizer', has_headers: 'meshoptimizer.h', required: false),
]
have_gltf = true
foreach library : gltf_deps
  have_gltf = have_gltf and library.found()
endforeach

if have_gltf
  gltf_lib = static_library('gltf',
    'gltf/accessors.cpp', 'gltf/clips.cpp', 'gltf/compression.cpp', 'gltf/files.cpp', 'gltf/json.cpp', 'gltf/load.cpp',
    'gltf/meshes.cpp', 'gltf/nodes.cpp', 'gltf/primitives.cpp', 'gltf/vertex_lists.cpp',
    dependencies: [port_dep, gltf_deps],
  )
else
  gltf_lib = static_library('gltf', 'gltf/absent.cpp', dependencies: suite_dep)
endif

# A character as each feature takes it.
scenes_lib = static_library('scenes',
  'scenes/snow.cpp', 'scenes/snow_crowd.cpp', 'scenes/weld.cpp', 'scenes/weld_parts.cpp', 'scenes/wetness.cpp',
  dependencies: suite_dep, cpp_args: unfused, override_options: ['optimization=1'])

characters_dep = declare_dependency(link_with: [scenes_lib, gltf_lib, characters_lib], dependencies: port_dep)
