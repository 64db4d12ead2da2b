// What every fragment program starts with. The formulas restate those of temblor-renderer.

uniform sampler2D image0, image1, image2, image3, image4, image5, image6, image7;
uniform sampler2DArray lightmaps;

out vec4 picture;

vec4 intensified(vec4 texel, vec4 brightness) {
    return vec4(min(texel.rgb * brightness.z, 1.0), texel.a);
}

vec4 layered_lightmap(vec3 at, vec4 strengths, int layers) {
    vec3 sum = vec3(0.0);
    for (int layer = 0; layer < layers; layer++) sum += texture(lightmaps, at + vec3(0, 0, layer)).rgb * strengths[layer];
    return vec4(min(sum, 1.0), 1.0);
}

// The offset is in radii.
float light_strength(vec3 offset) {
    float sideways = max(length(offset.xy), 1e-3);
    float disc = min(0.0613 / (sideways * sideways), 1.0) * clamp(7.8 - 16.0 * sideways, 0.0, 1.0);
    return disc * clamp(2.0 - 2.0 * abs(offset.z), 0.0, 1.0);
}
