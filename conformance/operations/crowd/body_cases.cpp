// Stories of the weld and the skinning, with every list at an offset of its own and something else before it.
#include <algorithm>
#include <bit>
#include <cmath>

#include <rigcoat/cor/passes.hpp>
#include <rigcoat/crowd/detail/weld_pass.hpp>

#include "operations/crowd/cases.hpp"
#include "operations/crowd/story_writer.hpp"
#include "operations/weights/runs_oracle.hpp"
#include "operations/weld/requests.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::crowd_cases {
namespace {

using words = std::vector<std::uint32_t>;
using floats = std::vector<float>;

template <class T>
std::uint32_t count_of(const std::vector<T>& all) {
    return static_cast<std::uint32_t>(all.size());
}

floats about(generator& random, std::initializer_list<double> centre, double reach) {
    floats all;
    for (const double x : centre) all.push_back(random.real(x - reach, x + reach));
    return all;
}

floats unit_about(generator& random, std::initializer_list<double> centre) {
    floats all = about(random, centre, 0.3);
    double squares = 0;
    for (const double x : all) squares += x * x;
    for (float& x : all) x = static_cast<float>(x / std::sqrt(squares));
    return all;
}

/// A position, a normal and a tangent, which are far from the weld's thresholds.
std::array<floats, 3> some_vertex(generator& random) {
    std::array vertex{about(random, {0, 1, 0}, 0.5), unit_about(random, {0, 0, 1}),
                      unit_about(random, {1, 0, 0})};
    vertex[2].push_back(random.below(2) == 0 ? 1.0F : -1.0F);
    return vertex;
}

/// A list whose groups take each kind in turn, and the vertices that they leave each mesh with.
struct made_list {
    std::vector<loose_group> groups;
    std::vector<weld_stamp> stamps;

    made_list(generator& random, std::uint32_t meshes, std::uint32_t count) {
        for (std::uint32_t m = 0; m < meshes; ++m) stamps.push_back({random.next(), 1});
        for (std::uint32_t g = 0; g < count; ++g) groups.push_back(group(random, g));
    }

    weld_member take(std::uint32_t mesh) { return {mesh, stamps[mesh].vertex_count++}; }

