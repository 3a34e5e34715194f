// Stories of two avatars in the weather. Each is a sloping plate under a smaller one, and every skinned float
// lies far from where the weather cuts it, so that all of the weather is exact.
#include <rigcoat/shelter/passes.hpp>
#include <rigcoat/skin/run_passes.hpp>
#include <rigcoat/snow/passes.hpp>
#include <rigcoat/wetness/passes.hpp>

#include "operations/crowd/cases.hpp"
#include "operations/crowd/story_writer.hpp"
#include "operations/weights/runs_oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::crowd_cases {
namespace {

constexpr std::uint32_t plate_vertices = 8, crowd_vertices = 21, crowd_texels = 8 * 16384;
constexpr std::array<std::uint32_t, 2> first_vertices{12, 3};

class weather_story {
public:
    std::array<shelter_map, 2> maps{{{3 * 16384, {128, 0}}, {16384, {128, 4}}}};

    explicit weather_story(up_axis up) : up_(up) {
        add_mesh();
        shelter_.indices = out_.make_with(std::array{~0U, 0U, 1U, 2U, 2U, 1U, 3U, 4U, 5U, 6U, 6U, 5U, 7U});
        shelter_.positions = wet_.positions = skin_.positions;
        wet_.normals = skin_.normals;
        shelter_.maps = out_.make(2 * sizeof(shelter_map));
        shelter_.draws = out_.make(4 * sizeof(shelter_draw));
        shelter_.scratch = snow_.scratch = out_.make(std::size_t{4} * crowd_texels);
        shelter_.state = snow_.state = out_.make_zeros(std::size_t{8} * crowd_texels);
        wet_.wetness = out_.make_zeros(std::size_t{4} * crowd_vertices);
    }

    /// Starts a plan in which the upper plates have moved along u, in 256ths of a metre.
    weather_story& frame(int shift) {
        if (std::exchange(begun_, true)) out_.end_plan();
        std::vector<matrix_rows> palettes;
        for (const int along : {0, shift, 1, 1 - shift})
            palettes.push_back({{{{1, 0, 0, static_cast<float>(along) / 256}, {0, 1, 0, 0}, {0, 0, 1, 0}}}});
        moved_ = shift - std::exchange(shift_, shift);
        out_.upload(skin_.palettes, 0, palettes);
        out_.dispatch(
            *preskin_runs_pass(skin_, {2, preskin_normals, normal_rule::blended, 0, 0, {0, 24}, {12, 24}}));
        return *this;
    }

    /// Gives the tag 1 to the plates that start at this vertex: by default, the upper ones.
    weather_story& tag(std::uint32_t plate = 4) {
        std::array<std::uint16_t, crowd_vertices + 1> tags{};
        for (const std::uint32_t first : first_vertices) std::fill_n(tags.begin() + first + plate, 4, 1);
        shelter_.tags = out_.make_with(tags);
        return *this;
    }

    /// The second avatar's tags are one higher. Its upper plate is in the class 2.
    weather_story& raster(std::uint32_t caster_mask = ~0U, std::uint16_t gap = 0) {
        const auto draw = [&](std::uint32_t avatar, std::uint32_t first, std::uint32_t count,
                              std::uint32_t casters) {
            return shelter_draw{first,
                                count,
                                first_vertices[avatar],
                                avatar,
                                casters,
                                avatar,
                                0,
                                *make_shelter_transform(maps[avatar].grid, up_)};
        };
        std::vector draws{draw(1, 1, 2, 1), draw(0, 1, 4, 1), draw(1, 7, 2, 2)};
        (void)plan_shelter_draws(draws);
        out_.upload(shelter_.maps, 0, maps);
        out_.upload(shelter_.draws, 0, draws);
        if (gap != 0) shelter_.second = out_.make_zeros(std::size_t{4} * crowd_texels);
        for (const shelter_map& map : maps)
            out_.clear(shelter_.scratch, std::size_t{4} * map.first_texel, 4 * map.grid.texel_count());
        out_.dispatch(shelter_raster_pass(shelter_, draws, caster_mask));
        if (gap != 0) out_.dispatch(shelter_raster_pass(shelter_, draws, caster_mask, gap));
        return *this;
    }

    weather_story& resolve() {
        out_.dispatch(shelter_resolve_pass(shelter_, maps));
        return *this;
    }

