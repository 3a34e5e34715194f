#include <algorithm>
#include <cmath>
#include <map>

#include <rigcoat/weights.hpp>

#include "operations/weights/oracle.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

using asset_entries = std::vector<std::array<std::uint32_t, 2>>;  // a joint and its stored weight

packed_weights encode_entries(const asset_entries& entries, const weight_options& options = {}) {
    bytes stream;
    for (const auto [joint, u] : entries) {
        for (const std::uint32_t byte : {joint, u, u >> 8}) stream.push_back(static_cast<std::uint8_t>(byte));
    }
    if (entries.size() < 4) stream.push_back(0xFF);
    std::array<packed_weights, 1> out{};
    RC_ASSERT(encode_second_life_stream(out, stream, options).ok());
    return out[0];
}

/// A joint plus its clamped weight, in plain float arithmetic.
float held_by_viewer(std::uint32_t joint, std::uint32_t u) {
    return static_cast<float>(joint) + std::clamp(static_cast<float>(u) / 65535.0F, 0.001F, 0.999F);
}

TEST_CASE("every entry becomes the viewer's float", "[WEIGHTS-11]") {
    int wrong = 0;
    for (const std::uint32_t joint : {0U, 1U, 2U, 7U, 8U, 31U, 32U, 109U, 254U}) {
        for (std::uint32_t u = 0; u <= 65535; ++u)
            wrong += detail::viewer_float(joint, u) != held_by_viewer(joint, u) ? 1 : 0;
    }
    CHECK(wrong == 0);
}

TEST_CASE("any asset vertex lands within one unit of what the viewer draws", "[WEIGHTS-11]") {
    holds(
        [] {
            // Sums from 0.001 to 4, since the viewer's rounding grows as the sum falls.
            const std::uint32_t most = 65536U >> draw(0, 12),
                                palette = draw(0, 2) == 0 ? 256 : draw(1U, 256U);
            asset_entries entries(draw<std::size_t>(1, 5));
            std::map<std::uint32_t, double> error;
            float sum = 0;
            for (auto& [joint, u] : entries) {
                joint = draw(0U, 255U);
                u = draw(0U, most);
                sum += held_by_viewer(joint, u) - static_cast<float>(joint);
            }
            for (const auto [joint, u] : entries) {
                const float weight = (held_by_viewer(joint, u) - static_cast<float>(joint)) * (1 / sum);
                error[std::min({joint, palette - 1, 109U})] += 65535.0 * weight;
            }
            const packed_weights record = encode_entries(entries, {.palette_size = palette});
            for (std::size_t slot = 0; slot < 4; ++slot)
                error[record.joints[slot]] -= integer_weights(record)[slot];
            for (const auto& [joint, units] : error) RC_ASSERT(std::abs(units) <= 1.0);
        },
        20000);
}

TEST_CASE("stored weights that sum to 65535 are kept, on any joints", "[WEIGHTS-11]") {
    holds(
        [] {
            asset_entries entries(draw<std::size_t>(2, 5));
            std::map<std::uint32_t, std::uint32_t> expected;
            std::uint32_t left = 65535;
            for (auto& [joint, u] : entries) {
                joint = draw(0U, 110U);
                u = &u == &entries.back()[1] ? left : draw(66U, left / 2 + 1);
                expected[joint] += u;
                left -= u;
            }
            RC_ASSERT(*weights_oracle::by_skeleton(encode_entries(entries), {}) == expected);
        },
        3000);
}

TEST_CASE("a stream cut at any byte keeps its whole entries, and counts the rest",
          "[WEIGHTS-9][WEIGHTS-11]") {
    const bytes stream{3, 0, 0x40, 0xFF, 1, 0, 0x20, 2, 0, 0x20, 0xFF, 0};
    const std::array<std::size_t, 13> damaged{2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 0, 1};
    for (std::size_t size = 0; size <= stream.size(); ++size) {
        CAPTURE(size);
        std::array<packed_weights, 2> out{};
        const auto mended = encode_second_life_stream(out, bytes(stream.data(), stream.data() + size));
        REQUIRE(mended);
        CHECK(mended->damaged == damaged[size]);
        CHECK(mended->vertices == damaged[size]);
        CHECK(out[0].joints[0] == (size < 3 ? 0 : 3));
        CHECK(out[1].joints[1] == (size < 7 ? 0 : size < 10 ? 1 : 2));
    }
}

}  // namespace
}  // namespace rigcoat::conformance
