// Bytes as each release stores them, and what they mean. Never edit the bytes. If a format changes, add a
// migration, and pass them through it.
#include "pinned.hpp"
#include "protocol/protocol.hpp"

namespace release {
namespace {

template <class T>
std::vector<T> opened(std::string_view hex) {
    return conformance::from_bytes<T>(conformance::from_hex(hex));
}

glm::mat4 moved_by(const glm::vec3& metres) {
    glm::mat4 m(1.0F);
    m[3] = glm::vec4(metres, 1);
    return m;
}

/// A 128 x 128 field with a tray 1.25 m up, on 8 x 4 texels from the centre along +u and +v. It snowed for
/// 40 s. For the last 10 s a roof 2 m up, which is another object, covered the far half of the tray.
struct stored_field {
    static constexpr shelter_grid grid{.size = 128};
    std::vector<shelter_texel> texels = placed<shelter_texel>(state_row, state_row);
    std::vector<snow_support> support = placed<snow_support>(outer_support_row, inner_support_row);

    /// A point in map space above the middle of a texel of the second row.
    static glm::vec3 point(float column, float height_m) {
        return {(column + 0.5F) * grid.texel_width_m(), 1.5F * grid.texel_width_m(), height_m};
    }

private:
    static constexpr std::string_view state_row =
        "0048000a000000000048000a000000000048000a000000000048000a00000000"
        "0060800200480005006080020048000500608002004800050060800200480005";
    static constexpr std::string_view outer_support_row =
        "b011430000000000b011430000000000b011430000000000b011430000000000"
        "b011430001000000b011430001000000b011430001000000b011430001000000";
    static constexpr std::string_view inner_support_row =
        "b011430000000000b61b540000000000b61b540000000000b61b540000000000"
        "b011430001000000b61b540001000000b61b540001000000b011430001000000";

