#include "operations/weld/cases.hpp"
#include "operations/weld/shapes.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace weld_shapes;
using numbers = std::vector<std::uint32_t>;

/// A mesh on joint 0 with these corners.
grid_mesh surface(const std::vector<weld_position>& corners, numbers indices) {
    grid_mesh mesh{{}, std::vector<packed_weights>(corners.size()), {}, std::move(indices)};
    for (const weld_position& corner : corners) mesh.vertices.push_back({corner, up});
    return mesh;
}

grid_mesh tetrahedron() {
    return surface({{0, 0, 0}, {900, 0, 0}, {0, 900, 0}, {0, 0, 900}}, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});
}

grid_mesh with_copies(grid_mesh mesh, std::uint32_t vertex, int count) {
    for (int n = 0; n < count; ++n) mesh = with_copy(std::move(mesh), vertex);
    return mesh;
}

template <class Edit>
grid_mesh edited(grid_mesh mesh, Edit edit) {
    edit(mesh);
    return mesh;
}

grid_mesh with_skeleton(grid_mesh mesh, std::vector<std::uint16_t> skeleton) {
    mesh.skeleton = std::move(skeleton);
    return mesh;
}

/// The mesh after 65536 copies of a vertex that no triangle uses.
grid_mesh after_many(const grid_mesh& mesh) {
    return joined(surface(std::vector<weld_position>(65536, {0, 0, 900000}), {}), mesh);
}

test_case border_case(std::string name, std::vector<std::string> requirements, const grid_mesh& mesh,
                      const numbers& copies, std::uint32_t skipped = 0) {
    return {std::move(name),
            std::move(requirements),
            boundary_request(mesh),
            {{"copies", copies}, {"skipped", skipped}}};
}

/// A case whose groups were worked out on paper.
test_case seam_case(std::string name, std::vector<std::string> requirements,
                    const std::vector<grid_mesh>& meshes, const std::vector<loose_group>& groups,
                    const weld_options& options = {}) {
    std::vector<weld_stamp> stamps;
    for (const grid_mesh& mesh : meshes)
        stamps.push_back({mesh.generation, static_cast<std::uint32_t>(mesh.vertices.size())});
    return {std::move(name),
            std::move(requirements),
            discover_request(meshes, options),
            {{"list", list_words(groups, stamps)}}};
}

/// The tips of these wedges.
loose_group tips(std::uint16_t welds, const numbers& meshes) {
    loose_group group{welds, {}};
    for (const std::uint32_t mesh : meshes) group.members.push_back({mesh, 0});
    return group;
}

std::vector<test_case> rule_cases() {
    const packed_weights mostly = blend(0, 50000, 1);
    const grid_mesh left = strip({}, -9000, 1), right = strip({}, 9000, 1);
    const std::vector<loose_group> seam{{3, {{0, 0}, {1, 0}}}, {3, {{0, 2}, {1, 2}}}};
    std::vector<grid_mesh> far_apart(258);
    far_apart[1] = left;
    far_apart[257] = right;
    return {
        seam_case("no-meshes", {"WELD-14"}, {}, {}),
        {"list-layout",
         {"WELD-14", "WELD-7"},
         discover_request(
             {edited(left, [](grid_mesh& m) { m.generation = 7; }), {}, strip({100, 0, 0}, 9000, 1)}),
         {{"list", numbers{2, 3, 0, 0x30002, 2, 0x30002, 7, 4, 0, 0, 0, 4, 0, 0, 2, 0, 0, 2, 2, 2}},
          {"pairs", numbers{0, 4, 0, 2, 6, 0}}}},
        seam_case("one-mesh-never-welds", {"WELD-9"}, {joined(left, strip({10, 0, 0}, 9000, 1))}, {}),
        seam_case("different-joint-orders", {"WELD-7", "WELD-9"},
                  {with_skeleton(strip({}, -9000, 1, mostly), {20, 300}),
                   with_skeleton(strip({}, 9000, 1, blend(1, 50000, 0)), {300, 20})},
                  seam),
        seam_case("same-indices-other-joints", {"WELD-7", "WELD-9"},
                  {with_skeleton(left, {20}), with_skeleton(right, {276})}, {}),
        seam_case("near-even-split", {"WELD-9"},
                  {strip({}, -9000, 1, blend(0, 32833, 1)), strip({}, 9000, 1, blend(1, 32833, 0))}, seam),
        seam_case("lips", {"WELD-9"}, {left, strip({}, 9000, 1, blend(1, 45000, 0))}, {}),
        seam_case("clothing-layer", {"WELD-9", "WELD-6"}, {right, strip({0, 0, 105}, 9000, 1)}, {}),
        seam_case("border-on-an-interior", {"WELD-4"}, {tetrahedron(), spoke(0)}, {}),
        seam_case("uv-split-copies", {"WELD-3", "WELD-14"}, {unindexed(left), with_copy(right, 0)},
                  {{3, {{0, 0}, {1, 0}, {1, 4}}}, {3, {{0, 2}, {0, 3}, {1, 2}}}}),
        seam_case("generations-of-32-bits", {"WELD-14"},
                  {edited(left, [](grid_mesh& m) { m.generation = 0xFFFFFFFFU; }),
                   edited(right, [](grid_mesh& m) { m.generation = 0x80010000U; })},
                  seam),
        seam_case("joints-of-16-bits", {"WELD-7", "WELD-9"},
                  {with_skeleton(left, {65535}), with_skeleton(right, {32767})}, {}),
        seam_case("meshes-past-8-bits", {"WELD-14", "WELD-7"}, far_apart,
                  {{3, {{1, 0}, {257, 0}}}, {3, {{1, 2}, {257, 2}}}}),
        {"vertices-past-16-bits", {"WELD-14"}, discover_request({left, after_many(right)}), {}, true},
        {"indices-past-16-bits",
         {"WELD-4"},
         discover_request(
             {edited(left, [](grid_mesh& m) { m.indices.insert(m.indices.begin(), 65535, 0); }), right}),
         {},
         true},
        {"map-past-16-bits",
         {"WELD-7"},
         discover_request(
             {with_skeleton(left, std::vector<std::uint16_t>(65537, 4)),
              with_skeleton(edited(right, [](grid_mesh& m) { m.weights[0] = blend(1, 65535, 0); }), {5, 4})}),
         {},
         true},
        seam_case("wider-distance", {"WELD-8"}, {left, strip({1000, 0, 0}, 9000, 1)}, seam,
                  {.max_distance_m = 0.001F}),
        {"mesh-error-before-option",
         {"WELD-8"},
         discover_request({left, edited(right, [](grid_mesh& m) { m.indices[0] = 4; })},
                          {.layer_cosine = 3})},
        {"invalid-option", {"WELD-8"}, discover_request({left, right}, {.layer_cosine = 3})},
    };
}

