#include <cmath>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/shelter/casters.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance {
namespace trials::shelter_port {
namespace {

using shelter_ops::raster_request;

/// No operation goes from map space back to the world, so the port checks those functions itself.
void check_way_back(trial& t, const buffers& in, const buffers& located) {
    const auto frame = in.get<float>("frame");
    const auto points = located.get<glm::vec3>("points");
    words constants = in.get<u32>("frame");
    constants.insert(constants.end(), {in.one<u32>("up"), static_cast<u32>(points.size())});
    const auto results =
        t.kernel("shelter_unlocate", {t.gpu.upload(points)}, constants, points.size(), {{"world", 16}})
            .get<glm::vec4>("world");
    for (std::size_t k = 0; k < points.size(); ++k) {
        const glm::dvec3 p(points[k]);
        const double c = frame[3], s = frame[4], a = c * p.x - s * p.y, b = s * p.x + c * p.y;
        const glm::dvec3 offset = in.one<u32>("up") == 0 ? glm::dvec3(a, p.z, -b) : glm::dvec3(a, b, p.z);
        for (glm::length_t axis = 0; axis < 3; ++axis) {
            const double start = frame[static_cast<std::size_t>(axis)];
            const double bound =
                0x1p-21 * (std::abs(p.x) + std::abs(p.y) + std::abs(p.z) + std::abs(start)) + 0x1p-120;
            // A point that is no number is the judge's to report.
            t.require(
                !std::isfinite(bound) || std::abs(double{results[k][axis]} - start - offset[axis]) <= bound,
                "rigcoat_from_map_point must undo rigcoat_to_map_point");
        }
        const std::size_t height = k * 1237 % 65536, metres_down = 1 + k % 28 / 4;
        t.require(results[k].w == static_cast<float>(height) / 8192 - static_cast<float>(metres_down),
                  "rigcoat_shelter_height_m must count from the origin");
    }
}

reply locate(device& gpu, const buffers& in) {
    trial t = in_one_way(gpu, in, "SHELTER-5");
    const u32 count = count_of(in, "points", 12);
    words constants = in.get<u32>("frame");
    constants.insert(constants.end(), {in.one<u32>("up"), count});
    const buffers located =
        t.kernel("shelter_locate", {gpu.upload(in.raw("points"))}, constants, count, {{"points", 12}});
    check_way_back(t, in, located);
    return located;
}

reply snap(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "positions", 12);
    const buffer draws = gpu.upload(shelter_draw{.transform = in.one<shelter_transform>("transform")});
    return in_one_way(gpu, in, "SHELTER-9")
        .kernel("shelter_snap", {draws, gpu.upload(in.raw("positions"))}, count, count,
                {{"vertices", sizeof(shelter_vertex)}});
}

void draw_surfaces(trial& t, const raster_request& request) {
    casters crowd(t, request, false);
    const shared_buffer top = crowd.scratch(t, "the top scratch", true);
    crowd.memory.scratch = top;
    const auto draw = [&](u32 gap) {
        dispatch pass = t.describe(shelter_raster_pass(crowd.memory, crowd.draws, request.caster_mask,
                                                       static_cast<std::uint16_t>(gap)));
        pass.bindings.at(4).buffer = crowd.no_tags;
        // Short rows, of which the last is seldom full, or one row that is too long.
        const u32 batches = pass.constants.at(offsetof(shelter_raster_constants, batch_count) / 4);
        const u32 per_row = t.by_way(pass.workgroups.x, 7 + batches / 60000, std::min(batches + 3, 65535U));
        pass.constants.at(offsetof(shelter_raster_constants, batches_per_row) / 4) = per_row;
        pass.workgroups = {per_row, (batches + per_row - 1) / per_row};
        t.run({pass});
    };
    draw(0);
    if (request.gap != 0) {
        const shared_buffer second = crowd.scratch(t, "the second scratch", true);
        crowd.memory.second = second;
        draw(request.gap);
        crowd.answer(t, request, "second", second);
    }
    crowd.answer(t, request, "top", top);
}

reply raster(device& gpu, const buffers& in) {
    const raster_request request(in);
    const buffers drawn = in_every_way(gpu, in, "SHELTER-16", [&](trial& t) { draw_surfaces(t, request); });
    return request.outputs(drawn.get<u32>("top"), request.gap == 0 ? words{} : drawn.get<u32>("second"));
}

/// A request's texels at the start of a map, and a decoy map of each size.
struct three_maps {
    trial& t;
    std::size_t count;
    std::vector<shelter_map> maps{};
    layout places =
        t.place_far(2, {count > 16384 ? 65536U : 16384U, 16384, t.by_way(16384U, 16384U, 65536U)}, 4);

    three_maps(trial& owner, std::size_t texels) : t(owner), count(texels) {
        for (std::size_t job = 0; job < 3; ++job)
            maps.push_back({places.first[job], {places.count[job] == 16384 ? 128U : 256U, 0}});
        const std::vector<shelter_map> own = t.listed(maps);
        maps = unwatched_maps(places);
        append(maps, own);
    }

