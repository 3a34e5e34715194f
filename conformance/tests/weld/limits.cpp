#include "operations/weld/limits.hpp"

#include "operations/weld/nudged.hpp"
#include "operations/weld/oracle.hpp"
#include "operations/weld/tubes.hpp"
#include "tests/weld/scenes.hpp"
#include "tests/weld/seam_bodies.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

/// The headers' list, which must be the oracle's.
weld_list agreed_list(const buffers& request) {
    const weld_seams seams = seams_between(requested_meshes(request), request.one<weld_options>("options"));
    const bool agree = weld_oracle::discover(request) ==
                       expectation().exact("list", encode_weld_list(seams.list)).exact("pairs", seams.pairs);
    CHECK(agree);
    return seams.list;
}

/// What a list does, apart from its shares and from how many copies each point has.
std::vector<std::size_t> outline_of(const buffers& request) {
    const std::vector<grid_mesh> meshes = requested_meshes(request);
    const weld_list list = agreed_list(request);
    const std::vector<std::uint32_t> words = encode_weld_list(list);
    std::vector<std::size_t> found;
    for (std::size_t g = 0; g < list.groups().size(); ++g) {
        const auto members = list.members(list.groups()[g]);
        std::set<std::pair<std::uint32_t, weld_position>> points;
        for (const auto [m, v] : members) points.emplace(m, meshes[m].vertices[v].position);
        const bool has_extras = words[3 + 2 * g] >> 20 != 0;
        found.insert(found.end(), {list.groups()[g].welds, members[0].mesh, points.size(), has_extras});
    }
    return found;
}

}  // namespace

TEST_CASE("each limit of the rule lies where its two cases have it",
          "[weld][oracle][WELD-28][WELD-31][WELD-35]") {
    for (const weld_cases::limit& one : weld_cases::limits()) {
        CAPTURE(one.name);
        CHECK(outline_of(one.request(one.last)) != outline_of(one.request(one.last + 1)));
    }
}

TEST_CASE("each nudged avatar's list changes between its two cases", "[weld][oracle][WELD-40]") {
    for (const weld_cases::nudged_limit& one : weld_cases::nudged_limits()) {
        CAPTURE(one.seed);
        const auto words = [&](int amount) {
            return encode_weld_list(agreed_list(weld_cases::nudged_avatar(one.seed, amount)));
        };
        CHECK(words(one.last) != words(one.last + 1));
    }
}

TEST_CASE("discovery equals the oracle on piles of tubes", "[weld][oracle][WELD-40]") {
    std::size_t groups = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        generator random(seed);
        const weld_options other{random.real(0, 0.002), random.real(0, 0.4), random.real(0, 0.3),
                                 random.real(0, 1.2), random.real(0.5, 1)};
        const std::vector<grid_mesh> pile = tube_pile(random, random.between(2, 4));
        groups += agreed_list(discover_request(pile, seed % 4 == 0 ? other : weld_options{})).groups().size();
    }
    CHECK(groups > 1000);
}

TEST_CASE("discovery equals the oracle on whole bodies", "[weld][oracle][WELD-40]") {
    const modular_extras all{true, true, true, true, true, true};
    for (const modular_options& options : {modular_options{seam_kind::flange,
                                                           seam_kind::staggered,
                                                           seam_kind::overlap,
                                                           seam_kind::capped,
                                                           {},
                                                           2,
                                                           1,
                                                           1,
                                                           false,
                                                           all},
                                           modular_options{.neck = seam_kind::unequal,
                                                           .midline = seam_kind::unequal,
                                                           .segments = 1,
                                                           .sliders = 1,
                                                           .fitted = true}}) {
        const character who = make_modular_body(options).who;
        CHECK(agreed_list(discover_request(grid_meshes(who, node_pose(who)))).groups().size() > 50);
    }
}

}  // namespace rigcoat::conformance::weld_tests
