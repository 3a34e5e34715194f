#include <limits>

#include "operations/weld/cases.hpp"
#include "operations/weld/shapes.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using enum weld_verdict;
using verdicts = std::vector<weld_verdict>;
using pair_list = std::vector<weld_pair>;

constexpr skeleton_weights one_joint{{5, 0, 0, 0}, {65535, 0, 0, 0}};
constexpr std::int32_t lowest_coordinate = std::numeric_limits<std::int32_t>::min();
constexpr std::int32_t highest_coordinate = std::numeric_limits<std::int32_t>::max();

/// Points of even and odd meshes face each other.
weld_point point_of(int mesh, weld_position position = {}, skeleton_weights weights = one_joint) {
    const weld_direction outward{static_cast<std::int16_t>(mesh % 2 == 0 ? 16384 : -16384), 0, 0, 0};
    return {position, outward, weights, static_cast<std::uint16_t>(mesh)};
}

weld_point facing(weld_point point, weld_direction outward) {
    point.outward = outward;
    return point;
}

weld_point on_avatar(weld_point point, std::uint16_t avatar) {
    point.avatar = avatar;
    return point;
}

skeleton_weights split(std::uint16_t a, int weight, std::uint16_t b) {
    return {{a, b, 0, 0},
            {static_cast<std::uint16_t>(weight), static_cast<std::uint16_t>(65535 - weight), 0, 0}};
}

weld_point random_point(generator& random, int spread) {
    weld_point p;
    for (std::size_t k = 0; k < 3; ++k) {
        p.position[k] = random.between(-spread, spread);
        p.outward[k] = static_cast<std::int16_t>(random.between(-16384, 16384));
    }
    const auto heavy = static_cast<std::uint16_t>(random.between(24000, 36000));
    const auto light = static_cast<std::uint16_t>(random.between(1, 2000));
    const auto last = static_cast<std::uint16_t>(random.between(40000, 40001));
    p.weights = {{0, 9, 300, last},
                 {heavy, light, static_cast<std::uint16_t>(65535 - heavy - 2 * light), light}};
    p.mesh = static_cast<std::uint16_t>(random.below(6) * 13000);
    p.avatar = random.below(8) == 0 ? 65535 : 0;
    return p;
}

std::vector<weld_point> random_points(std::uint32_t seed, std::size_t count, int spread) {
    generator random(seed);
    std::vector<weld_point> points(count);
    for (weld_point& p : points) p = random_point(random, spread);
    return points;
}

struct judged {
    weld_point a, b;
    weld_verdict verdict;
};

/// Each pair both ways round.
test_case compare_case(std::string name, std::vector<std::string> requirements,
                       const std::vector<judged>& rows, const weld_options& options = {}) {
    std::vector<weld_point> first, second;
    verdicts expected;
    for (const judged& row : rows) {
        first.insert(first.end(), {row.a, row.b});
        second.insert(second.end(), {row.b, row.a});
        expected.insert(expected.end(), 2, row.verdict);
    }
    return {std::move(name),
            std::move(requirements),
            {{"first", first}, {"second", second}, {"options", options}},
            {{"verdicts", expected}}};
}

/// Pairs whose avatars, meshes or joints differ in one bit alone.
std::vector<judged> one_bit_apart() {
    std::vector<judged> rows;
    for (const int bit : {1, 128, 256, 32768}) {
        const auto number = static_cast<std::uint16_t>(bit);
        const weld_point a = point_of(0), b = point_of(1);
        rows.push_back({a, on_avatar(b, number), other_avatar});
        rows.push_back({on_avatar(a, number), on_avatar(facing(point_of(bit), b.outward), number), similar});
    }
    for (std::size_t slot = 0; slot < 4; ++slot) {
        skeleton_weights low{{1, 2, 3, 4}, {1, 1, 1, 1}};
        low.weights[slot] = 65532;
        skeleton_weights high = low;
        for (std::size_t k = slot; k < 4; ++k) high.joints[k] |= 32768;
        rows.push_back({point_of(0, {}, low), point_of(1, {}, high), weights_differ});
        rows.push_back({point_of(0, {}, high), point_of(1, {}, high), similar});
    }
    return rows;
}