    /// Every byte outside those four rows was 0.
    template <class T>
    static std::vector<T> placed(std::string_view outer, std::string_view inner) {
        constexpr std::size_t digits_a_texel = 16;
        std::string hex(digits_a_texel * grid.texel_count(), '0');
        for (std::size_t row = 0; row < 4; ++row)
            hex.replace(digits_a_texel * ((64 + row) * 128 + 64), outer.size(), row % 3 == 0 ? outer : inner);
        return opened<T>(hex);
    }
};

}  // namespace

TEST_CASE("stored by 1.0: weight records") {
    // All on joint 7; 1/4 on 5 and 3/4 on 2; 0.1, 0.4, 0.2 and 0.3 on 3, 200, 9 and 255.
    const auto records = opened<packed_weights>(
        "07070707ffff00000000"
        "02050202ffbf00400000"
        "c8ff09036666cd4c3333");
    REQUIRE(records.size() == 3);
    CHECK(validate_weights(records));

    std::vector<glm::mat4> palette;
    for (int joint = 0; joint < 256; ++joint) palette.push_back(moved_by({static_cast<float>(joint), 0, 0}));
    const std::vector<glm::vec3> origins(3, glm::vec3(0));
    std::vector<glm::vec3> posed(3);
    REQUIRE(skin_linear({.positions = posed}, {records, origins}, palette));
    CHECK(posed[0].x == Approx(7));
    CHECK(posed[1].x == Approx(0.25 * 5 + 0.75 * 2).margin(1e-4));
    CHECK(posed[2].x == Approx(0.1 * 3 + 0.4 * 200 + 0.2 * 9 + 0.3 * 255).margin(4e-3));
}

TEST_CASE("stored by 1.0: offsets") {
    const auto offsets = opened<cor_offset>("000000008220066b7ed6001830881cb8");
    const std::vector<glm::vec3> encoded{
        {0, 0, 0}, {-0.04F, 0.01F, 0.002F}, {3e-5F, -1e-5F, 0}, {12, -30, 7}};
    REQUIRE(offsets.size() == encoded.size());
    for (std::size_t i = 0; i < offsets.size(); ++i)
        CHECK(glm::distance(decode_cor_offset(offsets[i]), encoded[i]) <= 0.0074F * glm::length(encoded[i]));

    // Baked for a vertex half way along a tube of radius 4 cm. A twist of 120 degrees turns it by 60.
    const auto record = opened<packed_weights>("000100000080ff7f0000");
    const auto offset = opened<cor_offset>("ae000070");
    const std::vector<glm::vec3> rest{{0.04F, 0.12F, 0}};
    std::vector<glm::mat4> twist(2, glm::mat4(1.0F));
    twist[1][0] = {-0.5F, 0, -0.8660254F, 0};
    twist[1][2] = {0.8660254F, 0, -0.5F, 0};
    cor_bone_history bones(twist.size());
    std::vector<glm::vec3> posed(1);
    REQUIRE(bones.advance(twist));
    REQUIRE(skin_cor({.positions = posed}, {record, rest}, offset, bones.current()));
    CHECK(glm::distance(posed[0], glm::vec3(0.02F, 0.12F, -0.034641F)) < 1e-4F);
}

TEST_CASE("stored by 1.0: weld lists") {
    // Two triangles of generations 1 and 2. Vertex 0 of the first meets vertex 2 of the second at a hard
    // edge, and their vertices 1 meet smoothly.
    const auto list =
        decode_weld_list(opened<u32>("0200000002000000"
                                     "00000000020001000200000002000300"
                                     "01000000030000000200000003000000"
                                     "0000000000000000010000000200000000000000010000000100000001000000"));
    REQUIRE(list);
    const glm::vec3 x(1, 0, 0), y(0, 1, 0);
    using three = std::vector<glm::vec3>;
    three first{0.0F * x, 10.0F * x, 20.0F * x}, second{30.0F * x, 12.0F * x, 2.0F * x};
    three first_normals(3, x), second_normals(3, y);
    const std::array targets{weld_target{.vertices = {first, first_normals}, .generation = 1},
                             weld_target{.vertices = {second, second_normals}, .generation = 2}};
    REQUIRE(apply_weld(targets, *list));
    CHECK((first == three{x, 11.0F * x, 20.0F * x} && second == three{30.0F * x, 11.0F * x, x}));
    CHECK((first_normals[0] == x && second_normals[2] == y));
    CHECK((close(first_normals[1], glm::normalize(x + y)) && second_normals[1] == first_normals[1]));
}

TEST_CASE("stored by 1.0: shelter state") {
    const stored_field saved;
    const shelter_view view{saved.texels, stored_field::grid};
    const glm::vec3 up(0, 0, 1);
    CHECK(shelter_exposure(view, stored_field::point(1, 1.25F), up) == 1);
    CHECK(shelter_exposure(view, stored_field::point(6, 1.25F), up) == 0);
    CHECK(shelter_exposure(view, stored_field::point(6, 2), up) == 1);
    for (const auto& [column, height_m] : {std::pair{1.0F, 1.25F}, {6.0F, 2.0F}}) {
        const shelter_splash splash =
            trace_shelter_drop(view, stored_field::point(column, 3), stored_field::point(column, 0));
        CHECK(splash.hit);
        CHECK(splash.position.z == Approx(height_m).margin(0.01));
    }
}

TEST_CASE("stored by 1.0: snow state") {
    stored_field saved;
    constexpr shelter_grid grid = stored_field::grid;
    const snow_rules rules = *make_snow_rules({});
    const auto is_as_saved = [&] {
        const auto depth_mm = [&](float column, float height_m) {
            return 1000 * snow_depth_at({saved.texels, grid}, stored_field::point(column, height_m), rules);
        };
        CHECK(static_cast<double>(snow_volume(grid, saved.texels)) * snow_volume_unit_ml == Approx(104.308));
        CHECK(depth_mm(1, 1.25F) == Approx(9.77).margin(0.01));
        CHECK(depth_mm(6, 1.25F) == Approx(4.88).margin(0.01));
        CHECK(depth_mm(6, 2) == Approx(2.44).margin(0.01));
    };
    is_as_saved();

    // The stored tags say what the snow lies on, so a new raster of the same scene keeps it all.
    std::vector<u32> scratch(grid.texel_count());
    const float width = grid.texel_width_m();
    for (const u16 tag : {u16{0}, u16{1}}) {
        const float from = tag == 0 ? 0 : 4 * width, to = 8 * width, y = tag == 0 ? 1.25F : 2;
        const std::vector<glm::vec3> corners{
            {from, y, -4 * width}, {from, y, 0}, {to, y, 0}, {to, y, -4 * width}};
        const words triangles{0, 1, 2, 0, 2, 3};
        const std::vector<u16> tags(4, tag);
        REQUIRE(raster_shelter(scratch, grid, {corners, triangles, tags},
                               *make_shelter_transform(grid, up_axis::y)));
    }
    const glm::mat4 still(1.0F);
    const std::array motions{make_snow_motion(still, still, up_axis::y, 0),
                             make_snow_motion(still, still, up_axis::y, 1)};
    std::vector<snow_landing> landings(grid.texel_count());
    REQUIRE(rebase_snow({grid, saved.texels, saved.support}, landings, scratch, motions, rules));
    is_as_saved();
}

TEST_CASE("stored by 1.0: snow state follows a motion, and moves to a lower floor") {
    stored_field saved;
    const snow_rules rules = *make_snow_rules();
    const std::array risen{make_shelter_motion(glm::mat4(1.0F), moved_by({0, 0.5F, 0}), up_axis::y)};
    const shelter_view view{.texels = saved.texels, .grid = stored_field::grid, .motions = risen};
    CHECK(1000 * snow_depth_at(view, stored_field::point(1, 1.75F), rules, 0) == Approx(9.77).margin(0.01));

    // Every level that 1.0 had keeps its floor.
    for (u32 level = 0; level < 4; ++level) CHECK(shelter_grid{128, level}.floor_m() == -1);
    constexpr shelter_grid lower{128, 8};
    std::vector<shelter_texel> texels(lower.texel_count());
    std::vector<snow_support> support(texels.size());
    CHECK(resample_snow({lower, texels, support}, {view.grid, saved.texels, saved.support}, rules)->rebased ==
          0);
    CHECK(1000 * snow_depth_at({texels, lower}, stored_field::point(6, 1.25F), rules) ==
          Approx(4.88).margin(0.01));
}

TEST_CASE("stored by 2.0: weight runs") {
    // Six vertices share joints 3 and 300, with 1/8 to 6/8 on the first. A seventh has 1/4 on 1 and on 2, and
    // the rest on 1000.
    const auto runs = opened<u32>(
        "0200000000000000c101000006000000d20200000700000060030000"
        "03002c01002000400060008000a000c0"
        "01000200e803004000400000");
    CHECK(validate_weight_runs(runs));
    std::vector<glm::mat4> palette;
    for (int joint = 0; joint <= 1000; ++joint)
        palette.push_back(moved_by({static_cast<float>(joint), 0, 0}));
    const std::vector<glm::vec3> origins(7, glm::vec3(0));
    std::vector<glm::vec3> posed(7);
    REQUIRE(skin_linear({.positions = posed}, {.positions = origins, .runs = runs}, palette));
    for (std::size_t v = 0; v < 6; ++v)
        CHECK(posed[v].x == Approx(300 - 297 * static_cast<double>(v + 1) / 8).margin(0.01));
    CHECK(posed[6].x == Approx(500.75).margin(0.01));
}

TEST_CASE("stored by 2.0: wetness") {
    // Half soaked and in the open; half soaked, a quarter white and under cover.
    auto state = opened<vertex_wetness>(
        "00080000"
        "00084020");
    CHECK(state[1].water() == Approx(0.5).margin(0.001));
    CHECK(state[1].dusting() == Approx(0.25).margin(0.001));

    // The stored cover holds until a map is read again.
    const std::vector<glm::vec3> positions(2, glm::vec3(0)), normals(2, glm::vec3(0, 1, 0));
    wetness_clock clock;
    for (const std::uint64_t microseconds : {0U, 1'000'000U}) {
        const wetness_step step =
            advance_wetness_clock(clock, microseconds, {.rain = 1}, false, *make_wetness_rules());
        REQUIRE(tick_wetness(state, {positions, normals, *make_wetness_transform(up_axis::y)}, step,
                             shelter_view{}));
    }
    CHECK(state[0].water() == Approx(0.75).margin(0.001));
    CHECK(state[1].water() < 0.5F);
}

}  // namespace release
