#include <rigcoat/cor.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/cor.hpp"
#include "gpu/host/device.hpp"
#include "operations/cor/surface.hpp"
#include "ports/shaders/shaders.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("one dispatch skins avatars that share a mesh, each with its own bones", "[COR-27]") {
    const character who = make_mannequin({.detail = 1});
    const mesh& body = who.meshes[0];
    const auto offsets = bake_cor_offsets(cor::bake_parts(who))->offsets[0];
    const auto joints = static_cast<std::uint32_t>(body.skeleton.size());
    constexpr std::uint32_t first = 101, count = 777;

    std::vector<cor_bone> bones(std::size_t{3} * joints);
    std::vector<glm::vec3> wanted(std::size_t{3} * count);
    std::vector<skin_batch> meshes;
    for (std::uint32_t i = 0; i < 3; ++i) {
        meshes.push_back({first, i * count, count, i * joints});
        const auto own = std::span(bones).subspan(meshes[i].first_joint, joints);
        REQUIRE(write_cor_bones(own, palette(body, bent_pose(who, 15.0 * i))).ok());
        REQUIRE(skin_cor({.positions = std::span(wanted).subspan(meshes[i].first_output, count)},
                         body.input().subview(first, count), std::span(offsets).subspan(first, count), own)
                    .ok());
    }

    vulkan::device gpu;
    const reply posed = cor_shaders(gpu).at("cor.skin")({{"batches", meshes},
                                                         {"weights", body.weights},
                                                         {"positions", body.positions},
                                                         {"normals", bytes{}},
                                                         {"tangents", bytes{}},
                                                         {"offsets", offsets},
                                                         {"bones", bones},
                                                         {"previous_bones", bytes{}},
                                                         {"normal_rule", 0U}});
    const auto positions = posed.outputs.get<glm::vec3>("positions");
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i)
        wrong += glm::distance(positions[i], wanted[i]) < 5e-6F ? 0U : 1U;
    CHECK(wrong == 0);
}

TEST_CASE("the vertex shader's functions agree with the C++, also where a vertex stays linear",
          "[COR-22][COR-24]") {
    const character who = make_mannequin({.detail = 1});
    const mesh& body = who.meshes[0];
    const auto offsets = bake_cor_offsets(cor::bake_parts(who))->offsets[0];
    auto matrices = palette(body, bent_pose(who, 30));
    for (std::size_t i = 0; i < matrices.size(); i += 3) matrices[i][0] *= i % 2 == 0 ? -1.0F : 0.0F;
    matrices[1][1] += matrices[1][0] * 0.3F;
    std::vector<cor_bone> bones(matrices.size());
    std::vector<cor_sheared_bone> sheared(matrices.size());
    REQUIRE(write_cor_bones(bones, matrices)->count == 1);
    REQUIRE(write_cor_bones(sheared, matrices)->count == 0);

    vulkan::device gpu;
    const auto count = static_cast<std::uint32_t>(offsets.size());
    const vulkan::buffer plain = gpu.create_buffer(std::size_t{12} * count),
                         with_shear = gpu.create_buffer(std::size_t{12} * count);
    const std::vector bindings{gpu.upload(body.positions),
                               gpu.upload(body.weights),
                               gpu.upload(offsets),
                               gpu.upload(bones),
                               gpu.upload(sheared),
                               plain,
                               with_shear};
    // One workgroup is too few, so the kernel must loop.
    gpu.submit([&](vulkan::commands& record) { record.dispatch("cor_transform", bindings, count, {1}); });
    const auto misses = [&](vulkan::buffer output, const auto& form) {
        const auto got = gpu.read<glm::vec3>(output, count);
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const glm::vec3 wanted =
                skin_cor_vertex({body.positions[i]}, body.weights[i], offsets[i], form)->position;
            wrong += glm::distance(got[i], wanted) < 5e-6F ? 0U : 1U;
        }
        return wrong;
    };
    CHECK(misses(plain, bones) == 0);
    CHECK(misses(with_shear, sheared) == 0);
}

}  // namespace
}  // namespace rigcoat::conformance
