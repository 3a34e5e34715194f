#include "operations/shelter/shelter.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

using halves = std::vector<std::uint16_t>;

expectation resolve_oracle(const buffers& in) {
    const auto scratch = in.get<std::uint32_t>("scratch"), second = in.get<std::uint32_t>("second");
    if (!second.empty() && second.size() != scratch.size()) return errc::size_mismatch;
    halves state(4 * scratch.size());
    for (std::size_t i = 0; i < scratch.size(); ++i)
        state[4 * i] = static_cast<std::uint16_t>(scratch[i] / 65536);
    for (std::size_t i = 0; i < second.size(); ++i)
        state[4 * i + 2] = static_cast<std::uint16_t>(second[i] / 65536);
    return expectation().exact("state", state);
}

std::vector<test_case> resolve_cases() {
    const words top{0x12345678, 0, 0xFFFFFFFF};
    return {
        {"drops-the-tags",
         {"SHELTER-14", "SHELTER-2", "SHELTER-4"},
         {{"scratch", top}, {"second", words{}}},
         {{"state", halves{0x1234, 0, 0, 0, 0, 0, 0, 0, 0xFFFF, 0, 0, 0}}}},
        {"second-surface",
         {"SHELTER-14", "SHELTER-2"},
         {{"scratch", top}, {"second", words{0x00070009, 0, 0x80000001}}},
         {{"state", halves{0x1234, 0, 7, 0, 0, 0, 0, 0, 0xFFFF, 0, 0x8000, 0}}}},
        {"sizes-differ", {"SHELTER-14"}, {{"scratch", top}, {"second", words{1}}}},
    };
}

/// Searches the positive halves, whose bits rise with their values, for the nearest.
std::uint16_t nearest_half(double x) {
    const auto value = [](int bits) {
        return bits < 1024 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
    };
    int below = 0;
    for (int step = 1 << 14; step > 0; step /= 2) below += value(below + step) <= x ? step : 0;
    const double excess = (x - value(below)) - (value(below + 1) - x);
    return static_cast<std::uint16_t>(below + (excess > 0 || (excess == 0 && below % 2 == 1) ? 1 : 0));
}

expectation export_oracle(const buffers& in) {
    const bool snow = in.one<std::uint32_t>("channel") == 0;
    floats pairs;
    halves red, green;
    for (const shelter_texel& texel : in.get<shelter_texel>("state")) {
        const double first = texel.height / 8192.0,
                     second = snow ? texel.depth / 262144.0 : texel.under_height / 8192.0;
        pairs.insert(pairs.end(), {static_cast<float>(first), static_cast<float>(second)});
        red.push_back(nearest_half(first));
        green.push_back(nearest_half(second));
    }
    return expectation().exact("rg32f", pairs).exact("red", red).exact("green", green);
}

std::vector<test_case> export_cases() {
    const auto request = [](const halves& state, std::uint32_t channel) {
        return buffers{{"state", state}, {"channel", channel}};
    };
    const halves hat{20480, 8192, 12288, 77};
    generator random(59);
    halves any;
    for (int i = 0; i < 4 * 301; ++i)
        any.push_back(static_cast<std::uint16_t>(random.next() >> (16 + i % 13)));
    return {
        {"snow-depth",
         {"SHELTER-19", "SHELTER-2"},
         request(hat, 0),
         {{"rg32f", floats{2.5F, 0.03125F}}, {"red", halves{0x4100}}, {"green", halves{0x2800}}}},
        {"second-surface",
         {"SHELTER-19"},
         request(hat, 1),
         {{"rg32f", floats{2.5F, 1.5F}}, {"green", halves{0x3E00}}}},
        {"ties-to-even-and-subnormals",
         {"SHELTER-19"},
         request({8196, 1, 0, 0, 8204, 15, 0, 0, 65535, 0, 0, 0}, 0),
         {{"red", halves{0x3C00, 0x3C02, 0x4800}}, {"green", halves{64, 960, 0}}}},
        {"random", {"SHELTER-19"}, request(any, 0)},
    };
}

}  // namespace

std::vector<operation> state_operations() {
    return {
        {.name = "shelter.resolve",
         .inputs = {{"scratch", "u32"}, {"second", "u32"}},
         .outputs = {{"state", "u16x4"}},
         .oracle = resolve_oracle,
         .cases = resolve_cases},
        {.name = "shelter.export",
         .inputs = {{"state", "u16x4"}, {"channel", "u32"}},
         .outputs = {{"rg32f", "f32x2"}, {"red", "u16"}, {"green", "u16"}},
         .oracle = export_oracle,
         .cases = export_cases},
    };
}

}  // namespace rigcoat::conformance::shelter_ops
