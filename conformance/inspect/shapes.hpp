#pragma once

#include "characters/colours.hpp"
#include "characters/pose.hpp"
#include "gpu/render/scene.hpp"

// A character, and what stands round it, as the renderer takes them.
namespace rigcoat::conformance {

enum class meshes_shown : std::uint8_t { skinned, all };

/// The meshes one after another in their own colours, for linear skinning in the vertex stage. That reads
/// records, so a mesh that needs runs comes already skinned, on a joint that stands still.
render::shape character_shape(const character& who, const pose& nodes, meshes_shown which);

/// The same vertices skinned on the host, for placing the camera.
render::shape skinned_on_host(const render::shape& rest);

/// An unskinned shape's normals, with smooth ones for the vertices of flat triangles.
std::vector<glm::vec3> outward_normals(const render::shape& surface);

/// Adds a small solid, stretched by `half_sides` along the world's axes.
void add_diamond(render::shape& to, const glm::vec3& centre, const glm::vec3& half_sides, unsigned srgb);

}  // namespace rigcoat::conformance
