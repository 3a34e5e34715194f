#include <rigcoat/shelter.hpp>

#include "against_oracle.hpp"
#include "protocol/shelter.hpp"

// The rasteriser, the queries, the exports and the scheduler against their oracles, and the fast rasteriser
// against the plain one.
namespace rigcoat::fuzz {
namespace {

using conformance::buffers;
namespace ops = conformance::shelter_ops;

/// Usually a number within ±`range`, and sometimes any bit pattern.
float coordinate(input& bytes, float range) {
    return bytes.below(8) == 7 ? bytes.any<float>()
                               : static_cast<float>(bytes.any<std::int16_t>()) * range / 32768;
}

std::vector<glm::vec3> vectors(input& bytes, std::size_t count, float range) {
    std::vector<glm::vec3> out;
    while (out.size() < count)
        out.push_back({coordinate(bytes, range), coordinate(bytes, range), coordinate(bytes, range)});
    return out;
}

void raster(input& bytes) {
    ops::raster_request in;
    in.maps = {{4 * bytes.below(3), {128, bytes.below(4)}}};
    in.shown = {0, 0, 128, 128};
    in.gap = bytes.any<std::uint16_t>();
    shelter_draw draw{.triangle_count = bytes.below(7),
                      .tag_offset = bytes.any<std::uint32_t>(),
                      .transform = ops::on_grid};
    if (bytes.below(4) == 3) {
        draw.transform.fraction_bits = static_cast<std::int32_t>(bytes.below(256)) - 128;
        for (auto& row : draw.transform.rows)
            row = {bytes.any<std::int16_t>(), bytes.any<std::int16_t>(), bytes.any<std::int16_t>(),
                   bytes.any<std::int32_t>() / 15};
    }
    in.draws = {draw};
    in.positions = vectors(bytes, 8, static_cast<float>(256 << bytes.below(9)));
    in.tags = bytes.many<std::uint16_t>(8);
    for (std::uint32_t i = 0; i < 3 * draw.triangle_count; ++i) in.indices.push_back(bytes.below(255) / 31);
    const conformance::reply fast = against_oracle("shelter.raster", in.inputs());

    std::vector<std::uint32_t> plain(in.texel_count());
    const bool drawn = raster_shelter(plain, {in.maps, in.draws, {in.positions, in.indices, in.tags}}).ok();
    require(drawn == (fast.outcome == conformance::reply::kind::ok));
    require(drawn ? in.in_window(plain) == fast.outputs.get<std::uint32_t>("top")
                  : std::ranges::max(plain) == 0);
}

void queries(input& bytes) {
    const shelter_grid grid{128U << bytes.below(2), bytes.below(28)};
    const std::uint32_t start = bytes.below(3) * (grid.size / 2 - 2);
    const auto pairs = vectors(bytes, 8, bytes.below(2) == 0 ? 0.1F : 11.0F);
    const buffers in{{"grid", grid},
                     {"window", ops::window{start, start, 4, 4}},
                     {"points", pairs},
                     {"drops", pairs},
                     {"slant", glm::vec2{coordinate(bytes, 2), coordinate(bytes, 2)}},
                     {"strength", bytes.any<std::uint32_t>()},
                     {"channel", bytes.below(2)},
                     {"state", bytes.many<shelter_texel>(16)},
                     {"scratch", bytes.many<std::uint32_t>(16)},
                     {"motions", bytes.many<shelter_motion>(bytes.below(3))},
                     {"tags", std::vector<std::uint32_t>{0, 1, 2, ~0U}}};
    for (const char* name : {"shelter.cover", "shelter.cover_now", "shelter.drop", "shelter.export"})
        against_oracle(name, in);
}

void frames(input& bytes) {
    const std::vector<std::uint32_t> levels{bytes.below(33), bytes.below(5)};
    against_oracle("shelter.coverage", {{"up", bytes.below(2)},
                                        {"levels", levels},
                                        {"margin", static_cast<float>(bytes.any<std::int8_t>()) / 100},
                                        {"bounds", vectors(bytes, 2, 12)},
                                        {"slant", glm::vec2{coordinate(bytes, 2), coordinate(bytes, 2)}}});
    shelter_transform_options options{.slant = {coordinate(bytes, 1), coordinate(bytes, 1)}};
    for (int k = 0; k < 12; ++k) options.placement[k / 3][k % 3] = coordinate(bytes, 2);
    const auto transform = make_shelter_transform({128, bytes.below(4)}, up_axis::y, options);
    if (!transform) return;
    require(detail::is_valid(*transform));
    against_oracle("shelter.snap", {{"transform", *transform}, {"positions", vectors(bytes, 4, 3)}});
}

void schedule(input& bytes) {
    std::vector<shelter_slot> slots(bytes.below(7));
    for (shelter_slot& slot : slots)
        slot = {bytes.below(8),
                {8192 * bytes.below(50), {128 * bytes.below(4), bytes.below(5)}},
                {},
                bytes.any<std::uint32_t>()};
    std::vector<ops::stored_options> options;
    std::vector<ops::stored_candidate> candidates;
    std::vector<std::uint32_t> counts;
    for (int frame = 0; frame < 4; ++frame) {
        options.push_back({bytes.below(16) != 15 ? 1U : 0U, 30000 * bytes.below(256), 12, 40, 400,
                           1 + bytes.below(3), 1 + bytes.below(4)});
        counts.push_back(bytes.below(9));
        for (std::uint32_t id = 0; id < counts.back(); ++id)
            candidates.push_back(
                {id, 4 * bytes.below(256), bytes.below(4), bytes.below(8) / 7, bytes.below(2)});
    }
    std::vector<shelter_slot> parked(bytes.below(5));
    for (shelter_slot& slot : parked)
        slot = {bytes.below(8), {8192 * bytes.below(50), {128 * bytes.below(4)}}, {}, 2 * bytes.below(256)};
    for (shelter_slot& slot : slots) {
        slot.pixels = 4 * bytes.below(256);
        slot.small_frames = 252 + bytes.below(8);
    }
    against_oracle("shelter.schedule", {{"slots", slots},
                                        {"parked", parked},
                                        {"options", options},
                                        {"counts", counts},
                                        {"candidates", candidates}});
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rigcoat::fuzz;
    input bytes(data, size);
    std::array{raster, queries, frames, schedule}.at(bytes.below(4))(bytes);
    return 0;
}
