#include <limits>

#include "operations/cor/surface.hpp"
#include "operations/weights/samples.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::cor {
namespace {

/// A right triangle with one record at every corner. Its centroid is (x + leg / 3, leg / 3, 0).
surface_part even_triangle(packed_weights record, float x, float leg) {
    return {{record, record, record}, {{x, 0, 0}, {x + leg, 0, 0}, {x, leg, 0}}, {0, 1, 2}};
}

surface_part lone_vertices(const std::vector<packed_weights>& records) {
    return {records, std::vector(records.size(), glm::vec3(0.25, 0, 0.125))};
}

/// A bumpy sheet whose every vertex has joints of its own.
surface_part mixed_sheet(std::uint32_t side, std::uint32_t joints) {
    generator random(302);
    surface_part part{valid_records(random, std::size_t{side} * side, joints)};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t column = i % side, row = i / side;
        part.positions.emplace_back(column / 16.0, row / 16.0, random.real(0, 0.05));
        if (column > 0 && row > 0)
            part.indices.insert(part.indices.end(), {i, i - 1, i - side, i - 1, i - side - 1, i - side});
    }
    return part;
}

/// The same surface, stored in another space.
surface_part stored_under(surface_part part, const glm::mat4& placement) {
    const glm::dmat4 to_part = glm::inverse(glm::dmat4(placement));
    for (glm::vec3& position : part.positions) position = to_part * glm::dvec4(position, 1);
    part.placement = placement;
    return part;
}

template <class Change>
surface_part changed(surface_part part, Change change) {
    change(part);
    return part;
}

surface_part mapped(surface_part part, const std::vector<std::uint16_t>& skeleton) {
    part.skeleton = skeleton;
    return part;
}

/// A request whose parts are said to share a palette.
buffers one_palette(const std::vector<surface_part>& parts) {
    return bake_request(parts, true);
}

/// A triangle that fills the cube from -0.5 to 0.5.
surface_part in_unit_box(const std::vector<std::uint16_t>& skeleton) {
    const packed_weights record = two_joints(0, 1, 40000);
    return {
        {record, record, record}, {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0}, {0, 0.25, 0.5}}, {0, 1, 2}, skeleton};
}

/// A triangle of over a metre, across which each of two weights goes from none to all.
surface_part steep_triangle() {
    return {{two_joints(0, 1, 65535), two_joints(0, 1, 0), two_joints(0, 1, 0)},
            {{-1, -1, -1}, {1, 1, 1}, {0, 0, -0.1}},
            {0, 1, 2}};
}

/// A large triangle on which joints `a` and `b` have these weights, and joint 2 the rest, with vertices
/// between `a` and `b`.
buffers sloping_pair(std::uint8_t a, std::uint8_t b,
                     const std::array<std::array<std::uint16_t, 2>, 3>& corners) {
    surface_part part = steep_triangle();
    for (std::size_t n = 0; n < 3; ++n) part.weights[n] = {{a, b, 2, 2}, {corners[n][0], corners[n][1], 0}};
    return one_palette({part, lone_vertices({two_joints(a, b, 500), two_joints(a, b, 45500)})});
}

/// Two parts on different joints, whose box is or is not a quantiser's, each way that COR-13 has.
std::vector<test_case> normalised_cases() {
    std::vector<test_case> cases;
    const auto add = [&](const std::string& name, const glm::vec3& scale, const glm::vec3& move) {
        const auto boxed = changed(in_unit_box({1, 2}), [&](surface_part& p) {
            for (glm::vec3& position : p.positions) position = position * scale + move;
        });
        cases.push_back({name, {"COR-13"}, bake_request({in_unit_box({0, 1}), boxed})});
    };
    for (const bool inside : {true, false}) {
        const float off = inside ? 0x1p-10F : 0x1.008p-10F;
        const std::string verdict = inside ? "-is-normalised" : "-is-not-normalised";
        add("box-off-centre" + verdict, glm::vec3(1), {0, 0, -off / 2});
        add("side-short-of-1" + verdict, {0.5F, 1 - off, 0.25F}, glm::vec3(0));
        add("side-past-2" + verdict, {2 + off, 1, 1}, glm::vec3(0));
    }
    return cases;
}

