#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "characters/mannequin/motion.hpp"
#include "characters/mannequin/sheet.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance {
namespace mannequin {
namespace {

struct piece_plan {
    piece which;
    const char* name;
    maker habits;
};

constexpr std::array<piece_plan, 8> piece_plans{{
    {piece::upper, "upper", {}},
    {piece::head, "head", {head, 1.45F, joint_count - 1}},
    {piece::hand_left, "hand_left", {hand, 1.38F, 7}},
    {piece::hand_right, "hand_right", {on_side(side::right, hand), 1.3F, 11}},
    {piece::lower, "lower", {spine, 1.3F, 15}},
    {piece::foot_left, "foot_left", {foot, 1.25F, 7}},
    {piece::foot_right, "foot_right", {on_side(side::right, foot), 1.35F, 17}},
    {piece::upper_right, "upper_right", {chest, 1.1F, 19}},
}};

struct meeting {
    piece guest, host;
    seam_kind kind;
};

/// Each guest is first named after its host is.
std::vector<meeting> meetings_of(const modular_options& options) {
    using enum piece;
    std::vector<meeting> all;
    if (options.midline) all.push_back({upper_right, upper, *options.midline});
    all.insert(all.end(), {{head, upper, options.neck},
                           {hand_left, upper, options.wrists},
                           {hand_right, options.midline ? upper_right : upper, options.wrists},
                           {lower, upper, options.waist},
                           {foot_left, lower, options.ankles},
                           {foot_right, lower, options.ankles}});
    if (options.midline)
        all.insert(all.end(), {{head, upper_right, options.neck}, {lower, upper_right, options.waist}});
    return all;
}

void move_sliders(std::vector<node>& skeleton, double amount) {
    const auto slide = [&](std::size_t bone, const glm::dvec3& growth, double lengthening_m) {
        skeleton[bone].scale += amount * growth;
        skeleton[bone].translation += amount * lengthening_m * glm::normalize(skeleton[bone].translation);
    };
    slide(spine, {0.15, 0.04, 0.2}, 0.02);
    slide(chest, {-0.06, 0, -0.1}, 0.01);
    slide(head, {0.14, 0.1, 0.08}, 0.02);
    for (const side which : both_sides) {
        slide(on_side(which, hand), glm::dvec3(0.2), 0.015);
        slide(on_side(which, foot), {0.1, 0.05, 0.25}, 0.02);
    }
}

/// Moves a mesh's stored positions so that a pose takes them where it takes its twin's.
void fit_to(mesh& part, const mesh& twin, const pose& shaped) {
    const std::vector<glm::dvec3> wanted = exact_positions(twin, shaped);
    const std::vector<glm::dmat4> matrices = exact_palette(part, shaped);
    for (std::size_t vertex = 0; vertex < wanted.size(); ++vertex) {
        glm::dmat4 blended(0.0);
        for (std::size_t n = 4 * vertex; n < 4 * vertex + 4; ++n)
            blended += matrices[part.source.joints[n]] * static_cast<double>(part.source.values[n]);
        const glm::dvec4 stored = glm::inverse(blended) * glm::dvec4(wanted[vertex], 1);
        part.positions[vertex] = glm::vec3(glm::dvec3(stored) / stored.w);
    }
}

class modular_builder {
public:
    explicit modular_builder(const modular_options& options)
        : options_(options), meetings_(meetings_of(options)) {
        who().name = "modular body";
        who().nodes = make_skeleton();
        who().clips = make_clips(who().nodes, false);
        bind_ = node_pose(who());
        move_sliders(who().nodes, options.sliders);
        segments_[piece::upper] = options.segments;
        for (const auto [guest, host, kind] : meetings_) {
            const int same = segments_.at(host), other = options.segments + options.other_segments - same;
            segments_.emplace(guest, kind == seam_kind::unequal || kind == seam_kind::overlap ? other : same);
        }
        for (const auto& entry : segments_)
            figures_.try_emplace(entry.second, static_cast<std::size_t>(entry.second),
                                 options.midline.has_value());
    }

