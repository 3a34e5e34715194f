#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include <rigcoat/cor/bake.hpp>
#include <rigcoat/crowd/cpu.hpp>

#include "operations/cor/oracle.hpp"
#include "operations/crowd/director.hpp"
#include "operations/crowd/oracle.hpp"
#include "operations/skin/oracle.hpp"
#include "operations/weights/runs_oracle.hpp"

namespace rigcoat::conformance {

/// What the engine had said when it planned a frame.
struct story_frame {
    std::vector<actor> actors;
    std::array<crowd_mesh, wardrobe::count> meshes;
    std::size_t budget;
    bool caught_up;

    explicit story_frame(const director& engine)
        : actors(engine.planned()),
          meshes(engine.meshes()),
          budget(engine.budget()),
          caught_up(engine.caught_up()) {}
};

/// What each frame must draw (CROWD-14 to CROWD-17), from the engine's own words: the oracles skin each
/// garment, and the seams are those that the wardrobe was made with. It throws at the first fault.
class story_model {
public:
    explicit story_model(const story_setting& setting) : setting_(setting), clothes_(setting.options.up) {}

    /// How often each kind of check has had something to judge.
    std::map<std::string, std::size_t> seen;

    void check(const story_frame& said, const crowd_plan& plan, const crowd_cpu& ran) {
        expect(plan.bodies.size() == said.actors.size(), "there is not a body for each avatar");
        std::map<std::uint32_t, remembered> now;
        std::map<std::uint32_t, std::uint32_t> ranges;
        for (const actor& who : said.actors) {
            const crowd_body* const body = plan.find(who.handle);
            expect(body != nullptr, "an avatar has no body");
            expect(body->settled || !said.caught_up || said.budget != 0,
                   "its jobs have run, but it is not settled");
            ++seen[body->settled ? "settled" : "unsettled"];
            check_draws(said, who, *body, ran);
            now[who.handle.generation] = check_vertices(who, *body, ran);
            for (const crowd_draw& draw : body->draws)
                expect(ranges.emplace(draw.first_vertex, draw.vertex_count).second,
                       "two draws start together");
        }
        std::uint32_t end = 0;
        for (const auto& [first, count] : ranges) {
            expect(first >= end && first % 4 == 0, "a draw overlaps another, or is not aligned");
            end = first + count;
        }
        last_ = std::move(now);
    }

private:
    struct vertex {
        glm::vec3 position{0}, normal{0};
        glm::vec4 tangent{0};
    };
    /// A body's vertices, draw after draw, as they are with open seams and with closed ones.
    using figure = std::vector<std::array<vertex, 2>>;

    struct remembered {
        actor who;
        bool settled = false;
        std::vector<std::array<std::uint32_t, 5>> draws{};
        std::vector<glm::vec3> positions{};
    };

    static void expect(bool holds, const std::string& fault) {
        if (!holds) throw std::runtime_error(fault);
    }

    static bool same_bits(const std::vector<glm::vec3>& a, const std::vector<glm::vec3>& b) {
        return to_bytes(a) == to_bytes(b);
    }

    [[nodiscard]] const garment_mesh& mesh_of(const actor::worn& part) const {
        return clothes_.garments[part.garment].lods[part.lod];
    }

    [[nodiscard]] std::vector<actor::worn> shown(const actor& who) const {
        std::vector<actor::worn> parts = who.outfit;
        std::erase_if(
            parts, [&](const actor::worn& part) { return part.hidden || mesh_of(part).positions.empty(); });
        return parts;
    }

    void check_draws(const story_frame& said, const actor& who, const crowd_body& body,
                     const crowd_cpu& ran) const {
        const std::vector<actor::worn> parts = shown(who);
        expect(body.draws.size() == parts.size(), "there is not a draw for each mesh that is shown");
        for (std::size_t m = 0; m < parts.size(); ++m) {
            const crowd_draw& draw = body.draws[m];
            expect(draw.mesh == said.meshes[parts[m].garment] && draw.lod == parts[m].lod &&
                       draw.vertex_count == mesh_of(parts[m]).positions.size(),
                   "a draw is of the wrong mesh");
            expect(std::ranges::equal(ran.indices(draw), mesh_of(parts[m]).indices),
                   "a draw has the wrong indices");
        }
    }

