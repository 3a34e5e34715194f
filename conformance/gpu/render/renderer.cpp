#include "gpu/render/renderer.hpp"

#include <algorithm>
#include <array>

#include <rigcoat/cor/bones.hpp>
#include <rigcoat/weights/layouts.hpp>

namespace rigcoat::conformance::render {
namespace {

constexpr std::uint32_t shadow_size = 1024;

/// These two are declared in render_common.glsl.
struct frame_constants {
    glm::mat4 clip_from_world, light_from_world;
    glm::vec4 eye;    ///< then the width of a shadow texel
    glm::vec4 light;  ///< then the shadow map's size, or 0 for no shadows
};

struct draw_constants {
    matrix_rows placement;
    std::array<float, 3> colour;
    surface kind;
    std::array<float, 2> slant, range;
    shelter_map map;
    std::uint32_t up;
    skinning method;
    std::uint32_t first_joint, has_colours, for_shadow;
    std::uint32_t first_motion, motion_count, has_wetness, wetness_shift;
};
static_assert(sizeof(draw_constants) == 128);

bool is_set(const vulkan::buffer& memory) {
    return memory.id != 0;
}

/// A software rasteriser pays for every branch of a shader, so the surfaces are spread over several.
const char* fragment_shader(const style& look) {
    const surface kind = look.kind;
    if (kind <= surface::snow) return "render_lit.frag";
    if (kind <= surface::silhouette) return "render_flat.frag";
    if (kind <= surface::exposure)
        return look.motion_count != 0 ? "render_rain_moving.frag" : "render_rain.frag";
    return kind == surface::heights ? "render_heights.frag" : "render_ground.frag";
}

bool casts_shadow(surface kind) {
    return kind < surface::streak || kind > surface::silhouette;
}

template <class Bone>
std::vector<Bone> as_bones(const std::vector<glm::mat4>& palette) {
    std::vector<Bone> bones(palette.size());
    if (const auto written = write_cor_bones(bones, palette); !written)
        throw std::logic_error(written.error().message);
    return bones;
}

buffer_value bones_of(const shape& what) {
    if (what.method == skinning::cor) return as_bones<cor_bone>(what.palette);
    if (what.method == skinning::cor_sheared) return as_bones<cor_sheared_bone>(what.palette);
    std::vector<matrix_rows> rows;
    rows.reserve(what.palette.size());
    for (const glm::mat4& matrix : what.palette) rows.push_back(to_matrix_rows(matrix));
    return rows;
}

}  // namespace

std::vector<vulkan::buffer> draw::vertex_buffers() const {
    if (method == skinning::none) return {positions, normals};
    return {positions, normals, weights, weights, offsets};
}

std::vector<vulkan::vertex_attribute> vertex_attributes(bool skinned) {
    if (!skinned) return {{}, {}};
    constexpr std::uint32_t record = sizeof(padded_weights);
    return {{},
            {},
            {VK_FORMAT_R8G8B8A8_UINT, record, 0},
            {VK_FORMAT_R16G16B16A16_UINT, record, 4},
            {VK_FORMAT_R32_UINT, sizeof(cor_offset), 0}};
}

std::vector<draw> upload(vulkan::device& gpu, const shape& what) {
    draw whole{.look = what.look,
               .positions = gpu.upload(what.positions),
               .normals = gpu.upload(what.normals),
               .indices = gpu.upload(what.indices),
               .index_count = static_cast<std::uint32_t>(what.indices.size()),
               .method = what.method};
    if (!what.colours.empty()) whole.colours = gpu.upload(what.colours);
    if (!what.wetness.empty()) whole.wetness = gpu.upload(what.wetness);
    if (!what.tags.empty()) whole.tags = gpu.upload(what.tags);
    if (what.method != skinning::none) {
        std::vector<padded_weights> padded;
        for (const packed_weights& record : what.weights) padded.push_back(to_padded_weights(record));
        whole.weights = gpu.upload(padded);
        whole.offsets = gpu.upload(what.offsets);
        whole.bones = gpu.upload(bones_of(what));
    }
    if (what.runs.empty()) return {whole};
    std::vector<draw> draws;
    for (const shape::run& run : what.runs) {
        draw& part = draws.emplace_back(whole);
        part.first_index = run.first_index;
        part.index_count = run.index_count;
        part.first_joint = run.first_joint;
    }
    return draws;
}

renderer::renderer(vulkan::device& gpu, std::uint32_t width, std::uint32_t height)
    : gpu_(gpu),
      picture_(gpu, {{width, height}, VK_FORMAT_R8G8B8A8_SRGB, VK_SAMPLE_COUNT_4_BIT}),
      shadow_(gpu, {{shadow_size, shadow_size}}),
      frame_(gpu.create_buffer(sizeof(frame_constants))),
      shadow_depths_(gpu.create_buffer(sizeof(float) * shadow_size * shadow_size)),
      pixels_(gpu.create_buffer(std::size_t{4} * width * height)) {}

void renderer::record(vulkan::commands& list, const view& camera, std::span<const draw> draws,
                      const shelters& maps) {
    constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    constexpr VkPipelineStageFlags shaders =
        VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    for (const draw& one : draws) {
        if (one.look.kind >= surface::rained_on && !is_set(maps.state))
            throw std::logic_error("a draw's surface needs a shelter map");
        if (one.look.motion_count != 0 && !(is_set(one.tags) && is_set(maps.scratch) && is_set(maps.motions)))
            throw std::logic_error("a draw with motions needs them, its tags and its map's scratch");
    }
    const vulkan::extent size = picture_.options().size;
    const glm::mat4 to_light = light_from_world(camera);
    const float texel = 2.0F / shadow_size / glm::length(glm::vec3(glm::transpose(to_light)[0]));

    list.barrier(shaders | transfer, transfer);
    list.update(frame_, frame_constants{
                            clip_from_world(camera, static_cast<float>(size.x) / static_cast<float>(size.y)),
                            to_light, glm::vec4(camera.eye, texel),
                            glm::vec4(light_direction(camera), camera.shadows ? shadow_size : 0)});
    list.barrier(transfer, shaders);
    if (camera.shadows) {
        shadow_.render(list, {}, [&] {
            for (const draw& one : draws) {
                if (casts_shadow(one.look.kind)) record_draw(list, one, camera.up, maps, true);
            }
        });
        shadow_.copy_depth(list, shadow_depths_);
        list.barrier(transfer, shaders);
    }
    const glm::vec3 behind = camera.background;
    picture_.render(list, {.colour = {behind.x, behind.y, behind.z, 1}}, [&] {
        for (const draw& one : draws) record_draw(list, one, camera.up, maps, false);
    });
    picture_.copy_colour(list, pixels_);
}

void renderer::record_draw(vulkan::commands& list, const draw& one, up_axis up, const shelters& maps,
                           bool for_shadow) {
    const bool skinned = one.method != skinning::none;
    const vulkan::pipeline_options options{.vertex = skinned ? "render_skinned.vert" : "render_posed.vert",
                                           .fragment = for_shadow ? "" : fragment_shader(one.look),
                                           .attributes = vertex_attributes(skinned)};
    pipelines_.try_emplace({options.vertex, options.fragment}, gpu_, for_shadow ? shadow_ : picture_, options)
        .first->second.bind(list, one.vertex_buffers(), one.indices);

    const style& look = one.look;
    const auto or_any = [this](const vulkan::buffer& memory) { return is_set(memory) ? memory : frame_; };
    list.bind_graphics({frame_, or_any(one.bones), or_any(one.colours), shadow_depths_, or_any(maps.state),
                        or_any(one.wetness), or_any(one.tags), or_any(maps.scratch), or_any(maps.motions)},
                       draw_constants{to_matrix_rows(look.placement),
                                      {look.colour.x, look.colour.y, look.colour.z},
                                      look.kind,
                                      {look.slant.x, look.slant.y},
                                      {look.range.x, look.range.y},
                                      look.map,
                                      up == up_axis::y ? 0U : 1U,
                                      one.method,
                                      one.first_joint,
                                      is_set(one.colours) ? 1U : 0U,
                                      for_shadow ? 1U : 0U,
                                      look.first_motion,
                                      look.motion_count,
                                      is_set(one.wetness) ? 1U : 0U,
                                      one.wetness_shift});
    if (is_set(one.indirect)) {
        vkCmdDrawIndexedIndirect(list.handle(), vulkan::handle_of(one.indirect), one.indirect_offset, 1, 0);
    } else {
        vkCmdDrawIndexed(list.handle(), one.index_count, 1, one.first_index, one.first_vertex, 0);
    }
}

image renderer::read() {
    const vulkan::extent size = picture_.options().size;
    const std::size_t count = std::size_t{size.x} * size.y;
    const bytes with_alpha = gpu_.download(pixels_, 4 * count);
    image out{size.x, size.y, bytes(3 * count)};
    for (std::size_t i = 0; i < count; ++i) std::copy_n(&with_alpha[4 * i], 3, &out.pixels[3 * i]);
    return out;
}

image renderer::paint(const scene& what) {
    std::vector<draw> draws;
    for (const shape& part : what.shapes) {
        for (draw& one : upload(gpu_, part)) draws.push_back(std::move(one));
    }
    const auto if_any = [this](const auto& all) { return all.empty() ? vulkan::buffer{} : gpu_.upload(all); };
    const shelters maps{if_any(what.shelter), if_any(what.scratch), if_any(what.motions)};
    gpu_.submit([&](vulkan::commands& list) { record(list, what.camera, draws, maps); });
    return read();
}

}  // namespace rigcoat::conformance::render
