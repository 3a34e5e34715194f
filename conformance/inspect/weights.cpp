#include "inspect/weights.hpp"

#include <algorithm>

#include <rigcoat/skin/linear.hpp>

#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

double worst_packing_error(const mesh& part, const pose& nodes) {
    std::vector<glm::vec3> skinned(part.positions.size());
    throw_if_failed(skin_linear({.positions = skinned}, part.input(), palette(part, nodes)),
                    part.name + ": ");
    const std::vector<glm::dvec3> exact = exact_positions(part, nodes);
    double worst = 0;
    for (std::size_t i = 0; i < exact.size(); ++i)
        worst = std::max(worst, glm::distance(exact[i], glm::dvec3(skinned[i])));
    return worst;
}

}  // namespace

weights_findings inspect_weights(const subject& what) {
    const std::size_t vertices = skinned_vertices(what.who);
    weights_findings found{
        .bytes = vertices * sizeof(packed_weights), .float_bytes = vertices * 16, .repairs = {}};
    double done = 0;
    for (const mesh& part : what.who.meshes) {
        if (!part.skinned) continue;
        for (const auto count :
             {&weight_repairs::vertices, &weight_repairs::invalid, &weight_repairs::duplicate,
              &weight_repairs::excess, &weight_repairs::unweighted}) {
            found.repairs.*count += part.repairs.*count;
        }
        for (const named_pose& posed : what.poses) {
            found.max_error_mm = std::max(found.max_error_mm, 1000 * worst_packing_error(part, posed.nodes));
            done += static_cast<double>(part.positions.size());
            what.progress("skinning", done / static_cast<double>(vertices * what.poses.size()));
        }
    }
    return found;
}

void add_to_report(report& out, const subject& what, const weights_findings& found) {
    const weight_repairs& mended = found.repairs;
    nlohmann::json& figures = out.figures["weights"] = {{"bytes", found.bytes},
                                                        {"float_bytes", found.float_bytes},
                                                        {"repaired", mended.vertices},
                                                        {"repairs",
                                                         {{"invalid", mended.invalid},
                                                          {"duplicate", mended.duplicate},
                                                          {"excess", mended.excess},
                                                          {"unweighted", mended.unweighted}}},
                                                        {"max_error_mm", found.max_error_mm},
                                                        {"palettes", nlohmann::json::object()}};
    for (const mesh& part : what.who.meshes) {
        if (!part.skinned) continue;
        for (const primitive& piece : part.primitives) {
            out.files[primitive_stem(part, piece) + ".weights"] = primitive_bytes(part.weights, piece);
            if (part.compacted) figures["palettes"][primitive_stem(part, piece)] = part.skeleton;
        }
    }
    out.summary.push_back("weights  " + std::to_string(found.bytes) + " bytes instead of " +
                          std::to_string(found.float_bytes) + ", " + std::to_string(mended.vertices) +
                          " vertices mended, skinning within " + decimal(found.max_error_mm, 4) + " mm");
}

}  // namespace rigcoat::conformance