    loose_group group(generator& random, std::uint32_t g) {
        const std::uint32_t first = g % (count_of(stamps) - 1), kind = g < 12 ? g % 6 : 0;
        if (kind == 3 || kind == 5) {
            return {static_cast<std::uint16_t>(kind == 3 ? 12 : 4),
                    {take(first + 1), take(first + 1), take(first + 1), take(first)},
                    {{random.below(32768), random.below(32768)}}};
        }
        loose_group made{std::array<std::uint16_t, 5>{3, 1, 2, 0, 3}[kind], {take(first), take(first + 1)}};
        if (kind == 1) made.extras.push_back({1 + 65536 * random.below(65536), take(first + 1).vertex});
        for (std::uint32_t m = first + 1; kind == 4 && m < stamps.size(); ++m)
            made.members.push_back(take(m));
        return made;
    }
};

struct weld_scene {
    struct wearer {
        std::uint32_t list = 0;
        std::uint32_t hidden = 0, stale = 0;  ///< a bit for each mesh
    };
    std::vector<std::array<std::uint32_t, 2>> lists;  ///< each one's counts of meshes and groups
    std::vector<wearer> wearers;
    std::uint32_t streams = preskin_normals;
    story_writer::workgroups workgroups{};  ///< along x and z, where not 0
    std::uint32_t seed = 1;
};

buffers weld_story(const weld_scene& scene) {
    generator random(scene.seed);
    std::vector<made_list> lists;
    words entries, first_entries;
    std::uint32_t most_groups = 1, vertices = 0;
    for (const auto& [meshes, groups] : scene.lists) {
        append(entries, {~0U, ~0U});
        first_entries.push_back(count_of(entries) / 2);
        const made_list& list = lists.emplace_back(random, meshes, groups);
        append(entries, list_words(list.groups, list.stamps));
        most_groups = std::max(most_groups, groups);
    }
    // One more wearer is in the buffers but past the count. The jobs run against the order of their slots.
    std::vector<weld_scene::wearer> wearers = scene.wearers;
    wearers.push_back({static_cast<std::uint32_t>(lists.size() - 1)});
    std::vector<detail::weld_crowd_job> jobs(wearers.size());
    std::vector<weld_slot> slots;
    for (std::size_t n = wearers.size(); n-- > 0;) {
        const auto [number, hidden, stale] = wearers[n];
        const made_list& list = lists[number];
        slots.push_back({0, 1, 1, 0});
        jobs[n] = {first_entries[number], count_of(list.groups), count_of(list.stamps), count_of(slots)};
        for (std::size_t m = 0; m < list.stamps.size(); ++m) {
            const auto [generation, count] = list.stamps[m];
            const std::uint32_t changed = (stale >> m & 1) != 0 ? (generation ^ 0x80000000U) | 1 : generation;
            slots.push_back({++vertices, count, changed, (hidden >> m & 1) << 8 * (n % 4)});
            vertices += count;
        }
    }
    std::array<floats, 3> streams;
    for (std::uint32_t v = 0; v < vertices; ++v) {
        const auto vertex = some_vertex(random);
        for (std::size_t k = 0; k < 3; ++k) append(streams[k], vertex[k]);
    }

    // A small scene also binds the streams that must not be touched.
    const std::uint32_t bound = vertices < 40 ? preskin_normals | preskin_tangents : scene.streams;
    story_writer out;
    const auto stream = [&](std::size_t k) {
        if (k != 0 && (bound & k) == 0) return crowd_buffer{};
        const crowd_buffer made = out.make_with(streams[k]);
        out.read_floats(made, 0, 4 * streams[k].size());
        return made;
    };
    const detail::weld_crowd_buffers<crowd_buffer> b{
        out.make_with(entries), out.make_with(slots), stream(0), stream(1), out.make_with(jobs), stream(2)};
    story_command& pass =
        out.dispatch(detail::weld_crowd_pass(b, {count_of(scene.wearers), bound}, most_groups));
    pass.words[1] = scene.streams;
    pass.workgroups[1] = scene.streams == 0 ? 1 : 2;
    for (const std::size_t axis : {0U, 2U}) {
        if (scene.workgroups[axis] != 0) pass.workgroups[axis] = scene.workgroups[axis];
    }
    return out.request();
}

struct skin_scene {
    struct frame {
        std::uint32_t wearers = 1;  ///< the first so many are skinned
        std::uint32_t streams = preskin_normals;
        normal_rule rule = normal_rule::per_joint;
    };
    std::vector<std::array<std::uint32_t, 3>> runs;  ///< each one's vertices and slots, and 1 if it is loose
    std::vector<frame> frames;
    bool welded = false;
    std::uint32_t seed = 1;
};

/// Several wearers of one mesh.
class skin_story {
public:
    skin_story(const skin_scene& scene, bool about_centres)
        : random_(scene.seed), about_centres_(about_centres) {
        for (const auto& [count, n, loose] : scene.runs)
            vertices_ += count, joints_ = std::max(joints_, n + 1);
        for (const skin_scene::frame& each : scene.frames) wearers_ = std::max(wearers_, each.wearers);
        add_mesh(scene);
        const std::size_t outputs = first_output(wearers_);
        b_.palettes = out_.make(std::size_t{64} * (2 * wearers_ * joints_ + 3));
        for (crowd_buffer* stream : {&b_.positions, &b_.normals, &b_.tangents})
            *stream = out_.make_zeros(16 * outputs);
        for (std::size_t n = 0; n < scene.frames.size(); ++n) {
            if (n != 0) out_.end_plan();
            skin(scene.frames[n], n % 2 == 1);
            if (scene.welded) weld(scene.frames[n]);
            read(outputs);
        }
    }

    buffers request() { return out_.request(); }

private:
    [[nodiscard]] std::uint32_t first_output(std::uint32_t wearer) const {
        return 1 + wearer * (vertices_ + 1);
    }

