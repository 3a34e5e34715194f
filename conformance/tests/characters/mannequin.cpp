#include "characters/mannequin.hpp"

#include <map>
#include <set>

#include "tests/characters/shapes.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {
namespace {

using spot = std::array<float, 3>;

spot spot_of(const glm::vec3& position) {
    return {position.x, position.y, position.z};
}

std::map<std::size_t, double> weights_by_node(const mesh& part, std::size_t vertex) {
    std::map<std::size_t, double> weights;
    for (std::size_t n = 4 * vertex; n < 4 * vertex + 4; ++n)
        weights[part.skeleton[part.source.joints[n]]] += static_cast<double>(part.source.values[n]);
    return weights;
}

/// Checks that meshes, joined where positions are equal, face outward and use each edge once in each
/// direction.
void check_closed(std::span<const mesh> parts, long euler_number) {
    std::map<spot, std::size_t> ids;
    std::set<std::pair<std::size_t, std::size_t>> edges;
    std::size_t corners = 0;
    std::size_t facing_in = 0;
    double volume = 0;
    for (const mesh& part : parts) {
        corners += part.indices.size();
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            const auto at = [&](std::size_t n) { return part.positions[part.indices[first + n % 3]]; };
            const auto id = [&](std::size_t n) {
                return ids.emplace(spot_of(at(n)), ids.size()).first->second;
            };
            const glm::vec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
            glm::vec3 normals(0.0F);
            for (std::size_t n = 0; n < 3; ++n) {
                edges.emplace(id(n), id(n + 1));
                normals += part.normals[part.indices[first + n]];
            }
            if (glm::dot(area, normals) <= 0) ++facing_in;
            volume += static_cast<double>(glm::dot(at(0), area));
        }
    }
    CHECK(edges.size() == corners);
    CHECK(std::ranges::all_of(edges,
                              [&](const auto& edge) { return edges.contains({edge.second, edge.first}); }));
    CHECK(static_cast<long>(ids.size()) - static_cast<long>(corners / 6) == euler_number);
    CHECK(facing_in == 0);
    CHECK(volume > 0);
}

TEST_CASE("the mannequin's parts make one closed surface 1.8 m tall, and its props are closed",
          "[mannequin]") {
    const int detail = GENERATE(1, 2, 3);
    const character who = make_mannequin({.umbrella = true, .detail = detail});
    REQUIRE(who.meshes.size() == 6);
    check_closed(std::span(who.meshes).first(4), 2);
    check_closed(std::span(who.meshes).subspan(4, 1), 2);
    check_closed(std::span(who.meshes).subspan(5, 1), 4);

    const point_list figure = bind_points(make_mannequin({.hat = false, .detail = detail}));
    CHECK(static_cast<double>(figure.size()) / (detail * detail) == Approx(2950).epsilon(0.05));
    CHECK(box_round(figure)[0].y == Approx(0).margin(0.0005));
    CHECK(box_round(figure)[1].y == Approx(1.8).margin(0.002));
    for (const mesh& part : who.meshes) {
        CHECK(part.repairs == weight_repairs{});
        float worst = 0;
        for (std::size_t n = 0; n < part.positions.size(); ++n) {
            const glm::vec3 tangent(part.tangents.at(n));
            worst = std::max(worst, std::abs(glm::length(glm::cross(tangent, part.normals.at(n))) - 1));
        }
        CHECK(worst < 1e-5F);
    }
}

