#include "gpu/host/graphics.hpp"

#include <algorithm>

namespace rigcoat::conformance::vulkan {
namespace {

constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

void check_size(extent size, const VkPhysicalDeviceLimits& limits) {
    const auto require = [](std::uint32_t count, std::uint32_t most, const std::string& what) {
        if (count >= 1 && count <= most) return;
        throw std::runtime_error("the Vulkan device draws to 1 to " + std::to_string(most) + " " + what +
                                 ", not " + std::to_string(count));
    };
    require(size.x, std::min(limits.maxFramebufferWidth, limits.maxImageDimension2D), "columns");
    require(size.y, std::min(limits.maxFramebufferHeight, limits.maxImageDimension2D), "rows");
    require(size.z, std::min(limits.maxFramebufferLayers, limits.maxImageArrayLayers), "layers");
}

/// Attachments are depth, then colour, then the resolved colour.
VkRenderPass create_render_pass(VkDevice device, const target_options& options) {
    const bool has_colour = options.colour != VK_FORMAT_UNDEFINED;
    const bool resolves = has_colour && options.samples != VK_SAMPLE_COUNT_1_BIT;
    const auto attachment = [](VkFormat format, VkSampleCountFlagBits samples) {
        return VkAttachmentDescription{0,
                                       format,
                                       samples,
                                       VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       VK_ATTACHMENT_STORE_OP_STORE,
                                       VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       VK_IMAGE_LAYOUT_UNDEFINED,
                                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    };
    std::vector attachments{attachment(depth_format, options.samples)};
    if (has_colour) attachments.push_back(attachment(options.colour, options.samples));
    if (resolves) attachments.push_back(attachment(options.colour, VK_SAMPLE_COUNT_1_BIT));

    const VkAttachmentReference depth{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference colour{1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference resolved{2, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = has_colour ? 1U : 0U,
                                       .pColorAttachments = &colour,
                                       .pResolveAttachments = resolves ? &resolved : nullptr,
                                       .pDepthStencilAttachment = &depth};

    constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                             VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                             VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkAccessFlags writes =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    constexpr VkAccessFlags reads =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT;
    const std::array<VkSubpassDependency, 2> dependencies{{
        {VK_SUBPASS_EXTERNAL, 0, drawing | VK_PIPELINE_STAGE_TRANSFER_BIT, drawing, writes, reads | writes,
         0},
        {0, VK_SUBPASS_EXTERNAL, drawing, VK_PIPELINE_STAGE_TRANSFER_BIT, writes, VK_ACCESS_TRANSFER_READ_BIT,
         0},
    }};

    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = static_cast<std::uint32_t>(attachments.size()),
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = static_cast<std::uint32_t>(dependencies.size()),
                                      .pDependencies = dependencies.data()};
    VkRenderPass pass = VK_NULL_HANDLE;
    check(vkCreateRenderPass(device, &info, nullptr, &pass), "vkCreateRenderPass");
    return pass;
}

VkPipelineShaderStageCreateInfo stage_info(const shader& code, VkShaderStageFlagBits stage) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = code.module,
            .pName = code.entry_point.c_str()};
}

}  // namespace

render_target::render_target(device& gpu, const target_options& options) : options_(options) {
    if (!gpu.can_draw_depth()) throw no_device("the Vulkan device cannot draw to D32_SFLOAT");
    check_size(options.size, gpu.limits());
    VkDevice handle = gpu.handle();
    pass_ = create_render_pass(handle, options);
    objects_.push_back(on_release([handle, pass = pass_] { vkDestroyRenderPass(handle, pass, nullptr); }));

    std::vector views{add_image(gpu, depth_format, options.samples, depth_)};
    if (options.colour != VK_FORMAT_UNDEFINED) {
        views.push_back(add_image(gpu, options.colour, options.samples, colour_));
        if (options.samples != VK_SAMPLE_COUNT_1_BIT)
            views.push_back(add_image(gpu, options.colour, VK_SAMPLE_COUNT_1_BIT, colour_));
    }

    const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = pass_,
                                       .attachmentCount = static_cast<std::uint32_t>(views.size()),
                                       .pAttachments = views.data(),
                                       .width = options.size.x,
                                       .height = options.size.y,
                                       .layers = options.size.z};
    check(vkCreateFramebuffer(handle, &info, nullptr, &framebuffer_), "vkCreateFramebuffer");
    objects_.push_back(
        on_release([handle, made = framebuffer_] { vkDestroyFramebuffer(handle, made, nullptr); }));
}

VkImageView render_target::add_image(device& gpu, VkFormat format, VkSampleCountFlagBits samples,
                                     VkImage& image) {
    VkDevice handle = gpu.handle();
    const bool is_depth = format == depth_format;
    const VkImageUsageFlags drawn_as =
        is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {options_.size.x, options_.size.y, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = options_.size.z,
                                 .samples = samples,
                                 .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | drawn_as};
    check(vkCreateImage(handle, &info, nullptr, &image), "vkCreateImage");
    objects_.push_back(on_release([handle, made = image] { vkDestroyImage(handle, made, nullptr); }));

    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(handle, image, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    objects_.push_back(gpu.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, memory));
    check(vkBindImageMemory(handle, image, memory, 0), "vkBindImageMemory");

    const VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                          .image = image,
                                          .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                          .format = format,
                                          .subresourceRange = {aspect, 0, 1, 0, options_.size.z}};
    VkImageView view = VK_NULL_HANDLE;
    check(vkCreateImageView(handle, &view_info, nullptr, &view), "vkCreateImageView");
    objects_.push_back(on_release([handle, view] { vkDestroyImageView(handle, view, nullptr); }));
    return view;
}

