// The cases of the mesh, and of how it rides.
#include "characters/scenes/snow.hpp"
#include "operations/snow/cases.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

/// Level snow wherever a picture has a mark, on a slope that rises along u. Each texel has a tag of its own.
sample drawn(int i, int j, const std::vector<std::string>& rows) {
    sample made{.window = {i, j, static_cast<int>(rows[0].size()), static_cast<int>(rows.size())}};
    for (const std::string& row : rows) {
        for (std::size_t k = 0; k < row.size(); ++k) {
            const auto tag = static_cast<std::uint16_t>(made.state.size() % 7);
            made.state.push_back({static_cast<std::uint16_t>(9000 + 37 * k),
                                  row[k] == '#' ? std::uint16_t{3000} : std::uint16_t{0}});
            made.support.push_back({.tag = tag});
        }
    }
    return made;
}

/// It lies across the middle of the map, and has nubs, notches, a hole and a long shallow stair.
sample ragged() {
    return drawn(121, 124,
                 {"..#.....######", "########..####", "####.######...", ".###########.#", "...###.#######",
                  "#.##.#.#####..", "..############"});
}

/// 13,184 lone texels, which have over 2^16 vertices. Only the first and the last rows have a motion.
test_case many_vertices() {
    sample studs{.window = {0, 0, 256, 103},
                 .motions = {{{65536, 0, 0, 7, 0, 65536, 0, 0, 0, 0, 65536, 900}}}};
    for (std::size_t k = 0; k < studs.window.count(); ++k) {
        const std::size_t row = k / 256;
        studs.state.push_back((k + row) % 2 == 0 ? shelter_texel{9000, 3000} : shelter_texel{});
        studs.support.push_back({.tag = row % 102 == 0 ? std::uint16_t{0} : std::uint16_t{1}});
    }
    return {.name = "count-past-16-bits",
            .requirements = {"SNOW-35", "SNOW-33"},
            .inputs = studs.ride_request(),
            .generated = true};
}

}  // namespace

buffers sample::ride_request(std::uint32_t up, std::uint32_t layer) const {
    const snow_store store{grid, window.paste(state, grid), window.paste(support, grid)};
    const snow_triangles built = make_snow_triangles(
        store, *make_snow_rules(options), static_cast<up_axis>(up), static_cast<snow_layer>(layer));
    // In whole 64ths, so that the request does not depend on how the mesher's floats were rounded.
    std::vector<float> normals;
    for (const glm::vec3& normal : built.normals)
        for (glm::length_t k = 0; k < 3; ++k)
            normals.push_back(static_cast<float>(std::lround(normal[k] * 64)) / 64);
    std::vector<shelter_motion> since;
    for (const snow_motion& motion : motions) since.push_back({motion.rows, {}});
    return {{"grid", grid},   {"window", window}, {"support", support},           {"up", up},
            {"layer", layer}, {"motions", since}, {"positions", built.positions}, {"normals", normals}};
}