/// Points whose dominant joints differ in one bit alone, in each slot.
std::vector<judged> dominant_one_bit_apart() {
    std::vector<judged> rows;
    for (std::size_t n = 0; n < 8; ++n) {
        skeleton_weights low{{1, 2, 3, 4}, {1, 1, 1, 1}};
        low.weights[n % 4] = 65532;
        skeleton_weights high = low;
        for (std::size_t k = n % 4; k < 4; ++k) high.joints[k] |= static_cast<std::uint16_t>(256 << n);
        rows.push_back({point_of(0, {}, low), point_of(1, {}, high), dominant_differs});
    }
    return rows;
}

/// Points whose heaviest joint leads by one unit, in every two slots.
std::vector<judged> dominant_slots() {
    std::vector<judged> rows;
    const auto led_by = [](std::size_t slot) {
        skeleton_weights weights{{1, 2, 3, 4}, {16383, 16383, 16383, 16383}};
        weights.weights[slot] += 2;
        weights.weights[(slot + 1) % 4] += 1;
        return weights;
    };
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t k = i; k < 4; ++k)
            rows.push_back({point_of(0, {}, led_by(i)), point_of(1, {}, led_by(k)),
                            i == k ? similar : dominant_differs});
    }
    return rows;
}

buffers search(const std::vector<weld_point>& points, const weld_options& options = {}) {
    return {{"points", points}, {"options", options}};
}

/// Points of one mesh in a row, a unit apart.
std::vector<weld_point> huddle(int count, weld_position from, std::vector<weld_point> more = {}) {
    for (int n = 0; n < count; ++n) more.push_back(point_of(0, {from[0] + n, from[1], from[2]}));
    return more;
}

/// A thousand avatars in one place, so that their cells collide in any hash table. One in 32 has a full cell,
/// which another avatar's point would crowd.
std::vector<weld_point> stacked_avatars() {
    std::vector<weld_point> points;
    for (std::uint16_t avatar = 0; avatar < 1024; ++avatar) {
        for (const weld_point& p : huddle(avatar % 32 == 0 ? 32 : 1, {}))
            points.push_back(on_avatar(p, avatar));
    }
    return points;
}

pair_list crowded_run(std::uint32_t first, std::uint32_t count) {
    pair_list run;
    for (std::uint32_t i = first; i < first + count; ++i) run.push_back({i, i, crowded});
    return run;
}

}  // namespace

