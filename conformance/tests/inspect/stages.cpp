#include <algorithm>
#include <cmath>

#include <glm/gtc/color_space.hpp>

#include <rigcoat/cor/skin.hpp>
#include <rigcoat/shelter.hpp>
#include <rigcoat/skin/linear.hpp>

#include "build_config.hpp"
#include "characters/mannequin.hpp"
#include "gpu/render/renderer.hpp"
#include "inspect/cor.hpp"
#include "inspect/shapes.hpp"
#include "inspect/shelter.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

using render::skinning;

struct skinned_streams {
    std::vector<glm::vec3> positions, normals;
};

template <class Bone>
status skin_with_bones(const skin_output& out, const skin_input& in, const std::vector<cor_offset>& offsets,
                       const std::vector<glm::mat4>& matrices) {
    std::vector<Bone> bones(matrices.size());
    REQUIRE(write_cor_bones(bones, matrices)->count == 0);
    return skin_cor(out, in, offsets, bones);
}

skinned_streams skinned_by_headers(const character& who, const cor_findings& baked, const pose& nodes,
                                   skinning method) {
    skinned_streams all;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& part = who.meshes[m];
        std::vector<glm::vec3> positions(part.positions.size()), normals(positions.size());
        const skin_output out{positions, normals};
        const std::vector<glm::mat4> matrices = palette(part, nodes);
        const std::vector<cor_offset>& offsets = baked.meshes[m].offsets;
        const status done = method == skinning::linear ? skin_linear(out, part.input(), matrices)
                            : method == skinning::cor
                                ? skin_with_bones<cor_bone>(out, part.input(), offsets, matrices)
                                : skin_with_bones<cor_sheared_bone>(out, part.input(), offsets, matrices);
        REQUIRE(static_cast<bool>(done));
        all.positions.insert(all.positions.end(), positions.begin(), positions.end());
        all.normals.insert(all.normals.end(), normals.begin(), normals.end());
    }
    return all;
}

render::shape shape_with_centres(const character& who, const cor_findings& baked, const pose& nodes,
                                 skinning method) {
    render::shape figure = character_shape(who, nodes, meshes_shown::all);
    figure.method = method;
    figure.offsets.clear();
    for (const cor_mesh_findings& part : baked.meshes)
        figure.offsets.insert(figure.offsets.end(), part.offsets.begin(), part.offsets.end());
    return figure;
}

/// Reads back what the vertex stage makes of a shape.
class vertex_probe {
public:
    std::vector<glm::vec3> run(const render::shape& figure, bool wants_normals) {
        const std::vector<render::draw> draws = render::upload(gpu_, figure);
        const vulkan::buffer pixels = gpu_.create_buffer(sizeof(glm::vec4) * side * side);
        gpu_.submit([&](vulkan::commands& list) {
            target_.render(list, {}, [&] {
                for (const render::draw& one : draws) {
                    pipeline_.bind(list, one.vertex_buffers(), one.indices);
                    list.bind_graphics({one.bones, one.bones},
                                       std::vector{static_cast<std::uint32_t>(one.method), one.first_joint,
                                                   side, wants_normals ? 1U : 0U});
                    vkCmdDrawIndexed(list.handle(), one.index_count, 1, one.first_index, 0, 0);
                }
            });
            target_.copy_colour(list, pixels);
        });
        const std::vector<glm::vec4> values = gpu_.read<glm::vec4>(pixels, figure.positions.size());
        return {values.begin(), values.end()};
    }

private:
    static constexpr std::uint32_t side = 128;
    vulkan::device gpu_{{.shaders = RIGCOAT_BUILD_DIR "/conformance/tests/inspect"}};
    vulkan::render_target target_{gpu_, {{side, side}, VK_FORMAT_R32G32B32A32_SFLOAT}};
    vulkan::graphics_pipeline pipeline_{gpu_,
                                        target_,
                                        {.vertex = "skinning_probe.vert",
                                         .fragment = "skinning_probe.frag",
                                         .attributes = render::vertex_attributes(true),
                                         .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST}};
};

/// Infinite if any is NaN.
float largest_distance(const std::vector<glm::vec3>& a, const std::vector<glm::vec3>& b) {
    REQUIRE(a.size() == b.size());
    float largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const float distance = glm::distance(a[i], b[i]);
        largest = std::max(largest, std::isnan(distance) ? INFINITY : distance);
    }
    return largest;
}

std::size_t differing_bytes(const render::image& a, const render::image& b) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
        count += std::abs(a.pixels[i] - b.pixels[i]) > 8 ? 1U : 0U;
    return count;
}

}  // namespace

TEST_CASE("the vertex stage skins as the C++ does, from weights in attributes", "[inspect][SKIN-2][COR-21]") {
    const subject what = make_subject(make_mannequin({.detail = 1}), 1);
    const cor_findings baked = inspect_cor(what);
    character stretched = what.who;
    stretched.nodes[find_node(stretched, "spine")].scale = {1.4, 0.8, 1.1};
    vertex_probe probe;

    for (const skinning method : {skinning::linear, skinning::cor, skinning::cor_sheared}) {
        CAPTURE(method);
        const pose nodes = bent_pose(method == skinning::cor ? what.who : stretched, 50);
        const render::shape figure = shape_with_centres(what.who, baked, nodes, method);
        const skinned_streams expected = skinned_by_headers(what.who, baked, nodes, method);
        const std::vector<glm::vec3> positions = probe.run(figure, false);
        CHECK(largest_distance(positions, expected.positions) < 3e-6F);
        CHECK(largest_distance(probe.run(figure, true), expected.normals) < 1e-5F);
        if (method == skinning::linear) continue;
        CHECK(largest_distance(
                  positions, skinned_by_headers(what.who, baked, nodes, skinning::linear).positions) > 5e-3F);
    }
}