std::vector<test_case> set_cases() {
    const auto at = [](int n, int x, int weight = 65535) { return spoke(n, {x, 0, 0}, blend(0, weight, 1)); };
    std::vector<grid_mesh> nine;
    for (int n = 0; n < 9; ++n) nine.push_back(spoke(n));
    grid_mesh heap;
    for (int n = 0; n < 32; ++n) heap = joined(std::move(heap), wedge({n, 0, 0}, {n + 1, 0, 0}));
    return {
        seam_case("three-meshes-meet", {"WELD-12"}, {at(0, 0), at(1, 50), at(2, 100)}, {tips(3, {0, 1, 2})}),
        seam_case("two-sets-merge", {"WELD-12", "WELD-14"}, {at(0, 0), at(1, 100), at(2, 1), at(3, 101)},
                  {tips(3, {0, 1, 2, 3})}),
        seam_case("chains-do-not-merge", {"WELD-12"}, {at(0, 0), at(1, 150), at(2, 310)}, {tips(3, {0, 1})}),
        seam_case("nearest-first", {"WELD-12"}, {at(0, 0), at(1, 160), at(2, 310, 60000)}, {tips(3, {1, 2})}),
        seam_case("tie-by-weight-distance", {"WELD-12"}, {at(0, 0, 65000), at(1, 150), at(2, 300)},
                  {tips(3, {1, 2})}),
        seam_case("tie-by-first-id", {"WELD-12"}, {at(0, 300), at(1, 0), at(2, 150)}, {tips(3, {0, 2})}),
        seam_case("tie-by-second-id", {"WELD-12"}, {at(0, 150), at(1, 300), at(2, 0)}, {tips(3, {0, 1})}),
        seam_case("one-point-of-each-mesh", {"WELD-12"}, {joined(at(0, 0), at(2, 30)), at(1, 20)},
                  {{3, {{0, 3}, {1, 0}}}}),
        seam_case("nine-meshes-meet", {"WELD-12"}, nine, {tips(3, {0, 1, 2, 3, 4, 5, 6, 7})}),
        seam_case("crowded-cell", {"WELD-10"}, {heap, spoke(1)}, {}),
    };
}

