#include <rigcoat/cor/bake.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/cor_tubes.hpp"
#include "operations/cor/bake_oracle.hpp"
#include "operations/cor/surface.hpp"
#include "tests/support/support.hpp"

// The bake of meshes that are stored by runs.
namespace rigcoat::conformance {
namespace {

TEST_CASE("parts in either form, in one bake, get the offsets that records give", "[COR-30][COR-12]") {
    std::vector<cor::surface_part> surface = cor::surface_parts(make_mannequin({.detail = 1}));
    const auto from_records = bake_cor_offsets(cor::bake_parts(surface));
    REQUIRE((surface.size() > 1 && from_records->statistics.nonzero > 1000));
    auto wanted = from_records->offsets;
    for (std::size_t p = 0; p < surface.size(); p += 2) {
        cor::surface_part& part = surface[p];
        const auto runs = encode_weight_runs(part.weights, {.skeleton = part.skeleton});
        REQUIRE((remap_vertices(part.positions, runs->remap) && remap_indices(part.indices, runs->remap) &&
                 remap_vertices(wanted[p], runs->remap)));
        part.weights.clear();
        part.runs = runs->words;
    }
    const auto parts = cor::bake_parts(surface);
    CHECK(bake_cor_offsets(parts)->offsets == wanted);
    CHECK(bake_cor_offsets(*bake_cor_field(parts), parts)->offsets == wanted);
}

TEST_CASE("the centres of twelve influences on 713 joints are within 0.05 mm", "[COR-30][COR-10]") {
    const std::vector surface{cor::facial_tube(16, 20)};
    const cor::exact_surface exact(surface);
    const std::vector<cor::joint_weights> weights = cor::weights_of(surface[0]);
    const cor_field field = *bake_cor_field(cor::bake_parts(surface));
    double worst_mm = 0;
    std::size_t most = 0;
    for (std::size_t i = 0; i < weights.size(); i += 7) {
        const auto centre = *field.centre(weight_runs(surface[0].runs)[i], surface[0].skeleton);
        worst_mm =
            std::max(worst_mm, 1000 * glm::distance(centre.value(), exact.integrate(weights[i]).centre));
        most = std::max(most, weights[i].size());
    }
    CHECK(most == 12);
    CHECK(worst_mm <= 0.05);
}

TEST_CASE("the bake and its field refuse weights that they cannot read", "[COR-30]") {
    std::vector surface{cor::tube(3, 4)};
    const cor_field field = *bake_cor_field(cor::bake_parts(surface));
    const std::array<std::uint16_t, 2> map{1, 0};
    vertex_weights asked{.count = 3, .joints = {1, 0, 2}, .weights = {40000, 25535, 0}};
    CHECK(field.centre(asked, map)->value() == field.centre({{0, 1}, {40000, 25535}}).value());
    asked.weights = {40000, 25534, 1};
    CHECK(field.centre(asked, map).error().code == errc::joint_out_of_range);
    asked.count = 17;
    CHECK(field.centre(asked, {}).error().code == errc::out_of_range);

    surface[0].runs = encode_weight_runs(surface[0].weights)->words;
    CHECK(bake_cor_offsets(cor::bake_parts(surface)).error().code == errc::invalid_option);
}

}  // namespace
}  // namespace rigcoat::conformance