    modular_body build() && {
        const modular_extras& extras = options_.extras;
        add_layer("", 0);
        if (extras.onion) {
            add_layer("_tattoo", 0.0004);
            add_layer("_underwear", 0.0008);
        }
        if (extras.clothes) {
            add_garment("shirt", region::shirt, 0.005);
            add_garment("trousers", region::trousers, 0.003);
            add_garment("socks", region::shoes, 0.0015);
        }
        if (extras.belt) add_band("belt", piece::lower, 0.015);
        if (extras.cuff) add_band("cuff", piece::hand_left, 0.008);
        if (extras.shut_lips) add_lips("shut", 1.618, 0, 1);
        if (extras.parted_lips) add_lips("parted", extras.shut_lips ? 1.59 : 1.618, 0.002, 0.15F);
        return std::move(body_);
    }

private:
    character& who() { return body_.who; }
    [[nodiscard]] const divided_figure& figure_of(piece which) const {
        return figures_.at(segments_.at(which));
    }

    std::size_t add_mesh(const std::string& name, mesh part) {
        part.name = name;
        part.node = who().nodes.size();
        who().nodes.push_back({.name = name + "_mesh"});
        who().meshes.push_back(std::move(part));
        return who().meshes.size() - 1;
    }

    /// A piece, with whatever of it goes on under its guests.
    [[nodiscard]] sheet cut_piece(piece which, double lift_m) const {
        const divided_figure& figure = figure_of(which);
        std::vector<bool> beyond(figure.owners.size());
        std::vector<double> sunk_m(figure.positions.size());
        bool tucked = false;
        for (const auto [guest, host, kind] : meetings_) {
            if (host != which || !is_lap(kind)) continue;
            const bool flange = kind == seam_kind::flange;
            const margin under = margin_of(figure, guest, host, flange ? 0.005 : 0.025);
            for (std::size_t n = 0; n < beyond.size(); ++n) beyond[n] = beyond[n] || under.quads[n];
            for (std::size_t n = 0; n < sunk_m.size(); ++n)
                sunk_m[n] += flange ? 0.005 * under.depth[n] : 0.002 * under.depth[n] * under.depth[n];
            tucked = tucked || flange;
        }
        sheet part = cut_sheet(
            figure, [&](std::size_t face) { return figure.owners[face] == which || beyond[face]; },
            [&](std::uint32_t point) { return lift_m - sunk_m[point]; });
        if (tucked) shade_alone(part);
        return part;
    }

    void add_layer(const std::string& suffix, double lift_m) {
        std::map<piece, sheet> sheets;
        std::map<piece, std::size_t> numbers;
        for (const auto& entry : segments_) {
            if (entry.first == piece::head && lift_m > 0) continue;
            numbers.emplace(entry.first, who().meshes.size() + sheets.size());
            sheets[entry.first] = cut_piece(entry.first, lift_m);
        }
        std::vector<std::pair<meeting, made_seam>> seams;
        for (const meeting& at : meetings_) {
            if (!sheets.contains(at.guest)) continue;
            made_seam seam{at.kind, numbers[at.guest], numbers[at.host],
                           rim_beside(sheets[at.guest], figure_of(at.guest), at.host)};
            if (!is_lap(at.kind)) seam.host_rim = rim_beside(sheets[at.host], figure_of(at.host), at.guest);
            if (at.kind == seam_kind::matched || at.kind == seam_kind::unequal)
                seam.kind =
                    segments_[at.guest] == segments_[at.host] ? seam_kind::matched : seam_kind::unequal;
            seams.emplace_back(at, std::move(seam));
        }
        for (auto& [at, seam] : seams) {
            if (at.kind == seam_kind::t_junction) split_rim(sheets[at.guest], seam.guest_rim);
            if (at.kind == seam_kind::staggered) stagger_rim(sheets[at.guest], seam.guest_rim);
            if (at.kind == seam_kind::capped) {
                const bool with_hub = at.guest == piece::head || at.guest == piece::lower;
                cap_rim(sheets[at.guest], seam.guest_rim, with_hub);
                cap_rim(sheets[at.host], seam.host_rim, with_hub);
            }
            body_.seams.push_back(std::move(seam));
        }
        for (const piece_plan& plan : piece_plans) {
            if (!sheets.contains(plan.which)) continue;
            mesh part = bind_sheet(sheets[plan.which], plan.habits, region::bare, bind_);
            if (options_.fitted)
                fit_to(part, bind_sheet(sheets[plan.which], {}, region::bare, bind_), node_pose(who()));
            add_mesh(plan.name + suffix, std::move(part));
        }
    }

