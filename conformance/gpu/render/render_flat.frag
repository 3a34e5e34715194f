#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces streak, marker and silhouette.

#include "render_fragment.glsl"

void main() {
    pixel = vec4(albedo, 1.0);
}
