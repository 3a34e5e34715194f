#include <rigcoat/cor/passes.hpp>

#include "cor/baked_mesh.hpp"
#include "skin/preskin_crowd.hpp"

namespace rigcoat::conformance {
namespace {

template <class Bone>
void time_cor_preskin(benchmark::State& state, std::uint32_t avatars) {
    const preskin_crowd* crowd = preskin_crowd::of(state, avatars);
    if (crowd == nullptr) return;
    auto streams = crowd->streams;
    streams.palettes = crowd->repeated(cor::bones_of<Bone>(crowd->palette), crowd->palette.size());
    const auto offsets = crowd->repeated(bench_offsets(crowd->part));
    crowd->time(state, preskin_crowd::vertex_bytes + sizeof(cor_offset), [&](vulkan::commands& record) {
        record.dispatch(cor_preskin_pass<Bone>(streams, offsets, crowd->constants));
    });
}

constexpr auto three_row_preskin = time_cor_preskin<cor_bone>;
constexpr auto sheared_preskin = time_cor_preskin<cor_sheared_bone>;
BENCHMARK_CAPTURE(three_row_preskin, , 62)->Name("gpu/cor/preskin")->UseManualTime();
BENCHMARK_CAPTURE(three_row_preskin, , 6)->Name("gpu/cor/preskin_tenth")->UseManualTime();
BENCHMARK_CAPTURE(sheared_preskin, , 62)->Name("gpu/cor/preskin_sheared")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