std::vector<test_case> mesh_cases() {
    using indices = std::vector<std::uint32_t>;
    const auto square = [](texels state) {
        return sample{.window = {127, 127, 2, 2}, .state = std::move(state)};
    };
    // A lone texel keeps 4 visible depths, and its rim draws in by the most that it may, 13 T.
    constexpr float half = 40 * 0x1p-13F, top = 0x1p-8F, rim = 3 * 80 * 0x1p-18F;
    const std::vector<float> lone{half, half,       top,  half + rim, half, 0,          half, half + rim,
                                  0,    half - rim, half, 0,          half, half - rim, 0};
    const std::vector<std::string> whole{"SNOW-24", "SNOW-25", "SNOW-26", "SNOW-29",
                                         "SNOW-30", "SNOW-31", "SNOW-32"};
    std::vector<test_case> all{
        {"lone-texel",
         whole,
         row_of({{8192, 5000}}).mesh_request(1),
         {{"positions", lone}, {"indices", indices{2, 0, 1, 3, 0, 2, 4, 0, 3, 1, 0, 4}}}},
        {"y-up", {"SNOW-24", "SNOW-26"}, row_of({{8192, 1024}}).mesh_request(0)},
        {"under-layer",
         {"SNOW-24"},
         row_of({{20000, 5000, 8192, 1024}, {20000, 5000}}).mesh_request(1, 1),
         {{"positions", lone}}},
        {"too-thin",
         {"SNOW-24"},
         row_of({{9000, 256}, {0, 5000}, {9000, 0, 5000, 5000}}).mesh_request(),
         {{"indices", indices{}}}},
        // By default, steps of 46, 80 and 138 are the limits.
        {"walls-are-bare",
         {"SNOW-24"},
         row_of({{8953}, {9000, 3000}, {9139}, {}, {9081}, {9000, 3000}, {8861}}).mesh_request(),
         {{"indices", indices{}}}},
        {"nearly-walls",
         {"SNOW-24"},
         row_of({{8954},
                 {9000, 900},
                 {9999},
                 {},
                 {8900},
                 {9000, 900},
                 {9138},
                 {},
                 {9080},
                 {9000, 900},
                 {8000},
                 {},
                 {9100},
                 {9000, 900},
                 {8862},
                 {},
                 {9000, 900},
                 {9999}})
             .mesh_request()},
        {"ledge-splits",
         {"SNOW-5", "SNOW-24", "SNOW-25", "SNOW-29"},
         row_of({{9000, 3000}, {9218, 3000}, {9218, 6000}, {9437, 3000}}).mesh_request()},
        {"closed-square",
         {"SNOW-25"},
         square({{9000, 900}, {9010, 1900}, {9020, 2900}, {9030, 900}}).mesh_request()},
        {"three-of-a-square",
         {"SNOW-25"},
         square({{9000, 900}, {9010, 1900}, {}, {9030, 900}}).mesh_request()},
        {"diagonals-stay-apart", {"SNOW-25"}, square({{9000, 900}, {}, {}, {9000, 900}}).mesh_request()},
        {"spiral",
         {"SNOW-25", "SNOW-30"},
         square({{9000, 900}, {9200, 900}, {9600, 900}, {9400, 900}}).mesh_request()},
        {"ragged", whole, ragged().mesh_request()},
    };
    generator random(608);
    all.push_back({"hills", whole, hills(random, {}, {122, 60, 13, 9}).mesh_request()});
    all.push_back({"hills-in-a-corner", whole, hills(random, {256, 3}, {250, 250, 6, 6}).mesh_request(1)});
    sample wild = noise(random, {128, 2}, {0, 0, 7, 6});
    wild.options.visible_depth_m = 0;
    all.push_back({"noise", whole, wild.mesh_request()});
    all.push_back({"noise-under", whole, wild.mesh_request(0, 1)});
    all.push_back({"lowered-floor", whole, hills(random, {128, 9}, {60, 60, 6, 6}).mesh_request()});
    return all;
}

std::vector<test_case> ride_cases() {
    const std::vector<std::string> rule{"SNOW-33"};
    // A quarter turn about h, and then a metre along u.
    sample turning = row_of({{8192, 1024}});
    turning.motions = {{{0, -65536, 0, 65536, 65536, 0, 0, 0, 0, 0, 65536, 0}}};
    sample vanishing = turning;
    vanishing.motions = {{{0, 0, 0, 100, 0, 0, 0, 200, 0, 0, 0, 300}}};
    sample stretched = ragged();
    stretched.motions.assign(7, {{20000, 9000, 0, 0, 0, 65536, 0, 0, 0, -30000, 150000, 0}});
    sample apart = ragged();
    for (int tag = 0; tag < 6; ++tag)
        apart.motions.push_back({{65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 65536, 1000 * (tag + 1)}});

    buffers unsupported = apart.ride_request();
    unsupported.set("window", snow_window{0, 0, 1, 1});
    unsupported.set("support", snow_support{.tag = 2});

    generator random(611);
    const sample hilly = hills(random, {128, 5}, {0, 120, 9, 8});
    sample wild = noise(random, {256, 3}, {250, 0, 6, 5});
    wild.options.visible_depth_m = 0;
    return {{"turns-and-shifts", rule, turning.ride_request(1)},
            {"y-up", rule, turning.ride_request(0)},
            {"no-motions", rule, row_of({{8192, 1024}}).ride_request()},
            {"scaled-to-nothing", rule, vanishing.ride_request()},
            {"stretched", rule, stretched.ride_request()},
            {"rims-follow-their-texels", rule, apart.ride_request()},
            {"hills", rule, hilly.ride_request()},
            {"under-layer", rule, hilly.ride_request(1, 1)},
            {"noise", rule, wild.ride_request()},
            {"no-support-is-tag-0", rule, unsupported},
            many_vertices()};
}

}  // namespace rigcoat::conformance::snow_samples
