#pragma once

#include <map>
#include <utility>

#include "characters/scenes/cor.hpp"
#include "operations/cor/cor.hpp"

namespace rigcoat::conformance::cor {

buffers bake_request(const std::vector<surface_part>& parts);

/// A tube of radius 5 cm from y = 0 to 0.4 m, whose weight passes linearly from joint 0 to joint 1. Vertices
/// go ring by ring.
surface_part tube(std::uint32_t rings, std::uint32_t sides);

/// Weights by skeleton joint.
using joint_weights = std::map<int, double>;
joint_weights weights_of(const surface_part& part, std::size_t vertex);

/// The integrals of COR-10 in float64, straight from the triangles.
class exact_surface {
public:
    explicit exact_surface(const std::vector<surface_part>& parts);

    struct integral {
        double similar = 0;  ///< D
        double shared = 0;   ///< B
        glm::dvec3 centre{0.0};
        double spread = 0;  ///< ρ
    };
    [[nodiscard]] integral integrate(const joint_weights& p) const;

private:
    struct sample {
        double u, v, area;
        glm::dvec3 position;
    };
    void add_triangle(const std::array<glm::dvec3, 3>& corners, const std::array<joint_weights, 3>& weights);

    /// Quadrature points for each pair of joints, wherever their term is not zero.
    std::map<std::pair<int, int>, std::vector<sample>> samples_;
};

}  // namespace rigcoat::conformance::cor