    [[nodiscard]] shared_buffer holding(const char* name, const bytes& own, std::size_t element_bytes) const {
        words other(4096 * element_bytes);
        for (u32& word : other) word = t.same.next();
        return {t, name, places, element_bytes, {own, other}};
    }

    void run(const pass_dispatch<buffer>& described) const {
        dispatch pass = t.describe(described);
        pass.workgroups.x = t.at_least(pass.workgroups.x);
        t.run({pass});
    }

    void answer(const char* name, const shared_buffer& from, std::size_t element_bytes) const {
        std::vector<bytes> all = from.read();
        all[0].resize(count * element_bytes);
        t.answer_each(name, {all[0], all[1]});
    }
};

reply resolve(device& gpu, const buffers& in) {
    return in_every_way(gpu, in, "SHELTER-14", [&](trial& t) {
        const three_maps crowd(t, count_of(in, "scratch", 4));
        const shared_buffer state(t, "the state", crowd.places, 8);
        shelter_buffers<buffer> memory{.maps = gpu.upload(crowd.maps),
                                       .scratch = crowd.holding("scratch", in.raw("scratch"), 4),
                                       .state = state};
        if (!in.raw("second").empty()) memory.second = crowd.holding("second", in.raw("second"), 4);
        crowd.run(shelter_resolve_pass(memory, crowd.maps));
        crowd.answer("state", state, 8);
    });
}

reply export_state(device& gpu, const buffers& in) {
    const auto channel = static_cast<shelter_channel>(in.one<u32>("channel"));
    return in_every_way(gpu, in, "SHELTER-19", [&](trial& t) {
        const three_maps crowd(t, count_of(in, "state", 8));
        const shelter_buffers<buffer> memory{.maps = gpu.upload(crowd.maps),
                                             .state = crowd.holding("state", in.raw("state"), 8)};
        const shared_buffer pairs(t, "pairs", crowd.places, 8), red(t, "red", crowd.places, 2),
            green(t, "green", crowd.places, 2);
        crowd.run(shelter_export_pass<buffer>(memory, crowd.maps, pairs, channel));
        crowd.run(shelter_export_pass<buffer>(memory, crowd.maps, red, green, channel));
        crowd.answer("rg32f", pairs, 8);
        crowd.answer("red", red, 2);
        crowd.answer("green", green, 2);
    });
}

/// Runs a query kernel on pairs of vectors.
buffers query(trial t, const buffers& in, const std::string& kernel, const std::string& pairs,
              words constants, const std::vector<std::pair<std::string, std::size_t>>& outputs) {
    const auto grid = in.one<shelter_grid>("grid");
    const layout places = t.place_far(3, {grid.texel_count()}, 4);
    constants.push_back(count_of(in, pairs, sizeof(shelter_ops::vector_pair)));
    return t.kernel(kernel,
                    {t.gpu.upload(shelter_map{places.first[0], grid}),
                     shared_buffer(t, "the state", places, 8, {shelter_ops::whole_state(in)}, ~0U),
                     t.gpu.upload(in.raw(pairs))},
                    constants, constants.back(), outputs);
}

reply cover(device& gpu, const buffers& in) {
    words constants = in.get<u32>("slant");
    constants.push_back(in.one<u32>("strength"));
    return query(in_one_way(gpu, in, "SHELTER-21"), in, "shelter_cover", "points", constants,
                 {{"cover", 4}, {"exposure", 4}, {"dryness", 4}});
}

reply drop(device& gpu, const buffers& in) {
    return query(in_one_way(gpu, in, "SHELTER-26"), in, "shelter_drop", "drops", {},
                 {{"hits", 4}, {"positions", 12}, {"normals", 12}});
}

reply cover_now(device& gpu, const buffers& in) {
    trial t = in_one_way(gpu, in, "SHELTER-38");
    const auto grid = in.one<shelter_grid>("grid");
    const u32 count = count_of(in, "tags", 4);
    const layout texels = t.place_far(3, {grid.texel_count()}, 4),
                 list = t.place({count_of(in, "motions", sizeof(shelter_motion))});
    words constants = in.get<u32>("slant");
    constants.insert(constants.end(),
                     {list.first[0], list.count[0], count, texels.first[0], grid.size, grid.level});
    return t.kernel(
        "shelter_cover_now",
        {shared_buffer(t, "the scratch", texels, 4, {shelter_ops::whole_map<u32>(in, "scratch")}, ~0U),
         shared_buffer(t, "motions", list, sizeof(shelter_motion), {in.raw("motions")}),
         gpu.upload(in.raw("points")), gpu.upload(in.raw("tags"))},
        constants, count, {{"cover", 4}, {"exposure", 4}});
}

}  // namespace
}  // namespace trials::shelter_port

handlers shelter_shaders(compute::device& gpu) {
    namespace port = trials::shelter_port;
    return trials::on_device(gpu, {{"shelter.locate", port::locate},
                                   {"shelter.snap", port::snap},
                                   {"shelter.raster", port::raster},
                                   {"shelter.resolve", port::resolve},
                                   {"shelter.export", port::export_state},
                                   {"shelter.cover", port::cover},
                                   {"shelter.drop", port::drop},
                                   {"shelter.cover_now", port::cover_now}});
}

}  // namespace rigcoat::conformance
