#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "weld/crowd.hpp"

namespace rigcoat::conformance::weld_bench {

/// The weld without a list: each frame hashes the skinned boundary vertices, searches the neighbouring cells
/// for other meshes of the same avatar, and averages the matches. It allocates nothing, keeps one avatar's
/// table at a time so that it stays in cache, and has cells wide enough for most searches to stay in one.
class hash_weld {
public:
    static constexpr float distance = 0.0002F;
    static constexpr float cell_width = 32 * distance;

    explicit hash_weld(std::span<const boundary_vertex> boundary) {
        std::size_t most = 0;
        for (std::size_t i = 1, first = 0; i <= boundary.size(); ++i) {
            if (i < boundary.size() && boundary[i].avatar == boundary[first].avatar) continue;
            avatars_.push_back(boundary.subspan(first, i - first));
            most = std::max(most, i - first);
            first = i;
        }
        entries_.resize(most + 1);
        heads_.resize(std::bit_ceil(4 * most));
        shift_ = 32 - std::countr_zero(heads_.size());
    }

    /// Returns how many vertices found a match.
    std::size_t run(std::span<glm::vec3> positions, std::span<glm::vec3> normals) {
        std::size_t welded = 0;
        for (const std::span<const boundary_vertex> avatar : avatars_) {
            std::ranges::fill(heads_, 0U);
            for (std::uint32_t i = 0; i < avatar.size(); ++i) {
                const glm::vec3 p = positions[avatar[i].vertex];
                std::uint32_t& head = heads_[bucket(cell_of(p))];
                entries_[i + 1] = {p, head, normals[avatar[i].vertex], avatar[i].mesh};
                head = i + 1;
            }
            for (std::size_t i = 0; i < avatar.size(); ++i) {
                const sums found = search(entries_[i + 1]);
                if (found.count == 1) continue;
                positions[avatar[i].vertex] = found.position * (1 / found.count);
                normals[avatar[i].vertex] = glm::normalize(found.normal);
                ++welded;
            }
        }
        return welded;
    }

private:
    struct entry {
        glm::vec3 position;
        std::uint32_t next;
        glm::vec3 normal;
        std::uint32_t mesh;
    };
    struct sums {
        glm::vec3 position, normal;
        float count;
    };

    /// The offset makes truncation round down, and keeps the planes of symmetry off the cells' faces.
    static glm::ivec3 cell_of(glm::vec3 p) { return p * (1 / cell_width) + 4096.5F; }

    [[nodiscard]] std::uint32_t bucket(glm::uvec3 cell) const {
        return (cell.x * 0x9E3779B1U + cell.y * 0x85EBCA77U + cell.z * 0xC2B2AE3DU) >> shift_;
    }

    [[nodiscard]] sums search(const entry& own) const {
        sums found{own.position, own.normal, 1};
        const glm::ivec3 low = cell_of(own.position - distance), high = cell_of(own.position + distance);
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    for (std::uint32_t at = heads_[bucket(glm::uvec3(x, y, z))]; at != 0;
                         at = entries_[at].next) {
                        const entry& other = entries_[at];
                        const glm::vec3 gap = other.position - own.position;
                        if (other.mesh == own.mesh || glm::dot(gap, gap) > distance * distance) continue;
                        found = {found.position + other.position, found.normal + other.normal,
                                 found.count + 1};
                    }
                }
            }
        }
        return found;
    }

    std::vector<std::span<const boundary_vertex>> avatars_;
    std::vector<entry> entries_;  ///< from 1, since 0 ends a chain
    std::vector<std::uint32_t> heads_;
    int shift_;
};

}  // namespace rigcoat::conformance::weld_bench
