#version 330 core
// Inks outlines and creases. The inverse of depth changes evenly over a flat face, so a bend in it is an edge.

uniform sampler2D depths;
uniform vec4 fragment_inputs[1];

out vec4 picture;

const vec3 INK = vec3(0.04, 0.03, 0.06);
// The share of the depth buffer that the weapon in hand has to itself.
const float HELD = 0.3;

float nearness(ivec2 at) {
    float near = fragment_inputs[0].x, far = fragment_inputs[0].y;
    float depth = texelFetch(depths, clamp(at, ivec2(0), textureSize(depths, 0) - 1), 0).r;
    return mix(1.0 / far, 1.0 / near, 1.0 - (depth < HELD ? depth / HELD : depth));
}

float edge(ivec2 at, ivec2 stride, float own) {
    vec2 rises = vec2(own - nearness(at - stride), nearness(at + stride) - own) / own;
    // Only the nearer side of an outline is inked, so a thing keeps its size.
    float outline = smoothstep(0.02, 0.05, rises.x - rises.y);
    // The sine of the angle between the faces on either side.
    vec2 slopes = rises / (fragment_inputs[0].z * length(vec2(stride)));
    float bend = abs(slopes.x - slopes.y) * inversesqrt((1.0 + slopes.x * slopes.x) * (1.0 + slopes.y * slopes.y));
    return max(outline, 0.8 * smoothstep(0.45, 0.7, bend));
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), size = textureSize(depths, 0);
    float own = nearness(at), distance = 1.0 / own;
    // Lines are bolder nearby, and in a larger picture.
    int width = max(1, int(float(size.y) / (distance < 400.0 ? 280.0 : 450.0) + 0.5));
    bool is_sky = texelFetch(depths, at, 0).r == 1.0;
    if (is_sky || any(lessThan(min(at, size - 1 - at), ivec2(width)))) discard;
    float ink = max(edge(at, ivec2(width, 0), own), edge(at, ivec2(0, width), own));
    picture = vec4(INK, ink * mix(1.0, 0.45, smoothstep(500.0, 2500.0, distance)));
}