std::vector<test_case> normal_cases() {
    const auto lit = [](int n, int degrees) { return spoke(n, {}, {}, tilted(degrees)); };
    return {
        seam_case("smooth-at-29-degrees", {"WELD-13"}, {lit(0, 0), lit(1, 29)}, {tips(3, {0, 1})}),
        seam_case("hard-at-31-degrees", {"WELD-13"}, {lit(0, 0), lit(1, 31)}, {tips(1, {0, 1})}),
        seam_case("smooth-limit-is-inclusive", {"WELD-13", "WELD-8"}, {lit(0, 0), lit(1, 60)},
                  {tips(3, {0, 1})}, {.smooth_cosine = 0.5F}),
        seam_case("no-normals", {"WELD-13"}, {spoke(0, {}, {}, {}), spoke(1, {}, {}, {})}, {tips(1, {0, 1})}),
        seam_case("crease-crosses-the-seam", {"WELD-13", "WELD-14"},
                  {with_copy(lit(0, 0), 0, tilted(90)), with_copy(lit(1, 85), 0, tilted(5))},
                  {{1, {{0, 0}, {0, 3}, {1, 0}, {1, 3}}}, {2, {{0, 0}, {1, 3}}}, {2, {{0, 3}, {1, 0}}}}),
        seam_case("facets-of-one-mesh-stay-apart", {"WELD-13"},
                  {with_copy(lit(0, 0), 0, tilted(20)), lit(1, 15)},
                  {{1, {{0, 0}, {0, 3}, {1, 0}}}, {2, {{0, 3}, {1, 0}}}}),
        seam_case("short-facet-of-a-leader-stays-apart", {"WELD-13"},
                  {with_copy(spoke(0), 0, {0, 0, 8000, 0}), spoke(1)},
                  {{1, {{0, 0}, {0, 3}, {1, 0}}}, tips(2, {0, 1})}),
        seam_case("normal-chains-do-not-merge", {"WELD-13"}, {lit(0, 0), lit(1, 25), lit(2, 45)},
                  {tips(1, {0, 1, 2}), tips(2, {1, 2})}),
        seam_case("normal-tie-by-facet", {"WELD-13"}, {lit(0, -20), lit(1, 20), lit(2, 0)},
                  {tips(1, {0, 1, 2}), tips(2, {0, 2})}),
    };
}

}  // namespace

