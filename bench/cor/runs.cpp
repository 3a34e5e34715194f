#include "cor/baked_mesh.hpp"
#include "skin/run_work.hpp"

namespace rigcoat::conformance {
namespace {

template <bool Shaped>
void cor_from_runs(benchmark::State& state, skin_options options) {
    const mesh part = bench_mesh();
    static const auto baked = bench_offsets(part);
    run_work work(part);
    const auto offsets = work.in_order(baked);
    const auto bones =
        cor::bones_of<cor_sheared_bone>(Shaped ? shaped(bench_palette(part)) : bench_palette(part));
    time_skinning(state, offsets.size(), [&] {
        return skin_cor({work.positions, work.normals}, work.input(), offsets, bones, options);
    });
}

[[maybe_unused]] const bool cor_runs_added = add_at_each_level("cor/skin_runs", cor_from_runs<false>) &&
                                             add_at_each_level("cor/skin_runs_shaped", cor_from_runs<true>);

}  // namespace
}  // namespace rigcoat::conformance
