#include "inspect/weights.hpp"

#include <algorithm>

#include <rigcoat/skin/linear.hpp>
#include <rigcoat/weights/remap.hpp>

#include "characters/mesh_streams.hpp"
#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// The furthest that skinning lies from `exact`, in millimetres. `remap` gives each vertex's place in `in`,
/// if that has another order.
double worst_error_mm(const mesh& part, const skin_input& in, const pose& nodes,
                      const std::vector<glm::dvec3>& exact, std::span<const std::uint32_t> remap = {}) {
    std::vector<glm::vec3> skinned(exact.size());
    throw_if_failed(skin_linear({.positions = skinned}, in, palette(part, nodes)), part.name + ": ");
    double worst = 0;
    for (std::size_t i = 0; i < exact.size(); ++i)
        worst = std::max(worst, glm::distance(exact[i], glm::dvec3(skinned[remap.empty() ? i : remap[i]])));
    return 1000 * worst;
}

}  // namespace

weights_findings inspect_weights(const subject& what) {
    const std::size_t vertices = skinned_vertices(what.who);
    weights_findings found{.repairs = {}};
    double done = 0;
    for (const mesh& part : what.who.meshes) {
        if (!part.skinned || part.positions.empty()) continue;
        found.bytes += part.weights.size() * sizeof(packed_weights);
        found.float_bytes += part.weights.size() * 16;
        found.without_records += part.positions.size() - part.weights.size();
        for (const auto count :
             {&weight_repairs::vertices, &weight_repairs::invalid, &weight_repairs::duplicate,
              &weight_repairs::excess, &weight_repairs::unweighted}) {
            found.repairs.*count += part.repairs.*count;
        }
        const encoded_runs runs = sorted_runs(part);
        std::vector<glm::vec3> sorted = part.positions;
        throw_if_failed(remap_vertices(sorted, runs.remap));
        found.runs.bytes += std::span(runs.words).size_bytes();
        found.runs.count += runs.words.front();

        for (const named_pose& posed : what.poses) {
            const std::vector<glm::dvec3> exact = exact_positions(part, posed.nodes);
            if (!part.weights.empty()) {
                found.max_error_mm =
                    std::max(found.max_error_mm,
                             worst_error_mm(part, {part.weights, part.positions}, posed.nodes, exact));
            }
            found.runs.max_error_mm = std::max(found.runs.max_error_mm,
                                               worst_error_mm(part, {.positions = sorted, .runs = runs.words},
                                                              posed.nodes, exact, runs.remap));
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
                                                        {"palettes", nlohmann::json::object()},
                                                        {"without_records", nlohmann::json::array()}};
    figures["runs"] = {
        {"bytes", found.runs.bytes}, {"count", found.runs.count}, {"max_error_mm", found.runs.max_error_mm}};
    if (!found.has_records()) figures["max_error_mm"] = nullptr;
    for (const mesh& part : what.who.meshes) {
        if (!part.skinned) continue;
        for (const primitive& piece : part.primitives) {
            if (part.weights.empty()) {
                figures["without_records"].push_back(primitive_stem(part, piece));
                continue;
            }
            out.files[primitive_stem(part, piece) + ".weights"] = primitive_bytes(part.weights, piece);
            if (part.compacted) figures["palettes"][primitive_stem(part, piece)] = part.skeleton;
        }
    }
    std::string line = "weights  ";
    if (found.has_records()) {
        line += std::to_string(found.bytes) + " bytes instead of " + std::to_string(found.float_bytes) + ", ";
    }
    line += std::to_string(mended.vertices) + " vertices mended";
    if (found.has_records()) line += ", skinning within " + decimal(found.max_error_mm, 4) + " mm";
    if (found.without_records != 0)
        line += "; " + std::to_string(found.without_records) + " vertices have too many joints for records";
    out.summary.push_back(line);
    out.summary.push_back("runs     " + std::to_string(found.runs.bytes) + " bytes in " +
                          std::to_string(found.runs.count) + " runs, skinning within " +
                          decimal(found.runs.max_error_mm, 4) + " mm");
}

}  // namespace rigcoat::conformance