TEST_CASE("a picture skinned in the vertex stage matches one skinned by the C++", "[inspect]") {
    const subject what = make_subject(make_mannequin({.detail = 1}), 1);
    const cor_findings baked = inspect_cor(what);
    const pose nodes = bent_pose(what.who, 50);
    vulkan::device gpu;
    render::renderer canvas(gpu, 256, 256);
    const auto paint = [&](const render::shape& figure) {
        return canvas.paint({{.shadows = false}, {figure}});
    };

    render::shape figure = shape_with_centres(what.who, baked, nodes, skinning::cor);
    const render::image about_centres = paint(figure);
    figure.method = skinning::linear;
    const render::image linear = paint(figure);
    const skinned_streams posed = skinned_by_headers(what.who, baked, nodes, skinning::cor);
    const render::image expected = paint({.positions = posed.positions,
                                          .normals = posed.normals,
                                          .indices = figure.indices,
                                          .colours = figure.colours});
    CHECK(differing_bytes(about_centres, expected) <= 12);
    CHECK(differing_bytes(linear, expected) > 300);
}

TEST_CASE("triangles without normals are drawn flat", "[inspect]") {
    // Two slopes that share the vertices of their ridge.
    render::shape shared{.positions = {{0, 0, 0.5F}, {0, 2, 0.5F}, {-1, 1, 0}, {1, 1, 0}},
                         .normals = std::vector(4, glm::vec3(0.0F)),
                         .indices = {0, 1, 2, 1, 0, 3}};
    render::shape apart;
    for (const std::uint32_t index : shared.indices) {
        apart.normals.push_back(glm::normalize(glm::vec3(apart.indices.size() < 3 ? -1 : 1, 0, 2)));
        apart.indices.push_back(static_cast<std::uint32_t>(apart.positions.size()));
        apart.positions.push_back(shared.positions[index]);
    }
    vulkan::device gpu;
    render::renderer canvas(gpu, 128, 128);
    for (const float side : {5.0F, -5.0F}) {
        const render::view camera{.eye = {0, 1, side}, .shadows = false};
        render::shape smooth = shared;
        smooth.normals = outward_normals(shared);
        const render::image expected = canvas.paint({camera, {apart}});
        CHECK(differing_bytes(canvas.paint({camera, {shared}}), expected) == 0);
        CHECK(differing_bytes(canvas.paint({camera, {smooth}}), expected) > 1000);
    }
}

TEST_CASE("the fragment stage finds the shelter that the C++ does", "[inspect][SHELTER-23][SHELTER-24]") {
    constexpr std::uint32_t side = 160;
    const shelter_findings found =
        inspect_shelter(make_subject(make_mannequin({.umbrella = true, .detail = 1}), 1));
    const shelter_view map{found.state, found.map.grid};
    const bool ground = GENERATE(false, true);
    // A distant camera lights every point of a level sheet alike. It is one triangle, since a pixel on an
    // edge is shaded off its centre.
    render::scene from_above{{.eye = {0, 200, 0}, .target = {0, 0, 0}, .half_height = 1, .shadows = false},
                             {{.positions = {{-2, 0, 2}, {6, 0, 2}, {-2, 0, -6}},
                               .normals = std::vector(3, glm::vec3(0, 1, 0)),
                               .indices = {0, 1, 2}}},
                             found.state};
    from_above.shapes[0].look = {.kind = ground ? render::surface::wet_ground : render::surface::exposure,
                                 .map = {0, found.map.grid}};
    vulkan::device gpu;
    const render::image drawn = render::renderer(gpu, side, side).paint(from_above);

    const auto red_at = [&](std::size_t x, std::size_t y) {
        return glm::convertSRGBToLinear(glm::vec3(drawn.pixels[3 * (y * side + x)]) / 255.0F).x;
    };
    const float wet = red_at(0, 0), dry = red_at(side / 2, side / 2);
    float worst = 0;
    std::size_t partly_dry = 0;
    for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t x = 0; x < side; ++x) {
            const glm::vec2 seen = (glm::vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F;
            const glm::vec3 point(seen.x, -seen.y, 0);
            const float expected =
                ground ? shelter_ground_dryness(map, point) : 1 - shelter_exposure(map, point, {0, 0, 1});
            const float redness = (red_at(x, y) - wet) / (dry - wet);
            worst =
                std::max(worst, std::abs((ground ? redness : 1 - (1 - redness) * (1 - redness)) - expected));
            partly_dry += expected > 0.1F && expected < 0.9F ? 1U : 0U;
        }
    }
    CHECK(dry > wet + 0.3F);
    CHECK(partly_dry > 100);
    CHECK(worst < 0.04F);
}

}  // namespace rigcoat::conformance
