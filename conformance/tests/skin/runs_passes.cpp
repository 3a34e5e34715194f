#include <rigcoat/skin.hpp>
#include <rigcoat/weights.hpp>

#include "gpu/host/device.hpp"
#include "gpu/skin.hpp"
#include "operations/weights/run_samples.hpp"
#include "ports/shaders/shaders.hpp"
#include "protocol/skin.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Each joint of the generated head turned a little, and moved up to a centimetre.
std::vector<matrix_rows> expression() {
    generator random(71);
    std::vector<matrix_rows> rows;
    for (std::uint32_t joint = 0; joint < head_joints; ++joint) {
        const glm::vec3 turn{random.real(-0.1, 0.1), random.real(-0.1, 0.1), random.real(-0.1, 0.1)};
        glm::mat4 m = glm::mat4_cast(glm::normalize(glm::quat(1.0F, turn)));
        m[3] = glm::vec4{random.real(-0.01, 0.01), random.real(-0.01, 0.01), random.real(-0.01, 0.01), 1.0F};
        rows.push_back(to_matrix_rows(m));
    }
    return rows;
}

buffers head_request(const mesh& head, const encoded_runs& encoded) {
    const bytes none;
    return with_runs({{"positions", head.positions},
                      {"normals", none},
                      {"tangents", none},
                      {"palette", expression()},
                      {"previous_palette", none},
                      {"normal_rule", 0U}},
                     {encoded.words, encoded.remap});
}

std::vector<glm::vec3> skinned_by(vulkan::device& gpu, const buffers& request) {
    return skin_shaders(gpu).at("skin.linear_runs")(request).outputs.get<glm::vec3>("positions");
}

encoded_runs encode_head(const mesh& head, bool keep_order) {
    const std::size_t count = head.positions.size();
    return *encode_weight_runs(
        influences<std::uint16_t, float>{
            {head.source.joints.data(), count, 24}, {head.source.values.data(), count, 48}, 12},
        {.keep_order = keep_order});
}

TEST_CASE("the pass skins a head of 12 influences and 713 joints within 0.05 mm of float64",
          "[SKIN-13][SKIN-16]") {
    const mesh head = generated_head();
    const encoded_runs encoded = encode_head(head, GENERATE(false, true));
    const buffers request = head_request(head, encoded);
    vulkan::device gpu;
    const auto posed = skinned_by(gpu, request);

    const auto matrices = read_palette(request, "palette");
    std::size_t misses = 0;
    for (std::size_t v = 0; v < posed.size(); ++v) {
        glm::dvec4 sum(0.0);
        for (std::size_t at = 12 * v; at < 12 * (v + 1); ++at)
            sum += double{head.source.values[at]} *
                   (glm::dmat4(matrices[head.source.joints[at]]) * glm::dvec4(head.positions[v], 1));
        misses +=
            glm::distance(glm::dvec3(sum) / sum.w, glm::dvec3(posed[encoded.remap[v]])) < 5e-5 ? 0U : 1U;
    }
    CHECK(misses == 0);
}

TEST_CASE("a part of a mesh, skinned by too few workgroups, has the whole's bits and spares the rest",
          "[SKIN-15]") {
    const mesh head = generated_head();
    const encoded_runs encoded = encode_head(head, false);
    vulkan::device gpu;
    const buffers request = head_request(head, encoded);
    const auto whole = skinned_by(gpu, request);

    constexpr std::uint32_t first = 1001, count = 3100, to = 7;
    const auto batches =
        compute::make_run_batches({{weight_runs(encoded.words).subview(first, count), 0, first, to}});
    const preskin_runs_buffers<vulkan::buffer> memory{
        gpu.upload(batches), gpu.upload(encoded.words), gpu.upload(request.raw("positions")),
        gpu.upload(request.raw("palette")), gpu.create_buffer(12 * whole.size())};
    const auto pass = *preskin_runs_pass(memory, {.batch_count = static_cast<std::uint32_t>(batches.size()),
                                                  .streams = 0,
                                                  .normals = normal_rule::blended,
                                                  .rest_positions = {0, 12}});
    gpu.submit([&](vulkan::commands& record) {
        record.dispatch_bindings(pass.name(), pass.bindings(), pass.constants(), {2});
    });
    const auto part = gpu.read<glm::vec3>(memory.positions, to + count + 1);
    CHECK(std::equal(&part[to], &part[to + count], &whole[first]));
    CHECK((std::isnan(part[to - 1].z) && std::isnan(part[to + count].x)));
}

TEST_CASE("vertices with equal weights get equal bits from shared, loose and padded runs", "[SKIN-13]") {
    generator random(72);
    const auto vertices = random_vertices(random, 40, 8, 7, head_joints);
    vulkan::device gpu;
    const auto skinned = [&](const weights_oracle::ordered_mesh& runs) {
        mesh points;
        points.positions.assign(vertices.size(), glm::vec3(0.3F, 1.7F, -0.1F));
        return skinned_by(gpu, head_request(points, {runs.stored, runs.remap, {}}));
    };
    const auto sorted = weights_oracle::order_into_runs(vertices, false);
    auto in_order = skinned(weights_oracle::order_into_runs(vertices, true));
    REQUIRE(remap_vertices(in_order, sorted.remap));
    CHECK((in_order == skinned(sorted)));
}

}  // namespace
}  // namespace rigcoat::conformance