    void add_mesh(const skin_scene& scene) {
        std::vector<weights_oracle::plain_run> runs;
        for (const auto& [count, n, loose] : scene.runs) {
            weights_oracle::plain_run& run = runs.emplace_back(weights_oracle::plain_run{loose != 0, {}});
            for (std::uint32_t v = 0, first = random_.below(joints_); v < count; ++v, first += loose) {
                weights_oracle::slots& slots = run.vertices.emplace_back();
                for (std::uint32_t k = 0; k < n; ++k)
                    slots.push_back({(first + k) % joints_, 1 + random_.below(65535 / n)});
            }
        }
        const words own = weights_oracle::write_runs(runs);
        std::vector<worn_runs> worn;
        for (std::uint32_t n = 0; n < wearers_; ++n)
            worn.push_back({own, 3, 2, first_output(n), n * joints_});
        std::vector<run_batch> batches(run_batch_count(worn));
        if (!write_run_batches(batches, worn)) throw std::logic_error("a story's runs make no batches");
        batches_each_ = count_of(batches) / wearers_;
        b_.batches = out_.make_with(batches);
        b_.runs = out_.make(12 + 4 * own.size());
        out_.upload(b_.runs, 12, own);

        floats rest;
        for (std::uint32_t v = 0; v < vertices_; ++v) {
            for (const floats& stream : some_vertex(random_)) append(rest, stream);
            rest.push_back(std::bit_cast<float>(random_.below(1U << 24) | 100U << 24));
        }
        b_.rest = out_.make(4 * rest.size() + 92);
        out_.upload(b_.rest, 92, rest);
    }

    /// A matrix or a sheared bone, not far from the identity.
    floats some_joint() {
        if (!about_centres_) return about(random_, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, 0.2);
        floats bone = unit_about(random_, {0, 0, 0, 2});
        floats rows = about(random_, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, 0.1);
        rows[4] = rows[1], rows[8] = rows[2], rows[9] = rows[6];
        append(bone, rows);
        return bone;
    }

    /// The two halves of the palettes take turns.
    void skin(const skin_scene::frame& frame, bool odd) {
        const std::uint32_t start = odd ? 3 + wearers_ * joints_ : 1;
        floats palettes;
        for (std::uint32_t j = 0; j < frame.wearers * joints_; ++j) append(palettes, some_joint());
        out_.upload(b_.palettes, std::size_t{start} * (about_centres_ ? 64 : 48), palettes);
        const preskin_runs_constants constants{frame.wearers * batches_each_,
                                               preskin_normals | preskin_tangents,
                                               frame.rule,
                                               start,
                                               0,
                                               {4, 44},
                                               {16, 44},
                                               {28, 44},
                                               {44, 44}};
        // The streams that are not asked for are bound all the same, and must not be touched.
        story_command& pass =
            out_.dispatch(about_centres_ ? *cor_preskin_runs_pass<cor_sheared_bone>(b_, constants)
                                         : *preskin_runs_pass(b_, constants));
        pass.words[1] = frame.streams;
    }

    /// Each wearer's first vertex is welded to its second, as if they were two meshes.
    void weld(const skin_scene::frame& frame) {
        std::vector<weld_slot> slots;
        std::vector<detail::weld_crowd_job> jobs;
        for (std::uint32_t n = 0; n < frame.wearers; ++n) {
            jobs.push_back({0, 1, 2, count_of(slots)});
            append(slots, {{first_output(n), 1}, {first_output(n) + 1, 1}});
        }
        const detail::weld_crowd_buffers<crowd_buffer> b{
            out_.make_with(list_words({{3, {{0, 0}, {1, 0}}}}, {{0, 1}, {0, 1}})),
            out_.make_with(slots),
            b_.positions,
            b_.normals,
            out_.make_with(jobs),
            b_.tangents};
        const std::uint32_t streams = (frame.streams & preskin_normals) != 0 ? frame.streams : 0;
        out_.dispatch(detail::weld_crowd_pass(b, {frame.wearers, streams}, 1));
        for (const crowd_buffer each : {b.lists, b.slots, b.jobs}) out_.free(each);
    }

    void read(std::size_t outputs) {
        for (const crowd_buffer stream : {b_.positions, b_.normals})
            out_.read_floats(stream, 0, 12 * outputs);
        out_.read_floats(b_.tangents, 0, 16 * outputs);
    }

    generator random_;
    bool about_centres_;
    std::uint32_t vertices_ = 0, joints_ = 0, wearers_ = 0, batches_each_ = 0;
    story_writer out_;
    preskin_runs_buffers<crowd_buffer> b_;
};

}  // namespace

