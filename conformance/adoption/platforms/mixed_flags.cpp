// Objects that pass between files with different vector flags. test_mixed_flags.py compiles this once for
// each set of flags, with its own FLAVOUR, and calls each flavour's `use` on what each other's `make` made.
#include <memory>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/rigcoat.hpp>

struct handed_over {
    rigcoat::cor_bone_history<> bones{11};
    rigcoat::cor_bone_history<rigcoat::cor_bone> three_rows{11};
    rigcoat::cor_field field;
};

namespace FLAVOUR {
namespace {

using namespace rigcoat;

const std::vector<glm::vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
const std::vector<packed_weights> weights(3, {{0, 10, 0, 0}, {40000, 25535, 0}});
const std::vector<std::uint32_t> triangle{0, 1, 2};
const cor_part part{.weights = weights, .positions = corners, .indices = triangle};

std::vector<glm::mat4> lifted(float by) {
    return {11, glm::translate(glm::mat4(1.0F), glm::vec3(0, by, 0))};
}

}  // namespace

std::shared_ptr<handed_over> make() {
    auto made = std::make_shared<handed_over>();
    made->field = *bake_cor_field({&part, 1});
    return made->bones.advance(lifted(1)) && made->three_rows.advance(lifted(1)) ? made : nullptr;
}

bool use(handed_over& from) {
    const auto baked = bake_cor_offsets(from.field, {&part, 1}, {.shared_palette = true});
    const auto moves_by_two = [&](auto& history) {
        std::vector<glm::vec3> now(3), before(3);
        return history.advance(lifted(3)) &&
               skin_cor({.positions = now, .previous_positions = before}, {weights, corners},
                        baked->offsets[0], history.current(), history.previous()) &&
               glm::distance(now[1] - before[1], {0, 2, 0}) < 1e-5F;
    };
    return baked &&
           glm::distance(decode_cor_offset(baked->offsets[0][0]), glm::vec3(1, 0, 1) / 3.0F) < 0.01F &&
           moves_by_two(from.bones) && moves_by_two(from.three_rows);
}

}  // namespace FLAVOUR
