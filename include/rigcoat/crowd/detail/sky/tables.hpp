#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "../../../wetness/match.hpp"
#include "../state.hpp"
#include "motions.hpp"

namespace rigcoat::inline v1::detail {

/// The tables that carry wetness between one mesh's LODs. A job makes each. Until it has run, a rough table
/// stands in, so that water never waits for it.
class sky_tables {
public:
    using table = std::vector<wetness_source>;

    sky_tables() = default;

    explicit sky_tables(const crowd_mesh_state& mesh) {
        const crowd_geometry* finest = nullptr;
        glm::mat4 to_metres(1.0F);
        for (const crowd_lod& lod : mesh.lods) {
            const crowd_geometry& geometry = *lod.geometry;
            if (finest == nullptr && geometry.vertex_count() != 0) {
                finest = &geometry;
                to_metres = centred(geometry);
            }
            const glm::mat4 place = finest != nullptr ? to_metres * between(geometry, *finest) : to_metres;
            curves_.push_back(std::make_shared<const curve>(curve_of(geometry, place)));
        }
    }

    /// Asks for the tables that lead from a LOD.
    void foresee(std::uint32_t from, crowd_queue& queue) {
        for (std::uint32_t to = 0; to < curves_.size(); ++to) {
            if (to != from && !curves_[to]->empty()) (void)task_for(to, from, queue);
        }
    }

    /// The best that there is now, for two LODs that have vertices.
    [[nodiscard]] std::shared_ptr<const table> find(std::uint32_t to, std::uint32_t from,
                                                    crowd_queue& queue) {
        const std::shared_ptr<match> task = task_for(to, from, queue);
        if (task->done() && task->outcome) {
            task->rough = nullptr;
            return {task, &task->exact};
        }
        if (!task->rough) task->rough = std::make_shared<const table>(rough(*curves_[to], *curves_[from]));
        return task->rough;
    }

private:
    struct point {
        std::uint64_t code = 0;  ///< its place along a Morton curve
        match_key key{};
        std::uint32_t vertex = 0;
    };
    using curve = std::vector<point>;

    struct match : crowd_task {
        std::uint32_t to = 0, from = 0;
        table exact;
        std::shared_ptr<const table> rough;
    };

    /// Puts a mesh round the origin. One whose size cannot be in metres is taken to be a metre across.
    static glm::mat4 centred(const crowd_geometry& mesh) noexcept {
        sky_box box;
        for (const glm::vec3& position : mesh.vertices.positions) box.add({position, position});
        const float across = 2.0F * glm::length(box.half());
        const float scale = across > 8.0F || (across < 0.05F && across > 0x1p-40F) ? 1.0F / across : 1.0F;
        glm::mat4 place(scale);
        place[3] = glm::vec4(-scale * box.centre(), 1.0F);
        return place;
    }

    /// From one LOD's space to another's, which differ if each was quantised apart.
    static glm::mat4 between(const crowd_geometry& from, const crowd_geometry& to) noexcept {
        const auto heaviest = std::max_element(from.masses.begin(), from.masses.end());
        const auto i = static_cast<std::size_t>(heaviest - from.masses.begin());
        for (std::size_t j = 0; from.bind != to.bind && i < from.masses.size() && j < to.masses.size(); ++j) {
            if (to.masses[j] == 0 || to.bind->skeleton[j] != from.bind->skeleton[i]) continue;
            const glm::mat4 way = glm::inverse(to.bind->inverse_bind[j]) * from.bind->inverse_bind[i];
            if (is_finite(way)) return way;
        }
        return glm::mat4(1.0F);
    }

    static std::uint64_t spread(std::int32_t coordinate) noexcept {
        auto x = static_cast<std::uint64_t>(coordinate + 65536) >> 1;
        x = (x | x << 16) & 0xFF00'00FFU;
        x = (x | x << 8) & 0x00F0'0F00'F00FU;
        x = (x | x << 4) & 0x0C30'C30C'30C3U;
        return (x | x << 2) & 0x2492'4924'9249U;
    }

    static curve curve_of(const crowd_geometry& mesh, const glm::mat4& place) {
        const glm::vec3 x(place[0]), y(place[1]), z(place[2]);
        const glm::mat3 turn(glm::cross(y, z), glm::cross(z, x), glm::cross(x, y));
        const auto fixed = [](float value, int bits) {
            return std::clamp(to_fixed(value, bits), -65535, 65535);
        };
        curve points(mesh.vertex_count());
        for (std::uint32_t v = 0; v < points.size(); ++v) {
            const glm::vec3 p(place * glm::vec4(mesh.vertices.positions[v], 1.0F));
            glm::vec3 n = mesh.vertices.normals.empty() ? glm::vec3(0.0F) : turn * mesh.vertices.normals[v];
            const float square = glm::dot(n, n);
            n = is_finite(square) && square >= least_squared_length ? n / std::sqrt(square) : glm::vec3(0.0F);
            const match_key key{fixed(p.x, 13), fixed(p.y, 13), fixed(p.z, 13),
                                fixed(n.x, 8),  fixed(n.y, 8),  fixed(n.z, 8)};
            points[v] = {spread(key[0]) | spread(key[1]) << 1 | spread(key[2]) << 2, key, v};
        }
        std::sort(points.begin(), points.end(), [](const point& a, const point& b) {
            return a.code != b.code ? a.code < b.code : a.vertex < b.vertex;
        });
        return points;
    }

    /// Each vertex takes from the nearest of the sixteen old ones round it on the curve.
    static table rough(const curve& to, const curve& from) {
        table sources(to.size());
        std::size_t next = 0;
        for (const point& each : to) {
            while (next < from.size() && from[next].code < each.code) ++next;
            const std::size_t first = next - (std::min)(next, std::size_t{8});
            std::pair<std::int64_t, std::uint32_t> best{match_tree::nowhere, 0};
            for (std::size_t i = first; i < (std::min)(next + 8, from.size()); ++i)
                best = (std::min)(best, {match_distance(each.key, from[i].key), from[i].vertex});
            sources[each.vertex].words.fill(best.second & source_vertex_mask);
        }
        return sources;
    }

    static crowd_vertices vertices_of(const curve& points) {
        crowd_vertices out{std::vector<glm::vec3>(points.size()), std::vector<glm::vec3>(points.size()), {}};
        for (const point& each : points) {
            out.positions[each.vertex] = glm::vec3(each.key[0], each.key[1], each.key[2]) * 0x1p-13F;
            out.normals[each.vertex] = glm::vec3(each.key[3], each.key[4], each.key[5]) * 0x1p-8F;
        }
        return out;
    }

    std::shared_ptr<match> task_for(std::uint32_t to, std::uint32_t from, crowd_queue& queue) {
        for (const std::shared_ptr<match>& each : matches_) {
            if (each->to == to && each->from == from) return each;
        }
        const auto made = std::make_shared<match>();
        made->to = to;
        made->from = from;
        made->urgent = false;
        made->work = [&exact = made->exact, young = curves_[to], old = curves_[from]] {
            const crowd_vertices a = vertices_of(*young), b = vertices_of(*old);
            const wetness_transform same = *make_wetness_transform(up_axis::z);
            exact.resize(young->size());
            return match_wetness(exact, {a.positions, a.normals, same}, {b.positions, b.normals, same});
        };
        queue.add(made);
        return matches_.emplace_back(made);
    }

    std::vector<std::shared_ptr<const curve>> curves_;
    std::vector<std::shared_ptr<match>> matches_;
};

}  // namespace rigcoat::inline v1::detail
