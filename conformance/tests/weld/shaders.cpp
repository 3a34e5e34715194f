#include "characters/mannequin.hpp"
#include "gpu/host/device.hpp"
#include "gpu/weld_search.hpp"
#include "tests/weld/scenes.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

std::vector<weld_vertex> rest_on_device(vulkan::device& gpu, const mesh& part, const pose& rest) {
    const auto count = static_cast<std::uint32_t>(part.positions.size());
    std::vector<matrix_rows> rows(part.skeleton.size());
    REQUIRE(write_matrix_rows(rows, palette(part, rest)).ok());
    const vulkan::buffer out = gpu.create_buffer(count * sizeof(weld_vertex));
    const weld_rest_buffers<vulkan::buffer> bound{.batches = gpu.upload(skin_batch{0, 0, count, 0}),
                                                  .weights = gpu.upload(part.weights),
                                                  .rest_positions = gpu.upload(part.positions),
                                                  .rest_normals = gpu.upload(part.normals),
                                                  .palettes = gpu.upload(rows),
                                                  .vertices = out};
    gpu.submit([&](vulkan::commands& cmd) { cmd.dispatch(weld_rest_pass(bound, {.batch_count = 1})); });
    return gpu.read<weld_vertex>(out, count);
}

}  // namespace

TEST_CASE("the shaders' rest skinning and one search of a crowd lead to the C++'s groups",
          "[weld][WELD-2][WELD-11]") {
    vulkan::device gpu;
    const character who = make_mannequin({.hat = false, .detail = 1});
    const pose rest = node_pose(who);
    std::vector<grid_mesh> meshes = grid_meshes(who, rest);
    const weld_seams expected = seams_between(meshes);
    REQUIRE(expected.position_groups > 0);
    for (std::size_t m = 0; m < meshes.size(); ++m)
        meshes[m].vertices = rest_on_device(gpu, who.meshes[m], rest);

    const std::vector<weld_boundary> boundaries = *boundaries_of(meshes);
    constexpr std::uint16_t avatars = 3;
    std::vector<weld_point> crowd;
    for (std::uint16_t avatar = 0; avatar < avatars; ++avatar) {
        for (const weld_point& point : *gather_weld_points(boundaries, avatar)) crowd.push_back(point);
    }
    const auto each = static_cast<std::uint32_t>(crowd.size() / avatars);
    std::array<std::vector<weld_pair>, avatars> pairs;
    for (const auto [first, second, verdict] : *search_weld_pairs(gpu, crowd)) {
        const std::uint32_t avatar = first / each;
        pairs.at(avatar).push_back({first - avatar * each, second - avatar * each, verdict});
    }
    for (const std::vector<weld_pair>& own : pairs)
        CHECK((*group_weld_pairs(boundaries, own)).list == expected.list);
}

}  // namespace rigcoat::conformance::weld_tests
