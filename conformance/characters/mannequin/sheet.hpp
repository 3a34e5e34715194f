#pragma once

#include <functional>

#include "characters/mannequin/figure.hpp"
#include "characters/modular_body.hpp"

// Pieces of the figure, and the changes to their rims that make each kind of seam.
namespace rigcoat::conformance::mannequin {

enum class piece : std::uint8_t {
    upper,
    head,
    hand_left,
    hand_right,
    lower,
    foot_left,
    foot_right,
    upper_right
};

/// The figure at one level of detail, with each quad given to a piece.
struct divided_figure : whole_figure {
    std::vector<piece> owners;         ///< by quad
    std::vector<std::uint8_t> shared;  ///< by point: a bit for each piece that has it

    divided_figure(std::size_t segments, bool halved);

    [[nodiscard]] bool has(std::uint32_t point, piece which) const {
        return (shared[point] >> static_cast<unsigned>(which) & 1) != 0;
    }
};

/// The rows of one piece's quads that lie next to another piece.
struct margin {
    std::vector<bool> quads;
    std::vector<double> depth;  ///< by point: from 0 at the cut to 1 at the last row's far side; 0 elsewhere
};

/// As few rows as are this wide on average.
margin margin_of(const divided_figure& figure, piece within, piece beside, double width_m);

/// Triangles that are not yet bound to a palette.
struct sheet {
    std::vector<surface_point> points;
    std::vector<glm::vec3> normals;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> origins;  ///< the figure's point for each of those that were cut from it
};

using rim = std::vector<made_seam::edge>;

/// The chosen quads, with each of the figure's points moved so many metres along its normal.
sheet cut_sheet(const whole_figure& figure, const std::function<bool(std::size_t quad)>& chosen,
                const std::function<double(std::uint32_t point)>& lift);

/// The edges that a sheet, as it was cut, shares with another piece.
rim rim_beside(const sheet& part, const divided_figure& figure, piece other);

/// Cuts each edge in three, and its triangle with it.
void split_rim(sheet& part, rim& edges);

/// Slides each point of a closed rim part of the way to the next.
void stagger_rim(sheet& part, const rim& edges);

/// Closes a rim with a fan. That has either a hub and flat normals on vertices of its own, or no new vertex.
void cap_rim(sheet& part, const rim& edges, bool with_hub);

/// Sets the normals from the sheet's own triangles.
void shade_alone(sheet& part);

/// A mesh of one primitive, which is yet to be given a node.
mesh bind_sheet(const sheet& part, const maker& habits, region look, const pose& bind);

}  // namespace rigcoat::conformance::mannequin