std::vector<test_case> bake_error_cases() {
    const surface_part good = even_triangle(two_joints(0, 1, 40000), 0, 0.375F);
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const auto broken = [&](const char* name, auto change) {
        return test_case{name, {"COR-13"}, one_palette({good, changed(good, change)})};
    };
    return {
        broken("half-a-triangle", [](surface_part& p) { p.indices.push_back(0); }),
        broken("transform-not-finite", [&](surface_part& p) { p.placement[3].y = nan; }),
        broken("transform-without-inverse", [](surface_part& p) { p.placement[1].y = 0; }),
        broken("position-not-finite", [&](surface_part& p) { p.positions[2].z = nan; }),
        broken("joint-outside-the-map", [](surface_part& p) { p.skeleton = {7}; }),
        broken("index-past-its-own-part", [](surface_part& p) { p.indices[1] = 3; }),
        broken("offset-too-large", [](surface_part& p) { p.positions[1].x = 1e5F; }),
        broken("position-before-index",
               [&](surface_part& p) {
                   p.indices[0] = 9;
                   p.positions[2].x = nan;
               }),
        broken("index-65536", [](surface_part& p) { p.indices[1] = 65536; }),
        broken("transform-infinite",
               [](surface_part& p) { p.placement[0].x = std::numeric_limits<float>::infinity(); }),
        broken("unused-position-not-finite",
               [&](surface_part& p) {
                   p.positions.emplace_back(0, nan, 0);
                   p.weights.emplace_back();
               }),
        broken("indices-before-transform",
               [&](surface_part& p) {
                   p.indices.pop_back();
                   p.placement[3].y = nan;
               }),
        broken("transform-before-position",
               [&](surface_part& p) {
                   p.placement[1].y = 0;
                   p.positions[2].x = nan;
               }),
        broken("joint-before-index",
               [](surface_part& p) {
                   p.skeleton = {7};
                   p.indices[0] = 9;
               }),
        {"a-map-of-one-joint-and-none",
         {"COR-13"},
         one_palette({good, mapped(even_triangle({}, 0, 1), {4})})},
        {"several-parts-without-maps", {"COR-13"}, bake_request({good, good})},
        {"one-part-lacks-its-map", {"COR-13"}, bake_request({mapped(good, {4, 5}), good})},
        {"one-palette-but-some-maps", {"COR-13"}, one_palette({good, mapped(good, {1, 0})})},
        {"unit-boxes-not-placed", {"COR-13"}, bake_request({in_unit_box({0, 1}), in_unit_box({1, 2})})},
        {"no-triangles", {"COR-13"}, bake_request({lone_vertices({two_joints(0, 1, 40000)})})},
    };
}

}  // namespace

