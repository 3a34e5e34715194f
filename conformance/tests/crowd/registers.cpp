// An engine chooses a Direct3D register, or a WebGPU binding's type, by what a pass says that it writes.
#include <set>

#include <rigcoat/rigcoat.hpp>

#include "build_config.hpp"
#include "system/files.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Each pass, with all its optional buffers and with none.
std::vector<pass_dispatch<int>> every_pass() {
    std::vector<pass_dispatch<int>> passes{*weights_encode_pass<int>({}, {.skeleton_size = 1}),
                                           weld_rest_pass<int>({}, {}),
                                           snow_resample_pass<int>({}, {}),
                                           snow_ride_pass<int>({}, {}, {}, {}),
                                           wetness_carry_pass<int>({}, {}),
                                           shelter_export_pass<int>({}, {}, 1),
                                           shelter_export_pass<int>({}, {}, 1, 2),
                                           shelter_layers_pass<int>({}, {}).resolve(1)};
    const auto add = [&](const auto& more) { passes.insert(passes.end(), more.begin(), more.end()); };
    add(*weld_search_passes<int>({}, 1, 1));
    for (const std::optional<int> extra : {std::optional<int>(), std::optional(1)}) {
        const std::uint32_t streams = extra ? 7 : 0;
        const preskin_constants constants{1,        streams, normal_rule::per_joint, 0, 0, {0, 44}, {12, 44},
                                          {24, 44}, {40, 44}};
        const shelter_buffers<int> shelter{.indices16 = extra, .tags = extra, .second = extra};
        add(std::array{*preskin_pass<int>({}, constants), *preskin_runs_pass<int>({}, constants),
                       *cor_preskin_pass<cor_bone, int>({}, constants),
                       *cor_preskin_pass<cor_sheared_bone, int>({}, constants),
                       *cor_preskin_runs_pass<cor_bone, int>({}, constants),
                       *cor_preskin_runs_pass<cor_sheared_bone, int>({}, constants),
                       *weld_apply_pass<int>({.tangents = extra}, {}, {}, 0, streams),
                       shelter_raster_pass(shelter, {}, 1, extra ? 640 : 0),
                       shelter_resolve_pass(shelter, {}), wetness_pass<int>({.state = extra}, {}),
                       detail::weld_crowd_pass<int>({}, {1, streams}, 1)});
        add(snow_update_passes<int>({.ledgers = extra}, {}));
        add(snow_mesh_passes<int>({}, {.indices16 = extra}, {}));
    }
    return passes;
}

TEST_CASE("a pass says that it writes exactly the buffers that its translations may write") {
    const std::filesystem::path folder = RIGCOAT_SOURCE_DIR "/reference_shaders/hlsl/passes";
    std::set<std::string> names;
    for (const pass_dispatch<int>& pass : every_pass()) {
        names.insert(pass.name());
        const std::string hlsl = read_file(folder / (pass.name() + std::string(".hlsl")), 1 << 20);
        const auto has = [&](char letter, std::size_t n) {
            return hlsl.find(std::string("register(") + letter + std::to_string(n) + ")") !=
                   std::string::npos;
        };
        const auto bindings = pass.bindings();
        for (std::size_t n = 0; n <= bindings.size(); ++n) {
            CAPTURE(pass.name(), n);
            CHECK((has('u', n) || has('t', n)) == (n < bindings.size()));
            if (n < bindings.size() && bindings[n].used) CHECK(has('u', n) == bindings[n].written);
        }
    }
    CHECK(names.size() == 28);
}

}  // namespace
}  // namespace rigcoat::conformance
