#include <rigcoat/cor/passes.hpp>

#include "cor/baked_mesh.hpp"
#include "skin/runs_crowd.hpp"

namespace rigcoat::conformance {
namespace {

/// A crowd's rest vertices with their offsets, made once, and the constants that place them.
const std::pair<vulkan::buffer, preskin_constants>& rest_with_offsets(const preskin_crowd& crowd) {
    static std::map<std::uint32_t, std::pair<vulkan::buffer, preskin_constants>> made;
    const auto [at, is_new] = made.try_emplace(crowd.avatars, vulkan::buffer{}, crowd.constants);
    if (is_new) at->second.first = crowd.rest_vertices(at->second.second, bench_offsets(crowd.part));
    return at->second;
}

template <class Bone>
void time_cor_preskin(benchmark::State& state, std::uint32_t avatars) {
    const preskin_crowd* crowd = preskin_crowd::of(state, avatars);
    if (crowd == nullptr) return;
    const auto& [rest, constants] = rest_with_offsets(*crowd);
    auto streams = crowd->streams;
    streams.rest = rest;
    streams.palettes = crowd->repeated(cor::bones_of<Bone>(crowd->palette), crowd->palette.size());
    crowd->time(state, preskin_crowd::vertex_bytes + sizeof(cor_offset),
                cor_preskin_pass<Bone>(streams, constants));
}

void cor_preskin_runs(benchmark::State& state, bool sheared) {
    const preskin_crowd* crowd = preskin_crowd::of(state, 62);
    if (crowd == nullptr) return;
    static const runs_crowd with_offsets(*crowd, bench_offsets(crowd->part));
    const auto time_form = [&]<class Bone>(const std::vector<Bone>& bones) {
        auto streams = with_offsets.streams;
        streams.palettes = crowd->repeated(bones, bones.size());
        runs_crowd::time(state, cor_preskin_runs_pass<Bone>(streams, with_offsets.constants));
    };
    sheared ? time_form(cor::bones_of<cor_sheared_bone>(crowd->palette))
            : time_form(cor::bones_of<cor_bone>(crowd->palette));
}

constexpr auto three_row_preskin = time_cor_preskin<cor_bone>;
constexpr auto sheared_preskin = time_cor_preskin<cor_sheared_bone>;
BENCHMARK_CAPTURE(three_row_preskin, , 62)->Name("gpu/cor/preskin")->UseManualTime();
BENCHMARK_CAPTURE(three_row_preskin, , 6)->Name("gpu/cor/preskin_tenth")->UseManualTime();
BENCHMARK_CAPTURE(sheared_preskin, , 62)->Name("gpu/cor/preskin_sheared")->UseManualTime();
BENCHMARK_CAPTURE(cor_preskin_runs, , false)->Name("gpu/cor/preskin_runs")->UseManualTime();
BENCHMARK_CAPTURE(cor_preskin_runs, , true)->Name("gpu/cor/preskin_runs_sheared")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