    /// The second avatar reads the first one's vertices, and its rain is slanted.
    weather_story& wet(wetness_step step) {
        std::vector<wetness_job> jobs{
            {first_vertices[0], plate_vertices, ~0U, maps[0], {}, *make_wetness_transform(up_), step},
            {1,
             plate_vertices - 1,
             first_vertices[0] + 1,
             maps[1],
             {0.0625F, -0.03125F},
             *make_wetness_transform(up_),
             step}};
        wet_.state = step.sample != 0 ? std::optional(shelter_.state) : std::nullopt;
        wet_.jobs = for_this_plan(jobs);
        out_.dispatch(wetness_pass(wet_, jobs));
        out_.read_words(wet_.wetness, 0, std::size_t{4} * crowd_vertices);
        return *this;
    }

    /// The wetness goes to a new buffer, as at a change of LOD.
    weather_story& carry() {
        const std::vector<wetness_carry_job> jobs{{5, 2, first_vertices[0], 2}, {1, 1, 1, 1}};
        wet_.carry_jobs = for_this_plan(jobs);
        wet_.sources = for_this_plan(std::array{0U, 0U, 0U, 6U, 0x40000000U, 0x20000002U, 1U, 0x80000004U, 7U,
                                                7U, 0x10000001U, 0x30000000U});
        wet_.old_wetness = std::exchange(wet_.wetness, out_.make_zeros(32));
        out_.dispatch(wetness_carry_pass(wet_, jobs));
        out_.free(wet_.old_wetness);
        out_.read_words(wet_.wetness, 0, 32);
        return *this;
    }

    weather_story& snow(bool rebase, snow_step step) {
        if (snow_.rules == 0) {
            snow_.rules = out_.make_with(*make_snow_rules({.max_depth_m = 0.0625F,
                                                           .edge_radius_m = 0.03125F,
                                                           .slide_start_degrees = 10,
                                                           .repose_degrees = 20}));
            snow_.support = out_.make_zeros(std::size_t{8} * crowd_texels);
            snow_.landings = out_.make(std::size_t{12} * crowd_texels);
        }
        const auto along = [](int shift, std::uint32_t object) {
            snow_motion motion{.object = object};
            motion.rows[3] = 256 * shift;
            return motion;
        };
        const std::vector<snow_job> jobs{{maps[0], rebase ? 1U : 0U, 3, 2, step},
                                         {maps[1], rebase ? 1U : 0U, 0, 3, step}};
        snow_.jobs = for_this_plan(jobs);
        snow_.motions = for_this_plan(
            std::vector{along(9, 9), along(0, 0), along(-moved_, 1), along(0, 0), along(moved_, 1)});
        for (const auto& pass : snow_update_passes(snow_, jobs)) out_.dispatch(pass);
        return *this;
    }

    weather_story& resample(const std::array<shelter_map, 2>& to) {
        const std::vector<snow_resample_job> jobs{{to[0], maps[0]}, {to[1], maps[1]}};
        snow_.resample_jobs = for_this_plan(jobs);
        for (const auto& [old, now] :
             {std::pair(&snow_.old_state, snow_.state), {&snow_.old_support, snow_.support}}) {
            *old = out_.make(out_.size(now));
            out_.copy(*old, 0, now, 0, out_.size(now));
            out_.free(*old);
        }
        out_.dispatch(snow_resample_pass(snow_, jobs));
        maps = to;
        return *this;
    }

    /// Builds a mesh for each of these layers and rooms, and moves it a little way.
    weather_story& mesh(std::vector<snow_mesh_job> jobs) {
        std::uint32_t vertices = 1, indices = 2;
        std::vector<snow_ride_job> rides;
        for (snow_mesh_job& job : jobs) {
            job.first_vertex = std::exchange(vertices, vertices + job.max_vertices + 1);
            job.first_index = std::exchange(indices, indices + job.max_indices + 1);
            rides.push_back({job, 1, job.layer == snow_layer::top ? 1U : 2U});
        }
        std::array<shelter_motion, 3> motions{};
        motions[1].forward = {0, -65536, 0, 4096, 65536, 0, 0, 0, 0, 0, 65536, -2048};
        motions[2].forward[7] = 8192;
        const auto stream = [&] { return out_.make_zeros(std::size_t{12} * vertices); };
        const snow_mesh_buffers<crowd_buffer> built{for_this_plan(jobs),
                                                    out_.make(1024 * jobs.size()),
                                                    stream(),
                                                    stream(),
                                                    out_.make_zeros(std::size_t{4} * indices),
                                                    {},
                                                    out_.make(28 * jobs.size())};
        const snow_ride_buffers<crowd_buffer> ridden{for_this_plan(rides), for_this_plan(motions), stream(),
                                                     stream()};
        for (const auto& pass : snow_mesh_passes(snow_, built, jobs)) out_.dispatch(pass);
        out_.dispatch(snow_ride_pass(snow_, built, ridden, rides));
        out_.read_words(built.draws, 0, 28 * jobs.size());
        out_.read_words(built.indices, 0, std::size_t{4} * indices);
        out_.read_words(built.positions, 0, std::size_t{12} * vertices);
        for (const crowd_buffer each : {ridden.positions, ridden.normals})
            out_.read_floats(each, 0, std::size_t{12} * vertices);
        return *this;
    }

