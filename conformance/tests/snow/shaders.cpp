#include "characters/mannequin.hpp"
#include "gpu/host/device.hpp"
#include "gpu/snow.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

constexpr std::size_t walk_frames = 10;

/// One walking avatar, whose frames are made once.
struct walker {
    shelter_map map;
    snow_avatar avatar{map.grid, {.fall_rate_m_per_s = 0x1p-10F}};
    std::vector<snow_scene> scenes{};
};

void build_meshes(vulkan::device& gpu, const snow_buffers<vulkan::buffer>& crowd,
                  const snow_mesh_buffers<vulkan::buffer>& meshes, std::span<const snow_mesh_job> jobs) {
    gpu.submit(
        [&](vulkan::commands& list) { dispatch_in_turn(list, snow_mesh_passes(crowd, meshes, jobs)); });
}

/// As many of a buffer's elements as `like` has.
template <class T>
std::vector<T> part(vulkan::device& gpu, const vulkan::buffer& from, std::size_t first,
                    const std::vector<T>& like) {
    const std::vector<T> all = gpu.read<T>(from, first + like.size());
    return {all.begin() + static_cast<std::ptrdiff_t>(first), all.end()};
}

/// Dispatches passes as the headers describe them, or else with the workgroups that 1.0 asked for.
void dispatch_either_way(vulkan::commands& list, std::span<const pass_dispatch<vulkan::buffer>> passes,
                         bool as_in_1_0) {
    if (!as_in_1_0) return dispatch_in_turn(list, passes);
    for (const auto& pass : passes) {
        std::vector<vulkan::buffer> bindings;
        for (const auto& binding : pass.bindings()) bindings.push_back(binding.buffer);
        const auto [x, y, jobs] = pass.workgroups();
        list.dispatch_groups(pass.name(), bindings,
                             std::vector(pass.constants().begin(), pass.constants().end()),
                             x == 1 ? vulkan::extent{1, 256, jobs} : vulkan::extent{16, 32, jobs});
        list.barrier();
    }
}

/// Builds and rides both layers of every field with one list of jobs, requires the meshes that the C++ makes,
/// and returns how many vertices they have.
std::size_t compare_meshes(vulkan::device& gpu, const snow_buffers<vulkan::buffer>& crowd,
                           const std::vector<std::pair<shelter_map, const snow_avatar*>>& fields,
                           const std::vector<shelter_motion>& since, bool as_in_1_0 = false) {
    std::vector<snow_mesh_job> jobs;
    std::vector<snow_ride_job> rides;
    std::vector<shelter_motion> motions(3);
    for (std::uint32_t n = 0; n < 2 * fields.size(); ++n) {
        jobs.push_back({fields[n / 2].first, n % 3 == 0 ? up_axis::y : up_axis::z, 5 + 10000 * n, 10000,
                        7 + 40000 * n, 40000, n % 2 == 0 ? snow_layer::top : snow_layer::under});
        rides.push_back({jobs.back(), static_cast<std::uint32_t>(motions.size()),
                         static_cast<std::uint32_t>(since.size())});
        motions.insert(motions.end(), since.begin(), since.end());
    }
    const auto meshes = compute::make_snow_mesh_buffers(gpu, jobs);
    const auto ridden = compute::make_snow_ride_buffers(gpu, rides, motions);
    gpu.submit([&](vulkan::commands& list) {
        dispatch_either_way(list, snow_mesh_passes(crowd, meshes, jobs), as_in_1_0);
        list.barrier();
        list.dispatch(snow_ride_pass(crowd, meshes, ridden, rides));
    });

    std::size_t vertices = 0;
    for (std::size_t n = 0; n < jobs.size(); ++n) {
        const snow_mesh_job& job = jobs[n];
        const snow_avatar& avatar = *fields[n / 2].second;
        const snow_triangles built = make_snow_triangles(avatar.store, avatar.rules, job.up, job.layer),
                             moved =
                                 make_snow_triangles(avatar.store, avatar.rules, job.up, job.layer, since);
        const snow_mesh_draw draw = gpu.read<snow_mesh_draw>(meshes.draws, jobs.size())[n];
        CHECK((draw.fits() && draw.index_count == built.indices.size() && draw.instance_count == 1));
        CHECK((part(gpu, meshes.indices, draw.first_index, built.indices) == built.indices));
        const auto first = static_cast<std::size_t>(draw.vertex_offset);
        CHECK((part(gpu, meshes.positions, first, built.positions) == built.positions));
        const auto is_close = [&](const vulkan::buffer& from, const std::vector<glm::vec3>& wanted) {
            return std::ranges::equal(
                part(gpu, from, first, wanted), wanted,
                [](const glm::vec3& a, const glm::vec3& b) { return glm::distance(a, b) < 1e-5F; });
        };
        CHECK(is_close(ridden.positions, moved.positions));
        CHECK(is_close(ridden.normals, moved.normals));
        vertices += built.positions.size();
    }
    return vertices;
}

