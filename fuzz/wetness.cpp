// Any options, placement, clock frames, vertices, words, steps and sources, against the oracles.
#include "against_oracle.hpp"
#include "operations/wetness/cases.hpp"

using namespace rigcoat;
using namespace rigcoat::conformance;
using fuzz::against_oracle;

namespace {

/// Random bytes are seldom floats near a map's texels, so most vertices are small integers, scaled.
std::vector<float> any_vertices(fuzz::input& in, std::size_t count) {
    std::vector<float> all;
    for (std::size_t v = 0; v < count; ++v) {
        const bool raw = in.below(8) == 7;
        for (int k = 0; k < 6; ++k) {
            const float unit = k < 3 ? 0x1p-10F : 0x1p-7F;
            all.push_back(raw ? in.any<float>() : unit * static_cast<float>(in.any<std::int8_t>()));
        }
    }
    return all;
}

void any_tick(fuzz::input& in) {
    const shelter_grid grid{in.below(8) == 7 ? 256U : 128U, in.below(28)};
    const std::uint32_t count = in.below(12), corner = grid.size / 2 - 3;
    const wetness_transform transform = in.below(4) == 3 ? in.any<wetness_transform>() : wetness_ops::y_up;
    const auto steps = in.many<wetness_step>(1 + in.below(3));
    const std::vector<float> vertices = any_vertices(in, count);
    const auto words = in.many<std::uint32_t>(count);
    const auto slant = in.many<float>(2);
    // The input's bytes are laid over a surface at the origin's height.
    auto state = in.many<shelter_texel>(36);
    for (shelter_texel& texel : state)
        texel.height ^= static_cast<std::uint16_t>(detail::origin_height(grid));
    against_oracle("wetness.tick", {{"grid", grid},
                                    {"window", shelter_ops::window{corner, corner, 6, 6}},
                                    {"state", state},
                                    {"slant", slant},
                                    {"transform", transform},
                                    {"vertices", vertices},
                                    {"wetness", words},
                                    {"steps", steps}});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::input in(data, size);
    const std::uint32_t job = in.below(8);
    if (job == 0) {
        against_oracle("wetness.rules", {{"options", in.any<wetness_request_options>()}});
    } else if (job == 1) {
        against_oracle("wetness.transform", {{"up", in.below(2)}, {"placement", in.many<float>(12)}});
    } else if (job == 2) {
        const auto rate = [&in] { return static_cast<float>(in.any<std::uint16_t>()) * 0x1p-13F; };
        const wetness_request_options options{
            {rate(), rate(), rate(), 1 + rate()}, rate() / 64, rate() / 64, rate() / 64, rate() / 64};
        against_oracle("wetness.clock",
                       {{"options", options}, {"frames", in.many<wetness_clock_frame>(in.below(16))}});
    } else if (job == 3) {
        against_oracle("wetness.match", {{"transform", wetness_ops::z_up},
                                         {"vertices", any_vertices(in, in.below(8))},
                                         {"old_vertices", any_vertices(in, in.below(40))}});
    } else if (job == 4) {
        against_oracle("wetness.carry", {{"sources", in.many<wetness_source>(in.below(4))},
                                         {"wetness", in.many<std::uint32_t>(in.below(8))}});
    } else {
        any_tick(in);
    }
    return 0;
}