    weather_story& read_scratch() { return read_middle(shelter_.scratch, 4); }
    weather_story& read_second() { return read_middle(shelter_.second.value_or(0), 4); }
    weather_story& read_state() { return read_middle(shelter_.state, 8); }
    weather_story& read_support() { return read_middle(snow_.support, 8); }

    buffers request() { return out_.request(); }

private:
    void add_vector(std::vector<float>& to, float u, float v, float h) const {
        append(to, up_ == up_axis::y ? std::vector{u, h, -v} : std::vector{u, v, h});
    }

    void add_mesh() {
        const auto metres = [](int parts) { return static_cast<float>(parts) / 256 + 0x1p-15F; };
        std::vector<float> rest;
        for (int corner = 0; corner < 8; ++corner) {
            const int right = corner % 2, back = corner / 2 % 2;
            if (corner < 4) {
                add_vector(rest, metres(22 * right - 11), metres(15 * back - 9), metres(64 - 3 * right));
            } else {
                add_vector(rest, metres(11 * right - 14), metres(12 * back - 11), metres(96 + back));
            }
            add_vector(rest, corner < 4 ? 0.28F : 0, corner < 4 ? 0 : -0.28F, 0.96F);
        }
        const std::vector<std::uint32_t> runs =
            weights_oracle::write_runs({{false, std::vector<weights_oracle::slots>(4, {{0, 65535}})},
                                        {false, std::vector<weights_oracle::slots>(4, {{1, 65535}})}});
        const std::array worn{worn_runs{runs, 0, 0, first_vertices[0], 0},
                              worn_runs{runs, 0, 0, first_vertices[1], 2}};
        std::array<run_batch, 2> batches{};
        if (!write_run_batches(batches, worn)) throw std::logic_error("a story's runs make no batches");
        skin_ = {out_.make_with(batches),
                 out_.make_with(runs),
                 out_.make_with(rest),
                 out_.make(4 * sizeof(matrix_rows)),
                 out_.make(std::size_t{12} * crowd_vertices),
                 out_.make(std::size_t{12} * crowd_vertices)};
    }

    crowd_buffer for_this_plan(const buffer_value& contents) {
        const crowd_buffer made = out_.make_with(contents);
        out_.free(made);
        return made;
    }

    /// The texels of each map that the plates can reach.
    weather_story& read_middle(crowd_buffer buffer, std::size_t texel_bytes) {
        for (const shelter_map& map : maps) {
            const std::size_t size = map.grid.size, reach = size / 64 >> map.grid.level % 4;
            for (std::size_t j = size / 2 - reach; j < size / 2 + reach; ++j)
                out_.read_words(buffer, texel_bytes * (map.first_texel + j * size + size / 2 - 2 * reach),
                                texel_bytes * 4 * reach);
        }
        return *this;
    }

    up_axis up_;
    bool begun_ = false;
    int shift_ = 0, moved_ = 0;
    story_writer out_;
    preskin_runs_buffers<crowd_buffer> skin_;
    shelter_buffers<crowd_buffer> shelter_;
    snow_buffers<crowd_buffer> snow_;
    wetness_buffers<crowd_buffer> wet_;
};

/// Row 63 of three old maps has snow at both ends, in the middle, and at one end. The last job is past the
/// count.
buffers resampled_borders() {
    constexpr std::uint32_t texels = 16384, row = 63 * 128;
    const auto map = [](std::uint32_t number, std::uint32_t level) {
        return shelter_map{number * texels, {128, level}};
    };
    const std::vector<snow_resample_job> jobs{{map(0, 1), map(0, 1)}, {map(1, 0), map(0, 1)},
                                              {map(2, 2), map(1, 1)}, {map(3, 0), map(2, 1)},
                                              {map(4, 1), map(2, 1)}, {map(5, 1), map(0, 1)}};
    story_writer out;
    snow_buffers<crowd_buffer> b{.rules = out.make_with(*make_snow_rules())};
    b.resample_jobs = out.make_with(jobs);
    for (crowd_buffer* old : {&b.old_state, &b.old_support})
        *old = out.make_zeros(std::size_t{8} * 3 * texels);
    for (crowd_buffer* made : {&b.state, &b.support}) *made = out.make(std::size_t{8} * 6 * texels);
    for (const std::uint32_t texel : {0U, 32U, 95U, 127U, texels + 63, 2 * texels})
        out.upload(b.old_state, std::size_t{8} * (row + texel), shelter_texel{9000, 400, 8000, 800});
    out.clear(b.state, std::size_t{8} * 5 * texels, std::size_t{8} * texels);
    out.dispatch(snow_resample_pass(b, std::span(jobs).first(5)));
    for (std::uint32_t number = 0; number < 6; ++number) {
        for (const std::uint32_t column : {0U, 62U, 126U})
            out.read_words(b.state, std::size_t{8} * (number * texels + row + column), 16);
    }
    return out.request();
}

}  // namespace