/// Walks a crowd on the CPU and on the device, and requires the same state, support, ledgers and meshes.
void walk_on_both(const std::vector<shelter_map>& maps, std::size_t ticks, bool as_in_1_0 = false) {
    const character who = make_mannequin({.detail = 1});
    std::vector<walker> walkers;
    for (const shelter_map& map : maps) {
        walkers.push_back({map});
        for (std::size_t k = 0; k < walk_frames; ++k)
            walkers.back().scenes.push_back(
                make_snow_scene(who, map.grid, find_clip(who, "walk"), k, walk_frames));
    }
    vulkan::device gpu;
    const std::size_t texels = maps.back().first_texel + maps.back().grid.texel_count();
    auto crowd = compute::make_snow_buffers(gpu, walkers[0].avatar.rules, texels);
    const snow_buffers<std::size_t> sizes = snow_buffer_sizes(texels, maps.size(), 0);
    crowd.jobs = gpu.create_buffer(sizes.jobs);
    crowd.ledgers = gpu.upload(bytes(*sizes.ledgers));
    std::vector frames(walk_frames, crowd);
    for (std::size_t k = 0; k < walk_frames; ++k) {
        std::vector<std::uint32_t> raster;
        for (const walker& each : walkers)
            raster.insert(raster.end(), each.scenes[k].raster.begin(), each.scenes[k].raster.end());
        frames[k].motions = gpu.upload(walkers[0].scenes[k].motions);
        frames[k].scratch = gpu.upload(raster);
    }

    // It runs for a moment, goes under a roof, and now and then misses a raster.
    float x = 0;
    const auto record_tick = [&](vulkan::commands& list, std::size_t tick) {
        const snow_weather weather{.open_sky = tick % 300 > 270 ? 0.0F : 1.0F,
                                   .position = {x += tick % 400 / 4 == 3 ? 0.3F : 0.1F, 0, 0}};
        std::vector<snow_job> now;
        for (walker& each : walkers) {
            const snow_scene& scene = each.scenes[tick % walk_frames];
            const bool rebase = (tick + now.size()) % 97 != 9;
            if (rebase) each.avatar.rebase(scene);
            now.push_back({each.map, rebase ? 1U : 0U, 0, static_cast<std::uint32_t>(scene.motions.size()),
                           each.avatar.wait(detail::snow_tick_microseconds, weather)});
        }
        list.update(crowd.jobs, now);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        dispatch_either_way(list, snow_update_passes(frames[tick % walk_frames], now), as_in_1_0);
        list.barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                     VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT);
    };
    for (std::size_t first = 0; first < ticks; first += 20)
        gpu.submit([&](vulkan::commands& list) {
            for (std::size_t tick = first; tick < first + 20; ++tick) record_tick(list, tick);
        });

    const clip& walk = find_clip(who, "walk");
    const std::vector<shelter_motion> since =
        motions_since(who, clip_pose(who, walk, 0), clip_pose(who, walk, 0.1));
    std::vector<std::pair<shelter_map, const snow_avatar*>> fields;
    for (std::size_t n = 0; n < maps.size(); ++n) {
        const snow_avatar& avatar = walkers[n].avatar;
        const snow_ledger& books = avatar.ledger;
        CHECK(std::min({books.deposited, books.melted, books.shed, books.spilled, books.rebased}) > 0);
        CHECK((part(gpu, crowd.state, maps[n].first_texel, avatar.store.texels) == avatar.store.texels));
        CHECK((part(gpu, crowd.support, maps[n].first_texel, avatar.store.support) == avatar.store.support));
        CHECK(gpu.read<stored_ledger>(*crowd.ledgers, maps.size())[n] == store_ledger(books));
        fields.emplace_back(maps[n], &avatar);
    }
    CHECK(compare_meshes(gpu, crowd, fields, since, as_in_1_0) > 500);
}

}  // namespace

