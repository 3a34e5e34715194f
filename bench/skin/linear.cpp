#include <rigcoat/skin.hpp>
#include <rigcoat/weights/second_life.hpp>

#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

/// The product's own kernel, fed with the viewer's 16 bytes: four floats, each a joint plus its weight,
/// normalised by their sum. It trusts its joints, where the product checks them.
class float_blender {
public:
    explicit float_blender(matrix_palette palette) {  // entries past the palette are never read
        for (std::size_t i = 0; i < palette.size(); ++i)
            table_[i] = detail::simd::blend_matrix::of(palette[i]);
    }

    RIGCOAT_DETAIL_INLINE detail::simd::blend_matrix operator()(const std::byte* record) const noexcept {
        using namespace detail::simd;
        const f32xn stored = join_quads(0, [record](std::size_t /*lane*/) { return load<f32x4>(record); });
        const f32xn fractions = stored - convert<f32xn>(convert<i32xn>(stored));
        const f32xn pairs = fractions + shuffle_quads<1, 0, 3, 2>(fractions, fractions);
        const f32xn w = fractions / (pairs + shuffle_quads<2, 3, 0, 1>(pairs, pairs));
        const auto joint = [&](std::size_t slot) -> const auto& {
            return table_[static_cast<std::size_t>(
                static_cast<std::int64_t>(load<float>(record + 4 * slot)))];
        };
        return joint(0) * spread<0>(w) + joint(1) * spread<1>(w) + joint(2) * spread<2>(w) +
               joint(3) * spread<3>(w);
    }

private:
    std::array<detail::simd::blend_matrix, max_palette_size> table_;
};

struct skinning {
    mesh part;
    std::vector<glm::mat4> matrices = bench_palette(part), previous = bench_palette(part, 20);
    std::vector<glm::vec3> positions = part.positions, normals = positions, previous_positions = positions;
    std::vector<glm::vec4> tangents = part.tangents;

    template <class Work>
    void time(benchmark::State& state, Work work) {
        for ([[maybe_unused]] auto iteration : state) {
            if (const status done = work(); !done) state.SkipWithError(done.message);
            benchmark::ClobberMemory();
        }
        report_time_per(state, "vertex", positions.size());
    }
};

void linear(benchmark::State& state, std::size_t copies, normal_rule rule) {
    skinning s{bench_mesh(copies)};
    s.time(state, [&] {
        return skin_linear({s.positions, s.normals}, s.part.input(), s.matrices, {.normals = rule});
    });
}

void linear_all_streams(benchmark::State& state) {
    skinning s{bench_mesh()};
    s.time(state, [&] {
        return skin_linear({s.positions, s.normals, s.tangents, s.previous_positions}, s.part.input(),
                           s.matrices, s.previous);
    });
}

void plain(benchmark::State& state) {
    skinning s{bench_mesh()};
    s.time(state, [&] {
        for (std::size_t i = 0; i < s.positions.size(); ++i) {
            const auto posed =
                skin_vertex({s.part.positions[i], s.part.normals[i]}, s.part.weights[i], s.matrices);
            if (!posed) return posed.error();
            s.positions[i] = posed->position;
            s.normals[i] = posed->normal;
        }
        return status{};
    });
}

void float_baseline(benchmark::State& state) {
    skinning s{bench_mesh()};
    std::vector<glm::vec4> floats(s.positions.size());
    if (const status done = to_second_life_floats(floats, s.part.weights); !done)
        return state.SkipWithError(done.message);
    const skin_input in{{floats.data(), floats.size(), sizeof(glm::vec4)}, s.part.positions, s.part.normals};
    s.time(state, [&] {
        detail::skin_batched(float_blender(s.matrices), {s.positions, s.normals}, in, normal_rule::blended);
        return status{};
    });
    const auto expected = skin_vertex({s.part.positions.back()}, s.part.weights.back(), s.matrices);
    if (glm::distance(expected->position, s.positions.back()) > 1e-4F)
        state.SkipWithError("the baseline skins wrongly");
}

BENCHMARK_CAPTURE(linear, , 1, normal_rule::blended)->Name("skin/linear");
BENCHMARK(float_baseline)->Name("skin/float_baseline");
BENCHMARK_CAPTURE(linear, , 10, normal_rule::blended)->Name("skin/linear_x10");
BENCHMARK_CAPTURE(linear, , 1, normal_rule::inverse_transpose)->Name("skin/linear_inverse_transpose");
BENCHMARK(linear_all_streams)->Name("skin/linear_all_streams");
BENCHMARK(plain)->Name("skin/plain");

}  // namespace
}  // namespace rigcoat::conformance
