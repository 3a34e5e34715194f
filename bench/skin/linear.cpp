#include <rigcoat/skin.hpp>
#include <rigcoat/skin/detail/kernel.hpp>
#include <rigcoat/weights/second_life.hpp>

#include "skin/run_work.hpp"

namespace rigcoat::conformance {
namespace {

/// The product's own kernel at the baseline level, fed with the viewer's 16 bytes: four floats, each a joint
/// plus its weight, normalised by their sum. It trusts its joints, where the product checks them, and takes
/// whole groups.
RIGCOAT_DETAIL_FLATTEN void skin_floats(const detail::skin_job& job, const glm::vec4* floats,
                                        matrix_palette palette) {
    using namespace detail::baseline;
    using namespace detail::simd;
    matrix_joints joints(palette, true);
    pipeline(job, joints)
        .skin_four_slots([&](loose_group& group, loose_slot* slots, std::size_t first, std::size_t /*count*/,
                             i32xn stride) {
            auto w = gather_transposed([&](std::size_t i) { return floats + first + i; });
            unrolled<4>([&](auto k) {
                const auto joint = convert<i32xn>(w[k]);
                w[k] -= convert<f32xn>(joint);
                store(&slots[k].places, small_product(joint, stride));
            });
            const f32xn scale = 1.0F / ((w[0] + w[1]) + (w[2] + w[3]));
            unrolled<4>([&](auto k) { slots[k].weight = w[k] * scale; });
            group.count = any(w[2] + w[3] > 0.0F) ? 4 : 2;
        });
}

struct skinning {
    mesh part;
    std::vector<glm::mat4> matrices = bench_palette(part), previous = bench_palette(part, 20);
    std::vector<glm::vec3> positions = part.positions, normals = positions, previous_positions = positions;
    std::vector<glm::vec4> tangents = part.tangents;

    template <class Work>
    void time(benchmark::State& state, Work work) {
        time_skinning(state, positions.size(), work);
    }
};

void linear(benchmark::State& state, std::size_t copies, skin_options options) {
    skinning s{bench_mesh(copies)};
    s.time(state, [&] { return skin_linear({s.positions, s.normals}, s.part.input(), s.matrices, options); });
}

void linear_shaped(benchmark::State& state, skin_options options) {
    skinning s{bench_mesh()};
    s.matrices = shaped(s.matrices);
    s.time(state, [&] { return skin_linear({s.positions, s.normals}, s.part.input(), s.matrices, options); });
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
    const std::size_t whole = floats.size() / detail::simd::width * detail::simd::width;
    const detail::skin_job job{
        skin_output{s.positions, s.normals}.subview(0, whole), s.part.input().subview(0, whole), {}};
    s.time(state, [&] {
        skin_floats(job, floats.data(), s.matrices);
        return status{};
    });
    const auto expected =
        skin_linear_vertex({s.part.positions[whole - 1]}, s.part.weights[whole - 1], s.matrices);
    if (glm::distance(expected->position, s.positions[whole - 1]) > 1e-4F)
        state.SkipWithError("the baseline skins wrongly");
}

[[maybe_unused]] const bool linear_added =
    add_at_each_level("skin/linear",
                      [](benchmark::State& state, skin_options options) { linear(state, 1, options); }) &&
    add_at_each_level("skin/linear_shaped", linear_shaped);
BENCHMARK_CAPTURE(linear, , 1, skin_options{normal_rule::blended})->Name("skin/linear_blended");
BENCHMARK(float_baseline)->Name("skin/float_baseline");
BENCHMARK_CAPTURE(linear, , 10, skin_options{normal_rule::per_joint})->Name("skin/linear_x10");
BENCHMARK_CAPTURE(linear, , 1, skin_options{normal_rule::inverse_transpose})
    ->Name("skin/linear_inverse_transpose");
BENCHMARK(linear_interleaved)->Name("skin/linear_interleaved");
BENCHMARK(linear_all_streams)->Name("skin/linear_all_streams");
BENCHMARK(plain)->Name("skin/plain");

}  // namespace
}  // namespace rigcoat::conformance