std::vector<test_case> weld() {
    const std::vector<weld_scene::wearer> five{{1}, {0}, {1}, {1}, {0}};
    return {
        {"one-job", {"CROWD-7", "CROWD-3"}, weld_story({{{2, 1}}, {{0}}})},
        {"positions-alone", {"CROWD-8"}, weld_story({{{2, 3}}, {{0}}, 0})},
        {"tangents", {"CROWD-8", "WELD-44"}, weld_story({{{2, 3}}, {{0}}, 3})},
        {"jobs-share-lists", {"CROWD-7"}, weld_story({{{3, 6}, {2, 1}}, {{1}, {0}, {1}}, 3})},
        {"hidden-slots", {"CROWD-7", "WELD-18"}, weld_story({{{3, 5}, {2, 1}}, {{0, 1}, {0, 4}}, 0})},
        {"stale-slots", {"CROWD-7", "WELD-18"}, weld_story({{{3, 2}, {2, 1}}, {{0, 0, 1}, {0, 4, 4}, {1}}})},
        {"fewer-workgroups-than-jobs", {"CROWD-8"}, weld_story({{{2, 2}, {2, 1}}, five, 0, {1, 0, 2}})},
        {"more-workgroups-than-jobs", {"CROWD-8"}, weld_story({{{2, 1}}, {{0}, {0}}, 1, {3, 0, 4}})},
        {"fewer-workgroups-than-groups", {"CROWD-8"}, weld_story({{{2, 66}, {2, 1}}, {{0}}, 0, {1, 0, 1}})},
        {.name = "large-lists",
         .requirements = {"CROWD-7", "CROWD-8"},
         .inputs = weld_story({{{6, 300}, {3, 70}}, {{0}, {1, 2}, {0, 8, 2}, {1}}, 3, {2, 0, 3}}),
         .generated = true},
        {.name = "many-jobs",
         .requirements = {"CROWD-7"},
         .inputs = weld_story({{{2, 1}}, std::vector<weld_scene::wearer>(300), 1}),
         .generated = true},
    };
}

buffers random_weld(choices& draw) {
    weld_scene scene;
    scene.lists = draw.list(1, 3, [&] { return std::array{2 + draw.below(5), draw.wide(1, 140)}; });
    scene.wearers = draw.list(1, 6, [&] {
        return weld_scene::wearer{draw.below(scene.lists.size()), draw.one_in(3) ? draw.below(64) : 0,
                                  draw.one_in(4) ? draw.below(64) : 0};
    });
    scene.streams = draw.pick({0U, 1U, 3U});
    scene.workgroups = {draw.below(4), 0, draw.below(8)};
    scene.seed = draw.bits();
    return weld_story(scene);
}

std::vector<test_case> bodies(bool about_centres) {
    const auto told = [&](const skin_scene& scene) { return skin_story(scene, about_centres).request(); };
    const std::string pass = about_centres ? "COR-29" : "SKIN-16";
    return {
        {"one-avatar", {"CROWD-3", pass}, told({{{2, 2, 0}}, {{}}})},
        {"constants-change-between-plans",
         {"CROWD-3", "CROWD-13"},
         told({{{2, 2, 0}}, {{2, 1, normal_rule::blended}, {1, 3, normal_rule::inverse_transpose}, {2, 2}}})},
        {"every-kind-of-run",
         {pass, "SKIN-15"},
         told({{{2, 4, 0}, {2, 3, 1}, {2, 5, 0}, {1, 1, 0}}, {{1, 0}}})},
        {"skinned-and-welded", {"CROWD-12", "CROWD-4"}, told({{{3, 2, 0}}, {{2, 3}, {1, 0}}, true})},
        {.name = "several-batches",
         .requirements = {pass, "SKIN-15"},
         .inputs = told({{{95, 1, 0}, {32, 3, 0}, {2, 16, 1}, {500, 2, 1}, {40, 9, 0}}, {{2, 3}}, true}),
         .generated = true},
    };
}

buffers random_bodies(choices& draw, bool about_centres) {
    skin_scene scene;
    scene.runs =
        draw.list(2, 20, [&] { return std::array{draw.wide(1, 40), draw.wide(1, 16), draw.below(2)}; });
    scene.frames = draw.list(1, 3, [&] {
        return skin_scene::frame{1 + draw.below(3), draw.below(4), static_cast<normal_rule>(draw.below(3))};
    });
    scene.welded = draw.one_in(2);
    scene.seed = draw.bits();
    return skin_story(scene, about_centres).request();
}

}  // namespace rigcoat::conformance::crowd_cases
