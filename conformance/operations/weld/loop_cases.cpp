#include <map>

#include "operations/weld/cases.hpp"
#include "operations/weld/limits.hpp"
#include "operations/weld/loop_scenes.hpp"
#include "operations/weld/nudged.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace loop_scenes;

test_case worked_case(std::string name, std::vector<std::string> requirements, const mesh_list& meshes,
                      const std::vector<loose_group>& groups) {
    std::vector<weld_stamp> stamps;
    for (const grid_mesh& mesh : meshes)
        stamps.push_back({0, static_cast<std::uint32_t>(mesh.vertices.size())});
    return {std::move(name),
            std::move(requirements),
            discover_request(meshes),
            {{"list", list_words(groups, stamps)}}};
}

/// Groups of vertex `lower + n` of the first mesh and `upper + n` of the second.
std::vector<loose_group> round_a_hoop(std::uint32_t lower, std::uint32_t upper, std::uint32_t count) {
    std::vector<loose_group> groups;
    for (std::uint32_t n = 0; n < count; ++n) groups.push_back({3, {{0, lower + n}, {1, upper + n}}});
    return groups;
}

std::vector<test_case> worked_cases() {
    // The radius is 4096 × 80000 >> 16 = 5000, so a point at 1000 has four fifths.
    std::vector<loose_group> carrying = round_a_hoop(8, 0, 4);
    for (std::uint32_t n = 0; n < 4; ++n) carrying[n].extras = {{52428U << 16, 4 + n}};
    mesh_list at_rest_only = butt_joint(), off_the_grid = butt_joint();
    at_rest_only[1] = moved_at_rest(tube_over(square_at(90000)), {0, 0, -90000});
    off_the_grid[1] = moved_at_rest(off_the_grid[1], {});
    off_the_grid[1].bind[7][2] = -(1 << 30);
    return {
        worked_case("t-junction", {"WELD-34", "WELD-14"},
                    {flap({{0, 0}, {0, 20000}}, -9000), flap({{0, 0}, {0, 15000}, {0, 20000}}, 9000)},
                    {{3, {{0, 0}, {1, 0}}}, {3, {{0, 1}, {1, 2}, {1, 1}}}}),
        worked_case("three-way-corner", {"WELD-30", "WELD-34"},
                    {flap({{0, 0}, {0, 40000}}, -9000), flap({{0, 0}, {500, 15000}}, 9000),
                     flap({{500, 15000}, {0, 40000}}, 9000)},
                    {{3, {{0, 0}, {1, 0}, {1, 1}, {2, 0}}}, {3, {{0, 1}, {2, 1}}}, {3, {{1, 3}, {2, 2}}}}),
        worked_case("meets-at-bind", {"WELD-27", "WELD-12"}, pulled_apart(200000, 30000),
                    round_a_hoop(8, 0, 4)),
        worked_case("meets-at-rest", {"WELD-27", "WELD-40"}, at_rest_only, round_a_hoop(8, 0, 4)),
        worked_case("caps-meet", {"WELD-26", "WELD-36"}, caps(0, 0), round_a_hoop(8, 0, 8)),
        worked_case("rim-on-inner-points", {"WELD-37"}, lap(square_at(8000, -5000), tube_over(square_at(0))),
                    round_a_hoop(4, 0, 4)),
        worked_case("sleeve-on-an-arm", {"WELD-37"},
                    {tube_over(square_at(-100000)), loft({square_at(0), square_at(9000)})}, {}),
        worked_case("nearer-partner-wins", {"WELD-40", "WELD-37"},
                    {tube_under(square_at(0)), tube_over(square_at(500)), tube_over(square_at(1500))},
                    round_a_hoop(4, 0, 4)),
        worked_case("carried-points", {"WELD-45", "WELD-14"}, parted_joint(1000, 4096), carrying),
        {"bind-off-the-grid", {"WELD-27"}, discover_request(off_the_grid, {.layer_cosine = 3})},
    };
}