void render_target::render(commands& list, const clear_values& clear,
                           const std::function<void()>& draws) const {
    std::array<VkClearValue, 3> values{};
    values[0].depthStencil = {clear.depth, 0};
    values[1].color = {{clear.colour[0], clear.colour[1], clear.colour[2], clear.colour[3]}};
    values[2] = values[1];
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass_,
                                     .framebuffer = framebuffer_,
                                     .renderArea = {{0, 0}, {options_.size.x, options_.size.y}},
                                     .clearValueCount = static_cast<std::uint32_t>(values.size()),
                                     .pClearValues = values.data()};
    vkCmdBeginRenderPass(list.handle(), &info, VK_SUBPASS_CONTENTS_INLINE);
    draws();
    vkCmdEndRenderPass(list.handle());
}

void render_target::copy_colour(commands& list, const buffer& to) const {
    if (colour_ == VK_NULL_HANDLE) throw std::runtime_error("the target has no colour image");
    copy(list, colour_, VK_IMAGE_ASPECT_COLOR_BIT, to);
}

void render_target::copy_depth(commands& list, const buffer& to) const {
    if (options_.samples != VK_SAMPLE_COUNT_1_BIT)
        throw std::runtime_error("multisampled depth cannot be copied");
    copy(list, depth_, VK_IMAGE_ASPECT_DEPTH_BIT, to);
}

void render_target::copy(commands& list, VkImage image, VkImageAspectFlags aspect, const buffer& to) const {
    const VkBufferImageCopy region{.imageSubresource = {aspect, 0, 0, options_.size.z},
                                   .imageExtent = {options_.size.x, options_.size.y, 1}};
    vkCmdCopyImageToBuffer(list.handle(), image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, handle_of(to), 1,
                           &region);
}

graphics_pipeline::graphics_pipeline(device& gpu, const render_target& target,
                                     const pipeline_options& options) {
    const target_options& images = target.options();
    std::vector stages{stage_info(gpu.load_shader(options.vertex), VK_SHADER_STAGE_VERTEX_BIT)};
    if (!options.fragment.empty())
        stages.push_back(stage_info(gpu.load_shader(options.fragment), VK_SHADER_STAGE_FRAGMENT_BIT));

    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const vertex_attribute& attribute : options.attributes) {
        const auto n = static_cast<std::uint32_t>(bindings.size());
        bindings.push_back({n, attribute.stride, VK_VERTEX_INPUT_RATE_VERTEX});
        attributes.push_back({n, n, attribute.format, attribute.offset});
    }
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = static_cast<std::uint32_t>(bindings.size()),
        .pVertexBindingDescriptions = bindings.data(),
        .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
        .pVertexAttributeDescriptions = attributes.data()};

    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = options.topology};

    const VkViewport viewport = options.viewport.value_or(
        VkViewport{0, 0, static_cast<float>(images.size.x), static_cast<float>(images.size.y), 0, 1});
    const VkRect2D scissor{{0, 0}, {images.size.x, images.size.y}};
    const VkPipelineViewportStateCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &scissor};

    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = options.cull,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};

    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = images.samples};

    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = options.depth_write ? VK_TRUE : VK_FALSE,
        .depthCompareOp = options.depth_test};

    const VkPipelineColorBlendAttachmentState over{options.blend ? VK_TRUE : VK_FALSE,
                                                   VK_BLEND_FACTOR_SRC_ALPHA,
                                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   VK_BLEND_OP_ADD,
                                                   VK_BLEND_FACTOR_ONE,
                                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   VK_BLEND_OP_ADD,
                                                   VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                       VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = images.colour != VK_FORMAT_UNDEFINED ? 1U : 0U,
        .pAttachments = &over};

    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = static_cast<std::uint32_t>(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &view,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .layout = gpu.pipeline_layout(),
                                            .renderPass = target.render_pass()};
    check(vkCreateGraphicsPipelines(gpu.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &handle_),
          "vkCreateGraphicsPipelines");
    object_ =
        on_release([parent = gpu.handle(), made = handle_] { vkDestroyPipeline(parent, made, nullptr); });
}

void graphics_pipeline::bind(commands& list, const std::vector<buffer>& vertices,
                             const buffer& indices) const {
    vkCmdBindPipeline(list.handle(), VK_PIPELINE_BIND_POINT_GRAPHICS, handle_);
    const VkDeviceSize start = 0;
    for (std::uint32_t n = 0; n < vertices.size(); ++n) {
        VkBuffer stream = handle_of(vertices[n]);
        vkCmdBindVertexBuffers(list.handle(), n, 1, &stream, &start);
    }
    if (indices.id != 0) vkCmdBindIndexBuffer(list.handle(), handle_of(indices), 0, VK_INDEX_TYPE_UINT32);
}

}  // namespace rigcoat::conformance::vulkan
