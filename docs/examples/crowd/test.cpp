// Plays the story once, holds every frame to the C++, and then looks for each beat in the figures. Only this
// test reads anything back. With RIGCOAT_VALIDATE=1 a hazard makes the submission throw.
#include <algorithm>

#include "drawing.hpp"
#include "frame.hpp"
#include "mirror.hpp"
#include "story.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::example {
namespace {

struct avatar_figures {
    std::uint32_t vertices = 0, groups = 0, map_size = 0, snow_indices = 0, covered_indices = 0;
    float unwelded_gap_m = 0;
    bool drawn = false;
    double snow_ml = 0, covered_ml = 0, shed_ml = 0;
    double water = 0, dusting = 0;  ///< the vertices' means
    float ridden_m = 0;             ///< the furthest that a snow vertex was moved
};

struct frame_figures {
    std::vector<std::string> passes;
    bool holds_memory = false;
    std::size_t white_pixels = 0;
    std::array<avatar_figures, max_avatars> of{};
};

/// Pictures are slow without a GPU, so only these are drawn.
constexpr std::array pictured{story::rain_starts - 1, story::frames - 1};

bool within(const std::vector<glm::vec3>& a, std::span<const glm::vec3> b, float tolerance) {
    return std::ranges::equal(a, b, [tolerance](const glm::vec3& p, const glm::vec3& q) {
        return glm::all(glm::lessThanEqual(glm::abs(p - q), glm::vec3(tolerance)));
    });
}

class playback {
public:
    frame_figures play(int frame) {
        INFO("frame " << frame);
        const world now = script_.at(frame);
        const bool draws = std::ranges::count(pictured, frame) != 0;
        frame_figures figures;
        skinned_.plan(now);
        sky_.plan(gpu_, now, skinned_);
        wet_.plan(now, skinned_, sky_);
        gpu_.submit([&](vulkan::commands& cmd) {
            record_frame(cmd, skinned_, sky_, wet_);
            if (draws) picture_.record(cmd, now, skinned_, sky_, wet_);
            figures.passes = cmd.passes();
        });
        // Each pass needs the one before it. The layer sees no hazard between two passes that both write a
        // buffer, or after one that writes only by atomics, so those barriers are checked here.
        const auto both_passes = [](const auto& a, const auto& b) {
            return a != "barrier" && b != "barrier";
        };
        REQUIRE(std::ranges::adjacent_find(figures.passes, both_passes) == figures.passes.end());
        std::erase(figures.passes, "barrier");
        figures.holds_memory = sky_.memory.has_value();
        if (draws) figures.white_pixels = count_white(picture_.read());

        const auto captured = check_bodies(now, figures);
        for (std::uint32_t who = 0; who < max_avatars; ++who) {
            const shelter_slot slot = find_shelter_slot(sky_.slots, who);
            mirrors_[who].weather(now, now.avatars[who], slot, captured[who], sky_.rules);
            mirrors_[who].wet(now, now.avatars[who], slot.due(), captured[who], wet_.rules);
        }
        check_wetness(figures);
        if (sky_.memory) {
            check_weather(figures);
            check_meshes(now, frame % 4 == 0, figures);
        }
        return figures;
    }

private:
    static std::size_t count_white(const render::image& picture) {
        std::size_t white = 0;
        for (std::size_t i = 0; i < picture.pixels.size(); i += 3)
            white +=
                std::min({picture.pixels[i], picture.pixels[i + 1], picture.pixels[i + 2]}) > 215 ? 1U : 0U;
        return white;
    }