std::vector<test_case> boundary() {
    const grid_mesh square = strip({}, 10000, 1), corner = spoke(0);
    const skeleton_weights root{{0, 0, 0, 0}, {65535, 0, 0, 0}};
    // Each corner of a square faces along its diagonal: 16384 / √2 is 11585.2.
    const std::vector<weld_point> square_points{{{0, 0, 0}, {-11585, -11585, 0, 0}, root},
                                                {{10000, 0, 0}, {11585, -11585, 0, 0}, root},
                                                {{0, 10000, 0}, {-11585, 11585, 0, 0}, root},
                                                {{10000, 10000, 0}, {11585, 11585, 0, 0}, root}};
    const auto with_indices = [](grid_mesh mesh, const numbers& more) {
        mesh.indices.insert(mesh.indices.end(), more.begin(), more.end());
        return mesh;
    };
    constexpr std::int32_t edge = (1 << 30) - 1;
    numbers full{0};
    for (std::uint32_t v = 3; v < 66; ++v) full.push_back(v);
    full.insert(full.end(), {1, 2});
    generator random(11);

    return {
        border_case("empty", {"WELD-4"}, {}, {}),
        {"square", {"WELD-6", "WELD-7"}, boundary_request(square), {{"points", square_points}}},
        {"either-winding",
         {"WELD-6", "WELD-4"},
         boundary_request(edited(square, [](grid_mesh& m) { m.indices = {2, 1, 0, 2, 1, 3}; })),
         {{"points", square_points}}},
        border_case("closed", {"WELD-4"}, tetrahedron(), {}),
        border_case("closed-with-split-vertices", {"WELD-3"}, unindexed(tetrahedron()), {}),
        border_case("closed-with-split-normals", {"WELD-3"},
                    edited(unindexed(tetrahedron()), [](grid_mesh& m) { m.vertices[0].normal = tilted(90); }),
                    {}),
        border_case("weights-split-a-point", {"WELD-3"},
                    edited(unindexed(square), [](grid_mesh& m) { m.weights[4] = blend(0, 65534, 1); }),
                    {0, 1, 2, 3, 4, 5}),
        border_case("one-joint-under-two-indices", {"WELD-3", "WELD-7"},
                    edited(with_skeleton(unindexed(square), {700, 700}),
                           [](grid_mesh& m) { m.weights[4] = blend(1, 40000, 0); }),
                    {0, 1, 4, 2, 3, 5}),
        border_case("unused-copy-and-stray-vertex", {"WELD-3"},
                    joined(with_copy(corner, 1), surface({{5, 5, 5}}, {})), {0, 1, 3, 2}),
        border_case("degenerate-triangles", {"WELD-4"},
                    with_indices(with_copy(corner, 0), {0, 3, 1, 1, 2, 2, 2, 0, 0}), {0, 3, 1, 2}),
        border_case("double-sided", {"WELD-4"}, with_indices(corner, {2, 1, 0, 1, 2, 0, 0, 1, 2}), {0, 1, 2}),
        border_case("fin-on-an-edge", {"WELD-4"},
                    with_indices(joined(tetrahedron(), surface({{-900, 0, -900}}, {})), {0, 1, 4}),
                    {0, 1, 4}),
        border_case("triangle-without-area", {"WELD-4", "WELD-6"},
                    surface({{0, 0, 0}, {10, 10, 10}, {30, 30, 30}}, {0, 1, 2}), {0, 1, 2}),
        border_case("64-copies", {"WELD-5"}, with_copies(corner, 0, 63), full),
        border_case("65-copies", {"WELD-5"}, with_copies(corner, 0, 64), {1, 2}, 65),
        border_case("65-copies-inside", {"WELD-5"}, with_copies(tetrahedron(), 0, 64), {}),
        {"tiny-triangle",
         {"WELD-6"},
         boundary_request(surface({{0, 0, 0}, {1, 0, 1}, {0, 2, -1}}, {0, 1, 2}))},
        {"largest-triangle",
         {"WELD-6"},
         boundary_request(
             surface({{-edge, -edge, edge}, {edge, -edge, -edge}, {-edge, edge, -7}}, {0, 1, 2}))},
        {"random", {"WELD-6", "WELD-4", "WELD-7"}, boundary_request(tangle(random, 1, 60)[0])},
        {"four-joints-of-16-bits",
         {"WELD-7", "WELD-3"},
         boundary_request(
             with_skeleton(spoke(7, {}, {{0, 1, 2, 3}, {40000, 1, 25000}}), {65535, 256, 32768, 32767}))},
        border_case("one-unit-apart-on-each-axis", {"WELD-3"},
                    surface({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {65536, 0, 0}}, {0, 1, 2, 0, 3, 4}),
                    {0, 1, 2, 3, 4}),
        {"vertices-past-16-bits",
         {"WELD-5", "WELD-7"},
         boundary_request(with_indices(after_many(corner), {0, 65536, 65537})),
         {},
         true},
        {"index-65536", {"WELD-4"}, boundary_request(with_indices(square, {0, 1, 65536}))},
        {"index-2-to-the-24", {"WELD-4"}, boundary_request(with_indices(square, {0, 1, 1U << 24}))},
        {"index-2-to-the-31", {"WELD-4"}, boundary_request(with_indices(square, {0, 1, 1U << 31}))},
        {"too-far-along-z", {"WELD-6"}, boundary_request(joined(square, surface({{0, 0, edge + 1}}, {})))},
        {"weights-missing",
         {"WELD-3"},
         boundary_request(edited(square, [](grid_mesh& m) { m.weights.pop_back(); }))},
        {"partial-triangle", {"WELD-4"}, boundary_request(with_indices(square, {9}))},
        {"no-indices", {"WELD-4"}, boundary_request(edited(square, [](grid_mesh& m) { m.indices.clear(); }))},
        {"index-past-the-vertices", {"WELD-4"}, boundary_request(with_indices(square, {0, 1, 4}))},
        {"joint-past-the-skeleton",
         {"WELD-3"},
         boundary_request(with_skeleton(spoke(1, {edge, 0, 0}, blend(0, 65534, 1)), {4}))},
        {"too-far-from-the-avatar",
         {"WELD-6"},
         boundary_request(joined(square, surface({{0, -edge - 1, 0}}, {})))},
    };
}

std::vector<test_case> discover() {
    std::vector<test_case> cases;
    for (const auto& part : {rule_cases(), set_cases(), normal_cases(), loops()})
        cases.insert(cases.end(), part.begin(), part.end());
    grid_mesh cut_short = spoke(1), outside_its_map = spoke(1, {}, blend(1, 65535, 0));
    cut_short.indices.pop_back();
    outside_its_map.skeleton = {7};
    cases.push_back({"first-faulty-mesh-is-cut-short",
                     {"WELD-4"},
                     discover_request({spoke(0), cut_short, outside_its_map})});
    cases.push_back(
        {"first-faulty-mesh-is-outside-its-map", {"WELD-3"}, discover_request({outside_its_map, cut_short})});
    generator random(12);
    cases.push_back(
        {"tangle-of-four", {"WELD-12", "WELD-13", "WELD-14"}, discover_request(tangle(random, 4, 24))});
    cases.push_back({"tangle-of-twelve",
                     {"WELD-12", "WELD-13"},
                     discover_request(tangle(random, 12, 8), {0.0003F, 0.25F, 0.25F, 0.95F, 0.9F})});
    cases.push_back(
        {"tangle-large", {"WELD-12", "WELD-13"}, discover_request(tangle(random, 6, 120)), {}, true});
    return cases;
}

}  // namespace rigcoat::conformance::weld_cases