    void add_garment(const std::string& name, region where, double lift_m) {
        const divided_figure& figure = figure_of(piece::upper);
        const sheet cloth = cut_sheet(
            figure, [&](std::size_t face) { return figure.smooth.quads[face].where == where; },
            [&](std::uint32_t) { return lift_m; });
        add_mesh(name, bind_sheet(cloth, {hips, 1.2F, 7}, where, bind_));
    }

    /// A strip either side of a guest's seam with the upper body.
    void add_band(const std::string& name, piece guest, double half_width_m) {
        const divided_figure& figure = figure_of(piece::upper);
        std::vector<margin> sides;
        for (const meeting& at : meetings_) {
            if (at.guest != guest) continue;
            sides.push_back(margin_of(figure, guest, at.host, half_width_m));
            sides.push_back(margin_of(figure, at.host, guest, half_width_m));
        }
        const sheet band = cut_sheet(
            figure,
            [&](std::size_t face) {
                return std::ranges::any_of(sides, [&](const margin& one) { return one.quads[face]; });
            },
            [&](std::uint32_t point) { return 0.0015 * static_cast<double>(1 + figure.normals[point].z); });
        add_mesh(name, bind_sheet(band, {}, region::shoes, bind_));
    }

    /// Two strips just off the face. The lower has this share of its weight on a jaw.
    void add_lips(const std::string& name, double height_m, double parting_m, float on_jaw) {
        const std::size_t jaw = who().nodes.size();
        who().nodes.push_back({.name = name + "_jaw", .parent = head});
        for (clip& motion : who().clips) {
            const glm::dvec4 shut(0, 0, 0, 1), open(std::sin(0.1), 0, 0, std::cos(0.1));
            motion.channels.push_back({jaw,
                                       channel::target::rotation,
                                       channel::interpolation::linear,
                                       {0, motion.seconds / 2, motion.seconds},
                                       {shut, open, shut}});
        }
        constexpr std::uint32_t columns = 13;
        for (const bool upper : {true, false}) {
            sheet lip;
            for (std::uint32_t n = 0; n < 2 * columns; ++n) {
                const std::uint32_t column = n / 2;
                const double across = column / 6.0 - 1, full = 1 - across * across;
                const double from_middle =
                    parting_m * (0.125 + 0.375 * full) + ((n % 2 == 1) == upper ? 0.006 : 0);
                surface_point& point = lip.points.emplace_back();
                point.position = {0.024 * across, height_m + (upper ? from_middle : -from_middle),
                                  0.098 + 0.008 * full};
                point.weights[head] = 1;
                if (n % 2 == 0 && n > 0)
                    lip.indices.insert(lip.indices.end(), {n - 2, n, n + 1, n - 2, n + 1, n - 1});
            }
            shade_alone(lip);
            mesh part = bind_sheet(lip, {}, region::shoes, bind_);
            if (!upper) {
                part.skeleton.push_back(static_cast<std::uint16_t>(jaw));
                part.inverse_bind.push_back(part.inverse_bind.front());
                for (std::size_t at = 0; at < part.source.values.size(); at += 4) {
                    part.source.values[at] = 1 - on_jaw;
                    part.source.values[at + 1] = on_jaw;
                    part.source.joints[at + 1] = 1;
                }
                pack_weights(part);
            }
            add_mesh(name + (upper ? "_upper_lip" : "_lower_lip"), std::move(part));
        }
    }

    const modular_options& options_;
    std::vector<meeting> meetings_;
    std::map<piece, int> segments_;
    std::map<int, divided_figure> figures_;
    pose bind_;
    modular_body body_;
};

}  // namespace
}  // namespace mannequin

modular_body make_modular_body(const modular_options& options) {
    for (const int segments : {options.segments, options.other_segments}) {
        if (segments < 1 || segments > 32) throw std::runtime_error("a body's segments must be from 1 to 32");
    }
    if (!(std::abs(options.sliders) <= 1)) throw std::runtime_error("a body's sliders must be from -1 to 1");
    for (const seam_kind kind : {options.midline.value_or(seam_kind::matched), options.neck, options.waist}) {
        if (options.midline && kind != seam_kind::matched && kind != seam_kind::unequal)
            throw std::runtime_error("seams that meet at a corner must be matched or unequal");
    }
    return mannequin::modular_builder(options).build();
}

}  // namespace rigcoat::conformance