TEST_CASE("the shaders and the C++ agree after 1,000 ticks of a walk", "[SNOW-28]") {
    walk_on_both({{0, {128}}}, 1000);
}

TEST_CASE("they also agree at both tiers, which takes a software driver a minute", "[.long][SNOW-28]") {
    walk_on_both({{0, {128}}, {16384, {256}}}, 1000);
}

TEST_CASE("one dispatch serves maps of both tiers, also with 1.0's workgroups",
          "[SNOW-28][SNOW-34][SNOW-35]") {
    walk_on_both({{0, {128, 1}}, {16384, {256}}}, 20, GENERATE(false, true));
}

TEST_CASE("the passes rebase and mesh any field, wherever it lies on its map",
          "[SNOW-28][SNOW-34][SNOW-35]") {
    vulkan::device gpu;
    generator random(18);
    std::size_t vertices = 0;
    for (std::uint32_t round = 0; round < 16; ++round) {
        const shelter_map map{0, {round % 4 == 0 ? 256U : 128U, round / 4 % 2}};
        const int size = static_cast<int>(map.grid.size), place = static_cast<int>(round % 3);
        const snow_window window{place * (size - 40) / 2, random.between(0, 2) * (size - 24) / 2, 40, 24};
        snow_samples::sample s = round % 2 == 0 ? snow_samples::hills(random, map.grid, window)
                                                : snow_samples::noise(random, map.grid, window);
        s.options.visible_depth_m /= 16;
        if (round % 8 == 0) s.options.edge_radius_m = 0.12F;
        snow_avatar avatar = avatar_of(s);
        auto crowd = compute::make_snow_buffers(gpu, avatar.rules, map.grid.texel_count());
        crowd.state = gpu.upload(avatar.store.texels);
        crowd.support = gpu.upload(avatar.store.support);
        vertices +=
            compare_meshes(gpu, crowd, {{map, &avatar}}, {{s.motions[0].rows, {}}, {s.motions[1].rows, {}}});

        const std::vector<snow_job> jobs{{map, 1, 0, 3, snow_samples::snowing}};
        crowd.jobs = gpu.upload(jobs);
        crowd.motions = gpu.upload(s.motions);
        crowd.scratch = gpu.upload(scene_of(s).raster);
        gpu.submit([&](vulkan::commands& list) { dispatch_in_turn(list, snow_update_passes(crowd, jobs)); });
        avatar.rebase(scene_of(s));
        REQUIRE(tick_snow(avatar.store.field(), snow_samples::snowing, avatar.rules).ok());
        CHECK((part(gpu, crowd.state, 0, avatar.store.texels) == avatar.store.texels));
        CHECK((part(gpu, crowd.support, 0, avatar.store.support) == avatar.store.support));
    }
    CHECK(vertices > 20000);
}