/// A ring that meets only at rest, with as many loops in its place as a seeker allows. These meshes, whose
/// seam at z = 0 is closed in the bind shape, lie there too.
mesh_list ring_beside_a_used_seam(const mesh_list& used) {
    mesh_list meshes = gapped_ring(5000, 91000);
    meshes[1] = moved_at_rest(meshes[1], {0, 0, -90000});
    for (const grid_mesh& part : elsewhere(used, 0, {0, 0, 900000}))
        meshes.push_back(moved_at_rest(part, {9000, 9000, -900000}));
    return with_cards(meshes, 14, [](int n) {
        return std::array<weld_position, 3>{
            {{0, 0, 3000 + 300 * n}, {900, 0, 3000 + 300 * n}, {0, 900, 3000 + 300 * n}}};
    });
}

/// Cases for single clauses.
std::vector<test_case> clause_cases() {
    const mesh_list on_points = lap(square_at(8000, -5000), tube_over(square_at(0)));
    const grid_mesh brim = loft({{octagon_outline(3 * half), 0}, {octagon_outline(half), 0}});
    grid_mesh drum =
        with_cap(loft({{octagon_outline(half), -90000}, {octagon_outline(half), 0}}), 8, true, 0);
    for (std::uint32_t n = 1; n < 7; ++n) append(drum.indices, {0, n + 1, n});
    const grid_mesh disc = with_cap(loft({{octagon_outline(half - 1000), 0}}), 8, true, 0);
    mesh_list stray_copy = with_more_copies(pulled_apart(200000, 150000), 1, 0, 1);
    stray_copy[1].bind.back()[2] += 50000;
    mesh_list crowded_point = on_points;
    for (const int n : {0, 1, 2, 3, 6, 7, 8}) crowded_point.push_back(spoke(n, {half, half, 0}));
    mesh_list lapped_at_bind = pinned_lap();
    lapped_at_bind[1] = moved_at_rest(lapped_at_bind[1], {0, 0, 90000});
    lapped_at_bind.push_back(moved_at_rest(tube_over(square_at(921000, -1000)), {0, 0, -900000}));
    grid_mesh far_copy = with_copy(moved_at_rest(spoke(1), {0, 0, 90000}), 0);
    far_copy.bind.back()[2] += 50000;
    // The last tube is pinned on the middle one first, whose lower rim would have been pinned on the first.
    mesh_list host_and_guest =
        lap(square_at(20000, -1000), loft({square_at(-5000, 50), square_at(100000, 50)}));
    host_and_guest.push_back(loft({square_at(85000, 50), square_at(285000, 10000)}));
    const outline small_rim = square_outline(5000);
    const mesh_list small_lap{loft({{small_rim, -200000}, {small_rim, 0}, {square_outline(4500), 5000}}),
                              tube_over({small_rim, -3000})};
    outline finer = square_outline(half);
    finer.insert(finer.begin() + 1, {9000 - half, half});
    return {
        worked_case("lapped-node-is-smooth", {"WELD-13"}, lit(on_points, {0}, 0), round_a_hoop(4, 0, 4)),
        worked_case("disc-in-a-hole", {"WELD-31", "WELD-35"}, {brim, disc}, round_a_hoop(8, 0, 8)),
        worked_case("brim-round-one-cap", {"WELD-26"}, {brim, drum}, round_a_hoop(8, 8, 8)),
        worked_case("skipped-point-breaks-a-loop", {"WELD-29", "WELD-5"},
                    with_more_copies(gapped_ring(half, 1000), 1, 0, 64), {}),
        {"slack-is-at-most-the-reach",
         {"WELD-24"},
         discover_request(gapped_ring(half, 20000), {.max_distance_m = 0.004F}),
         {{"list", list_words({}, {{0, 8}, {0, 8}})}}},
        {"bind-of-the-lowest-vertex", {"WELD-27"}, discover_request(stray_copy)},
        worked_case("copy-far-away-at-bind", {"WELD-27"}, {spoke(0), far_copy},
                    {{3, {{0, 0}, {1, 0}, {1, 3}}}}),
        {"used-loops-are-no-candidates",
         {"WELD-29", "WELD-35"},
         discover_request(ring_beside_a_used_seam(small_lap))},
        {"used-caps-are-no-candidates",
         {"WELD-35"},
         discover_request(ring_beside_a_used_seam(flat_caps(small_rim)))},
        {"a-source-is-not-free", {"WELD-39"}, discover_request(host_and_guest)},
        {"meshes-in-a-node", {"WELD-28"}, discover_request(crowded_point)},
        {"used-loop-stays-used", {"WELD-29", "WELD-40"}, discover_request(lapped_at_bind)},
        {"knot-keeps-its-leaders",
         {"WELD-34", "WELD-28"},
         discover_request(
             {tube_under({finer, 0}), tube_over(square_at(1000)), spoke(3, {9000 - half, half, 0})})},
        {"lap-decides-for-its-pins", {"WELD-39"}, discover_request(lit(pinned_lap(), {0}, 0))},
    };
}

