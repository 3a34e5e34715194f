#include <algorithm>

#include "gpu/snow.hpp"
#include "ports/shaders/shaders.hpp"
#include "protocol/snow.hpp"

namespace rigcoat::conformance {
namespace {

/// Nothing starts at element 0 of a crowd's buffers, so a pass that forgets an offset fails.
constexpr std::uint32_t lead = 4;

template <class T>
std::vector<T> after_lead(std::vector<T> elements, const T& filler) {
    elements.insert(elements.begin(), lead, filler);
    return elements;
}

template <class T>
std::vector<T> read_after_lead(compute::device& gpu, const compute::buffer& from, std::size_t count) {
    std::vector<T> all = gpu.read<T>(from, lead + count);
    all.erase(all.begin(), all.begin() + lead);
    return all;
}

/// A request's field on the device.
struct device_field {
    compute::device& gpu;
    snow_request request;
    shelter_map map;
    snow_buffers<compute::buffer> crowd;

    device_field(compute::device& owner, const buffers& in)
        : gpu(owner),
          request(in),
          map{lead, request.store.grid},
          crowd{.rules = gpu.upload(*make_snow_rules(in.one<snow_options>("options"))),
                .state = gpu.upload(after_lead(request.store.texels, {9000, 9000, 9000, 9000})),
                .support = gpu.upload(after_lead(request.store.support, {})),
                .landings =
                    gpu.create_buffer(snow_buffer_sizes(lead + map.grid.texel_count(), 0, 0).landings)} {}

