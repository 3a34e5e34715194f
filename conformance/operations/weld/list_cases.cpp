// The cases of `weld.apply` that have pins, carried vertices or tangents.

#include "operations/weld/cases.hpp"
#include "operations/weld/shapes.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using triples = std::vector<glm::vec3>;
using quadruples = std::vector<glm::vec4>;

/// Meshes of four vertices each. Vertex n of the buffer lies at (2ⁿ, 0, 1).
weld_frame powers_frame(const std::vector<loose_group>& groups, std::uint32_t meshes = 2) {
    weld_frame frame;
    frame.list = list_words(groups, std::vector<weld_stamp>(meshes, {3, 4}));
    for (std::uint32_t m = 0; m < meshes; ++m) frame.slots.push_back({4 * m, 4, 3, 0});
    for (std::uint32_t n = 0; n < 4 * meshes; ++n)
        frame.positions.emplace_back(static_cast<float>(1U << n), 0, 1);
    return frame;
}

triples at_x(const std::vector<float>& xs) {
    triples positions;
    for (const float x : xs) positions.emplace_back(x, 0, 1);
    return positions;
}

template <class Edit>
buffers edited_frame(weld_frame frame, Edit edit) {
    edit(frame);
    return apply_request(frame);
}

/// Shares of ¼, ¼ and ½ in vertices 2, 0 and 1 of mesh 1, for two vertices of mesh 0.
loose_group quarter_pin(std::uint16_t welds) {
    return {welds, {{1, 2}, {1, 0}, {1, 1}, {0, 1}, {0, 3}}, {{16384, 32768}}};
}

/// Vertex 0 of three meshes. The first carries its vertex 2 by a half, and the last its vertex 1 by a
/// quarter.
loose_group carrying_group() {
    return {1, {{0, 0}, {0, 1}, {1, 0}, {2, 0}}, {{32768U << 16, 2}, {(16384U << 16) + 3, 1}}};
}

std::vector<test_case> pin_cases() {
    const triples pinned = at_x({1, 36, 4, 36, 16, 32, 64, 128}), unmoved = powers_frame({}).positions;
    triples normals(8, {0, 1, 0}), blended = normals;
    normals[4] = normals[6] = blended[4] = blended[6] = {0.6F, 0, 0.8F};
    normals[5] = blended[5] = {-0.6F, 0, 0.8F};
    blended[1] = blended[3] = {0, 0, 1};
    const auto with_normals = [&](std::uint16_t welds) {
        return edited_frame(powers_frame({quarter_pin(welds)}), [&](weld_frame& f) { f.normals = normals; });
    };
    const weld_frame plain = powers_frame({quarter_pin(4)});
    return {
        {"pin", {"WELD-43"}, with_normals(4), {{"positions", pinned}, {"normals", normals}}},
        {"smooth-pin", {"WELD-43"}, with_normals(12), {{"positions", pinned}, {"normals", blended}}},
        {"pin-of-normals", {"WELD-43"}, with_normals(8), {{"positions", unmoved}, {"normals", blended}}},
        {"smooth-pin-without-normals",
         {"WELD-43"},
         apply_request(powers_frame({quarter_pin(12)})),
         {{"positions", pinned}}},
        {"pin-previous-positions",
         {"WELD-43", "WELD-16"},
         edited_frame(plain, [](weld_frame& f) { f.previous_positions = f.positions; }),
         {{"previous_positions", pinned}}},
        {"pin-on-a-corner",
         {"WELD-43", "WELD-15"},
         apply_request(powers_frame({{4, {{0, 0}, {0, 1}, {0, 2}, {1, 0}}, {{0, 65536}}}})),
         {{"positions", at_x({1, 2, 4, 8, 4, 32, 64, 128})}}},
        {"pin-with-hidden-host",
         {"WELD-18", "WELD-43"},
         edited_frame(plain, [](weld_frame& f) { f.slots[1].hidden = 1U << 31; }),
         {{"positions", unmoved}}},
        {"pin-with-hidden-guest",
         {"WELD-18", "WELD-43"},
         edited_frame(plain, [](weld_frame& f) { f.slots[0].hidden = 1U << 31; }),
         {{"positions", unmoved}}},
        {"pin-with-stale-host",
         {"WELD-18", "WELD-43"},
         edited_frame(plain, [](weld_frame& f) { f.slots[1].generation = 4; }),
         {{"positions", unmoved}}},
        {"source-whose-normal-is-welded",
         {"WELD-15"},
         edited_frame(powers_frame({{2, {{0, 0}, {1, 0}}}, quarter_pin(4)}),
                      [&](weld_frame& f) { f.normals = normals; }),
         {{"positions", pinned}}},
    };
}