/// Exact ties, and counts that no other scene has.
std::vector<test_case> tie_cases() {
    // Under these two cosines S′ is 10 × 2²⁴, and then its floor of 2¹⁴.
    const auto follower = [](weld_direction normal, float smooth_cosine) {
        mesh_list meshes = slit(20000, 1000);
        for (weld_vertex& vertex : meshes[1].vertices) vertex.normal = {1, 0, 16384, 0};
        meshes[1].vertices[1].normal = normal;
        return discover_request(meshes, {.smooth_cosine = smooth_cosine});
    };
    const auto carrying_both_sides = [](int copies) {
        mesh_list meshes = parted_joint(500, 4096);
        meshes[1] =
            moved_at_rest(loft({square_at(0), square_at(500), square_at(200000)}, off_by(4096)), {0, 0, 600});
        return discover_request(with_more_copies(with_more_copies(meshes, 0, 4, 31), 1, 4, copies));
    };
    // Its vertex 3 is as far from vertex 1 as from vertex 2, whose node comes first.
    grid_mesh fan{{}, std::vector(5, off_by(4096)), {}, {2, 3, 1, 1, 3, 4, 1, 4, 0, 2, 4, 3}};
    for (const auto [x, y] : outline{{0, 80000}, {0, 2000}, {0, 0}, {1000, 1000}, {150000, 40000}})
        fan.vertices.push_back({{x, y, 0}, up});
    mesh_list odd_site = slit(20000, 1000), sliver = pulled_apart(200000, 3000);
    for (int n = 0; n < 7; ++n) odd_site[0] = joined(odd_site[0], wedge({}, {n + 1, 3, 1}));
    for (const int out : {1000, 2000}) {
        sliver[0].vertices.push_back({{half, half + out, 0}, up});
        sliver[0].weights.emplace_back();
    }
    append(sliver[0].indices, {8, 12, 13});
    const auto large = [](const char* name, std::vector<std::string> requirements, const buffers& request) {
        return test_case{name, std::move(requirements), request, {}, true};
    };
    return {
        {"follower-at-the-looser-limit", {"WELD-13", "WELD-24"}, follower({0, 0, 10240, 0}, 0.9375F)},
        {"follower-at-the-floor", {"WELD-24", "WELD-13"}, follower({16384, 0, 0, 0}, 0.5F)},
        {"follower-under-the-floor", {"WELD-24", "WELD-13"}, follower({16383, 0, 0, 0}, 0.5F)},
        {"facets-at-the-limit",
         {"WELD-13"},
         discover_request({with_copy(spoke(0), 0, tilted(-90)), spoke(1, {}, {}, tilted(60))},
                          {.smooth_cosine = 0.5F})},
        {"first-of-equal-carriers",
         {"WELD-45"},
         discover_request({flap({{0, 0}, {0, 2000}, {0, 80000}}, -9000), moved_at_rest(fan, {0, 0, 600})})},
        {"no-area-never-turns", {"WELD-38"}, discover_request(sliver)},
        large("64-carried-in-all", {"WELD-45"}, carrying_both_sides(31)),
        large("65-carried-in-all", {"WELD-45"}, carrying_both_sides(32)),
        large("17-ends-in-a-site", {"WELD-30"}, discover_request(with_more_copies(odd_site, 0, 5, 64))),
    };
}

