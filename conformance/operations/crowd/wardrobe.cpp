#include "operations/crowd/wardrobe.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "operations/weights/runs_oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance {
namespace {

using weights_oracle::slots;

struct tube_ring {
    double height, radius;
    slots joints;  ///< of the skeleton
    int seam = -1;
    double lean = 0;  ///< the upward part of its normals
};

/// A tube of six sides, from the bottom up, whose positions are stored through `store`.
garment_mesh tube_of(const wardrobe& clothes, const garment& piece, const std::vector<tube_ring>& rings,
                     const glm::mat4& store = glm::mat4(1.0F)) {
    constexpr std::array<std::array<double, 2>, 6> ways{
        {{0.96, 0.28}, {0.28, 0.96}, {-0.8, 0.6}, {-0.96, -0.28}, {-0.28, -0.96}, {0.8, -0.6}}};
    garment_mesh mesh;
    for (const tube_ring& ring : rings) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (std::uint32_t k = 0; k < 6; ++k) {
            const auto [u, v] = ways[k];
            mesh.positions.emplace_back(
                store * glm::vec4(clothes.along(ring.radius * u, ring.radius * v, ring.height), 1));
            mesh.normals.push_back(glm::normalize(clothes.along(u, v, ring.lean)));
            mesh.tangents.emplace_back(clothes.along(-v, u, 0), k % 2 == 0 ? 1.0F : -1.0F);
            mesh.seams.push_back(ring.seam < 0 ? -1 : 6 * ring.seam + static_cast<int>(k));
            // The two sides of a seam share their centre, as a bake would have it.
            mesh.offsets.push_back(
                *encode_cor_offset(glm::mat3(store) * clothes.along(-ring.radius * u, -ring.radius * v, 0)));
            slots& influences = mesh.influences.emplace_back(ring.joints);
            for (weights_oracle::slot& each : influences)
                each.joint = static_cast<std::uint32_t>(std::ranges::find(piece.skeleton, each.joint) -
                                                        piece.skeleton.begin());
            const std::uint32_t here = first + k, next = first + (k + 1) % 6;
            if (first != 0) append(mesh.indices, {here - 6, next - 6, next, here - 6, next, here});
        }
    }
    return mesh;
}

garment bound_to(const wardrobe& clothes, std::vector<std::uint16_t> skeleton,
                 const glm::mat4& store = glm::mat4(1.0F)) {
    garment piece{.skeleton = std::move(skeleton)};
    for (const std::uint16_t joint : piece.skeleton)
        piece.inverse_bind.push_back(glm::inverse(store * clothes.rest_joints(1)[joint]));
    return piece;
}

void give_runs(garment& piece) {
    for (garment_mesh& mesh : piece.lods) {
        std::vector<weights_oracle::plain_run> runs;
        for (const slots& vertex : mesh.influences) {
            if (runs.empty() || runs.back().vertices[0].size() != vertex.size()) runs.push_back({true, {}});
            runs.back().vertices.push_back(vertex);
        }
        if (!runs.empty()) mesh.runs = weights_oracle::write_runs(runs);
    }
}

void give_records(garment& piece) {
    for (garment_mesh& mesh : piece.lods) {
        for (const slots& vertex : mesh.influences) {
            packed_weights& record = mesh.records.emplace_back(packed_weights{{0, 0, 0, 0}, {0, 0, 0}});
            for (std::size_t k = 0; k < vertex.size(); ++k) {
                record.joints.at(k) = static_cast<std::uint8_t>(vertex[k].joint);
                if (k < 3) record.weights[k] = static_cast<std::uint16_t>(vertex[k].q);
            }
        }
    }
}

// The two sides of each seam differ a little in their weights and normals, so that an open one shows.
const tube_ring below_waist{0.7, 0.06, {{2, 39000}, {1, 26535}}, 0, 0.1};
const tube_ring above_waist{0.7, 0.06, {{2, 41000}, {1, 24535}}, 0, -0.1};
const tube_ring below_neck{0.9, 0.05, {{3, 36000}, {4, 29535}}, 1, 0.3};
const tube_ring above_neck{0.9, 0.05, {{3, 34000}, {4, 31535}}, 1, 0.1};

garment make_legs(const wardrobe& clothes) {
    garment piece = bound_to(clothes, {1, 0, 2});
    const tube_ring foot{0.5, 0.05, {{0, 65535}}}, knee{0.6, 0.06, {{1, 30000}, {0, 20000}, {2, 15535}}};
    piece.lods = {tube_of(clothes, piece, {foot, knee, below_waist}),
                  tube_of(clothes, piece, {foot, below_waist})};
    for (garment_mesh& mesh : piece.lods) mesh.tangents.clear();
    give_records(piece);
    return piece;
}