std::vector<test_case> carrying_cases() {
    const weld_frame trio = powers_frame({carrying_group()}, 3);
    return {
        {"later-members-in-any-order",
         {"WELD-16", "WELD-15"},
         apply_request(powers_frame({{1, {{0, 2}, {0, 0}, {1, 1}}}})),
         {{"positions", at_x({18, 2, 18, 8, 16, 18, 64, 128})}}},
        {"carried-vertices",
         {"WELD-46"},
         edited_frame(trio, [](weld_frame& f) { f.previous_positions = f.positions; }),
         {{"positions", at_x({91, 91, 49, 8, 91, 32, 64, 128, 91, 470.75F, 1024, 2048})}}},
        {"hidden-mesh-carries-nothing",
         {"WELD-18", "WELD-46"},
         edited_frame(trio, [](weld_frame& f) { f.slots[2].hidden = 1U << 31; }),
         {{"positions", at_x({8.5F, 8.5F, 7.75F, 8, 8.5F, 32, 64, 128, 256, 512, 1024, 2048})}}},
        {"stale-group-carries-nothing",
         {"WELD-18", "WELD-46"},
         edited_frame(trio, [](weld_frame& f) { f.slots[1].generation = 4; }),
         {{"positions", trio.positions}}},
    };
}

std::vector<test_case> tangent_cases() {
    // The welded normal is +z. Vertex 0 is a member of the group, and vertex 1 is not.
    const auto tangent_case = [](const char* name, std::uint16_t welds, const glm::vec4& given,
                                 const glm::vec4& wanted) {
        weld_frame frame = powers_frame({{welds, {{0, 0}, {1, 0}}}});
        frame.normals.assign(8, {0, 0, 1});
        frame.tangents.assign(8, given);
        quadruples after = frame.tangents;
        after[0] = after[4] = wanted;
        return test_case{name, {"WELD-44"}, apply_request(frame), {{"tangents", after}}};
    };
    const glm::vec4 leaning(0.6F, 0, 0.8F, -1), upright(0.01554F, 0, 1, 1);
    return {
        tangent_case("tangents-become-perpendicular", 3, leaning, {1, 0, 0, -1}),
        tangent_case("tangents-of-a-hard-edge", 1, leaning, leaning),
        tangent_case("tangent-along-the-normal", 2, upright, upright),
        tangent_case("tangent-nearly-along-the-normal", 2, {0.0158F, 0, 1, 1}, {1, 0, 0, 1}),
        {"tangents-without-normals",
         {"WELD-44"},
         edited_frame(powers_frame({{3, {{0, 0}, {1, 0}}}}),
                      [&](weld_frame& f) { f.tangents.assign(8, leaning); }),
         {{"tangents", quadruples(8, leaning)}}},
    };
}

std::vector<test_case> refused_lists() {
    const auto refused = [](const char* name, const std::vector<loose_group>& groups) {
        return test_case{name, {"WELD-15"}, apply_request(powers_frame(groups, 3))};
    };
    const std::vector<weld_member> pin = quarter_pin(4).members, carriers = carrying_group().members;
    return {
        {"extras-past-the-end",
         {"WELD-15"},
         edited_frame(powers_frame({quarter_pin(4)}), [](weld_frame& f) { f.list[3] += 1U << 20; })},
        {"groups-share-their-members",
         {"WELD-15"},
         edited_frame(powers_frame({{1, {{0, 1}, {1, 1}}}, {2, {{0, 0}, {1, 0}}}}),
                      [](weld_frame& f) { f.list[2] = 2; })},
        refused("pin-without-shares", {{4, pin}}),
        refused("pin-with-two-extras", {{4, pin, {{0, 0}, {0, 0}}}}),
        refused("pin-shares-above-one", {{4, pin, {{1, 65536}}}}),
        refused("pin-shares-wrap-round", {{4, pin, {{0xFFFFFFFFU, 2}}}}),
        refused("pin-sources-of-two-meshes", {{4, {{1, 0}, {1, 1}, {0, 0}, {0, 1}}, {{0, 0}}}}),
        refused("pin-writes-two-meshes", {{4, {{1, 0}, {1, 1}, {1, 2}, {0, 0}, {2, 0}}, {{0, 0}}}}),
        refused("pin-reads-what-is-written", {{1, {{0, 0}, {1, 0}}}, quarter_pin(4)}),
        refused("pin-reads-a-carried-vertex", {{1, {{1, 3}, {2, 0}}, {{0, 1}}}, quarter_pin(4)}),
        refused("pin-writes-a-member", {{2, {{0, 1}, {2, 0}}}, quarter_pin(12)}),
        refused("pin-of-one-mesh", {{4, {{1, 0}, {1, 1}, {1, 2}, {1, 3}}, {{0, 0}}}}),
        refused("pin-of-two-sources", {{4, {{1, 0}, {1, 1}, {0, 0}}, {{0, 0}}}}),
        refused("pin-reads-a-welded-normal", {{2, {{0, 0}, {1, 1}}}, quarter_pin(8)}),
        refused("pin-with-odd-flags", {{13, pin, {{0, 0}}}}),
        refused("flags-6", {{6, pin, {{0, 0}}}}),
        refused("carrier-256", {{1, carriers, {{256, 2}}}}),
        refused("carrier-32768", {{1, carriers, {{32768, 2}}}}),
        refused("carried-twice", {{3, carriers, {{0, 2}, {0, 2}}}}),
        refused("member-twice", {{1, {{0, 0}, {0, 0}, {1, 0}}}}),
        refused("normals-carry-nothing", {{2, carriers, {{0, 2}}}}),
        refused("carrier-past-the-members", {{1, carriers, {{4, 2}}}}),
        refused("carried-past-its-mesh", {{1, carriers, {{0, 4}}}}),
        refused("carrier-is-no-leader", {{1, carriers, {{1, 2}}}}),
        refused("member-is-carried", {{1, carriers, {{0, 1}}}}),
    };
}

