#version 330 core
// What the vertex and the fragment programs both start with.

float fog_density(vec2 reach) { return sqrt(clamp(reach.x * reach.y, 0.0, 1.0)); }

// Stored light with its excess restored, under the player's scale and ceiling. It keeps its hue.
vec3 relit(vec4 stored, vec4 brightness) {
    vec3 light = stored.rgb * (1.0 + 3.0 * stored.a) * brightness.x;
    return light * brightness.y / max(max(light.r, light.g), max(light.b, brightness.y));
}
