#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <rigcoat/core/axes.hpp>
#include <rigcoat/skin/streams.hpp>
#include <rigcoat/weights/encode.hpp>

// An avatar as the tools hold it, whether read from a file or generated.
namespace rigcoat::conformance {

/// A joint, or any other transform. Its index is its skeleton joint id.
struct node {
    std::string name;
    int parent = -1;
    glm::dvec3 translation{0.0};
    glm::dquat rotation{1.0, glm::dvec3(0.0)};
    glm::dvec3 scale{1.0};
    glm::dmat4 matrix{1.0};  ///< applied before the three above; the identity unless the file gives a matrix
    std::string flaw{};      ///< why it could not be read, which is an error only if a mesh follows it
};

/// Which vertices a mesh keeps of a list that the file also uses elsewhere.
struct list_share {
    std::size_t listed = 0;           ///< the list's length
    std::vector<std::uint32_t> kept;  ///< ascending
};

/// A run of a mesh's vertices and indices that the file stores as one primitive. Primitives that share their
/// vertices in the file have the same run of them.
struct primitive {
    std::size_t index = 0;  ///< its place in the file's mesh
    std::size_t first_vertex = 0, vertex_count = 0;
    std::size_t first_index = 0, index_count = 0;
    glm::vec3 colour{0.8F};                     ///< the material's linear base colour
    std::shared_ptr<const list_share> share{};  ///< null if it has all of the file's list
};

enum class weight_format : std::uint8_t { f32, unorm8, unorm16 };

/// Weights as the file has them, before any mending: `per_vertex` influences for each vertex.
struct source_weights {
    weight_format format = weight_format::f32;
    std::size_t per_vertex = 4;
    std::vector<std::uint16_t> joints;  ///< palette indices
    std::vector<float> values;          ///< for the unorm formats, the integers themselves
};

/// One node's mesh with all its primitives. If they weigh more than 256 joints between them, they are
/// meshes of their own. A rigid mesh has a palette of one joint, its node, so it can be posed like the
/// others.
struct mesh {
    std::string name;  ///< the node's
    std::size_t node = 0;
    bool skinned = true;
    bool compacted = false;  ///< the skin has over 256 joints, so the palette holds only the weighted ones
    int skin = -1;           ///< meshes with the same number, unless it is -1, store positions in one space

    std::vector<std::uint16_t> skeleton;   ///< the node of each palette index: the skeleton map
    std::vector<glm::dmat4> inverse_bind;  ///< by palette index

    std::vector<glm::vec3> positions;    ///< as stored, with morph targets at their default weights
    std::vector<glm::vec3> normals;      ///< zero if the file has none: such triangles are flat
    std::vector<glm::vec4> tangents;     ///< empty if the file has none
    std::vector<std::uint32_t> indices;  ///< a triangle list into the whole mesh's vertices
    std::vector<bool> reversed;  ///< the triangles that were wound the other way for a mirror; may be empty
    std::vector<primitive> primitives;

    source_weights source;
    /// Encoded from `source` under the skeleton map; empty if the palette is too long for records.
    std::vector<packed_weights> weights;
    /// Where records lose an influence or cannot be made, all of `source` as runs, in the vertices' own
    /// order.
    std::vector<std::uint32_t> runs;
    weight_repairs repairs;
    std::vector<bool> weighted;  ///< by palette index, as `source` has it

    /// With every influence.
    [[nodiscard]] skin_input input() const {
        if (runs.empty()) return {weights, positions, normals, tangents};
        return {.positions = positions, .normals = normals, .tangents = tangents, .runs = runs};
    }
    [[nodiscard]] bool weighs(std::size_t index) const { return index >= weighted.size() || weighted[index]; }
};

struct channel {
    enum class target : std::uint8_t { translation, rotation, scale };
    enum class interpolation : std::uint8_t { step, linear, cubic };

    std::size_t node = 0;
    target path = target::translation;
    interpolation between = interpolation::linear;
    std::vector<double> times;
    std::vector<glm::dvec4> values;  ///< quaternions as xyzw; cubic keys are in-tangent, value, out-tangent
};

struct clip {
    /// What could not be read. It spoils the clip if it concerns all of it, or a node that a mesh follows.
    struct flaw {
        std::optional<std::size_t> node;
        std::string cause;
    };

    std::string name;
    double seconds = 0;
    std::vector<channel> channels;
    std::vector<flaw> flaws{};
};

struct character {
    std::string name;
    std::vector<node> nodes;
    std::vector<mesh> meshes;
    std::vector<clip> clips;
    glm::dmat4 placement{1.0};  ///< applied above the roots: the user's scale
    up_axis up = up_axis::y;
    bool faces_back = false;  ///< it looks along -z, as in VRM 0.x, where glTF's own front is +z
    std::vector<std::string>
        left_out;  ///< the names of invisible nodes, and of hidden meshes that are flawed
};

/// The size of a character as reports give it. Rigid meshes do not count.
inline std::size_t skinned_vertices(const character& who) {
    std::size_t count = 0;
    for (const mesh& part : who.meshes) count += part.skinned ? part.positions.size() : 0;
    return count;
}

inline std::size_t skinned_triangles(const character& who) {
    std::size_t count = 0;
    for (const mesh& part : who.meshes) count += part.skinned ? part.indices.size() / 3 : 0;
    return count;
}

}  // namespace rigcoat::conformance
