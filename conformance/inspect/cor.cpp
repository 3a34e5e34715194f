#include "inspect/cor.hpp"

#include <chrono>

#include <rigcoat/cor/skin.hpp>
#include <rigcoat/skin/linear.hpp>

#include "characters/scenes/cor.hpp"
#include "inspect/report.hpp"

namespace rigcoat::conformance {
namespace {

void require_of_mesh(const status& done, const mesh& part) {
    if (done) return;
    throw std::runtime_error(part.name +
                             (done.index != no_index ? ", vertex " + std::to_string(done.index) : "") + ": " +
                             done.message);
}

void bake_centres(cor_findings& found, const subject& what) {
    const auto parts = cor::bake_parts(what.who);
    const auto started = std::chrono::steady_clock::now();
    auto baked = bake_cor_offsets(parts, {.progress = [&](float done) {
                                      what.progress("baking centres", done);
                                      return true;
                                  }});
    found.bake_ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
    if (baked) found.statistics = baked->statistics;
    if (!baked && baked.error().part == no_index) throw std::runtime_error(baked.error().message);

    std::size_t next = 0;
    for (const mesh& part : what.who.meshes) {
        cor_mesh_findings& out = found.meshes.emplace_back();
        out.offsets.resize(part.positions.size());
        if (part.skinned) {
            if (baked.error().part == next) require_of_mesh(baked.error(), part);
            if (baked) out.offsets = std::move(baked->offsets[next]);
            ++next;
        }
        const glm::mat4 to_avatar = bind_transform(what.who, part);
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
            out.bind_positions.emplace_back(to_avatar * glm::vec4(part.positions[i], 1.0F));
            out.centres.emplace_back(to_avatar *
                                     glm::vec4(part.positions[i] + decode_cor_offset(out.offsets[i]), 1.0F));
        }
    }
}

/// Skins a mesh each way, and returns whether three rows would have held its bones.
bool skin_both_ways(cor_mesh_findings& out, const mesh& part, const pose& nodes) {
    for (auto* stream : {&out.linear_positions, &out.linear_normals, &out.positions, &out.normals}) {
        stream->resize(part.positions.size());
    }
    const auto matrices = palette(part, nodes);
    std::vector<cor_sheared_bone> bones(matrices.size());
    std::vector<cor_bone> three_rows(matrices.size());
    require_of_mesh(write_cor_bones(bones, matrices).error(), part);
    require_of_mesh(skin_linear({out.linear_positions, out.linear_normals}, part.input(), matrices), part);
    require_of_mesh(skin_cor({out.positions, out.normals}, part.input(), out.offsets, bones), part);
    return write_cor_bones(three_rows, matrices)->count == 0;
}

}  // namespace

cor_findings inspect_cor(const subject& what) {
    cor_findings found;
    bake_centres(found, what);
    const auto& meshes = what.who.meshes;
    for (std::size_t p = 0; p < what.poses.size(); ++p) {
        bool held = true;
        for (std::size_t m = 0; m < meshes.size(); ++m) {
            if (!meshes[m].skinned) continue;
            cor_mesh_findings& out = found.meshes[m];
            held = skin_both_ways(out, meshes[m], what.poses[p].nodes) && held;
            for (std::size_t i = 0; i < out.positions.size(); ++i) {
                const double moved = 1000.0 * glm::distance(out.positions[i], out.linear_positions[i]);
                if (!(moved > found.max_difference_mm)) continue;
                found.max_difference_mm = moved;
                std::tie(found.widest_pose, found.widest_mesh, found.widest_vertex) = std::tuple(p, m, i);
            }
        }
        found.sheared_poses += held ? 0 : 1;
        what.progress("skinning about centres",
                      static_cast<double>(p + 1) / static_cast<double>(what.poses.size()));
    }
    const pose& shown = what.poses.empty() ? what.rest : what.poses[found.widest_pose].nodes;
    for (std::size_t m = 0; m < meshes.size(); ++m) skin_both_ways(found.meshes[m], meshes[m], shown);
    return found;
}

void add_to_report(report& out, const subject& what, const cor_findings& found) {
    const cor_statistics& totals = found.statistics;
    out.figures["cor"] = {{"nonzero", totals.nonzero},
                          {"mean_offset_mm", 1000 * totals.mean_offset_m},
                          {"max_offset_mm", 1000 * totals.max_offset_m},
                          {"bake_ms", found.bake_ms},
                          {"bytes", totals.vertices * sizeof(cor_offset)},
                          {"reduced", totals.reduced},
                          {"weight_groups", totals.weight_groups},
                          {"joint_pairs", totals.joint_pairs},
                          {"max_difference_mm", found.max_difference_mm},
                          {"sheared_poses", found.sheared_poses}};
    for (std::size_t m = 0; m < found.meshes.size(); ++m) {
        const mesh& part = what.who.meshes[m];
        if (!part.skinned) continue;
        for (const primitive& piece : part.primitives) {
            out.files[primitive_stem(part, piece) + ".cor"] = primitive_bytes(found.meshes[m].offsets, piece);
        }
    }
    std::string line = "cor      " + std::to_string(totals.nonzero) + " centres, " +
                       decimal(1000 * totals.mean_offset_m, 1) +
                       " mm away on average, moving the skin by up to " +
                       decimal(found.max_difference_mm, 1) + " mm";
    if (found.sheared_poses != 0) line += "; needs sheared bones, which are the default";
    out.summary.push_back(line);
}

}  // namespace rigcoat::conformance
