#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <glm/geometric.hpp>

#include "../../core/detail/bits.hpp"
#include "../../core/detail/transposed.hpp"
#include "../../core/detail/triangle_normals.hpp"
#include "../../skin/run_passes.hpp"
#include "../../weights/encode_runs.hpp"
#include "../../weights/validate.hpp"
#include "../inputs.hpp"

// The planner's own copy of a mesh, which never changes, so that jobs and plans can share it.
namespace rigcoat::inline v1::detail {

/// How a palette follows an avatar's joints. Meshes with equal ones share a palette.
struct crowd_bind {
    std::vector<std::uint16_t> skeleton;  ///< an entry that no vertex weights may be past the avatar's joints
    std::vector<glm::mat4> inverse_bind;
    std::vector<matrix_rows> inverse_rows{};  ///< the same

    [[nodiscard]] glm::mat4 matrix(std::size_t index, std::span<const glm::mat4> joints) const noexcept {
        return joints[(std::min)(std::size_t{skeleton[index]}, joints.size() - 1)] * inverse_bind[index];
    }

    /// Writes every `matrix` as rows. Compilers make one vector of each row, and nothing is transposed.
    void write_rows(std::byte* out, std::span<const glm::mat4> joints) const noexcept {
        const std::uint16_t* joint = skeleton.data();
        for (const auto& [b] : inverse_rows) {
            const glm::mat4& m = joints[(std::min)(std::size_t{*joint++}, joints.size() - 1)];
            const auto row = [&rows = b](float x, float y, float z, float t) {
                std::array<float, 4> sum{0, 0, 0, 1};
                for (std::size_t c = 0; c < 4; ++c)
                    sum[c] = x * rows[0][c] + y * rows[1][c] + z * rows[2][c] + t * sum[c];
                return sum;
            };
            const matrix_rows rows{{row(m[0].x, m[1].x, m[2].x, m[3].x), row(m[0].y, m[1].y, m[2].y, m[3].y),
                                    row(m[0].z, m[1].z, m[2].z, m[3].z)}};
            std::memcpy(out, &rows, sizeof rows);
            out += sizeof rows;
        }
    }

    friend bool operator==(const crowd_bind& a, const crowd_bind& b) noexcept {
        return a.skeleton == b.skeleton && a.inverse_bind == b.inverse_bind;
    }
};

/// Rest vertices. Normals and tangents may be empty.
struct crowd_vertices {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec4> tangents;
};

/// One mesh at one LOD.
struct crowd_geometry {
    std::uint64_t id = 0;  ///< no other has had it
    crowd_vertices vertices;
    std::vector<std::uint32_t> words;  ///< runs, whatever form was given
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> offsets;  ///< empty if none were given
    std::shared_ptr<const crowd_bind> bind;
    std::vector<std::uint64_t> masses;  ///< the sum of the weights on each palette index
    std::optional<glm::mat4> placement;
    /// Of an avatar that wears it: the fewest joints, and without a skeleton map their exact count.
    std::size_t least_joints = 0, joint_count = 0;
    std::uint32_t batch_count = 0;
    bool rigid = false;    ///< it was given no weights: an attachment
    bool blended = false;  ///< some vertex has several joints
    bool welded = false;