    /// The wardrobe's own, or those of a bake of everything that the avatar wears.
    std::vector<cor_offset> offsets_of(const actor& who, const actor::worn& part) {
        if (!setting_.bakes || part.garment == wardrobe::hat) return mesh_of(part).offsets;
        const auto part_of = [&](std::size_t garment, std::uint32_t lod) {
            const conformance::garment& piece = clothes_.garments[garment];
            const garment_mesh& mesh = piece.lods[lod];
            const glm::mat4 placement = clothes_.rest_joints(1)[piece.skeleton[0]] * piece.inverse_bind[0];
            return cor_part{mesh.records, mesh.positions, mesh.indices, piece.skeleton, placement, {},
                            {},           mesh.runs};
        };
        std::set<std::size_t> outfit;
        for (const actor::worn& each : who.outfit) outfit.insert(each.garment);
        outfit.erase(wardrobe::hat);
        std::vector<cor_offset>& baked = bakes_[{outfit, part.garment, part.lod}];
        if (!baked.empty()) return baked;
        if (!fields_.contains(outfit)) {
            std::vector<cor_part> surface;
            for (const std::size_t garment : outfit) surface.push_back(part_of(garment, 0));
            fields_.emplace(outfit, *bake_cor_field(surface));
        }
        const std::array one{part_of(part.garment, part.lod)};
        return baked = bake_cor_offsets(fields_.at(outfit), one)->offsets[0];
    }

    std::vector<vertex> skinned(const actor& who, const actor::worn& part,
                                const std::vector<glm::mat4>& joints) {
        const garment& piece = clothes_.garments[part.garment];
        const garment_mesh& mesh = mesh_of(part);
        const bool about_centres = setting_.options.skinning != nullptr;
        std::vector<float> rows;
        std::vector<cor::exact_bone> bones;
        for (std::size_t j = 0; j < piece.skeleton.size(); ++j) {
            const glm::dmat4 m = glm::dmat4(joints[piece.skeleton[j]]) * glm::dmat4(piece.inverse_bind[j]);
            for (int k = 0; k < 12; ++k) rows.push_back(static_cast<float>(m[k % 4][k / 4]));
            if (about_centres) bones.push_back(cor::exact_decomposition(m));
        }
        std::vector<weights_oracle::plain_run> runs;
        for (const weights_oracle::slots& each : mesh.influences) runs.push_back({false, {each}});
        const auto swelling = part.swellings.find(part.lod);
        const buffers in{
            {"runs", weights_oracle::write_runs(runs)},
            {"meshes", bytes{}},
            {"positions",
             swelling != part.swellings.end() ? swollen(mesh, swelling->second) : mesh.positions},
            {"normals", mesh.normals},
            {"tangents", mesh.tangents.empty() ? std::vector(runs.size(), glm::vec4(0)) : mesh.tangents},
            {"offsets", offsets_of(who, part)},
            {"palette", rows},
            {"bones", cor::stored_bones(bones, true)},
            {"previous_palette", bytes{}},
            {"previous_bones", bytes{}},
            {"normal_rule", static_cast<std::uint32_t>(setting_.options.normals)}};
        const expectation expected =
            about_centres ? cor::expect_skinned(in, true) : skin_oracle::expect_linear(in);
        const auto middle = [&](const char* name) {
            return to_bytes(crowd_oracle::bounds_of(expected, name).values);
        };
        const auto positions = from_bytes<glm::vec3>(middle("positions")),
                   normals = from_bytes<glm::vec3>(middle("normals"));
        const auto tangents = from_bytes<glm::vec4>(middle("tangents"));
        std::vector<vertex> all;
        for (std::size_t v = 0; v < positions.size(); ++v)
            all.push_back({positions[v], normals[v], tangents[v]});
        return all;
    }

    figure posed(const actor& who, const std::vector<glm::mat4>& joints) {
        figure all;
        std::map<int, std::size_t> first_side;
        for (const actor::worn& part : shown(who)) {
            const std::vector<vertex> own = skinned(who, part, joints);
            for (std::size_t v = 0; v < own.size(); ++v) {
                all.push_back({own[v], own[v]});
                const int seam = mesh_of(part).seams[v];
                if (seam < 0 || !setting_.options.weld || first_side.emplace(seam, all.size() - 1).second)
                    continue;
                const vertex other = all[first_side[seam]][0];
                for (vertex* side : {&all.back()[1], &all[first_side[seam]][1]}) {
                    side->position = (other.position + own[v].position) / 2.0F;
                    side->normal = glm::normalize(other.normal + own[v].normal);
                    const glm::vec3 along(side->tangent);
                    if (along == glm::vec3(0)) continue;
                    side->tangent = {glm::normalize(along - side->normal * glm::dot(side->normal, along)),
                                     side->tangent.w};
                }
            }
        }
        return all;
    }