TEST_CASE("covered snow has the mesh that it had in the open", "[SNOW-24]") {
    snow_avatar avatar({128});
    avatar.rebase(disc_scene({128}, 0.3));
    snow_for(avatar);
    const snow_triangles open = make_snow_triangles(avatar.store, avatar.rules, up_axis::y);
    const auto vertices = static_cast<std::uint32_t>(open.positions.size()),
               indices = static_cast<std::uint32_t>(open.indices.size());
    avatar.rebase({std::vector<std::uint32_t>(16384, 30000U << 16), {}});

    snow_triangles covered{std::vector<glm::vec3>(vertices), open.normals,
                           std::vector<std::uint32_t>(indices)};
    REQUIRE(build_snow_mesh({covered.positions, covered.normals, covered.indices}, {128}, avatar.store.texels,
                            avatar.rules, up_axis::y, snow_layer::under)
                .ok());
    CHECK((covered.positions == open.positions && covered.indices == open.indices));

    vulkan::device gpu;
    auto crowd = compute::make_snow_buffers(gpu, avatar.rules, 16384);
    crowd.state = gpu.upload(avatar.store.texels);
    const std::vector<snow_mesh_job> jobs{
        {{0, {128}}, up_axis::y, 0, vertices, 0, indices, snow_layer::under}};
    const auto meshes = compute::make_snow_mesh_buffers(gpu, jobs);
    build_meshes(gpu, crowd, meshes, jobs);
    CHECK((gpu.read<glm::vec3>(meshes.positions, vertices) == open.positions));
    CHECK((gpu.read<std::uint32_t>(meshes.indices, indices) == open.indices));
}

TEST_CASE("the passes write 16-bit indices until the mesh outgrows them", "[SNOW-34]") {
    const snow_rules rules = *make_snow_rules();
    const bool too_much = GENERATE(false, true);
    const snow_store store = scattered_snow(too_much);
    const snow_triangles wanted = make_snow_triangles(store, rules, up_axis::z);
    const auto count = static_cast<std::uint32_t>(wanted.indices.size());

    // The mesh starts and ends inside a word, whose other half must stay as it was.
    vulkan::device gpu;
    auto crowd = compute::make_snow_buffers(gpu, rules, store.texels.size());
    crowd.state = gpu.upload(store.texels);
    const std::vector<snow_mesh_job> jobs{{{}, up_axis::z, 7, 70000, 1, count}};
    auto meshes = compute::make_snow_mesh_buffers(gpu, jobs);
    std::vector<std::uint16_t> indices(*snow_buffer_sizes(jobs).indices16 / 2, 0xABCD);
    meshes.indices16 = gpu.upload(indices);
    build_meshes(gpu, crowd, meshes, jobs);

    const snow_mesh_draw draw = gpu.read<snow_mesh_draw>(meshes.draws, 1)[0];
    CHECK(draw.fits() != too_much);
    CHECK(draw.needed.vertices == wanted.positions.size());
    REQUIRE(indices.size() == count + 2);
    if (!too_much) std::ranges::copy(wanted.indices, indices.begin() + 1);
    CHECK((gpu.read<std::uint16_t>(*meshes.indices16, indices.size()) == indices));
}

TEST_CASE("a mesh that does not fit is not written, and says what it needs", "[SNOW-34]") {
    vulkan::device gpu;
    snow_avatar avatar({128});
    avatar.rebase(disc_scene({128}, 0.3));
    snow_for(avatar);
    const snow_mesh_size size = *measure_snow_mesh({128}, avatar.store.texels, avatar.rules);
    auto crowd = compute::make_snow_buffers(gpu, avatar.rules, 16384);
    crowd.state = gpu.upload(avatar.store.texels);
    for (const std::uint32_t lacking : {0U, 1U}) {
        const std::vector<snow_mesh_job> jobs{
            {{0, {128}}, up_axis::y, 0, size.vertices - lacking, 0, size.indices - 1 + lacking}};
        const auto meshes = compute::make_snow_mesh_buffers(gpu, jobs);
        const bytes before = gpu.download(meshes.positions, meshes.positions.size);
        build_meshes(gpu, crowd, meshes, jobs);
        const snow_mesh_draw draw = gpu.read<snow_mesh_draw>(meshes.draws, 1)[0];
        CHECK(draw.index_count == 0);
        CHECK_FALSE(draw.fits());
        CHECK((draw.needed == size));
        CHECK((gpu.download(meshes.positions, meshes.positions.size) == before));
    }
}

}  // namespace rigcoat::conformance
