#include "characters/gltf/vertex_lists.hpp"

#include <algorithm>

namespace rigcoat::conformance::gltf {
namespace {

/// Where an accessor's data starts. Exporters repeat accessors and views as freely as they share them.
std::string start_of(const json& accessor) {
    if (!accessor["bufferView"] || accessor["sparse"]) return "accessor " + std::to_string(accessor.index());
    const json view = accessor["bufferView"].in("bufferViews");
    const std::size_t offset = accessor["byteOffset"].count(0);
    if (view["extensions"]) return "view " + std::to_string(view.index()) + '+' + std::to_string(offset);
    return std::to_string(view["buffer"].count()) + '+' +
           std::to_string(view["byteOffset"].count(0) + offset) + '/' +
           std::to_string(view["byteStride"].count(0));
}

/// Text that two accessors share if they give the same numbers. A flaw is left for whoever reads them.
std::string identity_of(const json& index) {
    if (!index) return ";";
    std::string text;
    const std::string flaw = flaw_in([&] {
        const json accessor = index.in("accessors");
        text = start_of(accessor) + (accessor["normalized"].flag(false) ? 'n' : ' ') +
               std::to_string(accessor["componentType"].count()) + 'x' +
               std::to_string(accessor["count"].count());
    });
    return text + flaw + ';';
}

std::vector<std::string> attributes_read(std::size_t weight_sets) {
    std::vector<std::string> names{"POSITION", "NORMAL", "TANGENT"};
    for (std::size_t n = 0; n < weight_sets; ++n)
        names.insert(names.end(), {"JOINTS_" + std::to_string(n), "WEIGHTS_" + std::to_string(n)});
    return names;
}

/// One primitive as a list of its own, unless it has no triangles.
std::optional<vertex_list> list_of(const json& holder, const json& run, allowance& all_targets) {
    const json attributes = run["attributes"];
    const std::size_t mode = run["mode"].count(triangle_list);
    if (mode > triangle_fan) refuse("glTF has no primitive mode ", mode);
    if (mode < triangle_list || !attributes["POSITION"]) return std::nullopt;

    const json positions = attributes["POSITION"].in("accessors");
    const std::size_t corners =
        (run["indices"] ? run["indices"].in("accessors") : positions)["count"].count();
    vertex_list list{.runs = {run}, .vertices = positions["count"].count()};
    if ((list.vertices == 0 || corners < 3) && !draco_of(run)) return std::nullopt;
    list.triangles = mode == triangle_list ? corners / 3 : corners;
    list.positions =
        draco_of(run) ? "Draco " + std::to_string(draco_of(run)["bufferView"].count()) : start_of(positions);

    const auto has_set = [&](const std::string& n) {
        return attributes["JOINTS_" + n] || attributes["WEIGHTS_" + n];
    };
    while (holder["skin"] && has_set(std::to_string(list.weight_sets)))
        allowance(max_influences, "influences a vertex").spend(4 * ++list.weight_sets);
    const json weights = holder["weights"] ? holder["weights"] : holder["mesh"].in("meshes")["weights"];
    const std::size_t targets =
        weights && run["targets"] ? std::min(weights.size(), run["targets"].size()) : 0;
    all_targets.spend(targets);
    for (std::size_t n = 0; n < targets; ++n) {
        if (weights[n].number() != 0) list.morphs.emplace_back(run["targets"][n], weights[n].number());
    }
    return list;
}

}  // namespace

std::vector<vertex_list> vertex_lists(const json& holder, geometry_budget& budget) {
    const json runs = holder["mesh"].in("meshes")["primitives"];
    budget.primitives.spend(runs.size());
    std::vector<vertex_list> lists;
    std::map<std::string, std::size_t> by_identity;
    for (std::size_t n = 0; n < runs.size(); ++n) {
        std::optional<vertex_list> list = list_of(holder, runs[n], budget.targets);
        if (!list) continue;
        std::string identity = list->positions;
        for (const std::string& name : attributes_read(list->weight_sets))
            identity += identity_of(runs[n]["attributes"][name]);
        for (const auto& [target, weight] : list->morphs) {
            identity += std::to_string(target.index());
            for (const std::string& name : attributes_read(0)) identity += identity_of(target[name]);
        }
        const std::size_t at = by_identity.emplace(identity, lists.size()).first->second;
        if (at == lists.size()) {
            budget.morphed.spend(list->morphs.size() * (list->vertices + 1));
            lists.push_back(*std::move(list));
        } else {
            lists[at].runs.push_back(runs[n]);
            lists[at].triangles += list->triangles;
        }
    }
    return lists;
}

void spend_on(const json& holder, std::span<const vertex_list> lists, geometry_budget& budget,
              accessor_reader& data) {
    const auto declare = [&](const json& index) {
        flaw_in([&] {
            if (index) data.declare(index.in("accessors"));
        });
    };
    for (const vertex_list& list : lists) {
        allowance(budget.limits.vertices, "vertices").spend(list.vertices);
        budget.vertices.spend(list.trimmed ? std::min(list.vertices, 3 * list.triangles) : list.vertices);
        budget.listed.spend(list.vertices * list.runs.size());
        budget.triangles.spend(list.triangles);
        for (const std::string& name : attributes_read(list.weight_sets))
            declare(list.runs[0]["attributes"][name]);
        for (const json& run : list.runs) declare(run["indices"]);
    }
    if (std::ranges::all_of(lists, [](const vertex_list& list) { return list.weight_sets == 0; })) return;
    const json skin = holder["skin"].in("skins"), matrices = skin["inverseBindMatrices"];
    const std::size_t joints =
        std::max(skin["joints"].size(), matrices ? matrices.in("accessors")["count"].count() : 0);
    allowance(max_nodes, "joints in a skin").spend(joints);
    budget.joints.spend(joints);
    declare(matrices);
}

}  // namespace rigcoat::conformance::gltf