    [[nodiscard]] std::uint32_t vertex_count() const noexcept {
        return static_cast<std::uint32_t>(vertices.positions.size());
    }
    [[nodiscard]] skin_input input() const noexcept {
        return {{}, vertices.positions, vertices.normals, vertices.tangents, words};
    }
};

/// Fails unless each stream is empty, or has `count` finite elements.
inline status check_crowd_vertices(const crowd_rest_input& in, std::size_t count) noexcept {
    const struct {
        const std::byte* data;
        std::size_t size, stride, floats;
        const char *differs, *not_finite;
    } streams[] = {
        {in.positions.data(), in.positions.size(), in.positions.stride(), 3,
         "there must be a position for each vertex", "a position is not finite"},
        {in.normals.data(), in.normals.size(), in.normals.stride(), 3,
         "there must be a normal for each vertex", "a normal is not finite"},
        {in.tangents.data(), in.tangents.size(), in.tangents.stride(), 4,
         "there must be a tangent for each vertex", "a tangent is not finite"},
    };
    for (const auto& stream : streams) {
        if (stream.size != 0 && stream.size != count) return sizes_differ(stream.differs, stream.size, count);
        for (std::size_t i = 0; i < stream.size; ++i) {
            float values[4] = {};
            std::memcpy(values, stream.data + i * stream.stride, 12);
            if (stream.floats == 4) std::memcpy(values + 3, stream.data + i * stream.stride + 12, 4);
            if (!is_finite(glm::vec3(values[0], values[1], values[2])) || !is_finite(values[3]))
                return {errc::not_finite, stream.not_finite, i};
        }
    }
    return {};
}

/// Returns whether any bit has changed. Allocates only if a stream grows.
inline bool copy_crowd_vertices(crowd_vertices& to, const crowd_rest_input& in) {
    bool changed = false;
    const auto copy = [&]<class T>(std::vector<T>& stream, strided<const T> view) {
        changed = changed || stream.size() != view.size();
        stream.resize(view.size());
        for (std::size_t i = 0; i < view.size(); ++i) {
            changed = changed ||
                      std::memcmp(static_cast<const void*>(&stream[i]), view.data(i), stored_size<T>) != 0;
            stream[i] = view[i];
        }
    };
    copy(to.positions, in.positions);
    copy(to.normals, in.normals);
    copy(to.tangents, in.tangents);
    return changed;
}

/// Copies matrices, and returns whether all but their bottom rows are finite. Every joint of every frame
/// comes through here.
[[nodiscard]] inline bool copy_joints(std::span<glm::mat4> to, std::span<const glm::mat4> from) noexcept {
    // A full exponent carries into the sign bit. Lanes that are summed apart are vectorised.
    std::array<std::uint32_t, 4> carries{};
    const std::byte* const in = std::as_bytes(from).data();
    std::byte* const out = std::as_writable_bytes(to).data();
    const auto take = [&](std::size_t at) {
        std::array<std::uint32_t, 4> column{};
        std::memcpy(column.data(), in + at, 16);
        std::memcpy(out + at, column.data(), 16);
        for (std::size_t k = 0; k < 4; ++k) carries[k] |= (column[k] & 0x7F800000U) + 0x00800000U;
    };
    for (std::size_t at = 0; at < from.size_bytes(); at += 64) {
        take(at);
        take(at + 16);
        take(at + 32);
        take(at + 48);
    }
    return (carries[0] | carries[1] | carries[2]) >> 31 == 0;
}

inline result<crowd_bind> read_crowd_bind(const crowd_mesh_input& in, bool rigid) {
    const std::size_t size = in.skeleton.empty() ? in.inverse_bind.size() : in.skeleton.size();
    if (rigid && in.skeleton.size() != 1)
        return status{errc::invalid_option, "a mesh needs weights, or else a skeleton of one joint"};
    if (in.inverse_bind.empty() && size != 1)
        return status{errc::invalid_option, "a mesh with several joints needs inverse_bind"};
    if (!in.inverse_bind.empty() && in.inverse_bind.size() != size)
        return sizes_differ("skeleton and inverse_bind differ in size", size, in.inverse_bind.size());
    if (size > max_run_palette_size) return status{errc::out_of_range, "a palette has over 65,536 joints"};
    const status upright = check_not_transposed(
        in.inverse_bind, "inverse_bind is transposed: the translation belongs in matrix[3]");
    if (!upright) return upright;

    crowd_bind bind{{in.skeleton.begin(), in.skeleton.end()},
                    {in.inverse_bind.begin(), in.inverse_bind.end()}};
    bind.inverse_bind.resize(size, glm::mat4(1.0F));
    bind.skeleton.resize(size);
    if (in.skeleton.empty()) std::iota(bind.skeleton.begin(), bind.skeleton.end(), std::uint16_t{0});
    for (glm::mat4& matrix : bind.inverse_bind) {
        matrix[0].w = matrix[1].w = matrix[2].w = 0.0F;
        matrix[3].w = 1.0F;
    }
    return bind;
}

/// Runs with exactly the given weights, in the vertices' own order.
inline result<std::vector<std::uint32_t>> read_crowd_weights(const skin_input& in, std::size_t palette_size) {
    if (!in.runs.empty()) {
        if (in.runs.size() != run_vertex_count(in.runs.words()))
            return status{errc::invalid_option, "the runs must be a whole mesh's, not a subview"};
        if (const status fits = check_runs(in.runs, palette_size); !fits) return fits;
        if (!runs_are_packed(in.runs.words()))
            return status{errc::invalid_data,
                          "the runs' values do not follow one another and end with the words"};
        return std::vector<std::uint32_t>(in.runs.words().begin(), in.runs.words().end());
    }
    const packed_weights on_joint_0{{0, 0, 0, 0}, {0xFFFF, 0, 0}};
    const strided<const packed_weights> rigid(&on_joint_0, in.positions.size(), 0);
    auto encoded = encode_weight_runs(in.weights.empty() ? rigid : in.weights,
                                      {.palette_size = palette_size, .keep_order = true});
    if (!encoded) return encoded.error();
    return std::move(encoded->words);
}

inline result<std::vector<std::uint32_t>> read_crowd_indices(const crowd_mesh_input& in) {
    std::vector<std::uint32_t> indices(in.indices.begin(), in.indices.end());
    if (indices.empty()) indices.assign(in.indices16.begin(), in.indices16.end());
    if (indices.size() % 3 != 0)
        return status{errc::truncated, "the indices end inside a triangle", indices.size() / 3 * 3};
    if (indices.empty())
        return status{errc::truncated, "the mesh has no indices; for loose triangles, give 0, 1, 2 and so on",
                      0};
    if (indices.size() >= std::size_t{1} << 30)
        return status{errc::out_of_range, "a mesh has 2^30 indices or more"};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= in.vertices.positions.size())
            return status{errc::index_out_of_range, "an index is past the vertices", i};
    }
    return indices;
}

