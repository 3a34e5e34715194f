#include <rigcoat/cor.hpp>

#include "against_oracle.hpp"
#include "characters/scenes/cor.hpp"
#include "operations/cor/surface.hpp"

// The offset codec, the bake, bones and skinning, against the oracles and through round trips.
namespace rigcoat::fuzz {
namespace {

using conformance::buffers;
namespace cor = conformance::cor;

/// From −1 to 1 in steps of 1/128: coarse enough to hit zeros, ties and degenerate shapes.
float coarse(input& bytes) {
    return static_cast<float>(bytes.any<std::int8_t>()) / 128;
}

glm::vec3 coarse_vector(input& bytes) {
    return {coarse(bytes), coarse(bytes), coarse(bytes)};
}

std::vector<packed_weights> records_on(input& bytes, std::size_t count, std::uint32_t joints) {
    auto records = bytes.many<packed_weights>(count);
    for (packed_weights& record : records) {
        for (std::uint8_t& joint : record.joints) joint = static_cast<std::uint8_t>(joint % joints);
    }
    return records;
}

void fuzz_offsets(input& bytes) {
    const glm::vec3 vector{bytes.any<float>(), bytes.any<float>(), bytes.any<float>()};
    const auto stored = bytes.any<cor_offset>();
    for (const char* name : {"cor.encode", "cor.encode_refined", "cor.round_trip"})
        against_oracle(name, {{"vectors", vector}});
    against_oracle("cor.decode", {{"offsets", stored}});
    require(cor_offset_from_bgra(cor_offset_to_bgra(stored)) == stored);
    if (const auto packed = encode_cor_offset(vector))
        require(*encode_cor_offset(decode_cor_offset(*packed)) == *packed);
}

/// A limb-sized surface must meet the oracle. With any bits for positions, every centre must still be a
/// number.
void fuzz_bake(input& bytes, bool any_bits) {
    std::vector<cor::surface_part> surface(1 + bytes.below(2));
    for (cor::surface_part& part : surface) {
        const std::uint32_t count = 1 + bytes.below(6);
        for (std::uint32_t i = bytes.below(4) * 3; i > 0; --i)
            part.indices.push_back(bytes.below(any_bits ? count + 1 : count));
        for (std::uint32_t i = bytes.below(2) * 5; i > 0; --i)
            part.skeleton.push_back(static_cast<std::uint16_t>(bytes.below(6)));
        part.weights = records_on(bytes, count, 5);
        for (std::uint32_t i = 0; i < count; ++i) {
            part.positions.push_back(
                any_bits ? glm::vec3{bytes.any<float>(), bytes.any<float>(), bytes.any<float>()}
                         : coarse_vector(bytes) / 8.0F);
        }
        if (any_bits) part.placement[0] += glm::vec4(bytes.any<float>(), bytes.any<float>(), 0, 0);
    }
    const cor_bake_options options{.shared_palette = surface[0].weights.size() > 1};
    if (!any_bits) against_oracle("cor.bake", cor::bake_request(surface, options.shared_palette));
    const auto parts = cor::bake_parts(surface);
    const auto field = bake_cor_field(parts, options);
    const auto baked = bake_cor_offsets(parts, options);
    if (!field) return require(baked.error().code == field.error().code);
    const auto again = bake_cor_offsets(*field, parts, options);
    require(again.error().code == baked.error().code && (!baked || again->offsets == baked->offsets));
    require(baked.ok() || baked.error().code == errc::out_of_range);
}

template <class Bone>
void fuzz_skinning(input& bytes, const char* operation) {
    std::vector<glm::mat4> palette(1 + bytes.below(9));
    const std::size_t count = bytes.below(11);
    const std::uint32_t rule = bytes.below(3);
    for (glm::mat4& m : palette) {
        m = glm::mat4(1.0F);
        for (int i = 0; i < 4; ++i) m[i] += glm::vec4(coarse_vector(bytes) * 2.0F, 0.0F);
    }
    std::vector<Bone> bones(palette.size());
    const auto lost = write_cor_bones(bones, palette);
    for (std::size_t i = 0; i < bones.size() && lost->count == 0; ++i) {
        for (int c = 0; c < 4; ++c)
            require(glm::distance(cor_bone_matrix(bones[i])[c], palette[i][c]) <
                    (std::is_same_v<Bone, cor_bone> ? 4 * detail::most_skew : 1e-5F));
    }
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec4> tangents;
    for (std::size_t i = 0; i < count; ++i) {
        positions.push_back(coarse_vector(bytes));
        normals.push_back(coarse_vector(bytes));
        tangents.emplace_back(positions.back(), 1.0F);
    }
    const auto records = records_on(bytes, count, static_cast<std::uint32_t>(bones.size()));
    against_oracle(operation, {{"weights", records},
                               {"offsets", bytes.many<cor_offset>(count)},
                               {"positions", positions},
                               {"normals", normals},
                               {"tangents", tangents},
                               {"bones", bones},
                               {"previous_bones", std::vector(bones.rbegin(), bones.rend())},
                               {"normal_rule", rule}});
}

/// The vector path must lose the same bones as the plain one, and give unit quaternions, for any bits.
void fuzz_bones(input& bytes) {
    std::vector palette(1 + bytes.below(12), glm::mat4(1.0F));
    while (!bytes.rest().empty()) {
        const std::uint32_t at = bytes.below(static_cast<std::uint32_t>(palette.size() * 12));
        palette[at / 12][static_cast<int>(at % 4)][static_cast<int>(at / 4 % 3)] = bytes.any<float>();
    }
    std::vector<cor_bone> bones(palette.size());
    const auto held = std::count_if(palette.begin(), palette.end(), detail::fits_three_rows);
    require(write_cor_bones(bones, palette)->count + static_cast<std::size_t>(held) == palette.size());
    std::vector<cor_sheared_bone> sheared(palette.size());
    const auto finite =
        std::ranges::count_if(palette, [](const glm::mat4& m) { return detail::is_finite(m); });
    require(write_cor_bones(sheared, palette)->count + static_cast<std::size_t>(finite) == palette.size());
    for (const cor_bone& bone : bones) sheared.push_back(detail::widened(bone));
    for (const cor_sheared_bone& bone : sheared)
        require(std::abs(glm::length(detail::rotation_of(bone)) - 1) < 1e-6F);
}

void run(input bytes) {
    const std::uint32_t path = bytes.below(6);
    if (path == 0) fuzz_offsets(bytes);
    if (path == 1 || path == 2) fuzz_bake(bytes, path == 2);
    if (path == 3) fuzz_skinning<cor_bone>(bytes, "cor.skin");
    if (path == 4) fuzz_skinning<cor_sheared_bone>(bytes, "cor.skin_sheared");
    if (path == 5) fuzz_bones(bytes);
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rigcoat::fuzz::run({data, size});
    return 0;
}
