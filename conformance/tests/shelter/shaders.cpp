#include "ports/shaders/shaders.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/stale_map.hpp"
#include "gpu/shelter.hpp"
#include "judge/verdict.hpp"
#include "operations/shelter/cases.hpp"
#include "ports/reference/reference.hpp"
#include "ports/vulkan/layers.hpp"
#include "tests/shelter/scene.hpp"
#include "tests/shelter/soup.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

TEST_CASE("the compute rasteriser gives the C++ one's bytes in any order",
          "[shelter][SHELTER-12][SHELTER-16]") {
    vulkan::device gpu;
    const auto on_gpu = shelter_shaders(gpu).at("shelter.raster");
    const auto on_cpu = reference_port().at("shelter.raster");
    std::vector requests{shelter_ops::character_request(make_mannequin({.umbrella = true}))};
    for (std::uint32_t seed = 0; seed < 20; ++seed) requests.push_back(triangle_soup(seed));
    for (shelter_ops::raster_request& request : requests) {
        const buffers wanted = on_cpu(request.inputs()).outputs;
        REQUIRE(wanted.get<std::uint32_t>("covered")[0] > 0);
        shuffle_triangles(request, 1);
        CHECK((on_gpu(request.inputs()).outputs == wanted));
    }
}

TEST_CASE("the shaders and the C++ give the oracle's cover on a runner's old map", "[shelter][SHELTER-38]") {
    vulkan::device gpu;
    const character who = make_mannequin({.umbrella = GENERATE(false, true)});
    const stale_map map(who, find_clip(who, "run"), 0.3, 0.1, {256, 4});
    std::vector<glm::vec3> points;
    std::vector<std::uint32_t> tags;
    for (const surface_point& p : surface_points(map.body, 5000, -0.2F)) {
        points.insert(points.end(), {p.position, p.normal});
        tags.push_back(map.tags[p.vertex]);
    }
    const buffers inputs{{"grid", map.view().grid},
                         {"window", shelter_ops::window{0, 0, 256, 256}},
                         {"scratch", map.scratch},
                         {"slant", glm::vec2(0)},
                         {"motions", map.motions},
                         {"points", points},
                         {"tags", tags}};
    const operation& op = *find_operation("shelter.cover_now");
    const expectation wanted = op.oracle(inputs);
    CHECK(find_fault(op, inputs, wanted, shelter_shaders(gpu).at(op.name)(inputs)) == "");
    CHECK(find_fault(op, inputs, wanted, reference_port().at(op.name)(inputs)) == "");
}

TEST_CASE("both rasterisers draw the same from 16-bit indices", "[.layers][shelter][SHELTER-15]") {
    vulkan::device gpu;
    const bool layered = GENERATE(false, true);
    if (layered && !gpu.can_draw_layers()) skip_run("the device cannot draw into layers");
    shelter_ops::raster_request soup = late_soup(3);
    const auto scratch_from = [&](bool narrow) {
        shelter_buffers<vulkan::buffer> crowd = upload_casters(gpu, soup);
        if (narrow) {
            crowd.indices = {};
            crowd.indices16 =
                gpu.upload(std::vector<std::uint16_t>(soup.indices.begin(), soup.indices.end()));
        }
        if (layered) {
            const vulkan::shelter_layers layers(gpu, {crowd, soup.maps}, soup.draws);
            gpu.submit([&](vulkan::commands& list) {
                layers.record_draw(list);
                layers.record_resolve(list);
            });
        } else {
            gpu.submit(
                [&](vulkan::commands& list) { list.dispatch(shelter_raster_pass(crowd, soup.draws)); });
        }
        return gpu.read<std::uint32_t>(crowd.scratch, soup.texel_count());
    };
    const std::vector<std::uint32_t> wanted = scratch_from(false);
    CHECK(std::ssize(wanted) - std::ranges::count(wanted, 0U) > 100);
    CHECK((scratch_from(true) == wanted));
}

TEST_CASE("the hardware path draws a character inside its band",
          "[.layers][shelter][SHELTER-17][SHELTER-18]") {
    vulkan::device gpu;
    if (!gpu.can_draw_layers()) skip_run("the device cannot draw into layers");
    const operation& op = *find_operation("shelter.raster_layers");
    const character who = make_mannequin({.umbrella = GENERATE(false, true)});
    const buffers inputs = shelter_ops::character_request(who).layered_inputs();
    CHECK(find_fault(op, inputs, op.oracle(inputs), vulkan::raster_layers(gpu, inputs)) == "");
}

TEST_CASE("the hardware path leaves out just the triangles with an unusable corner",
          "[.layers][shelter][SHELTER-9][SHELTER-17]") {
    vulkan::device gpu;
    if (!gpu.can_draw_layers()) skip_run("the device cannot draw into layers");
    // The usable edges of the high triangles run through texel centres. The last triangle is low and whole.
    shelter_ops::raster_request request;
    request.positions = {{},
                         {32, 32, 900},
                         {224, 32, 900},
                         {32, 224, 900},
                         {1e30F, 0, 900},
                         {-64, -64, 70},
                         {900, -64, 70},
                         {-64, 900, 70}};
    request.indices = {0, 3, 0, 1, 0, 3, 1, 0, 2, 3, 2, 3, 3, 3, 2, 0, 4, 5, 6};
    request.maps = {{0, {128, 0}}};
    request.draws = {
        {.first_index = 1, .triangle_count = 6, .first_vertex = 1, .transform = shelter_ops::on_grid}};
    request.shown = {0, 0, 4, 4};
    const auto draw = std::bind_front(vulkan::raster_layers, std::ref(gpu));
    const auto heights = draw(request.layered_inputs()).outputs.get<std::uint16_t>("heights");
    REQUIRE(heights.size() == 16);
    for (const std::uint16_t height : heights) CHECK((height >= 69 && height <= 71));

    request.maps.clear();
    request.draws.clear();
    CHECK(draw(request.layered_inputs()).outputs.raw("heights").empty());
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
