#include "support/subjects.hpp"

#include <algorithm>
#include <cstdlib>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace {

void append_mesh(mesh& whole, const mesh& part) {
    std::vector<std::uint8_t> moved;
    for (std::size_t i = 0; i < part.skeleton.size(); ++i) {
        const auto at = std::find(whole.skeleton.begin(), whole.skeleton.end(), part.skeleton[i]) -
                        whole.skeleton.begin();
        moved.push_back(static_cast<std::uint8_t>(at));
        if (at != std::ssize(whole.skeleton)) continue;
        whole.skeleton.push_back(part.skeleton[i]);
        whole.inverse_bind.push_back(part.inverse_bind[i]);
    }
    for (packed_weights record : part.weights) {
        for (std::uint8_t& joint : record.joints) joint = moved[joint];
        whole.weights.push_back(record);
    }
    for (const std::uint32_t index : part.indices)
        whole.indices.push_back(index + static_cast<std::uint32_t>(whole.positions.size()));
    whole.positions.insert(whole.positions.end(), part.positions.begin(), part.positions.end());
    whole.normals.insert(whole.normals.end(), part.normals.begin(), part.normals.end());
    whole.tangents.insert(whole.tangents.end(), part.tangents.begin(), part.tangents.end());
    whole.tangents.resize(whole.positions.size(), {1, 0, 0, 1});
}

}  // namespace

const character& bench_character() {
    static const character who = [] {
        if (const char* model = std::getenv("RIGCOAT_BENCH_MODEL"); model != nullptr && *model != '\0')
            return load_character(model);
        const char* corpus = std::getenv("RIGCOAT_CORPUS");
        return corpus != nullptr && *corpus != '\0'
                   ? load_character(std::filesystem::path(corpus) / "real/M2M_Sintel.glb")
                   : make_mannequin();
    }();
    return who;
}

mesh bench_mesh(std::size_t copies) {
    mesh whole;
    for (std::size_t copy = 0; copy < copies; ++copy) {
        for (const mesh& part : bench_character().meshes) {
            if (part.skinned) append_mesh(whole, part);
        }
    }
    return whole;
}

std::vector<glm::mat4> shaped(std::vector<glm::mat4> palette) {
    const glm::mat4 slider(glm::mat3(1.2F, 0, 0, 0, 0.85F, 0, 0, 0, 1));
    for (glm::mat4& m : palette) m = slider * m;
    return palette;
}

std::vector<glm::mat4> bench_palette(const mesh& part, double degrees) {
    return palette(part, bent_pose(bench_character(), degrees));
}

}  // namespace rigcoat::conformance
