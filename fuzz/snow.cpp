// Any options, field, raster, motions, step and clock frames, against the oracles and the ledger.
#include <bit>
#include <numeric>

#include "against_oracle.hpp"
#include "operations/snow/cases.hpp"

using namespace rigcoat;
using namespace rigcoat::conformance;
using fuzz::against_oracle;
using fuzz::require;

namespace {

std::uint64_t depth_sum(const std::vector<shelter_texel>& state) {
    std::uint64_t sum = 0;
    for (const shelter_texel& texel : state) sum += std::uint64_t{texel.depth} + texel.under_depth;
    return sum;
}

void require_closed(const snow_samples::sample& s, const buffers& outputs) {
    const auto ledger = outputs.one<stored_ledger>("ledger");
    const std::uint64_t area = std::uint64_t{s.grid.texel_width()} * s.grid.texel_width() / 6400;
    const std::uint64_t change = (depth_sum(outputs.get<shelter_texel>("state")) - depth_sum(s.state)) * area;
    require(static_cast<std::uint32_t>(change) ==
            ledger[0] - std::accumulate(ledger.begin() + 1, ledger.end(), 0U));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::input in(data, size);
    const std::uint32_t job = in.below(8);
    if (job == 0) {
        against_oracle("snow.rules", {{"options", in.any<snow_options>()}});
        return 0;
    }
    // Random bytes are seldom valid options, so a seed picks them.
    const auto seed = in.any<std::uint16_t>();
    generator random(seed);
    const snow_options options = seed % 4 == 0 ? snow_options{} : snow_samples::any_options(random);
    if (job == 1) {
        const auto frames = in.many<snow_clock_frame>(in.below(16));
        std::vector<std::uint32_t> maps;
        while (maps.size() < frames.size()) maps.push_back(random.below(3));
        against_oracle("snow.clock", {{"options", options}, {"frames", frames}});
        against_oracle("snow.recall", {{"options", options}, {"frames", frames}, {"maps", maps}});
        return 0;
    }

    const auto any_grid = [&in] { return shelter_grid{in.below(8) == 7 ? 256U : 128U, in.below(4)}; };
    const auto any_window = [&in](shelter_grid grid) {
        const auto below = [&in](std::uint32_t count) { return static_cast<int>(in.below(count)); };
        const int width = 1 + below(10), height = 1 + below(10);
        const auto start = [&](int extent) {
            return below(grid.size + 1 - static_cast<std::uint32_t>(extent));
        };
        return snow_window{start(width), start(height), width, height};
    };
    const shelter_grid grid = any_grid();
    const snow_window window = any_window(grid);
    const auto step = in.any<snow_step>();
    // The input's bytes are laid over a plausible field, so that texels interact from the first run on.
    snow_samples::sample s = snow_samples::hills(random, grid, window);
    s.options = options;
    const auto disturb = [&in]<class T>(T& value) {
        auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value);
        for (std::uint8_t& byte : bytes) byte ^= in.any<std::uint8_t>();
        value = std::bit_cast<T>(bytes);
    };
    const shelter_grid other = any_grid();
    const snow_window other_window = any_window(other);
    const auto points = in.many<float>(job == 7 ? 12 : 0);
    for (std::size_t k = 0; k < window.count(); ++k) {
        disturb(s.state[k]), disturb(s.support[k]), disturb(s.raster[k]);
        if (k < s.motions.size()) disturb(s.motions[k]);
    }

    if (job <= 3) {
        const buffers outputs =
            against_oracle("snow.rebase", s.rebase_request(job == 2 ? snow_step{} : step)).outputs;
        require_closed(s, outputs);
        require(job != 2 || depth_sum(outputs.get<shelter_texel>("state")) <= depth_sum(s.state));
    } else if (job == 4) {
        require_closed(s, against_oracle("snow.tick", s.tick_request({step})).outputs);
    } else if (job == 5) {
        against_oracle("snow.resample", s.resample_request(other, other_window));
    } else if (job == 6) {
        against_oracle("snow.mesh", s.mesh_request(seed % 2, seed / 2 % 2));
        against_oracle("snow.ride", s.ride_request(seed % 2, seed / 2 % 2));
    } else {
        against_oracle("snow.depth", s.depth_request(points, in.many<shelter_motion>(in.below(3))));
    }
    return 0;
}
