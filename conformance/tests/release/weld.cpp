#include "pinned.hpp"

namespace release {

/// Two squares that share an edge, and its weights.
struct two_squares {
    square left, right;
    std::vector<glm::mat4> rest = lifted(0);
    std::vector<u16> short_indices{0, 2, 1, 0, 3, 2};
    std::array<weld_mesh, 2> meshes;

    two_squares() {
        for (glm::vec3& position : right.positions) position.x = 1 - position.x;
        meshes = {weld_mesh{.vertices = {left.weights, left.positions, left.normals},
                            .rest_palette = rest,
                            .skeleton = {},
                            .indices = left.indices},
                  weld_mesh{.vertices = {right.weights, right.positions, right.normals},
                            .rest_palette = rest,
                            .indices16 = short_indices,
                            .shared_palette = true}};
    }
};

TEST_CASE("1.0: the weld's rule and records") {
    const weld_options defaults{.max_distance_m = 0.0002F,
                                .max_weight_distance = 0.125F,
                                .dominant_margin = 0.0625F,
                                .layer_cosine = 0.707F,
                                .smooth_cosine = 0.866F};
    CHECK((defaults == weld_options{}));

    using v = weld_verdict;
    CHECK(numbers(v::similar, v::other_avatar, v::same_mesh, v::too_far, v::weights_differ,
                  v::dominant_differs, v::layered, v::crowded, v::group_full,
                  v::group_conflict) == words{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    const weld_point point{
        .position = {1, 2, 3}, .outward = {4}, .weights = {{5}, {6}}, .mesh = 7, .avatar = 1};
    CHECK(stored(point) == words{1, 2, 3, 4, 0, 5, 0, 6, 0, 0x10007});
    CHECK(std::string(name_of(v::same_mesh)) == "same_mesh");
    CHECK(stored(weld_vertex{.position = {1, 2, 3}, .normal = {4, 0, 5}}) == words{1, 2, 3, 4, 5});
    CHECK(stored(weld_pair{.first = 1, .second = 2, .verdict = v::too_far}) == words{1, 2, 3});
    CHECK(stored(weld_slot{.first_vertex = 1, .vertex_count = 2, .generation = 3, .hidden = 4}) ==
          words{1, 2, 3, 4});
    CHECK(stored(weld_rest_constants{.batch_count = 1, .has_normals = 2}) == words{1, 2});
    CHECK(stored(weld_search_constants{
              .rule = {1, 2, 3, 4, 5}, .point_count = 6, .cell_count = 7, .pair_capacity = 8}) ==
          words{1, 2, 3, 4, 5, 6, 7, 8});
    CHECK(stored(weld_apply_constants{.group_count = 1, .mesh_count = 2, .streams = 3}) == words{1, 2, 3});
}

TEST_CASE("1.0: weld lists") {
    const words saved{1, 2, 0, 0x30002, 5, 1, 6, 2, 0, 0, 1, 1};
    weld_list list = *decode_weld_list(saved);
    CHECK(encode_weld_list(list) == saved);
    CHECK((list.groups()[0] ==
           weld_group{.first = 0, .count = 2, .welds = weld_group::positions | weld_group::normals}));
    CHECK((list.meshes()[0] == weld_stamp{.generation = 5, .vertex_count = 1}));
    CHECK((list.members()[1] == weld_member{.mesh = 1, .vertex = 1}));

    std::vector<glm::vec3> a(1), b(2, glm::vec3(2));
    const std::array targets{weld_target{.vertices = {a}, .generation = 5, .hidden = false},
                             weld_target{{b}, 6}};
    CHECK((apply_weld(targets, list) && a[0].x == 1 && b[1].x == 1));
    CHECK(check_weld_slots(std::array{weld_slot{0, 1, 5}, weld_slot{1, 2, 6}}, list, 3));
    REQUIRE(list.append(list));
    CHECK((list.meshes().size() == 4 && list.members().size() == 4 &&
           list.members(list.groups()[1])[0].mesh == 2));
}

TEST_CASE("1.0: discovery") {
    const two_squares avatar;
    const std::vector<weld_boundary> borders{*find_weld_boundary(avatar.meshes[0]),
                                             *find_weld_boundary(avatar.meshes[1])};
    const weld_boundary& border = borders[0];
    const weld_boundary::copy copy = border.copies_of(1)[0];
    CHECK((border.points.size() == 4 && border.copies.size() == 4 && border.copy_ends == words{1, 2, 3, 4}));
    CHECK((border.skipped_vertices == 0 && border.vertex_count == 4 && border.generation == 0));
    CHECK((border.unmapped_palette != 0 && borders[1].unmapped_palette == 0));
    CHECK((copy.vertex == 1 && copy.normal[1] == 1 << 14));

    const weld_seams seams = *discover_weld_seams(borders);
    CHECK((seams.position_groups == 2 && seams.boundary_vertices == 8 && seams.skipped_vertices == 0));
    CHECK(gather_weld_points(borders, 3)->back().avatar == 3);
    CHECK((group_weld_pairs(borders, seams.pairs)->list == seams.list));

    weld_cache<const weld_mesh*> cache(2);
    REQUIRE((cache.set_mesh(0, avatar.meshes.data()) && cache.set_mesh(1, &avatar.meshes[1]) &&
             cache.set_shape(1, &avatar.meshes[1]) && cache.set_options({})));
    weld_cache<>::job job = cache.take_job();
    REQUIRE(job);
    job.run();
    CHECK(*cache.finish(std::move(job), 0.5) == weld_job_outcome::applied);
    CHECK(*cache.finish(cache.take_job()) == weld_job_outcome::stale);
    const weld_counters& counted = cache.counters();
    CHECK((counted.recomputes == 1 && counted.discarded == 0 && counted.boundaries == 2 &&
           counted.seconds == 0.5));
    CHECK((cache.up_to_date() && cache.generation(1) == 1 && cache.seams().position_groups == 2));
}

TEST_CASE("the weld's pins and open borders") {
    const two_squares avatar;
    const weld_seams seams = *discover_weld_seams(std::array{*find_weld_boundary(avatar.meshes[0])});
    CHECK((seams.pins == 0 && seams.open_borders.empty() && seams.unexamined_borders == 0 &&
           !seams.without_bind_shape));

    using r = weld_open_reason;
    CHECK(numbers(r::no_border, r::layered, r::weights_differ, r::taken, r::too_far, r::angled, r::partial,
                  r::crowded, r::blocked) == words{0, 1, 2, 3, 4, 5, 6, 7, 8});
    const weld_open_border open{.mesh = 1,
                                .vertex = 2,
                                .other_mesh = 3,
                                .edges = 4,
                                .gap_m = 2,
                                .least_gap_m = 1,
                                .reason = r::taken};
    CHECK(std::string(name_of(open.reason)) == "taken");

    const weld_list list =
        *decode_weld_list(words{1, 2, 0, 0x1C0004, 0, 3, 0, 1, 0, 0, 0, 1, 0, 2, 1, 0, 16384, 32768});
    CHECK(list.groups()[0].welds == (weld_group::pinned_positions | weld_group::pinned_normals));
    CHECK((list.members().size() == 4 && list.shares(0) == std::array{0.25F, 0.25F, 0.5F}));
}

TEST_CASE("the weld's passes") {
    using counts = pass_dispatch<int>::counts;
    const weld_list list = *decode_weld_list(words{1, 2, 0, 0x30002, 5, 1, 6, 2, 0, 0, 1, 1});
    const std::array slots{weld_slot{0, 1, 5}, weld_slot{1, 2, 6}};
    const weld_apply_buffers<int> frame{
        .list = 1, .slots = 2, .positions = 3, .normals = 4, .previous_positions = 5};
    CHECK(weld_apply_pass(frame, list, slots, 3, preskin_normals)->workgroups() == counts{1, 2, 1});
    const auto with_tangents =
        weld_apply_pass<int>({.tangents = 6}, list, slots, 3, preskin_normals | preskin_tangents);
    CHECK((std::string(with_tangents->name()) == "weld_apply_tangents" &&
           with_tangents->bindings()[5].buffer == 6));
    CHECK(weld_rest_pass(weld_rest_buffers<int>{.batches = 0,
                                                .weights = 1,
                                                .rest_positions = 2,
                                                .rest_normals = 3,
                                                .palettes = 4,
                                                .vertices = 5},
                         {.batch_count = 7})
              .workgroups() == counts{7, 1, 1});
    const weld_search_buffers<int> search{.points = 1, .cells = 2, .links = 3, .pairs = 4};
    CHECK(weld_search_passes(search, 129, 10)->back().workgroups() == counts{2, 1, 1});
    CHECK(weld_search_bytes(129, 10).pairs == 124);
}

}  // namespace release