    std::vector<skinned_outfit> check_bodies(const world& now, frame_figures& figures) {
        const auto positions = gpu_.read<glm::vec3>(skinned_.streams.positions, max_vertices);
        const auto normals = gpu_.read<glm::vec3>(skinned_.streams.normals, max_vertices);
        std::vector<skinned_outfit> captured(now.avatars.size());
        for (std::size_t who = 0; who < captured.size(); ++who) {
            const mirrored_body expected = mirrors_[who].pose(now.avatars[who]);
            for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
                INFO("avatar " << who << ", mesh " << slot);
                const skinned_mesh& mesh = expected.meshes[slot];
                const std::uint32_t first = skinned_.first_vertex(who, slot), size = count(mesh.positions);
                REQUIRE(
                    within(mesh.positions, std::span(positions).subspan(first, size), expected.tolerance_m));
                REQUIRE(within(mesh.normals, std::span(normals).subspan(first, size), 1e-4F));
                captured[who][slot].positions.assign(&positions[first], &positions[first] + size);
                captured[who][slot].normals.assign(&normals[first], &normals[first] + size);
                figures.of[who].vertices += size;
            }
            REQUIRE(widest_gap(captured[who], expected.seams) == 0);
            figures.of[who].groups = count(expected.seams.groups());
            figures.of[who].unwelded_gap_m = expected.unwelded_gap_m;
        }
        return captured;
    }

    void check_wetness(frame_figures& figures) {
        const auto words = gpu_.read<vertex_wetness>(wet_.memory.wetness, max_vertices);
        for (std::size_t who = 0; who < max_avatars; ++who) {
            avatar_figures& of = figures.of[who];
            for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
                INFO("avatar " << who << ", mesh " << slot);
                const std::vector<vertex_wetness>& expected = mirrors_[who].words[slot];
                REQUIRE(std::ranges::equal(
                    expected, std::span(words).subspan(skinned_.first_vertex(who, slot), expected.size())));
                for (const vertex_wetness vertex : expected) {
                    of.water += double{vertex.water()} / of.vertices;
                    of.dusting += double{vertex.dusting()} / of.vertices;
                }
            }
        }
    }

    void check_weather(frame_figures& figures) {
        const snow_buffers<vulkan::buffer>& snow = sky_.memory->snow;
        const auto state = gpu_.read<shelter_texel>(snow.state, snow.state.size / sizeof(shelter_texel));
        const auto support = gpu_.read<snow_support>(snow.support, state.size());
        for (const shelter_slot& slot : sky_.slots) {
            if (!slot.in_use()) continue;
            INFO("avatar " << slot.avatar);
            const mirror& expected = mirrors_[slot.avatar];
            const auto texels = slot.map.in(std::span(state));
            REQUIRE(std::ranges::equal(texels, expected.texels));
            REQUIRE(std::ranges::equal(slot.map.in(std::span(support)), expected.support));

            avatar_figures& of = figures.of[slot.avatar];
            std::vector<shelter_texel> covered(texels.begin(), texels.end());
            for (shelter_texel& texel : covered) texel.depth = 0;
            const auto ml = [](std::uint64_t volume) {
                return static_cast<double>(volume) * snow_volume_unit_ml;
            };
            of.map_size = slot.map.grid.size;
            of.drawn = slot.due();
            of.snow_ml = ml(snow_volume(slot.map.grid, texels));
            of.covered_ml = ml(snow_volume(slot.map.grid, covered));
            of.shed_ml = ml(expected.ledger.shed);
        }
    }

    /// Compares the meshes' sizes, and if asked the `whole` of them.
    void check_meshes(const world& now, bool whole, frame_figures& figures) {
        const std::vector<snow_mesh_job>& jobs = sky_.frame.meshes;
        const snow_mesh_buffers<vulkan::buffer>& meshes = sky_.memory->meshes;
        const std::size_t room = whole ? jobs.size() * jobs.at(0).max_vertices : 1;
        const auto draws = gpu_.read<snow_mesh_draw>(meshes.draws, jobs.size());
        const auto built = gpu_.read<glm::vec3>(meshes.positions, room);
        const auto ridden = gpu_.read<glm::vec3>(sky_.memory->ridden.positions, room);
        const auto indices =
            gpu_.read<std::uint32_t>(meshes.indices, whole ? jobs.size() * jobs.at(0).max_indices : 1);
        for (std::size_t job = 0; job < jobs.size(); ++job) {
            const std::uint32_t who = sky_.wearer(jobs[job].map);
            const mirror& from = mirrors_[who];
            const snow_layer layer = jobs[job].layer;
            const snow_mesh_size size = must(measure_snow_mesh(from.grid, from.texels, sky_.rules, layer));
            const snow_mesh_draw& draw = draws[job];
            avatar_figures& of = figures.of[who];
            (layer == snow_layer::top ? of.snow_indices : of.covered_indices) = draw.index_count;
            REQUIRE(draw.index_count == size.indices);
            if (!whole) continue;

            std::vector<glm::vec3> points(size.vertices), normals(size.vertices);
            std::vector<std::uint32_t> corners(size.indices);
            must(build_snow_mesh({points, normals, corners}, from.grid, from.texels, sky_.rules, up_axis::y,
                                 layer));
            const auto first = static_cast<std::size_t>(draw.vertex_offset);
            REQUIRE(within(points, std::span(built).subspan(first, size.vertices), 0));
            REQUIRE(std::ranges::equal(corners, std::span(indices).subspan(draw.first_index, size.indices)));
            must(ride_snow_mesh({points, normals}, {points, normals}, from.grid, from.support,
                                from.since(now.avatars[who]), up_axis::y, layer));
            REQUIRE(within(points, std::span(ridden).subspan(first, size.vertices), 1e-5F));
            for (std::size_t v = 0; v < points.size(); ++v)
                of.ridden_m = std::max(of.ridden_m, glm::distance(points[v], built[first + v]));
        }
    }

    vulkan::device gpu_;
    wardrobe assets_;
    story script_{assets_};
    wardrobe::buffers uploaded_ = assets_.upload(gpu_);
    bodies skinned_{gpu_, uploaded_};
    weather sky_{story::quick_snow(), story::large_pixels};
    wetness wet_{gpu_, story::quick_wetness(), uploaded_, skinned_};
    drawing picture_{gpu_, story::camera(), story::width / 2, story::height / 2};
    std::array<mirror, max_avatars> mirrors_;
};