/// The stored piles are those that tell apart many slips in the requirements named.
std::vector<test_case> pile_cases() {
    const std::map<std::uint32_t, std::vector<std::string>> chosen{
        {11, {"WELD-34", "WELD-26", "WELD-28"}},
        {21, {"WELD-38"}},
        {26, {"WELD-40", "WELD-39"}},
        {58, {"WELD-40", "WELD-30", "WELD-37", "WELD-39"}},
        {66, {"WELD-12"}},
        {148, {"WELD-29"}},
        {254, {"WELD-45", "WELD-14", "WELD-30"}},
        {330, {"WELD-26"}},
        {347, {"WELD-40"}},
        {384, {"WELD-41"}},
        {396, {"WELD-36"}},
        {412, {"WELD-37", "WELD-38", "WELD-39"}}};
    std::vector<test_case> cases;
    for (const auto& [seed, requirements] : chosen) {
        generator random(seed);
        cases.push_back(
            {"two-tubes-" + std::to_string(seed), requirements, discover_request(tube_pile(random, 2))});
    }
    generator random(13);
    for (int n = 1; n <= 8; ++n)
        cases.push_back({"pile-of-tubes-" + std::to_string(n),
                         {"WELD-40"},
                         discover_request(tube_pile(random, 3)),
                         {},
                         true});
    return cases;
}

/// The same avatar with its meshes in the other order and its axes turned, halfway to the edge of the grid.
test_case reversed_elsewhere(const test_case& one, std::size_t number) {
    mesh_list meshes = requested_meshes(one.inputs);
    std::ranges::reverse(meshes);
    const int away = is_near_the_origin(meshes) ? (number % 4 < 2 ? 1 : -1) * ((1 << 29) + 12345) : 0;
    return {one.name + "-elsewhere",
            one.requirements,
            discover_request(elsewhere(meshes, 1 + static_cast<int>(number % 2), {away, -away, away}),
                             one.inputs.one<weld_options>("options")),
            {},
            true};
}

}  // namespace

std::vector<test_case> loops() {
    std::vector<test_case> cases;
    for (const auto& some : {worked_cases(), clause_cases(), tie_cases(), orders()}) append(cases, some);
    for (std::size_t n = 0, count = cases.size(); n < count; ++n) {
        if (!cases[n].generated) cases.push_back(reversed_elsewhere(cases[n], n));
    }
    append(cases, pile_cases());
    std::size_t number = 0;
    for (const limit& one : limits()) {
        const test_case below{one.name + "-below", one.requirements, one.request(one.last), {}, one.large},
            above{one.name + "-above", one.requirements, one.request(one.last + 1), {}, one.large};
        append(cases, {below, above});
        // Both sides go into one request, 32 m apart, where there is room.
        mesh_list both = requested_meshes(below.inputs);
        if (!one.large && !is_near_the_origin(both)) {
            append(cases, {reversed_elsewhere(below, number), reversed_elsewhere(above, number)});
        } else if (!one.large) {
            append(both, elsewhere(requested_meshes(above.inputs), 0, {0, 1 << 25, 0}));
            const buffers request = discover_request(both, below.inputs.one<weld_options>("options"));
            cases.push_back(reversed_elsewhere({one.name, one.requirements, request}, number));
        }
        ++number;
    }
    for (const auto [seed, last] : nudged_limits()) {
        for (const int amount : {last, last + 1})
            cases.push_back({"avatar-" + std::to_string(seed) + "-nudged-by-" + std::to_string(amount),
                             {"WELD-40"},
                             nudged_avatar(seed, amount),
                             {},
                             true});
    }
    return cases;
}

}  // namespace rigcoat::conformance::weld_cases