std::vector<test_case> bake_cases() {
    const packed_weights half = two_joints(0, 1, 32768), single = two_joints(0, 1, 65535);
    const surface_part triangle = even_triangle(half, 0, 0.375F), limb = tube(7, 6);
    const auto centres = [](std::size_t count, float x, float y) {
        return buffers{{"centres", std::vector(count, glm::vec3(x, y, 0))}};
    };

    // The two halves of the limb meet at ring 3. Each keeps every vertex, and half of the triangles.
    const auto lower = changed(limb, [](surface_part& p) { p.indices.resize(108); });
    const auto upper =
        changed(limb, [](surface_part& p) { p.indices.erase(p.indices.begin(), p.indices.begin() + 108); });
    const auto swapped = changed(upper, [](surface_part& p) {
        p.skeleton = {1, 0};
        for (packed_weights& record : p.weights) {
            for (std::uint8_t& joint : record.joints) joint ^= 1;
        }
    });
    const glm::mat4 turned_centimetres({0, 0x1p-7, 0, 0}, {0, 0, 0x1p-7, 0}, {0x1p-7, 0, 0, 0},
                                       {0.5, -1, 0.25, 1});
    const glm::mat4 stretched({4, 0, 0, 0}, {0.5, 0.5, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, 1});

    std::vector<test_case> cases{
        {"even-weights-give-the-centroid", {"COR-10"}, bake_request({triangle}), centres(3, 0.125F, 0.125F)},
        // Areas of 4 to 1, and centroids (0.125, 0.125) and (0.5625, 0.0625).
        {"weighted-by-area",
         {"COR-10"},
         bake_request({changed(triangle,
                               [&](surface_part& p) {
                                   p.weights.resize(6, half);
                                   p.positions.insert(p.positions.end(),
                                                      {{0.5, 0, 0}, {0.6875, 0, 0}, {0.5, 0.1875, 0}});
                                   p.indices.insert(p.indices.end(), {3, 5, 4});
                               })}),
         centres(6, 0.2125F, 0.1125F)},
        {"one-joint", {"COR-11"}, bake_request({even_triangle(single, 1, 0.375F)}), centres(3, 0, 0)},
        {"limb", {"COR-10", "COR-8"}, bake_request({limb})},
        {"weights-change-fully-across-a-triangle",
         {"COR-10"},
         one_palette({steep_triangle(), lone_vertices({two_joints(0, 1, 16383), two_joints(0, 1, 60000)})})},
        {"kernel-width",
         {"COR-8"},
         bake_request({changed(triangle,
                               [&](surface_part& p) {
                                   p.weights.resize(6, two_joints(0, 1, 45875));
                                   p.positions.insert(p.positions.end(),
                                                      {{1, 0, 0}, {1.375, 0, 0}, {1, 0.375, 0}});
                                   p.indices.insert(p.indices.end(), {3, 4, 5});
                               })})},
        {"weights-vary-across-a-triangle",
         {"COR-9", "COR-10"},
         bake_request({changed(triangle,
                               [&](surface_part& p) {
                                   p.weights = {single, two_joints(1, 0, 65535), two_joints(0, 1, 50000)};
                               })})},
        {"four-joints", {"COR-8", "COR-9"}, bake_request({mixed_sheet(4, 5)})},
        {"twelve-joints-on-a-triangle",
         {"COR-9"},
         bake_request({changed(triangle,
                               [](surface_part& p) {
                                   p.weights = {{{0, 1, 2, 3}, {30000, 20000, 10000}},
                                                {{4, 5, 6, 7}, {20000, 20000, 15000}},
                                                {{8, 9, 10, 11}, {50000, 9000, 6000}}};
                               })})},
        {"parts-are-one-surface", {"COR-9", "COR-12"}, one_palette({lower, upper})},
        {"joints-by-skeleton", {"COR-8", "COR-12"}, bake_request({mapped(lower, {0, 1}), swapped})},
        {"one-palette-index-two-joints",
         {"COR-8"},
         bake_request({mapped(triangle, {0, 1}), mapped(even_triangle(half, 1, 0.375F), {256, 257})})},
        {"two-slots-one-joint",
         {"COR-8", "COR-12"},
         bake_request({mapped(limb, {0, 1}), mapped(lone_vertices({{{0, 1, 2, 0}, {30000, 20000, 15535}},
                                                                   two_joints(0, 1, 45535),
                                                                   two_joints(0, 2, 40000)}),
                                                    {0, 1, 0})})},
        {"offsets-in-part-space",
         {"COR-14", "COR-9"},
         bake_request({stored_under(limb, turned_centimetres)})},
        {"areas-in-avatar-space", {"COR-9", "COR-14"}, one_palette({lower, stored_under(upper, stretched)})},
        {"lod-without-triangles",
         {"COR-12"},
         one_palette({limb, changed(tube(5, 3), [](surface_part& p) { p.indices.clear(); })})},
        {"far-in-the-tail",
         {"COR-10", "COR-11"},
         one_palette({even_triangle(two_joints(0, 1, 58982), 0, 0.375F),
                      even_triangle(two_joints(0, 1, 59400), 1, 0.375F),
                      lone_vertices({two_joints(0, 1, 36045)})})},
        {"no-similar-surface",
         {"COR-11"},
         one_palette({even_triangle(two_joints(0, 1, 60000), 0, 0.375F),
                      lone_vertices({two_joints(0, 1, 9000), two_joints(0, 2, 40000)})})},
        {"tiny-surface",
         {"COR-11"},
         one_palette({even_triangle(two_joints(0, 1, 65534), 0x1p-9F, 0x1p-20F),
                      lone_vertices({two_joints(0, 1, 65000)})})},
        {"zero-area-triangles",
         {"COR-9", "COR-11"},
         bake_request({changed(triangle, [](surface_part& p) { p.indices = {0, 1, 1, 2, 2, 2}; })}),
         centres(3, 0, 0)},
        {"a-part-without-vertices-needs-no-map", {"COR-13"}, bake_request({{}, mapped(triangle, {3, 2})})},
        {"layers-in-one-unit-box", {"COR-13"}, bake_request({in_unit_box({0, 1}), in_unit_box({1, 0})})},
        {"unit-boxes-placed",
         {"COR-13", "COR-9"},
         bake_request({in_unit_box({0, 1}),
                       changed(in_unit_box({1, 2}), [](surface_part& p) { p.placement[3].y = 1; })})},
        // The two are a metre apart, so a slight error in the kernel, anywhere on its flank, moves a centre
        // far.
        {"far-apart-off-the-peak",
         {"COR-10"},
         one_palette(
             {even_triangle(two_joints(0, 1, 50000), 0, 0.125F),
              even_triangle(two_joints(0, 1, 50700), 1, 0.125F),
              lone_vertices({two_joints(0, 1, 44000), two_joints(0, 1, 40000), two_joints(0, 1, 36000),
                             two_joints(0, 1, 28000), two_joints(0, 1, 60000), two_joints(0, 1, 65000)})})},
        // D / B is 2 to the -27.5, and then to the -32.5.
        {"either-side-of-no-centre",
         {"COR-11"},
         one_palette({even_triangle(two_joints(0, 1, 60000), 0, 0.375F),
                      lone_vertices({two_joints(0, 1, 31388), two_joints(0, 1, 28895)})})},
        {"skeleton-joints-of-16-bits",
         {"COR-8"},
         bake_request(
             {mapped(triangle, {0, 32767}), mapped(even_triangle(half, 1, 0.375F), {32768, 65535})})},
        {"indices-of-8-bits",
         {"COR-8"},
         one_palette({triangle, even_triangle(two_joints(128, 129, 32768), 1, 0.375F),
                      even_triangle({{130, 131, 254, 255}, {20000, 20000, 15000}}, 2, 0.375F),
                      even_triangle({{2, 3, 126, 127}, {20000, 20000, 15000}}, 3, 0.375F)})},
        {"tiny-placement",
         {"COR-13", "COR-14"},
         bake_request(
             {changed(triangle, [](surface_part& p) { p.placement = glm::mat4(glm::mat3(0x1p-20F)); })})},
        {"far-from-the-origin",
         {"COR-10", "COR-14"},
         bake_request(
             {changed(limb, [](surface_part& p) { p.placement[3] = {300.3F, -200.7F, 100.1F, 1}; })}),
         {},
         true},
        {"stored-far-from-the-origin",
         {"COR-10"},
         bake_request({changed(triangle,
                               [](surface_part& p) {
                                   for (glm::vec3& position : p.positions) position += 20.01F;
                               })})},
        {"only-the-first-joint-slopes",
         {"COR-10", "COR-9"},
         sloping_pair(0, 1, {{{55000, 500}, {21000, 500}, {65000, 500}}})},
        {"only-the-second-joint-slopes",
         {"COR-10", "COR-9"},
         sloping_pair(1, 0, {{{55000, 500}, {21000, 500}, {65000, 500}}})},
        {"gentle-slope-in-the-tail",
         {"COR-10"},
         sloping_pair(0, 1, {{{21000, 44535}, {0, 65535}, {0, 65535}}})},
        {"no-parts", {"COR-9"}, bake_request({})},
    };
    for (const std::uint16_t least : std::array<std::uint16_t, 4>{0, 22000, 44000, 56000}) {
        std::vector<packed_weights> sweep;
        for (int weight = 65000; weight > 0 && weight > least - 22000; weight -= 2500)
            sweep.push_back(two_joints(0, 1, static_cast<std::uint16_t>(weight)));
        const auto sloping = changed(steep_triangle(), [&](surface_part& p) {
            p.weights[1] = p.weights[2] = two_joints(0, 1, least);
        });
        cases.push_back({"slope-down-to-" + std::to_string(least),
                         {"COR-10", "COR-9"},
                         one_palette({sloping, lone_vertices(sweep)}),
                         {},
                         true});
    }
    std::vector<std::uint16_t> long_map(65537);
    long_map[1] = 1;
    cases.push_back({"map-past-16-bits", {"COR-8"}, bake_request({mapped(triangle, long_map)}), {}, true});
    surface_part padded = lone_vertices(std::vector(65536, single));
    append(padded.weights, triangle.weights);
    append(padded.positions, triangle.positions);
    padded.indices.resize(65535);
    append(padded.indices, {65536U, 65537U, 65538U});
    cases.push_back({"counts-past-16-bits", {"COR-9"}, bake_request({padded}), {}, true});
    append(cases, bake_error_cases());
    append(cases, normalised_cases());
    return cases;
}

std::vector<test_case> bake_model_cases(const character& who) {
    // The oracle's cost is vertices times triangles.
    return {{"sampled-triangles", {"COR-10", "COR-14"}, bake_request(sampled_triangles(surface_parts(who)))}};
}

}  // namespace rigcoat::conformance::cor