/// Random groups that carry vertices, and random pins, with tangents. Some meshes are hidden or stale.
weld_frame mixed_frame(generator& random, std::uint32_t meshes, int count) {
    std::vector<weld_stamp> stamps(meshes, {5, 0});
    const auto fresh = [&](std::uint32_t mesh) { return weld_member{mesh, stamps[mesh].vertex_count++}; };
    std::vector<loose_group> groups(static_cast<std::size_t>(count));
    for (loose_group& group : groups) {
        const std::uint32_t lowest = random.below(meshes - 2), is_pin = random.below(2);
        group.welds = static_cast<std::uint16_t>((1 + random.below(3)) << 2 * is_pin);
        if (is_pin != 0) {
            const std::uint32_t host = lowest + 2 * random.below(2), second = random.below(65537);
            group.members = {fresh(host), fresh(host), fresh(host), fresh(lowest + 1)};
            if (random.below(3) == 0) group.members.push_back(fresh(lowest + 1));
            group.extras = {{second, random.below(65537 - second)}};
            continue;
        }
        for (std::uint32_t mesh = lowest, end = lowest + 2 + random.below(2); mesh < end; ++mesh) {
            const auto place = static_cast<std::uint32_t>(group.members.size());
            const weld_member earlier = fresh(mesh);
            if (random.below(3) == 0) group.members.push_back(fresh(mesh));
            group.members.push_back(earlier);
            for (int n = random.between(-1, 2); n > 0 && group.welds != 2; --n)
                group.extras.push_back({place + 65536 * random.below(65536), fresh(mesh).vertex});
        }
    }
    weld_frame frame = weld_shapes::frame_for(random, groups, stamps);
    while (frame.tangents.size() < frame.positions.size())
        frame.tangents.push_back(
            {random.real(0.8, 1), random.real(-0.5, 0.5), random.real(-0.3, 0.3), random.real(-3, 3)});
    for (std::size_t m = 3; m + 1 < meshes; m += 7) {
        frame.slots[m].hidden = 1U << 31 >> (m - 3) % 32;
        frame.slots[m + 1].generation += m % 2 == 0 ? 1U : 0U;
    }
    return frame;
}

/// More groups than 16 bits can count, as a large crowd's joined list has.
weld_frame long_frame(generator& random) {
    constexpr std::uint32_t count = 65540;
    std::vector<loose_group> groups(count);
    for (std::uint32_t g = 0; g < count; ++g) {
        groups[g].welds = 1;
        groups[g].members = {{0, g}, {1, g}};
    }
    weld_frame frame = weld_shapes::frame_for(random, groups, {{5, count}, {5, count}});
    frame.normals.clear();
    frame.previous_positions.clear();
    return frame;
}

}  // namespace

std::vector<test_case> pins_and_tangents() {
    std::vector<test_case> cases;
    for (const auto& some : {pin_cases(), carrying_cases(), tangent_cases(), refused_lists()})
        cases.insert(cases.end(), some.begin(), some.end());
    generator random(25);
    const std::vector<std::string> all{"WELD-43", "WELD-44", "WELD-46", "WELD-18"};
    cases.push_back({"random-with-pins", all, apply_request(mixed_frame(random, 6, 14))});
    const weld_frame crowd = mixed_frame(random, 40, 501);
    cases.push_back({"crowd-with-pins", all, apply_request(crowd), {}, true});
    cases.push_back({"crowd-with-pins-without-tangents",
                     {"WELD-43", "WELD-46"},
                     edited_frame(crowd, [](weld_frame& f) { f.tangents.clear(); }),
                     {},
                     true});
    cases.push_back({"groups-past-16-bits", {"WELD-16"}, apply_request(long_frame(random)), {}, true});
    return cases;
}

}  // namespace rigcoat::conformance::weld_cases
