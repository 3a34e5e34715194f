#include <fstream>

#include <rigcoat/cor.hpp>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "inspect/report.hpp"
#include "inspect/weld.hpp"
#include "tests/weld/scenes.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

/// Skins the frame again, about centres of rotation that are baked for the whole character.
class cor_skinner {
public:
    explicit cor_skinner(const character& who) : who_(who) {
        std::vector<cor_part> parts;
        for (const mesh& part : who.meshes)
            parts.push_back({part.weights, part.positions, part.indices, part.skeleton,
                             glm::mat4(bind_transform(who, part))});
        baked_ = *bake_cor_offsets(parts);
        REQUIRE(baked_.statistics.nonzero > 0);
    }

    void skin(weld_frame& frame, const pose& now, const pose& before) const {
        const std::vector<weld_target> targets = targets_of(frame);
        for (std::size_t m = 0; m < targets.size(); ++m) {
            const mesh& part = who_.meshes[m];
            if (part.skinned)
                REQUIRE(skin_cor(targets[m].vertices, part.input(), baked_.offsets[m], bones(part, now),
                                 bones(part, before))
                            .ok());
        }
    }

private:
    static std::vector<cor_bone> bones(const mesh& part, const pose& nodes) {
        std::vector<cor_bone> out(part.skeleton.size());
        REQUIRE(write_cor_bones(out, palette(part, nodes)).ok());
        return out;
    }

    const character& who_;
    baked_cor baked_;
};

/// How many members differ, in any bit, from their group's first in a stream that the group welds.
int unequal_members(const weld_frame& frame, const weld_list& list) {
    int unequal = 0;
    for (const weld_group& group : list.groups()) {
        const auto differ = [&](const std::vector<glm::vec3>& stream) {
            std::set<bytes> values;
            for (const auto [m, v] : list.members(group))
                values.insert(buffer_value(stream[frame.slots[m].first_vertex + v]).data);
            return static_cast<int>(values.size()) - 1;
        };
        if ((group.welds & weld_group::positions) != 0)
            unequal += differ(frame.positions) + differ(frame.previous_positions);
        if ((group.welds & weld_group::normals) != 0) unequal += differ(frame.normals);
    }
    return unequal;
}

/// The seams must open by at least this much without the weld, under each kind of skinning, and close with
/// it.
void check_seams_close(const character& who, double least_gap_mm) {
    const pose rest = node_pose(who);
    const weld_list list = seams_between(grid_meshes(who, rest)).list;
    const cor_skinner about_centres(who);
    const std::vector<named_pose> poses = sample_poses(who, 12);
    for (const bool cor : {false, true}) {
        double gap_mm = 0;
        for (std::size_t p = 0; p < poses.size(); ++p) {
            const pose &now = poses[p].nodes, &before = poses[(p + 1) % poses.size()].nodes;
            weld_frame frame = skinned_frame(who, now, before);
            if (cor) about_centres.skin(frame, now, before);
            for (const weld_group& group : list.groups())
                gap_mm = std::max(gap_mm, 1000 * group_gap(frame, list.members(group)));
            REQUIRE(apply_weld(targets_of(frame), list).ok());
            CHECK(unequal_members(frame, list) == 0);
        }
        CAPTURE(who.name, cor);
        CHECK(gap_mm > least_gap_mm);
    }
}

}  // namespace

TEST_CASE("the mannequin's seams open without the weld and close with it", "[weld][WELD-16][WELD-17]") {
    check_seams_close(make_mannequin({.hat = false, .detail = 1}), 0.2);
}

TEST_CASE("real seams open without the weld and close with it", "[weld][.corpus][WELD-16][WELD-17]") {
    check_seams_close(load_character(corpus_file("forms/horse3_mismatch.glb")), 5);
    check_seams_close(load_character(corpus_file("forms/mixed_outfit.glb")), 0.2);
}

TEST_CASE("group counts match an independent reader's", "[weld][.corpus][WELD-12]") {
    const auto expected = nlohmann::json::parse(std::ifstream(corpus_file("expected.json")));
    REQUIRE(!expected.empty());
    for (const auto& [file, counts] : expected.items()) {
        const character who = load_character(corpus_file(file));
        INFO(file);
        // That reader pairs points at rest, and so misses 11 of the 94 that this horse's cuts have.
        const std::size_t wanted =
            counts["weld_groups"].get<std::size_t>() + (file == "forms/horse3_mismatch.glb" ? 11 : 0);
        CHECK(seams_between(grid_meshes(who, node_pose(who))).position_groups == wanted);
    }
}

TEST_CASE("inspect reports the seams, their gaps and the pairs that it left", "[weld][inspect]") {
    subject what = make_subject(make_mannequin({.detail = 1}), 6);
    const auto figures = [&] {
        report out;
        add_to_report(out, what, inspect_weld(what));
        return out.figures["weld"];
    };
    const weld_findings found = inspect_weld(what);
    CHECK(found.marks.size() == 64);
    CHECK(figures()["groups"] == 64);
    CHECK(figures()["gap_before_mm"] > 0.2);
    CHECK(figures()["gap_after_mm"] == 0);
    CHECK(figures()["rejected"]["layered"] == 0);

    // A second head, worn over the first, lies on the same side of the neck.
    what.who.meshes.push_back(what.who.meshes[1]);
    CHECK(figures()["groups"] == 64);
    CHECK(figures()["rejected"]["layered"] > 0);
    CHECK(figures()["rejected"]["group_conflict"] == figures()["rejected"]["layered"]);

    for (glm::dmat4& joint : what.rest) joint[3].x += 2000;
    CHECK(figures()["groups"] == 0);
    CHECK_THAT(figures()["error"].get<std::string>(), says("1024 m"));
}

}  // namespace rigcoat::conformance::weld_tests