/// Sums the weights, and checks the joints that have any. Exporters leave anything in the others.
inline status weigh_crowd_joints(crowd_geometry& mesh, crowd_bind& bind) {
    mesh.masses.resize(bind.skeleton.size());
    for_each_vertex(mesh.words, [&](std::size_t, const vertex_weights& vertex) {
        for (std::size_t k = 0; k < vertex.count; ++k) mesh.masses[vertex.joints[k]] += vertex.weights[k];
        mesh.blended = mesh.blended || vertex.count > 1;
    });
    for (std::size_t j = 0; j < mesh.masses.size(); ++j) {
        if (mesh.masses[j] != 0)
            mesh.least_joints = (std::max)(mesh.least_joints, bind.skeleton[j] + std::size_t{1});
        if (is_finite(bind.inverse_bind[j])) continue;
        if (mesh.masses[j] != 0) return {errc::not_finite, "an inverse bind matrix is not finite", j};
        bind.inverse_bind[j] = glm::mat4(0.0F);
    }
    return {};
}

/// Renumbers a mesh's joints to those of another palette, if that has all that the mesh weights. So a head or
/// a glove costs no matrices beside its body's. Worn without that body it costs them all, hence the limit.
inline bool move_to_palette(crowd_geometry& mesh, const crowd_bind& other) {
    if (mesh.rigid || other.skeleton.size() > max_palette_size) return false;
    const crowd_bind& own = *mesh.bind;
    std::vector<std::uint16_t> places(own.skeleton.size());
    std::vector<std::uint64_t> masses(other.skeleton.size());
    for (std::size_t j = 0; j < places.size(); ++j) {
        if (mesh.masses[j] == 0) continue;
        std::uint16_t& k = places[j];
        while (k < masses.size() &&
               (other.skeleton[k] != own.skeleton[j] || other.inverse_bind[k] != own.inverse_bind[j]))
            ++k;
        if (k == masses.size()) return false;
        masses[k] += mesh.masses[j];
    }
    std::byte* const values = std::as_writable_bytes(std::span(mesh.words)).data();
    for (std::size_t r = 0; r < run_count(mesh.words); ++r) {
        const weight_run run = run_at(mesh.words, r);
        for (std::size_t at = run.first_value; at < run.weight_at(0, 0); ++at)
            std::memcpy(values + 2 * at, &places[run_value(mesh.words, at)], 2);
    }
    mesh.masses = std::move(masses);
    return true;
}

/// Checks and copies a mesh. One with nothing in it is a LOD that is not drawn.
inline result<crowd_geometry> read_crowd_geometry(const crowd_mesh_input& in) {
    const skin_input& given = in.vertices;
    if (const status form = check_weight_form(given); !form) return form;
    crowd_geometry mesh;
    mesh.rigid = given.vertex_count() == 0;
    const std::size_t count = mesh.rigid ? given.positions.size() : given.vertex_count();
    if (count == 0 && in.indices.empty() && in.indices16.empty()) {
        mesh.bind = std::make_shared<const crowd_bind>();
        return mesh;
    }
    if (given.positions.size() != count)
        return sizes_differ("the positions and the weights differ in size", given.positions.size(), count);
    const crowd_rest_input streams{given.positions, given.normals, given.tangents};
    if (const status sound = check_crowd_vertices(streams, count); !sound) return sound;
    if (!in.offsets.empty() && in.offsets.size() != 4 * count)
        return sizes_differ("the offsets must have 4 bytes for each vertex", in.offsets.size() / 4, count);
    if (in.placement && !is_finite(*in.placement)) return status{errc::not_finite, "placement is not finite"};

    auto indices = read_crowd_indices(in);
    if (!indices) return indices.error();
    auto bind = read_crowd_bind(in, mesh.rigid);
    if (!bind) return bind.error();
    auto words = read_crowd_weights(given, bind->skeleton.size());
    if (!words) return words.error();
    mesh.indices = *std::move(indices);
    mesh.words = *std::move(words);
    if (const status sound = weigh_crowd_joints(mesh, *bind); !sound) return sound;
    for (const glm::mat4& matrix : bind->inverse_bind) bind->inverse_rows.push_back(to_matrix_rows(matrix));
    if (in.skeleton.empty()) mesh.joint_count = bind->skeleton.size();

    copy_crowd_vertices(mesh.vertices, streams);
    if (given.normals.empty())
        mesh.vertices.normals = normals_of_triangles(mesh.vertices.positions, mesh.indices);
    mesh.offsets.resize(in.offsets.size() / 4);
    if (!in.offsets.empty()) std::memcpy(mesh.offsets.data(), in.offsets.data(), in.offsets.size());
    mesh.bind = std::make_shared<const crowd_bind>(*std::move(bind));
    mesh.placement = in.placement;
    const worn_runs whole{mesh.words};
    mesh.batch_count = static_cast<std::uint32_t>(run_batch_count({&whole, 1}));
    mesh.welded = in.weld && !mesh.rigid;
    return mesh;
}

}  // namespace rigcoat::inline v1::detail