garment make_torso(const wardrobe& clothes) {
    garment piece = bound_to(clothes, {5, 4, 3, 2, 1, 0});
    const tube_ring chest{0.8, 0.07, {{3, 20000}, {2, 15000}, {4, 12000}, {1, 9000}, {5, 6000}, {0, 3535}}};
    piece.lods = {tube_of(clothes, piece, {above_waist, chest, below_neck}),
                  tube_of(clothes, piece, {above_waist, below_neck})};
    give_runs(piece);
    return piece;
}

/// It has no skeleton map, has 16-bit indices, and is not drawn at its last LOD.
garment make_shirt(const wardrobe& clothes) {
    garment piece = bound_to(clothes, {0, 1, 2, 3, 4, 5});
    piece.gives_skeleton = false;
    const tube_ring hem{0.76, 0.07, {{2, 65535}}}, collar{0.84, 0.07, {{3, 50000}, {2, 15535}}, -1, 0.2};
    piece.lods = {tube_of(clothes, piece, {above_waist, hem, collar, below_neck}),
                  tube_of(clothes, piece, {above_waist, collar, below_neck}),
                  {}};
    for (garment_mesh& mesh : piece.lods) mesh.indices16.assign(mesh.indices.begin(), mesh.indices.end());
    give_records(piece);
    return piece;
}

/// It is stored at another size and place than the rest.
garment make_head(const wardrobe& clothes) {
    const glm::mat4 store =
        glm::scale(glm::translate(glm::mat4(1.0F), clothes.along(0.25, 0, -1.5)), glm::vec3(2));
    garment piece = bound_to(clothes, {4, 3}, store);
    const tube_ring brow{0.96, 0.06, {{4, 65535}}, -1, 0.5}, crown{0.97, 0.01, {{4, 65535}}, -1, 8};
    piece.lods = {tube_of(clothes, piece, {above_neck, brow, crown}, store)};
    give_runs(piece);
    return piece;
}

garment make_hat(const wardrobe& clothes) {
    garment piece{.skeleton = {5}, .inverse_bind = {glm::mat4(1.0F)}, .rigid = true};
    piece.lods = {
        tube_of(clothes, piece, {{0.05, 0.08, {{5, 65535}}, -1, 5}, {0.06, 0.004, {{5, 65535}}, -1, 9}})};
    return piece;
}

garment make_cape(const wardrobe& clothes) {
    garment piece = bound_to(clothes, {3, 2});
    piece.weld = false;
    piece.lods = {tube_of(clothes, piece,
                          {{0.88, 0.11, {{3, 45000}, {2, 20535}}, -1, 3}, {0.9, 0.05, {{3, 65535}}, -1, 3}})};
    give_records(piece);
    return piece;
}

garment make_robe(const wardrobe& clothes) {
    garment piece = bound_to(clothes, {0, 1, 2});
    piece.weld = false;
    std::vector<tube_ring> rings;
    for (std::uint32_t k = 0; k < 90; ++k)
        rings.push_back({0.45 + 0.003 * k,
                         0.1 - 0.0003 * k,
                         {{k / 45, 60000 - 500 * (k % 45)}, {k / 45 + 1, 5535 + 500 * (k % 45)}}});
    piece.lods = {tube_of(clothes, piece, rings), tube_of(clothes, piece, {rings.front(), rings.back()})};
    give_records(piece);
    return piece;
}

}  // namespace

std::vector<crowd_mesh_input> garment::inputs(bool with_offsets) const {
    std::vector<crowd_mesh_input> all;
    for (const garment_mesh& mesh : lods) {
        crowd_mesh_input& input = all.emplace_back();
        if (mesh.positions.empty()) continue;
        input.vertices = {mesh.records, mesh.positions, mesh.normals, mesh.tangents, mesh.runs};
        input.indices16 = mesh.indices16;
        if (mesh.indices16.empty()) input.indices = mesh.indices;
        if (gives_skeleton) input.skeleton = skeleton;
        if (!rigid) input.inverse_bind = inverse_bind;
        if (with_offsets) input.offsets = std::as_bytes(std::span(mesh.offsets));
        input.weld = weld;
    }
    return all;
}

wardrobe::wardrobe(up_axis upwards) : up(upwards) {
    for (const auto make : {make_legs, make_torso, make_shirt, make_head, make_hat, make_cape, make_robe})
        garments.push_back(make(*this));
}

glm::vec3 wardrobe::along(double u, double v, double h) const {
    return up == up_axis::y ? glm::vec3(u, h, -v) : glm::vec3(u, v, h);
}

std::vector<glm::mat4> wardrobe::rest_joints(float size) const {
    std::vector<glm::mat4> joints;
    for (std::size_t j = 0; j < joint_count; ++j)
        joints.push_back(glm::translate(glm::scale(glm::mat4(1.0F), glm::vec3(size)),
                                        along(0, 0, 0.5 + 0.1 * static_cast<double>(j))));
    return joints;
}

}  // namespace rigcoat::conformance