    /// Until an avatar is settled each seam may be open, and its centres may be another outfit's or none.
    template <class Vector>
    void expect_near(const char* what, const std::vector<Vector>& got, const figure& wanted,
                     Vector vertex::* member, bool settled) {
        const bool is_position =
            static_cast<const void*>(&(wanted.front()[0].*member)) == &wanted.front()[0].position;
        const float reach = !is_position ? 1e-3F : settled || !setting_.bakes ? 1e-5F : 2e-3F;
        for (std::size_t v = 0; v < got.size(); ++v) {
            const float open = glm::distance(got[v], wanted[v][0].*member),
                        closed = glm::distance(got[v], wanted[v][1].*member);
            if (closed <= reach && open > reach) ++seen[std::string("welded ") + what];
            if (closed <= reach || (!settled && open <= reach)) continue;
            std::ostringstream fault;
            fault << "the " << what << " of vertex " << v << " is " << closed << " from the model's, and "
                  << open << " from that without a weld";
            throw std::runtime_error(fault.str());
        }
    }

    remembered check_vertices(const actor& who, const crowd_body& body, const crowd_cpu& ran) {
        remembered now{who, body.settled};
        std::vector<glm::vec3> previous, normals;
        std::vector<glm::vec4> tangents;
        const auto gather = [](auto& to, auto view) {
            for (std::size_t v = 0; v < view.size(); ++v) to.push_back(view[v]);
        };
        for (const crowd_draw& draw : body.draws) {
            now.draws.push_back(
                {draw.mesh.generation, draw.lod, draw.first_vertex, draw.first_index, draw.index_count});
            gather(now.positions, ran.positions(draw));
            gather(previous, ran.previous_positions(draw));
            gather(normals, ran.normals(draw));
            gather(tangents, ran.tangents(draw));
        }
        const auto last = last_.find(who.handle.generation);
        expect(body.placement == who.place.placement &&
                   body.previous_placement == (who.cut ? who : last->second.who).place.placement,
               "a placement is wrong");
        expect(body.redrawn || (last != last_.end() && last->second.draws == now.draws),
               "its draws have changed unsaid");
        expect(body.moved || (last != last_.end() && same_bits(now.positions, last->second.positions)),
               "it has moved unsaid");
        const figure wanted = posed(who, who.joints);
        if (wanted.empty()) return now;
        expect(now.positions.size() == wanted.size() && normals.size() == wanted.size(),
               "a stream is missing");
        expect(previous.size() == (setting_.options.motion_vectors ? wanted.size() : 0),
               "previous positions are not as asked");
        const auto has_tangents = [&](const actor::worn& part) { return !mesh_of(part).tangents.empty(); };
        expect(setting_.options.tangents ? !tangents.empty() || std::ranges::none_of(shown(who), has_tangents)
                                         : tangents.empty(),
               "tangents are not as asked");
        expect_near("position", now.positions, wanted, &vertex::position, body.settled);
        expect_near("normal", normals, wanted, &vertex::normal, body.settled);
        expect_near("tangent", tangents, wanted, &vertex::tangent, body.settled);
        if (!previous.empty() && who.cut) {
            ++seen["cut"];
            expect(same_bits(previous, now.positions), "it shows motion across a cut");
        } else if (!previous.empty()) {
            check_previous(who, body, previous, last->second);
        }
        return now;
    }

    void check_previous(const actor& who, const crowd_body& body, const std::vector<glm::vec3>& previous,
                        const remembered& last) {
        const bool steady = !who.altered && !body.redrawn && body.settled && last.settled;
        expect(!steady || who.touched || !body.moved, "it is skinned though nothing has changed");
        if (same_bits(previous, last.positions) && (steady || !body.redrawn)) {
            ++seen[body.moved ? "moving" : "still"];
            return;
        }
        expect(!steady, "its previous positions are not the last frame's");
        ++seen["changed"];
        expect_near("previous position", previous, posed(who, last.who.joints), &vertex::position,
                    body.settled);
    }

    story_setting setting_;
    wardrobe clothes_;
    std::map<std::uint32_t, remembered> last_;
    std::map<std::set<std::size_t>, cor_field> fields_;
    std::map<std::tuple<std::set<std::size_t>, std::size_t, std::uint32_t>, std::vector<cor_offset>> bakes_;
};

}  // namespace rigcoat::conformance
