// Discovery on arbitrary meshes and points: the oracle's answer, and a list that survives a round trip.
#include <algorithm>

#include "against_oracle.hpp"
#include "operations/weld/tubes.hpp"

namespace rigcoat::fuzz {
namespace {

using detail::weld_direction, detail::weld_position;

/// Mostly a few dozen units from a few places, so that points meet; now and then anywhere.
weld_position some_position(input& in) {
    const std::uint32_t kind = in.below(64);
    if (kind == 63) return in.any<weld_position>();
    const auto axis = [&](std::uint32_t bit) {
        return static_cast<std::int32_t>((kind & bit) * 9000 + in.below(4) * 90) - 100;
    };
    return {axis(1), axis(2), axis(4)};
}

conformance::grid_mesh some_mesh(input& in) {
    using namespace conformance::weld_shapes;
    conformance::grid_mesh mesh;
    const std::uint32_t vertices = 3 + in.below(40);
    mesh.skeleton = in.many<std::uint16_t>(in.below(8) == 7 ? 3 : 0);
    for (std::uint32_t v = 0; v < vertices; ++v) {
        const std::uint32_t kind = in.below(32);
        mesh.vertices.push_back({some_position(in), kind == 31 ? in.any<weld_direction>()
                                                               : tilted(static_cast<int>(kind % 4) * 20)});
        mesh.weights.push_back(kind == 30 ? in.any<packed_weights>()
                                          : blend(0, 28000 + static_cast<int>(kind / 4) * 1500, 1));
    }
    for (std::uint32_t n = 3 * (1 + in.below(20)); n > 0; --n) {
        const std::uint32_t index = in.below(256);
        mesh.indices.push_back(index == 255 ? vertices : index % vertices);
    }
    return mesh;
}

/// Tubes that have seams of every kind, with a few vertices moved, reweighted or rewired.
std::vector<conformance::grid_mesh> some_tubes(input& in) {
    using namespace conformance::weld_shapes;
    conformance::generator random(in.any<std::uint32_t>());
    std::vector<conformance::grid_mesh> meshes = tube_pile(random, 2 + static_cast<int>(in.below(3)));
    for (int edits = 0; edits < 24 && !in.rest().empty(); ++edits) {
        conformance::grid_mesh& mesh = meshes[in.below(static_cast<std::uint32_t>(meshes.size()))];
        if (mesh.indices.empty()) continue;
        const std::uint32_t v = in.below(static_cast<std::uint32_t>(mesh.vertices.size())),
                            kind = in.below(4);
        if (kind == 0) {
            mesh.weights[v] = blend(0, static_cast<int>(in.below(65536)), 1);
        } else if (kind == 1) {
            mesh.indices[in.below(static_cast<std::uint32_t>(mesh.indices.size()))] = v;
        } else {
            weld_position& p = kind == 2 || mesh.bind.empty() ? mesh.vertices[v].position : mesh.bind[v];
            const std::int64_t step = (std::int64_t{in.below(256)} - 128) * (std::int64_t{1} << in.below(24));
            std::int32_t& x = p[in.below(3)];
            x = static_cast<std::int32_t>(std::clamp<std::int64_t>(x + step, -(1 << 30), (1 << 30) - 1));
        }
    }
    return meshes;
}

void discover(input in, bool tubes) {
    const weld_options options = in.below(4) == 3 ? in.any<weld_options>() : weld_options{};
    std::vector<conformance::grid_mesh> meshes;
    if (tubes) meshes = some_tubes(in);
    while (!tubes && !in.rest().empty() && meshes.size() < 12) meshes.push_back(some_mesh(in));
    const conformance::reply answer = against_oracle("weld.discover", discover_request(meshes, options));
    if (answer.outcome != conformance::reply::kind::ok) return;
    const auto words = answer.outputs.get<std::uint32_t>("list");
    const auto list = decode_weld_list(words);
    require(list.ok() && encode_weld_list(*list) == words);
}

void search(input in) {
    const weld_options options{.max_distance_m = static_cast<float>(in.below(16385)) * 0x1p-20F};
    std::vector<weld_point> points;
    while (!in.rest().empty() && points.size() < 150) {
        points.push_back({some_position(in), in.any<weld_direction>(),
                          *to_skeleton_weights(in.any<packed_weights>()),
                          static_cast<std::uint16_t>(in.below(4)), static_cast<std::uint16_t>(in.below(2))});
    }
    against_oracle("weld.pairs", {{"points", points}, {"options", options}});
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rigcoat::fuzz::discover({data, size}, false);
    rigcoat::fuzz::discover({data, size}, true);
    rigcoat::fuzz::search({data, size});
    return 0;
}