TEST_CASE("the mannequin's seams are shut at rest and open by millimetres in every clip", "[mannequin]") {
    const character who = make_mannequin();
    const mesh& body = who.meshes[0];
    std::map<spot, std::size_t> on_body;
    for (std::size_t n = 0; n < body.positions.size(); ++n) on_body[spot_of(body.positions[n])] = n;

    for (const mesh& part : std::span(who.meshes).subspan(1, 3)) {
        CAPTURE(part.name);
        CHECK_FALSE(std::ranges::is_sorted(part.skeleton));
        std::vector<std::pair<std::size_t, std::size_t>> seam;
        for (std::size_t n = 0; n < part.positions.size(); ++n) {
            if (const auto twin = on_body.find(spot_of(part.positions[n])); twin != on_body.end())
                seam.emplace_back(n, twin->second);
        }
        CHECK(seam.size() == (part.name == "head" ? 48 : 40));
        for (const auto& [own, twin] : seam) {
            auto mine = weights_by_node(part, own);
            const auto theirs = weights_by_node(body, twin);
            const auto heaviest = [](const auto& weights) {
                return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })
                    ->first;
            };
            REQUIRE(heaviest(mine) == heaviest(theirs));
            double shared = 0;
            for (const auto& [joint, weight] : theirs) shared += std::min(weight, mine[joint]);
            REQUIRE(1 - shared == Approx(0.055).margin(0.025));
        }
        const auto gap_mm = [&](const pose& nodes) {
            const point_list mine = exact_positions(part, nodes);
            const point_list theirs = exact_positions(body, nodes);
            double widest = 0;
            for (const auto& [own, twin] : seam)
                widest = std::max(widest, glm::distance(mine[own], theirs[twin]));
            return 1000 * widest;
        };
        CHECK(gap_mm(node_pose(who)) < 1e-9);
        for (const clip& motion : who.clips) {
            const double widest = std::max(gap_mm(clip_pose(who, motion, 0)),
                                           gap_mm(clip_pose(who, motion, 0.75 * motion.seconds)));
            CAPTURE(motion.name, widest);
            CHECK((widest > 0.5 && widest < 5));
        }
    }
}

TEST_CASE("the mannequin is the same every time, and its clips loop with its feet on the ground",
          "[mannequin]") {
    const character who = make_mannequin({.detail = 1});
    const character again = make_mannequin({.detail = 1});
    for (const std::string name : {"idle", "walk", "run"}) {
        const clip& motion = find_clip(who, name);
        CHECK(furthest_apart(posed_points(who, clip_pose(who, motion, 0)),
                             posed_points(again, clip_pose(again, find_clip(again, name), motion.seconds))) <
              1e-12);
        for (int step = 0; step < 20; ++step) {
            const double lowest =
                box_round(posed_points(who, clip_pose(who, motion, motion.seconds * step / 20)))[0].y;
            CAPTURE(name, step, lowest);
            CHECK((lowest > -0.012 && lowest < (name == "run" ? 0.08 : 0.012)));
        }
    }
    CHECK_THROWS_WITH(make_mannequin({.detail = 0}), says("detail"));
}

TEST_CASE("the umbrella covers the mannequin above the knees in every clip, and stays clear of its hat",
          "[mannequin]") {
    const character who = make_mannequin({.umbrella = true, .detail = 1});
    std::vector<named_pose> poses = sample_poses(who, 36);
    poses.push_back({"rest", node_pose(who)});
    for (const auto& [label, nodes] : poses) {
        const glm::dmat4 to_umbrella = glm::inverse(nodes[find_node(who, "umbrella")]);
        const glm::dvec3 up(to_umbrella * glm::dvec4(0, 1, 0, 0));
        double furthest = 0;
        for (const mesh& part : std::span(who.meshes).first(5)) {
            for (const glm::dvec3& point : exact_positions(part, nodes)) {
                const glm::dvec3 local(to_umbrella * glm::dvec4(point, 1));
                const glm::dvec3 at_rim = local + up * (0.8 - local.y) / up.y;
                if (point.y > 0.6 || label == "rest")
                    furthest = std::max(furthest, std::hypot(at_rim.x, at_rim.z));
            }
        }
        CAPTURE(label);
        CHECK(furthest < 0.59);  // the cloth reaches 0.598 m between the ribs

        const glm::dmat4 to_hat = glm::inverse(to_umbrella * nodes[find_node(who, "hat")]);
        const glm::dvec4 at_brim = to_hat[3] - to_hat[1] * (to_hat[3].y / to_hat[1].y);
        CHECK(std::hypot(at_brim.x / 0.19, at_brim.z / 0.22) > 1);  // the brim's half-axes plus the shaft
    }
}

}  // namespace
}  // namespace rigcoat::conformance::testing
