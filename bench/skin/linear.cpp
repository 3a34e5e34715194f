#include <rigcoat/skin.hpp>
#include <rigcoat/weights/second_life.hpp>

#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

/// The product's own kernel, fed with the viewer's 16 bytes: four floats, each a joint plus its weight,
/// normalised by their sum. It trusts its joints, where the product checks them, and leaves out a last
/// partial group.
class float_blender {
public:
    static constexpr std::size_t record_size = sizeof(glm::vec4);
    struct group {
        std::array<detail::simd::f32xn, 4> weights;
        std::array<std::array<std::uint32_t, detail::simd::width>, 4>
            places;  ///< byte offsets into the table
    };

    explicit float_blender(matrix_palette palette) {  // entries past the palette are never read
        for (std::size_t i = 0; i < palette.size(); ++i)
            table_[i] = detail::simd::folded_matrix::of(palette[i], 1);
    }

    RIGCOAT_DETAIL_INLINE static group decode(const std::byte* records, std::size_t stride) noexcept {
        using namespace detail::simd;
        group out;
        auto w = gather_transposed([&](std::size_t i) { return records + i * stride; });
        unrolled<4>([&](auto slot) RIGCOAT_DETAIL_LAMBDA {
            const auto joint = convert<i32xn>(w[slot]);
            w[slot] -= convert<f32xn>(joint);
            store(&out.places[slot], joint * int{sizeof(folded_matrix)});
        });
        const f32xn scale = 1.0F / ((w[0] + w[1]) + (w[2] + w[3]));
        out.weights = {w[0] * scale, w[1] * scale, w[2] * scale, w[3] * scale};
        return out;
    }

    template <int I>
    RIGCOAT_DETAIL_INLINE detail::simd::blend_matrix blend(const group& g, const std::byte* /*records*/,
                                                           std::size_t /*stride*/) const noexcept {
        return detail::simd::blend_matrix::of<I>(
            g.weights, [&](std::size_t slot, std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                return reinterpret_cast<const detail::simd::folded_matrix*>(
                    reinterpret_cast<const std::byte*>(&table_) + g.places[slot][i]);
            });
    }

private:
    std::array<detail::simd::folded_matrix, max_palette_size> table_;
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

void linear_shaped(benchmark::State& state) {
    skinning s{bench_mesh()};
    s.matrices = shaped(s.matrices);
    s.time(state, [&] { return skin_linear({s.positions, s.normals}, s.part.input(), s.matrices); });
}

void linear_interleaved(benchmark::State& state) {
    skinning s{bench_mesh()};
    struct engine_vertex {
        glm::vec3 position, normal;
        packed_weights weights;
    };
    std::vector<engine_vertex> rest, posed(s.positions.size());
    for (std::size_t i = 0; i < posed.size(); ++i)
        rest.push_back({s.part.positions[i], s.part.normals[i], s.part.weights[i]});
    const auto view = [&]<class T>(T& first) {
        return strided<T>(&first, posed.size(), sizeof(engine_vertex));
    };
    s.time(state, [&] {
        return skin_linear({view(posed[0].position), view(posed[0].normal)},
                           {view(rest[0].weights), view(rest[0].position), view(rest[0].normal)}, s.matrices);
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
                skin_linear_vertex({s.part.positions[i], s.part.normals[i]}, s.part.weights[i], s.matrices);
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
    if (const status done = write_second_life_floats(floats, s.part.weights); !done)
        return state.SkipWithError(done.message);
    const skin_input in{{floats.data(), floats.size(), sizeof(glm::vec4)}, s.part.positions, s.part.normals};
    const std::size_t whole = floats.size() / detail::simd::width * detail::simd::width;
    s.time(state, [&] {
        detail::skin_groups<detail::kept::normal, true>(float_blender(s.matrices), {s.positions, s.normals},
                                                        in, normal_rule::blended, whole);
        return status{};
    });
    const auto expected =
        skin_linear_vertex({s.part.positions[whole - 1]}, s.part.weights[whole - 1], s.matrices);
    if (glm::distance(expected->position, s.positions[whole - 1]) > 1e-4F)
        state.SkipWithError("the baseline skins wrongly");
}

BENCHMARK_CAPTURE(linear, , 1, normal_rule::per_joint)->Name("skin/linear");
BENCHMARK(linear_shaped)->Name("skin/linear_shaped");
BENCHMARK_CAPTURE(linear, , 1, normal_rule::blended)->Name("skin/linear_blended");
BENCHMARK(float_baseline)->Name("skin/float_baseline");
BENCHMARK_CAPTURE(linear, , 10, normal_rule::per_joint)->Name("skin/linear_x10");
BENCHMARK_CAPTURE(linear, , 1, normal_rule::inverse_transpose)->Name("skin/linear_inverse_transpose");
BENCHMARK(linear_interleaved)->Name("skin/linear_interleaved");
BENCHMARK(linear_all_streams)->Name("skin/linear_all_streams");
BENCHMARK(plain)->Name("skin/plain");

}  // namespace
}  // namespace rigcoat::conformance
