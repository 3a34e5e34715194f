#pragma once

#include <map>
#include <set>
#include <vector>

#include "operations/weld/measures_oracle.hpp"
#include "operations/weld/requests.hpp"

// What docs/spec/weld_loops.md works on. Points, triangles and edges are named by their places in its orders.
namespace rigcoat::conformance::weld_oracle {

/// D, W, K, Y and S of WELD-8, and what WELD-24 makes of them.
struct thresholds {
    wide distance, weights, margin, layer, smooth;

    [[nodiscard]] wide slack() const { return std::min(10 * distance, reach); }
    [[nodiscard]] wide loosely_smooth() const {
        return std::max<wide>(unit_dot - 6 * (unit_dot - smooth), 1 << 14);
    }
};

enum shape : std::uint8_t { bind_shape, rest_shape };
inline constexpr std::array both_shapes{bind_shape, rest_shape};

using id_list = std::vector<std::size_t>;

/// Sets that only grow, each known by its least element.
class linked_sets {
public:
    std::size_t least(std::size_t element);
    void link(std::size_t a, std::size_t b);

private:
    std::map<std::size_t, std::size_t> lower_;
};

/// Each element's set, spelled out in full for every element.
struct spelled_sets {
    std::vector<std::set<std::size_t>> of;

    explicit spelled_sets(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) of.push_back({i});
    }

    template <class Agree>
    bool merge_if_all(std::size_t a, std::size_t b, Agree agree) {
        std::set<std::size_t> both = of[a];
        for (const std::size_t k : of[b]) {
            if (!std::ranges::all_of(of[a], [&](std::size_t i) { return agree(i, k); })) return false;
            both.insert(k);
        }
        for (const std::size_t i : both) of[i] = both;
        return true;
    }

    /// The sets of two or more, by their lowest element.
    [[nodiscard]] std::set<std::set<std::size_t>> shared() const {
        std::set<std::set<std::size_t>> sets(of.begin(), of.end());
        std::erase_if(sets, [](const auto& set) { return set.size() < 2; });
        return sets;
    }
};

struct avatar {
    struct facet {
        triple normal;  ///< clamped as `dot` takes it
        std::vector<std::uint32_t> vertices;
    };

    struct point {
        std::uint32_t mesh = 0;
        std::vector<std::uint32_t> vertices{};
        std::vector<facet> facets{};
        std::array<triple, 2> position{};  ///< by shape
        std::map<std::uint32_t, std::uint32_t> weights{};
        id_list triangles{};
        std::size_t node = 0;  ///< its number
        std::optional<std::array<triple, 2>> shifted{};
        bool source = false;
    };

    struct triangle {
        std::array<std::size_t, 3> points;
        std::array<std::uint32_t, 3> vertices;
    };

    struct edge {
        std::array<std::size_t, 2> ends;
        std::size_t third;
        bool of_cap = false, used = false;
    };

    struct node {
        std::set<std::size_t> points;
        std::map<std::uint32_t, std::size_t> leaders;  ///< by mesh
        bool lapped = false;
    };

    /// WELD-37.
    struct proposal {
        std::size_t point, triangle;
        triple shares;
    };

    thresholds rule;
    const std::vector<grid_mesh>& meshes;
    std::vector<point> points;
    std::vector<id_list> point_of;  ///< by mesh and vertex
    std::vector<triangle> triangles;
    std::vector<edge> edges;
    std::vector<edge> left_out;  ///< the border edges that have a skipped end, and the cracks
    std::vector<id_list> caps;
    std::vector<node> nodes;                       ///< by number; the others are empty
    std::vector<std::vector<proposal>> proposals;  ///< by lap

    /// WELD-3, WELD-4, WELD-26 and WELD-29, with each point in a node of its own. The meshes have no errors.
    avatar(const std::vector<grid_mesh>& valid_meshes, const thresholds& given_rule);

    [[nodiscard]] std::uint32_t mesh_of(const edge& one) const { return points[one.third].mesh; }
    [[nodiscard]] std::array<std::size_t, 2> nodes_of(const edge& one) const {
        return {points[one.ends[0]].node, points[one.ends[1]].node};
    }
    [[nodiscard]] corner_triples positions(const std::array<std::size_t, 3>& corners, shape in) const;
    [[nodiscard]] corner_triples positions(const edge& one, shape in) const {
        return positions(std::array{one.ends[0], one.ends[1], one.third}, in);
    }

    // WELD-28. Any point stands for its node.
    [[nodiscard]] bool is_joined(std::size_t p) const { return nodes[points[p].node].points.size() > 1; }
    [[nodiscard]] triple place(std::size_t p, shape in) const;
    [[nodiscard]] bool can_merge(std::size_t p, std::size_t q) const;
    bool absorb(std::size_t p, std::size_t q);
    bool merge(std::size_t p, std::size_t q);
};

/// A loop's measures, of WELD-31.
struct loop {
    id_list edges;
    std::set<std::uint32_t> meshes;
    bool is_cap;
    bounds box;
    triple axis{};
    wide area = 0, cover = 0;
};

/// Nothing if it is too large.
std::optional<loop> measure_loop(const avatar& whole, const id_list& edges, shape in);

/// WELD-30.
std::vector<id_list> trace(const avatar& whole, shape in, bool across);

/// WELD-34, with each edge's side.
void zip(avatar& whole, const std::map<std::size_t, std::size_t>& sides, shape in);

/// The three steps of WELD-40.
void close_loops(avatar& whole, shape in);

/// The rest of WELD-40, and then WELD-13 and WELD-14.
std::vector<loose_group> finish_groups(avatar& whole);

}  // namespace rigcoat::conformance::weld_oracle
