#pragma once

#include <string>

#include <glm/mat4x3.hpp>
#include <glm/vec4.hpp>

#include "operations/weights/random.hpp"

// The random requests of the skin profile, and the parts that other profiles' requests are made of.
namespace rigcoat::conformance::skin_random {

/// Each component is within `size`, and often a simple fraction of it.
glm::dvec3 any_vector(choices& draw, double size);
/// A unit quaternion, x y z w. It is often a quarter or a half turn about an axis.
glm::dvec4 any_quaternion(choices& draw);
/// Scales along three axes: uniform or not, mirrored, nearly flat or flat, from about 2⁻⁴⁰ to 2²⁶.
glm::dvec3 any_scales(choices& draw);
/// What a joint does before it turns: those scales, with or without shear.
glm::dmat3 any_stretch(choices& draw);
glm::dvec3 any_translation(choices& draw);
glm::dmat4x3 any_transform(choices& draw);
/// CONV-4.
std::vector<float> stored_rows(const glm::dmat4x3& transform);

/// How an operation that skins takes its inputs.
struct skinning_form {
    enum class layout : std::uint8_t { records, batches, runs };

    layout vertices = layout::records;
    std::string palette = "palette";  ///< the buffer's name
    std::function<std::vector<float>(choices&)> any_joint = [](choices& draw) {
        return stored_rows(any_transform(draw));
    };
    std::size_t a_translation = 7;  ///< the place of one among a joint's floats
    bool with_offsets = false;
};

buffers skinning(choices& draw, const skinning_form& form);
buffers triangle(choices& draw);

}  // namespace rigcoat::conformance::skin_random
