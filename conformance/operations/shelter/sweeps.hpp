#pragma once

#include <vector>

#include "operations/shelter/cases.hpp"
#include "operations/sweep.hpp"

// Shelter's sweeps, and the parts of them that snow's and wetness's use too.
namespace rigcoat::conformance::shelter_ops {

using sweeps::case_list, sweeps::changed, sweeps::edge_source, sweeps::replaced, sweeps::sweep;

/// Any eight in a row have every size and side, and any seven every floor.
constexpr shelter_grid nth_grid(std::uint32_t n) {
    return {n % 2 == 0 ? 256U : 128U, n / 2 % 4 + 4 * (3 * n % 7)};
}

constexpr int width_in(shelter_grid grid) {
    return static_cast<int>(20480 / grid.size << grid.level % 4);
}

constexpr int origin_in(shelter_grid grid) {
    return static_cast<int>(8192 * (1 + grid.level / 4));
}

/// Slants that a shortcut would take for none, most of them along one axis.
inline constexpr std::array<std::array<float, 2>, 4> faint_slants{
    {{0x1p-10F, 0}, {0, -0x1p-7F}, {0.02F, -0.003F}, {0, 0.003F}}};

/// Along each axis it is at an end of the map, across its middle, or anywhere.
window any_window(edge_source& random, shelter_grid grid, std::uint32_t width, std::uint32_t height);

/// A height at the bottom of the range, at its top, or between.
int any_base_height(edge_source& random);

/// More than any avatar has, and enough for most tags to need over 12 bits.
inline constexpr std::uint32_t many_motions = 12000;

/// Motions that mostly shift by whole or half texels, and by heights that make ties.
std::vector<shelter_motion> any_motions(edge_source& random, shelter_grid grid, std::size_t count);

/// The nth of the six shears, by about 45 degrees round a point, and then a shift. Both are in height units.
shelter_motion nth_shear(edge_source& random, std::uint32_t n, const glm::ivec3& centre,
                         const glm::ivec3& shift);

/// A shift of one to three metres along each axis, which keeps that height in the map.
glm::ivec3 long_shift(edge_source& random, int height);

/// A point in metres, taken along a motion's `forward`.
std::array<float, 3> moved_by(const shelter_motion& motion, const std::array<float, 3>& point);

/// The middle of a window at some height, in map space and height units.
glm::ivec3 middle_of(shelter_grid grid, const window& shown, int height);

/// A window of a map in the wind, whose heights are a few that lie close together.
struct rough_map {
    shelter_grid grid;
    window shown;
    std::array<float, 2> slant{};
    std::vector<int> heights;
    std::vector<shelter_texel> state;

    /// The heights differ by about 1 and about `step`.
    rough_map(edge_source& random, shelter_grid on, int step, bool windy);

    /// The nth of four whose window runs from border to border, so that a read which wraps finds something.
    /// It has the nth faint slant.
    static rough_map spanning(edge_source& random, std::uint32_t n);

    /// A point and a cut normal, in integers, whose lifted point is over the window at about such a height.
    [[nodiscard]] std::array<glm::ivec3, 2> surface_point(edge_source& random) const;
    /// Those as floats, with some at the limits of SHELTER-20.
    [[nodiscard]] std::vector<vector_pair> surface_points(edge_source& random, std::size_t count) const;
    [[nodiscard]] buffers with(buffers more) const;

private:
    void fill(edge_source& random);
};

case_list locate_sweep();
case_list slant_sweep();
case_list coverage_sweep();
case_list transform_sweep();
case_list motion_sweep();
case_list snap_sweep();
case_list raster_sweep();
case_list layered_sweep();
case_list resolve_sweep();
case_list export_sweep();
case_list cover_sweep();
case_list cover_now_sweep();
case_list dry_patch_sweep();
case_list drop_sweep();
case_list schedule_sweep();

sweeps::request_maker locate_request, slant_request, coverage_request, transform_request, motion_request,
    snap_request, triangles_request, layered_request, resolve_request, export_request, cover_request,
    cover_now_request, dry_patch_request, drop_request, schedule_request;

/// The sweep of `shelter.motion` and `snow.motion`, which have the same inputs.
case_list motion_sweep_citing(const char* requirement);

}  // namespace rigcoat::conformance::shelter_ops