std::vector<test_case> compare() {
    const weld_point a = point_of(0), b = point_of(1);
    const auto weighted = [](skeleton_weights x, skeleton_weights y, weld_verdict verdict) {
        return judged{point_of(0, {}, x), point_of(1, {}, y), verdict};
    };
    const weld_point hopeless = facing(point_of(0, {999, 0, 0}, split(1, 9, 2)), a.outward);
    const weld_point odd_joint = facing(point_of(1, {}, split(1, 9, 2)), a.outward);
    std::vector<test_case> cases{
        compare_case(
            "other-avatar", {"WELD-9"},
            {{a, b, similar}, {a, on_avatar(b, 1), other_avatar}, {a, on_avatar(b, 256), other_avatar}}),
        compare_case("same-mesh", {"WELD-9"},
                     {{a, facing(a, b.outward), same_mesh},
                      {a, point_of(257), similar},
                      {b, facing(point_of(257), a.outward), similar}}),
        compare_case("distance-is-inclusive", {"WELD-9", "WELD-8"},
                     {{a, point_of(1, {0, 210, 0}), similar},
                      {a, point_of(1, {0, 0, -211}), too_far},
                      {a, point_of(1, {126, 168, 0}), similar},
                      {a, point_of(1, {126, 168, 1}), too_far}}),
        compare_case(
            "distance-is-euclidean", {"WELD-9"},
            {{a, point_of(1, {121, 121, 121}), similar}, {a, point_of(1, {122, -122, 122}), too_far}}),
        compare_case(
            "distance-does-not-wrap", {"WELD-9"},
            {{a, point_of(1, {65536, 0, 0}), too_far},
             {a, point_of(1, {32768, 32768, 46341}), too_far},
             {point_of(0, {lowest_coordinate, 0, 0}), point_of(1, {highest_coordinate, 0, 0}), too_far}}),
        compare_case("weight-distance-is-half-l1", {"WELD-9"},
                     {weighted(one_joint, split(5, 65535 - 8192, 6), similar),
                      weighted(one_joint, split(5, 65535 - 8193, 6), weights_differ)}),
        compare_case("weights-by-joint-not-slot", {"WELD-9"},
                     {weighted(one_joint, split(2, 100, 5), similar),
                      weighted(split(1, 40000, 2), split(3, 40000, 4), weights_differ),
                      weighted(split(1, 40000, 2), split(257, 40000, 258), weights_differ)}),
        compare_case("dominant-near-even-split", {"WELD-9"},
                     {weighted(split(1, 32833, 2), split(1, 32702, 2), similar)}),
        compare_case("dominant-margin-is-inclusive", {"WELD-9"},
                     {weighted(split(1, 30720, 2), split(1, 36000, 2), similar),
                      weighted(split(1, 30719, 2), split(1, 36000, 2), dominant_differs),
                      weighted({{1, 2, 3, 0}, {30000, 34096, 1439, 0}}, split(1, 36000, 2), similar)}),
        compare_case("unused-slots-are-not-dominant", {"WELD-9"},
                     {weighted(split(1, 9, 2), split(3, 9, 4), dominant_differs),
                      weighted(split(0, 1, 2), split(0, 1, 4), similar)},
                     {.max_weight_distance = 1, .dominant_margin = 1}),
        compare_case("layers", {"WELD-9"},
                     {{a, facing(b, a.outward), layered},
                      {a, facing(b, {11584, 11586, 0, 0}), layered},
                      {a, facing(b, {11583, 11587, 0, 0}), similar},
                      {a, facing(b, {}), similar}}),
        compare_case("layer-limit-is-inclusive", {"WELD-9", "WELD-8"},
                     {{a, facing(b, {8192, 0, 0, 0}), layered}, {a, facing(b, {8191, 0, 0, 0}), similar}},
                     {.layer_cosine = 0.5F}),
        compare_case(
            "directions-are-clamped", {"WELD-1", "WELD-9"},
            {{facing(a, {-32768, -32768, -32768, 0}), facing(b, {-32768, -32768, -32768, 0}), layered},
             {facing(a, {32767, 0, 0, 0}), facing(b, {8000, 0, 0, 0}), similar}}),
        compare_case("first-reason-wins", {"WELD-9"},
                     {{a, on_avatar(hopeless, 1), other_avatar},
                      {a, hopeless, same_mesh},
                      {facing(b, a.outward), hopeless, too_far},
                      {a, odd_joint, weights_differ},
                      {point_of(0, {}, split(1, 30000, 2)),
                       facing(point_of(1, {}, split(1, 36000, 2)), a.outward), dominant_differs}}),
        compare_case("tightest-options", {"WELD-8"},
                     {{a, b, layered},
                      {a, point_of(1, {1, 0, 0}), too_far},
                      weighted(one_joint, split(5, 65534, 6), weights_differ)},
                     {0, 0, 0, -1, 2}),
        compare_case("loosest-options", {"WELD-8"},
                     {{a, facing(point_of(1, {16384, 0, 0}), a.outward), similar},
                      {a, point_of(1, {16384, 16384, 16384}), too_far}},
                     {0x1p-6F, 1, 1, 2, 0x1p-14F}),
        compare_case("numbers-of-16-bits", {"WELD-9", "WELD-7"}, one_bit_apart()),
        compare_case("each-axis-of-the-directions", {"WELD-9", "WELD-1"},
                     {{facing(a, {0, 16384, 0, 0}), facing(b, {0, 8192, 0, 0}), layered},
                      {facing(a, {0, 32767, 0, 0}), facing(b, {0, 8191, 0, 0}), similar},
                      {facing(a, {0, 0, -16384, 0}), facing(b, {0, 0, -8192, 0}), layered},
                      {facing(a, {0, 0, -32768, 0}), facing(b, {0, 0, -8191, 0}), similar},
                      {facing(a, {16385, 1, 0, 0}), facing(b, {8192, -1, 0, 0}), similar},
                      {facing(a, {-16385, 1, 0, 0}), facing(b, {-8192, -1, 0, 0}), similar},
                      {facing(a, {1, 16384, 1, -1}), facing(b, {1, 8192, -1, 1}), layered}},
                     {.layer_cosine = 0.5F}),
        compare_case("dominant-in-each-slot", {"WELD-9"}, dominant_slots(),
                     {.max_weight_distance = 1, .dominant_margin = 0}),
        compare_case("dominant-joints-of-16-bits", {"WELD-9", "WELD-7"}, dominant_one_bit_apart(),
                     {.max_weight_distance = 1}),
        compare_case("options-are-rounded", {"WELD-8", "NUM-3"},
                     {{a, point_of(1, {0, 0, 9001}), similar},
                      {a, point_of(1, {0, 1, 9001}), too_far},
                      weighted(one_joint, split(5, 65535 - 20001, 6), similar),
                      weighted(one_joint, split(5, 65535 - 20002, 6), weights_differ),
                      weighted(split(1, 30000, 2), split(1, 40000, 2), similar),
                      weighted(split(1, 29999, 2), split(1, 40000, 2), dominant_differs)},
                     {9000.5F * 0x1p-20F, 20000.5F * 0x1p-16F, 5534.5F * 0x1p-16F}),
        {"random",
         {"WELD-9"},
         {{"first", random_points(1, 201, 110)},
          {"second", random_points(2, 201, 110)},
          {"options", weld_options{}}}},
    };
    const std::pair<const char*, weld_options> refused[] = {
        {"distance-too-large", {.max_distance_m = 0.016F}},
        {"distance-negative", {.max_distance_m = -0.0002F}},
        {"weight-distance-nan", {.max_weight_distance = detail::float_of(0x7FC00000U)}},
        {"margin-above-one", {.dominant_margin = 1.001F}},
        {"layer-cosine-in-degrees", {.layer_cosine = 45}},
        {"smooth-cosine-zero", {.smooth_cosine = 0}},
        {"distance-one-over", {.max_distance_m = 16385 * 0x1p-20F}},
        {"distance-one-under", {.max_distance_m = -0x1p-20F}},
        {"weight-distance-one-over", {.max_weight_distance = 1 + 0x1p-16F}},
        {"weight-distance-one-under", {.max_weight_distance = -0x1p-16F}},
        {"margin-one-over", {.dominant_margin = 1 + 0x1p-16F}},
        {"margin-one-under", {.dominant_margin = -0x1p-16F}},
        {"layer-cosine-just-over", {.layer_cosine = 2 + 0x1p-22F}},
        {"layer-cosine-just-under", {.layer_cosine = -1 - 0x1p-23F}},
        {"smooth-cosine-just-over", {.smooth_cosine = 2 + 0x1p-22F}},
        {"smooth-cosine-one-under", {.smooth_cosine = 16383 * 0x1p-28F}}};
    for (const auto& [name, options] : refused)
        cases.push_back({name, {"WELD-8"}, {{"first", a}, {"second", b}, {"options", options}}});
    return cases;
}

