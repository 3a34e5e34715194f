#pragma once

#include <map>
#include <string>
#include <utility>

#include "operations/expectation.hpp"
#include "protocol/cor.hpp"

// COR-8 to COR-14 and COR-30, transcribed in float64. Of the library it uses only the record's type.
namespace rigcoat::conformance::cor {

/// Weights by skeleton joint.
using joint_weights = std::map<int, double>;
/// Each vertex's, for a part without a fault.
std::vector<joint_weights> weights_of(const surface_part& part);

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

/// What a port must answer to a `cor.bake` or `cor.bake_runs` request.
expectation expect_baked(const buffers& in);

/// What breaks COR-12 in a reply, or nothing.
std::string equal_weights_share_centres(const buffers& in, const buffers& out);

}  // namespace rigcoat::conformance::cor
