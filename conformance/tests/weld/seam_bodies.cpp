#include "tests/weld/seam_bodies.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <glm/gtc/matrix_transform.hpp>

#include "characters/mesh_streams.hpp"
#include "system/append.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

std::vector<std::uint32_t> counting(std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

std::vector<std::uint32_t> shuffled(std::size_t count, generator& random) {
    std::vector<std::uint32_t> numbers = counting(count);
    for (auto n = static_cast<std::uint32_t>(count); n > 1; --n)
        std::swap(numbers[n - 1], numbers[random.below(n)]);
    return numbers;
}

template <class Change>
void for_each_edge(true_seams& seams, Change change) {
    std::ranges::for_each(seams.butts, change);
    for (true_seams::lap& lap : seams.laps) std::ranges::for_each(lap.rim, change);
}

/// Makes a mesh's vertices copies of these.
void pick_vertices(known_body& body, std::size_t m, const std::vector<std::uint32_t>& picked) {
    mesh& part = body.who.meshes[m];
    std::vector<std::uint32_t> places(part.positions.size());
    for (std::uint32_t n = 0; n < picked.size(); ++n) places[picked[n]] = n;
    const auto pick = [&](auto& stream, std::size_t width) {
        const auto old = std::exchange(stream, {});
        for (std::size_t n = 0; !old.empty() && n < width * picked.size(); ++n)
            stream.push_back(old[picked[n / width] * width + n % width]);
    };
    pick(part.positions, 1);
    pick(part.normals, 1);
    pick(part.tangents, 1);
    pick(part.source.joints, part.source.per_vertex);
    pick(part.source.values, part.source.per_vertex);
    for (std::uint32_t& index : part.indices) index = places[index];
    part.primitives = {{0, 0, picked.size(), 0, part.indices.size()}};
    pack_weights(part);
    for_each_edge(body.seams, [&](rim_edge& edge) {
        if (edge.mesh == m) edge = {edge.mesh, places[edge.from], places[edge.to]};
    });
}

/// The edges of a body cut into patches that have another patch's edge running back beside them.
rim_edges cuts_between_patches(const character& who) {
    rim_edges all, cuts;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        for (const rim_edges& loop : border_loops(who, m)) append(all, loop);
    }
    const auto start = [&](const rim_edge& edge) { return who.meshes[edge.mesh].positions[edge.from]; };
    const auto along = [&](const rim_edge& edge) {
        return who.meshes[edge.mesh].positions[edge.to] - start(edge);
    };
    for (const rim_edge& edge : all) {
        const glm::vec3 middle = start(edge) + along(edge) / 2.0F;
        const auto beside = [&](const rim_edge& other) {
            const glm::vec3 run = along(other);
            const float share = glm::dot(middle - start(other), run) / glm::dot(run, run);
            const float apart = glm::distance(middle, start(other) + glm::clamp(share, 0.0F, 1.0F) * run);
            return other.mesh != edge.mesh && glm::dot(run, along(edge)) < 0 &&
                   apart < std::min(0.016F, 0.4F * std::max(glm::length(run), glm::length(along(edge)))) &&
                   std::abs(share - 0.5F) < 0.6F;
        };
        if (std::ranges::any_of(all, beside)) cuts.push_back(edge);
    }
    return cuts;
}

}  // namespace

known_body known(const modular_options& options) {
    modular_body body = make_modular_body(options);
    true_seams seams = seams_as_made(body);
    return {std::move(body.who), std::move(seams)};
}

