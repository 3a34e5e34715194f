#version 450

layout(location = 0) flat in vec3 value;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(value, 1.0);
}