std::vector<test_case> pairs() {
    const weld_point a = point_of(0), b = point_of(1);
    std::vector<weld_point> corners;
    pair_list across;
    for (std::uint32_t n = 0; n < 27; ++n) {
        weld_position inside{}, beyond{};
        for (std::uint32_t k = 0, digits = n; k < 3; ++k, digits /= 3) {
            const int step = static_cast<int>(digits % 3) - 1;
            inside[k] = 2048 * (static_cast<int>(n) - 13) + (step < 0 ? 0 : 255);
            beyond[k] = inside[k] + step;
        }
        corners.insert(corners.end(), {point_of(0, inside), point_of(1, beyond)});
        across.push_back({2 * n, 2 * n + 1, similar});
    }
    std::vector<weld_point> two_avatars = huddle(20, {});
    for (const weld_point& p : huddle(20, {})) two_avatars.push_back(on_avatar(p, 1));
    std::vector<weld_point> far_avatars = huddle(17, {}), reaching, many(65536 + 3, a);
    for (const weld_point& p : huddle(17, {})) far_avatars.push_back(on_avatar(p, 32768));
    for (int n = 0; n < 6; ++n) {
        weld_position from{9000 * n, -9000, 9000}, to = from;
        const auto axis = static_cast<std::size_t>(n % 3);
        to[axis] = to[axis] / 256 * 256 - (n < 3 ? 0 : 1);
        from[axis] = to[axis] + (n < 3 ? -210 : 210);
        reaching.insert(reaching.end(), {point_of(0, from), point_of(1, to)});
    }
    // A cell's key of fewer than 24 bits an axis would take two of these for one.
    const std::vector<weld_point> far_cells = huddle(
        17, {}, huddle(17, {INT32_MIN, 0, 0}, huddle(17, {0, INT32_MIN, 0}, huddle(17, {0, 0, INT32_MIN}))));
    // All are crowded but for a few at each end.
    many[0] = point_of(1, {5000, 0, 0});
    many.insert(many.end(), {point_of(0, {5001, 0, 0}), point_of(3, {5002, 0, 0})});
    pair_list full_cell;
    for (std::uint32_t i = 1; i < 32; ++i) full_cell.push_back({0, i, similar});

    return {
        {"empty", {"WELD-11"}, search({}), {{"pairs", pair_list{}}}},
        {"reasons",
         {"WELD-11", "WELD-9"},
         search({a, b, point_of(2), point_of(3, {}, split(1, 9, 2)), point_of(5, {211, 0, 0})}),
         {{"pairs", pair_list{{0, 1, similar},
                              {0, 2, layered},
                              {0, 3, weights_differ},
                              {1, 2, similar},
                              {1, 3, weights_differ},
                              {2, 3, weights_differ}}}}},
        {"every-neighbouring-cell", {"WELD-11"}, search(corners), {{"pairs", across}}},
        {"avatars-in-one-place",
         {"WELD-11", "WELD-9"},
         search({a, on_avatar(b, 1), on_avatar(a, 1), b}),
         {{"pairs", pair_list{{0, 3, similar}, {1, 2, similar}}}}},
        {"ends-of-the-grid",
         {"WELD-11"},
         search({point_of(0, {highest_coordinate, 0, 0}), point_of(1, {highest_coordinate - 210, 0, 0}),
                 point_of(0, {lowest_coordinate + 210, 0, 0}), point_of(1, {lowest_coordinate, 0, 0})}),
         {{"pairs", pair_list{{0, 1, similar}, {2, 3, similar}}}}},
        {"cell-of-32", {"WELD-10"}, search(huddle(31, {}, {b})), {{"pairs", full_cell}}},
        {"cell-of-33", {"WELD-10"}, search(huddle(32, {}, {b})), {{"pairs", crowded_run(0, 33)}}},
        {"beside-a-crowded-cell",
         {"WELD-10", "WELD-11"},
         search(huddle(33, {}, {point_of(1, {-1, 0, 0})})),
         {{"pairs", crowded_run(1, 33)}}},
        {"cells-round-down", {"WELD-10"}, search(huddle(40, {-20, 0, 0})), {{"pairs", pair_list{}}}},
        {"cells-belong-to-an-avatar", {"WELD-10"}, search(two_avatars), {{"pairs", pair_list{}}}},
        {"cells-stay-at-256",
         {"WELD-10"},
         search(huddle(40, {236, 0, 0}), {.max_distance_m = 0x1p-12F}),
         {{"pairs", pair_list{}}}},
        {"cells-grow-with-the-distance",
         {"WELD-10"},
         search(huddle(40, {236, 0, 0}), {.max_distance_m = 257 * 0x1p-20F}),
         {{"pairs", crowded_run(0, 40)}}},
        {"random", {"WELD-11"}, search(random_points(3, 301, 700))},
        {"random-wide",
         {"WELD-11", "WELD-8"},
         search(random_points(4, 150, 9000), {.max_distance_m = 0.003F, .layer_cosine = 0.2F})},
        {"random-dense", {"WELD-10", "WELD-11"}, search(random_points(5, 290, 255)), {}, true},
        {"coincident", {"WELD-10"}, search(std::vector<weld_point>(3000, a)), {}, true},
        {"cells-are-256-at-least",
         {"WELD-10"},
         search(huddle(33, {112, 0, 0}), {.max_distance_m = 0}),
         {{"pairs", crowded_run(0, 33)}}},
        {"cells-of-512-stay-at-512",
         {"WELD-10"},
         search(huddle(40, {492, 0, 0}), {.max_distance_m = 0x1p-11F}),
         {{"pairs", pair_list{}}}},
        {"cells-of-257-are-512",
         {"WELD-10"},
         search(huddle(40, {492, 0, 0}), {.max_distance_m = 257 * 0x1p-20F}),
         {{"pairs", pair_list{}}}},
        {"cells-of-513-are-1024",
         {"WELD-10"},
         search(huddle(40, {492, 0, 0}), {.max_distance_m = 513 * 0x1p-20F}),
         {{"pairs", crowded_run(0, 40)}}},
        {"cells-of-16-bit-avatars", {"WELD-10"}, search(far_avatars), {{"pairs", pair_list{}}}},
        {"cells-of-many-avatars", {"WELD-10"}, search(stacked_avatars()), {{"pairs", pair_list{}}}, true},
        {"cells-of-24-bits", {"WELD-10"}, search(far_cells), {{"pairs", pair_list{}}}},
        {"a-whole-distance-into-each-cell", {"WELD-11"}, search(reaching)},
        {"ids-past-16-bits", {"WELD-11", "WELD-10"}, search(many), {}, true},
        {"invalid-option", {"WELD-8"}, search({a, b}, {.max_distance_m = 0.2F})},
    };
}

}  // namespace rigcoat::conformance::weld_cases