class recording {
public:
    recording() {
        playback player;
        for (int frame = 0; frame < story::frames; ++frame) frames_.push_back(player.play(frame));
    }
    const frame_figures& operator[](int frame) const { return frames_.at(static_cast<std::size_t>(frame)); }

private:
    std::vector<frame_figures> frames_;
};

void snow_falls(const recording& at) {
    for (std::size_t who = 0; who < story::visitor; ++who) {
        INFO("avatar " << who);
        CHECK(at[0].of[who].snow_ml == 0);
        CHECK(at[story::umbrella_opens].of[who].snow_ml > 300);
        CHECK(at[story::umbrella_opens].of[who].snow_indices > 300);
        CHECK(at[story::umbrella_opens].of[who].dusting > 0.02);
    }
    CHECK(at[story::rain_starts - 1].white_pixels > 1000);

    int own = 0, resting = 0;
    float ridden_m = 0;
    for (int frame = 0; frame < story::weather_stops; ++frame) {
        own += at[frame].of[story::holder].drawn ? 1 : 0;
        resting += at[frame].of[story::bystander].drawn ? 1 : 0;
        for (const avatar_figures& of : at[frame].of) ridden_m = std::max(ridden_m, of.ridden_m);
    }
    CHECK(ridden_m > 0.02F);
    CHECK(own == story::weather_stops);
    CHECK(resting < own / 8);
}

void the_umbrella_opens(const recording& at) {
    const auto holder = [&](int frame) { return at[frame].of[story::holder]; };
    const double before = holder(story::umbrella_opens).snow_ml;
    CHECK(holder(story::umbrella_opens).covered_ml < 0.2 * before);
    CHECK(holder(story::umbrella_is_open).covered_ml > 0.5 * before);
    CHECK(holder(story::umbrella_is_open).covered_indices > holder(story::umbrella_opens).snow_indices / 2);
    CHECK(holder(story::rain_starts).covered_ml < 0.05 * before);
    CHECK(holder(story::rain_starts).snow_ml > 10 * before);
}

