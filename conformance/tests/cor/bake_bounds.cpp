#include <rigcoat/cor/bake.hpp>

#include "characters/scenes/cor_tubes.hpp"
#include "operations/cor/bake_oracle.hpp"
#include "operations/cor/surface.hpp"
#include "operations/weights/samples.hpp"
#include "tests/support/support.hpp"

// The bake's error, time and memory on surfaces that are hard for it.
namespace rigcoat::conformance {
namespace {

/// The worst error among some of `asked`'s vertices, as a share of COR-10's bound with the term in L left
/// out. It is infinite if a vertex breaks COR-11.
double worst_share_of_bound(const std::vector<cor::surface_part>& surface, const cor::surface_part& asked,
                            std::size_t step = 1) {
    const cor::exact_surface exact(surface);
    const cor_field field = *bake_cor_field(cor::bake_parts(surface));
    const std::vector<cor::joint_weights> weights = cor::weights_of(asked);
    double worst = 0;
    for (std::size_t i = 0; i < asked.weights.size(); i += step) {
        const auto wanted = exact.integrate(weights[i]);
        const auto centre = field.centre(*to_skeleton_weights(asked.weights[i], asked.skeleton));
        const bool needed = wanted.similar > 0x1p-28 * wanted.shared,
                   allowed = wanted.similar > 0x1p-32 * wanted.shared;
        if (centre ? !allowed : needed) return std::numeric_limits<double>::infinity();
        if (!needed) continue;
        const glm::dvec3 miss = glm::abs(*centre - wanted.centre);
        worst = std::max(worst, std::max({miss.x, miss.y, miss.z}) / std::max(0.0002, 0.001 * wanted.spread));
    }
    return worst;
}

TEST_CASE("the centres of any weights on any small surface are within the bound", "[COR-10][COR-11]") {
    holds([] {
        generator random(draw_bits());
        std::vector<cor::surface_part> surface(1);
        cor::surface_part& part = surface[0];
        part.weights = draw(0, 2) == 0 ? valid_records(random, 12, draw(2U, 7U)) : raw_records(random, 12, 4);
        for (int i = 0; i < 12; ++i)
            part.positions.push_back({random.real(0, 0.3), random.real(0, 0.3), random.real(0, 0.3)});
        for (int i = 3 * draw(1, 6); i > 0; --i) part.indices.push_back(random.below(9));
        const cor::exact_surface exact(surface);
        const auto field = bake_cor_field(cor::bake_parts(surface));
        for (std::size_t i = 0; i < 12; ++i) {
            const auto wanted = exact.integrate(cor::weights_of(part)[i]);
            const auto centre = field->centre(*to_skeleton_weights(part.weights[i]));
            if (wanted.similar <= 0x1p-32 * wanted.shared) RC_ASSERT(!centre);
            if (wanted.similar > 0x1p-28 * wanted.shared)
                RC_ASSERT(glm::distance(centre.value(), wanted.centre) < 0.0002);
        }
    });
}

TEST_CASE("centres stay within the bound between scattered triangles with nearly even weights", "[COR-10]") {
    // No error cancels here, and each is multiplied by the distance between the triangles.
    holds([] {
        generator random(draw_bits());
        const double size = std::pow(10, random.real(-2.5, 0)), change = std::pow(10, random.real(-3, 0));
        const double middle = random.real(0, 1), apart = random.real(0, 0.3);
        const auto record = [](double share) {
            return cor::record_of_shares(
                {{0, std::clamp(share, 0.0, 1.0)}, {1, 1 - std::clamp(share, 0.0, 1.0)}});
        };
        std::vector<cor::surface_part> surface(1);
        cor::surface_part &part = surface[0], asked;
        for (int place = draw(1, 4); place > 0; --place) {
            const double share = middle + random.real(-apart, apart);
            std::vector<std::uint32_t> triangle;
            for (int corner = 0; corner < 3; ++corner) {
                triangle.push_back(static_cast<std::uint32_t>(part.positions.size()));
                part.positions.push_back(
                    {random.real(0, size), random.real(place, place + size), random.real(0, size)});
                part.weights.push_back(record(share + random.real(-change, change) / 2));
            }
            // Copies make enough points for the grids to be used.
            for (int copy = change < 0.1 ? draw(1, 80) : 1; copy > 0; --copy)
                part.indices.insert(part.indices.end(), triangle.begin(), triangle.end());
        }
        for (int i = 0; i < 12; ++i) asked.weights.push_back(record(middle + random.real(-0.5, 0.5)));
        RC_ASSERT(worst_share_of_bound(surface, asked) < 1);
    });
}

TEST_CASE("a tube of 100,000 vertices and 64 joints is within the bound, as `conform` samples it",
          "[COR-10]") {
    const auto [rings, length_m, reach, gaussian] =
        GENERATE(table<std::uint32_t, double, double, bool>({{250, 20, 0.5, true},
                                                             {1000, 1.8, 0.7, true},
                                                             {500, 64, 1.5, true},
                                                             {1000, 6.4, 1, false},
                                                             {400, 20, 1.5, false},
                                                             {250, 64, 2, false}}));
    CAPTURE(rings, length_m, reach, gaussian);
    const auto sample =
        cor::sampled_triangles({cor::jointed_tube(rings, 100'000 / rings, length_m, reach, gaussian)});
    const double worst = worst_share_of_bound(sample, sample[0]);
    CHECK((worst > 0 && worst < 0.25));
}

TEST_CASE("a whole tube of 64 joints is within the bound", "[COR-10]") {
    const std::vector surface{cor::jointed_tube(250, 8, 20, 0.5, true)};
    const double worst = worst_share_of_bound(surface, surface[0], 8);
    CHECK((worst > 0 && worst < 0.25));
}

TEST_CASE("a coat that is weighted unlike its body is within the bound", "[COR-10][COR-11]") {
    const double worst = worst_share_of_bound({cor::stiff_body(30)}, cor::loose_coat(30), 37);
    CHECK((worst > 0 && worst < 0.5));
}

TEST_CASE("sums of very many like terms do not drift", "[COR-10]") {
    // The surface lies in a corner of the box round the vertices, where floats are coarsest.
    const packed_weights record = cor::two_joints(0, 1, 50000);
    std::vector<cor::surface_part> surface{
        {std::vector(4, record), {{0, 0, 0}, {0.03, 0, 0}, {0, 0.03, 0}, {3, 3, 3}}}};
    for (int i = 0; i < 300'000; ++i) surface[0].indices.insert(surface[0].indices.end(), {0, 1, 2});
    const auto centre = bake_cor_field(cor::bake_parts(surface))->centre(*to_skeleton_weights(record));
    CHECK(glm::distance(centre.value(), glm::dvec3(0.01, 0.01, 0)) < 0.00005);
}

std::size_t kept_bytes(const cor_field& field) {
    return detail::cor_field_access::data(field)->centres->kept_bytes();
}

TEST_CASE("the work for a coat's vertex does not grow with the body") {
    // A vertex visits part of one kept table, and makes none, so the tables' bytes bound its work.
    const auto bytes_visited = [](std::uint32_t rings) {
        const std::vector body{cor::stiff_body(rings)}, coat{cor::loose_coat(rings)};
        const cor_field field = *bake_cor_field(cor::bake_parts(body));
        CHECK(bake_cor_offsets(field, cor::bake_parts(coat))->statistics.nonzero >
              coat[0].weights.size() / 2);
        const auto ask_again = [&] {
            for (const packed_weights& record : coat[0].weights)
                (void)field.centre(*to_skeleton_weights(record));
        };
        CHECK(count_allocations(ask_again).calls == 0);
        return kept_bytes(field);
    };
    const std::size_t once = bytes_visited(40);
    CHECK((once > 0 && once < 100'000));
    CHECK(bytes_visited(400) < 2 * once);
}

TEST_CASE("dense weights take memory in proportion to the mesh") {
    for (const std::uint32_t rings : {8U, 80U}) {
        const std::vector surface{cor::densely_weighted(rings)};
        const auto parts = cor::bake_parts(surface);
        cor_field field;
        // Beyond the field and the tables that it keeps, a task holds one table at a time.
        CHECK(count_allocations([&] { field = *bake_cor_field(parts); }).bytes <
              20'000 * surface[0].weights.size());
        REQUIRE(bake_cor_offsets(field, parts).ok());
        CHECK(kept_bytes(field) < 4'000'000);
    }
}

TEST_CASE("a table that is too large to keep is still made only once in a bake") {
    const std::vector surface{cor::densely_weighted(8)};
    const cor_field field = *bake_cor_field(cor::bake_parts(surface));
    const auto allocations = [&](std::uint16_t copies) {
        // Each copy has the same joints under other weights.
        std::vector asked(copies, surface[0]);
        for (std::uint16_t copy = 0; copy < copies; ++copy) {
            for (packed_weights& record : asked[copy].weights) record.weights[0] -= copy;
        }
        return count_allocations([&] { (void)bake_cor_offsets(field, cor::bake_parts(asked)); }).calls;
    };
    const std::size_t once = allocations(1);
    CHECK(once > 1000);
    CHECK(allocations(10) < 2 * once);
}

}  // namespace
}  // namespace rigcoat::conformance