known_body second_life_body(character who) {
    if (who.name.starts_with("roth")) {
        true_seams seams{cuts_between_patches(who), {}};
        return {std::move(who), std::move(seams)};
    }
    true_seams seams;
    const weld_frame frame = skinned_frame(who, bind_pose(who), bind_pose(who));
    const auto loops_on = [&](std::size_t own, std::size_t other) {
        std::vector<rim_edges> loops = border_loops(who, own);
        std::erase_if(loops,
                      [&](const rim_edges& loop) { return gap_to_surface_mm(who, frame, loop, other) > 16; });
        return loops;
    };
    for (std::size_t host = 0; host < who.meshes.size(); ++host) {
        const std::string& name = who.meshes[host].name;
        if (name.find("Body") == std::string::npos) continue;
        const std::string layer = name.substr(0, name.find("Body"));
        for (std::size_t guest = 0; guest < who.meshes.size(); ++guest) {
            if (guest == host || !who.meshes[guest].name.starts_with(layer)) continue;
            if (who.meshes[guest].name.starts_with(layer + "Head")) {
                for (rim_edges& loop : loops_on(guest, host)) seams.laps.push_back({std::move(loop), host});
                continue;
            }
            for (const rim_edges& loop : loops_on(guest, host)) append(seams.butts, loop);
            for (const rim_edges& loop : loops_on(host, guest)) append(seams.butts, loop);
        }
    }
    return {std::move(who), std::move(seams)};
}

void place_elsewhere(character& who, double scale, std::uint32_t seed) {
    generator random(seed);
    const auto any_vector = [&] {
        return glm::dvec3{random.real(-3, 3), random.real(-3, 3), random.real(-3, 3)};
    };
    const glm::dvec3 offset = any_vector(), angles = any_vector();
    who.placement = glm::scale(glm::translate(glm::dmat4(1.0), offset) * glm::mat4_cast(glm::dquat(angles)),
                               glm::dvec3(scale));
}

void shuffle_body(known_body& body, std::uint32_t seed) {
    generator random(seed);
    const std::vector<std::uint32_t> places = shuffled(body.who.meshes.size(), random);
    std::vector<mesh> meshes(places.size());
    for (std::size_t m = 0; m < places.size(); ++m) {
        mesh& part = body.who.meshes[m];
        pick_vertices(body, m, shuffled(part.positions.size(), random));
        std::vector<std::uint32_t> indices;
        for (const std::size_t triangle : shuffled(part.indices.size() / 3, random)) {
            const std::uint32_t turn = random.below(3);
            for (std::uint32_t n = 0; n < 3; ++n)
                indices.push_back(part.indices[3 * triangle + (n + turn) % 3]);
        }
        part.indices = std::move(indices);
        meshes[places[m]] = std::move(part);
    }
    body.who.meshes = std::move(meshes);
    for_each_edge(body.seams, [&](rim_edge& edge) { edge.mesh = places[edge.mesh]; });
    for (true_seams::lap& lap : body.seams.laps) lap.host = places[lap.host];
}

void unshare_vertices(known_body& body) {
    for (std::size_t m = 0; m < body.who.meshes.size(); ++m) {
        const std::vector<std::uint32_t> corners = body.who.meshes[m].indices;
        pick_vertices(body, m, corners);
        body.who.meshes[m].indices = counting(corners.size());
    }
}

void quantise_positions(character& who) {
    for (mesh& part : who.meshes) {
        glm::vec3 low = part.positions.front(), high = low;
        for (const glm::vec3& p : part.positions)
            std::tie(low, high) = std::pair(glm::min(low, p), glm::max(high, p));
        const glm::vec3 step = (high - low) / 65535.0F;
        for (glm::vec3& p : part.positions) p = low + glm::round((p - low) / step) * step;
    }
}

character merged_into_primitives(character who) {
    std::vector<glm::dmat4> inverse_bind(who.nodes.size(), glm::dmat4(1.0));
    std::size_t count = 0;
    for (mesh& part : who.meshes) {
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            if (part.weighs(n)) inverse_bind[part.skeleton[n]] = part.inverse_bind[n];
        }
        for (std::uint16_t& joint : part.source.joints) joint = part.skeleton[joint];
        for (primitive& run : part.primitives) run.index = count++;
    }
    mesh whole = joined(std::move(who.meshes));
    whole.inverse_bind = std::move(inverse_bind);
    whole.skeleton.resize(who.nodes.size());
    std::iota(whole.skeleton.begin(), whole.skeleton.end(), std::uint16_t{0});
    pack_weights(whole);
    who.meshes = {std::move(whole)};
    return who;
}

}  // namespace rigcoat::conformance::weld_tests