void one_runs(const recording& at) {
    const auto runner = [&](int frame) { return at[frame].of[story::runner]; };
    CHECK(runner(story::run_starts).shed_ml == 0);
    CHECK(runner(story::run_ends).shed_ml > 0.5 * runner(story::run_starts).snow_ml);
    CHECK(runner(story::run_ends - 6).snow_ml < 0.5 * runner(story::run_starts).snow_ml);
    CHECK(runner(story::run_starts + 5).unwelded_gap_m > 0.0005F);
    CHECK(at[story::run_ends].of[story::bystander].shed_ml == 0);
}

void one_changes_lod(const recording& at) {
    const auto walker = [&](int frame) { return at[frame].of[story::walker]; };
    const avatar_figures before = walker(story::lod_changes - 1), after = walker(story::lod_changes + 1);
    CHECK(after.vertices < before.vertices / 2);
    CHECK(after.groups > 0);
    CHECK(after.groups < before.groups);
    CHECK(after.snow_ml > 0.8 * before.snow_ml);

    CHECK(std::ranges::count(at[story::lod_changes].passes, "wetness_carry") == 1);

    // Further off, its map drops a tier and keeps its snow.
    int frame = 0;
    while (walker(frame).map_size == 256) ++frame;
    REQUIRE(frame > 0);
    CHECK(walker(frame).map_size == 128);
    CHECK(walker(frame).snow_ml > 0.7 * walker(frame - 1).snow_ml);
    CHECK(std::ranges::count(at[frame].passes, "snow_resample") == 1);
}

void a_visitor_keeps_its_snow(const recording& at) {
    const auto visitor = [&](int frame) { return at[frame].of[story::visitor]; };
    CHECK(visitor(story::visitor_comes - 1).map_size == 0);
    CHECK(visitor(story::visitor_comes - 1).dusting > 0.1);
    CHECK(visitor(story::visitor_comes).snow_ml ==
          Approx(at[story::visitor_comes].of[story::walker].snow_ml).epsilon(0.35));
    CHECK(visitor(story::visitor_returns - 1).map_size == 0);
    CHECK(visitor(story::visitor_returns).snow_ml > 0.9 * visitor(story::visitor_leaves - 1).snow_ml);
}

void the_weather_stops(const recording& at) {
    using names = std::vector<std::string>;
    CHECK(at[story::rain_starts + 1].passes ==
          names{"preskin_records", "weld_apply", "shelter_raster", "snow_cap", "snow_carry", "snow_settle",
                "snow_mesh_count", "snow_mesh_write", "snow_mesh_ride", "wetness_tick"});
    for (const avatar_figures& last : at[story::weather_stops - 1].of) {
        CHECK(last.map_size != 0);
        CHECK(last.snow_ml + last.dusting == 0);
        CHECK(last.water > 0.02);
    }
    // The maps go with the rain, and the water a second later.
    CHECK_FALSE(at[story::weather_stops].holds_memory);
    CHECK(at[story::weather_stops + 2].passes == names{"preskin_records", "weld_apply", "wetness_tick"});
    CHECK(at[story::weather_stops + 2].of[story::bystander].water > 0.02);
    CHECK(at[story::frames - 1].passes == names{"preskin_records", "weld_apply"});
    for (const avatar_figures& last : at[story::frames - 1].of) CHECK(last.water == 0);
    CHECK(at[story::frames - 1].white_pixels < at[story::rain_starts - 1].white_pixels / 10);
}

}  // namespace

TEST_CASE("the crowd's frames match the C++, and tell the story") {
    const recording figures;
    snow_falls(figures);
    the_umbrella_opens(figures);
    one_runs(figures);
    one_changes_lod(figures);
    a_visitor_keeps_its_snow(figures);
    the_weather_stops(figures);
}

}  // namespace rigcoat::example