std::vector<test_case> weather() {
    const wetness_step shower{.ticks = 8, .sample = 1, .rain = 256, .wetting = 60000, .fall = 9000};
    const wetness_step drizzle{.ticks = 3, .phase = 7, .rain = 200, .wetting = 9000, .melt = 4000};
    const snow_step fall{.ticks = 1, .deposit = 9000}, thaw{.ticks = 1, .melt = 700, .under_melt = 300};
    const auto buried = [&](up_axis up) {
        weather_story told(up);
        told.frame(0).tag().raster().snow(true, fall).frame(8).raster().snow(true, {});
        return told;
    };
    const auto room = [](shelter_map map, up_axis up, snow_layer layer, std::uint32_t vertices,
                         std::uint32_t indices) {
        return snow_mesh_job{map, up, 0, vertices, 0, indices, layer};
    };
    const auto [first, second] = weather_story(up_axis::y).maps;
    const snow_layer top = snow_layer::top, under = snow_layer::under;
    return {
        {"a-map-is-cleared-and-drawn-again",
         {"CROWD-2", "CROWD-3", "SHELTER-15"},
         weather_story(up_axis::y)
             .frame(0)
             .raster()
             .read_scratch()
             .frame(12)
             .tag()
             .raster(1)
             .read_scratch()
             .request()},
        {"second-surface",
         {"CROWD-3", "SHELTER-13", "SHELTER-14"},
         weather_story(up_axis::z).frame(4).raster(~0U, 640).resolve().read_state().request()},
        {"tags-of-the-second-surface",
         {"CROWD-3", "SHELTER-13", "SHELTER-12"},
         weather_story(up_axis::z).frame(4).tag(0).raster(~0U, 640).read_second().request()},
        {"rain-under-a-moving-hat",
         {"CROWD-13", "WETNESS-16"},
         weather_story(up_axis::y)
             .frame(0)
             .raster()
             .resolve()
             .wet(shower)
             .frame(0)
             .wet(drizzle)
             .frame(18)
             .raster()
             .resolve()
             .wet(shower)
             .read_state()
             .request()},
        {"wetness-goes-to-a-new-buffer",
         {"CROWD-1", "WETNESS-17"},
         weather_story(up_axis::z).frame(0).raster().resolve().wet(shower).frame(0).carry().request()},
        {"snow-is-buried-and-melts",
         {"CROWD-4", "SNOW-28"},
         buried(up_axis::y)
             .read_state()
             .read_support()
             .frame(8)
             .snow(false, thaw)
             .snow(false, fall)
             .read_state()
             .request()},
        {"snow-goes-to-other-maps",
         {"CROWD-1", "SNOW-23"},
         buried(up_axis::z)
             .frame(8)
             .resample({{{0, {256, 4}}, {3 * 16384 + 65536, {128, 1}}}})
             .read_state()
             .read_support()
             .request()},
        {"snow-at-a-maps-borders", {"CROWD-3", "SNOW-23"}, resampled_borders()},
        {"snow-meshes-ride",
         {"CROWD-12", "SNOW-34", "SNOW-35"},
         buried(up_axis::z)
             .mesh({room(second, up_axis::z, top, 28, 102), room(first, up_axis::z, under, 12, 42)})
             .request()},
        {"a-snow-mesh-outgrows-its-room",
         {"CROWD-3", "SNOW-34"},
         buried(up_axis::y)
             .mesh({room(first, up_axis::y, top, 28, 102), room(second, up_axis::y, top, 28, 101),
                    room(first, up_axis::y, under, 12, 42)})
             .request()},
    };
}

}  // namespace rigcoat::conformance::crowd_cases