    /// Applies the steps, each after a rebase if asked, and reads the field back.
    stored_ledger update(bool rebase, const std::vector<snow_motion>& motions,
                         const std::vector<snow_step>& steps) {
        crowd.motions = gpu.upload(after_lead(motions, {{}, 99}));
        crowd.scratch = gpu.upload(after_lead(request.raster, 9000U << 16));
        crowd.ledgers = gpu.upload(std::vector<stored_ledger>(2));
        for (const snow_step& step : steps) {
            // The first job has nothing to do.
            const std::vector<snow_job> jobs{
                {{lead + map.grid.texel_count(), {128}}},
                {map, rebase ? 1U : 0U, lead, static_cast<std::uint32_t>(motions.size()), step}};
            crowd.jobs = gpu.upload(jobs);
            gpu.submit(
                [&](compute::commands& list) { dispatch_in_turn(list, snow_update_passes(crowd, jobs)); });
        }
        request.store.texels = read_after_lead<shelter_texel>(gpu, crowd.state, map.grid.texel_count());
        request.store.support = read_after_lead<snow_support>(gpu, crowd.support, map.grid.texel_count());
        return gpu.read<stored_ledger>(*crowd.ledgers, 2)[1];
    }
};

reply run_snow_cap(compute::device& gpu, const buffers& in) {
    device_field field(gpu, in);
    field.update(true, {}, {snow_step{}});
    return buffers{{"caps", field.request.caps()}};
}

reply run_snow_rebase(compute::device& gpu, const buffers& in) {
    device_field field(gpu, in);
    const stored_ledger ledger =
        field.update(true, in.get<snow_motion>("motions"), in.get<snow_step>("step"));
    return buffers{
        {"state", field.request.state()}, {"support", field.request.support()}, {"ledger", ledger}};
}

reply run_snow_tick(compute::device& gpu, const buffers& in) {
    device_field field(gpu, in);
    const stored_ledger ledger = field.update(false, {}, in.get<snow_step>("steps"));
    return buffers{{"state", field.request.state()}, {"ledger", ledger}};
}

reply run_snow_resample(compute::device& gpu, const buffers& in) {
    const device_field from(gpu, in);
    const auto grid = in.one<shelter_grid>("new_grid");
    const auto window = in.one<snow_window>("new_window");
    const std::size_t count = grid.texel_count();
    const snow_resample_job job{{lead, grid}, from.map};
    const snow_buffers<std::size_t> sizes = snow_buffer_sizes(lead + count, 1, 0);
    const snow_buffers<compute::buffer> to{.rules = from.crowd.rules,
                                           .state = gpu.create_buffer(sizes.state),
                                           .support = gpu.create_buffer(sizes.support),
                                           .resample_jobs = gpu.upload(job),
                                           .old_state = from.crowd.state,
                                           .old_support = from.crowd.support};
    gpu.submit([&](compute::commands& list) { list.dispatch(snow_resample_pass(to, {&job, 1})); });
    return buffers{{"state", window.cut(read_after_lead<shelter_texel>(gpu, to.state, count), grid)},
                   {"support", window.cut(read_after_lead<snow_support>(gpu, to.support, count), grid)}};
}

reply run_snow_mesh(compute::device& gpu, const buffers& in) {
    const device_field field(gpu, in);
    const auto room = static_cast<std::uint32_t>(field.request.window.count());
    const std::vector<snow_mesh_job> jobs{
        {field.map, in.one<up_axis>("up"), lead, 5 * room, lead, 12 * room, in.one<snow_layer>("layer")}};
    const auto meshes = compute::make_snow_mesh_buffers(gpu, jobs);
    gpu.submit([&](compute::commands& list) {
        dispatch_in_turn(list, snow_mesh_passes(field.crowd, meshes, jobs));
    });
    const snow_mesh_draw draw = gpu.read<snow_mesh_draw>(meshes.draws, 1)[0];
    const std::uint32_t vertices = std::min(draw.needed.vertices, 5 * room);
    return buffers{{"positions", read_after_lead<glm::vec3>(gpu, meshes.positions, vertices)},
                   {"normals", read_after_lead<glm::vec3>(gpu, meshes.normals, vertices)},
                   {"indices", read_after_lead<std::uint32_t>(gpu, meshes.indices,
                                                              std::min(draw.index_count, 12 * room))}};
}

reply run_snow_ride(compute::device& gpu, const buffers& in) {
    const snow_request request(in);
    const auto motions = in.get<shelter_motion>("motions");
    const auto count = static_cast<std::uint32_t>(in.raw("positions").size() / 12);
    const snow_mesh_job built{{lead, request.store.grid}, in.one<up_axis>("up"), lead, count + 1, 0, 3,
                              in.one<snow_layer>("layer")};
    // The first job's mesh did not fit.
    const std::vector<snow_ride_job> jobs{{{{}, up_axis::y, lead + count + 1, 1, 3, 3}},
                                          {built, lead, static_cast<std::uint32_t>(motions.size())}};
    const std::vector<snow_mesh_draw> draws{{.needed = {5, 12}}, {.index_count = 3, .needed = {count, 3}}};
    const snow_buffers<compute::buffer> crowd{.support = gpu.upload(after_lead(request.store.support, {}))};
    const snow_mesh_buffers<compute::buffer> meshes{
        .positions = gpu.upload(after_lead(in.get<glm::vec3>("positions"), glm::vec3(0))),
        .normals = gpu.upload(after_lead(in.get<glm::vec3>("normals"), glm::vec3(0))),
        .draws = gpu.upload(draws)};
    const auto ridden = compute::make_snow_ride_buffers(gpu, jobs, after_lead(motions, {{}, {}}));
    gpu.submit([&](compute::commands& list) { list.dispatch(snow_ride_pass(crowd, meshes, ridden, jobs)); });
    return buffers{{"positions", read_after_lead<glm::vec3>(gpu, ridden.positions, count)},
                   {"normals", read_after_lead<glm::vec3>(gpu, ridden.normals, count)}};
}

reply run_snow_depth(compute::device& gpu, const buffers& in) {
    const device_field field(gpu, in);
    const auto count = static_cast<std::uint32_t>(in.raw("points").size() / 12);
    const std::vector bindings{field.crowd.rules,
                               field.crowd.state,
                               gpu.upload(in.raw("points")),
                               gpu.upload(in.raw("motions")),
                               gpu.upload(in.raw("tags")),
                               gpu.create_buffer(std::size_t{4} * count)};
    const auto motions = static_cast<std::uint32_t>(in.raw("motions").size() / sizeof(shelter_motion));
    gpu.submit([&](compute::commands& list) {
        list.dispatch("snow_depth", bindings,
                      std::array{count, lead, field.map.grid.size, field.map.grid.level, motions}, {count});
    });
    return buffers{{"depths", gpu.read<float>(bindings[5], count)}};
}

}  // namespace

handlers snow_shaders(compute::device& gpu) {
    const auto on_gpu = [&gpu](auto run) { return [&gpu, run](const buffers& in) { return run(gpu, in); }; };
    return {{"snow.cap", on_gpu(run_snow_cap)},    {"snow.rebase", on_gpu(run_snow_rebase)},
            {"snow.tick", on_gpu(run_snow_tick)},  {"snow.resample", on_gpu(run_snow_resample)},
            {"snow.mesh", on_gpu(run_snow_mesh)},  {"snow.ride", on_gpu(run_snow_ride)},
            {"snow.depth", on_gpu(run_snow_depth)}};
}

}  // namespace rigcoat::conformance
