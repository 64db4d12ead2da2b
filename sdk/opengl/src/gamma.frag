#version 330 core
// Copies the finished picture through a gamma curve. The one input holds each channel's exponent.

uniform sampler2D drawn;
uniform vec4 fragment_inputs[1];

out vec4 picture;

void main() {
    picture = vec4(pow(texelFetch(drawn, ivec2(gl_FragCoord.xy), 0).rgb, fragment_inputs[0].rgb), 1.0);
}
