#version 450
// A plain copy: the bandwidth that the pre-skin passes are measured against.

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer From { uvec4 from[]; };
layout(std430, binding = 1) writeonly buffer To { uvec4 to[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint count;
};

// Two an invocation, so that the workgroups stay within Vulkan's limit and both loads are in flight together.
void main() {
    uint first = 2u * gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    uint second = first + gl_WorkGroupSize.x;
    if (second >= count) return;
    uvec4 a = from[first];
    uvec4 b = from[second];
    to[first] = a;
    to[second] = b;
}
