// Flat, strong colours under a few bands of light.

const vec3 LUMINANCE = vec3(0.3, 0.55, 0.15);
// From black to full light. They are spaced as the eye sees them, so the dark ones lie closer together.
const float BANDS = 4.0;
// No shadow is darker than this, so that nobody can hide in it.
const float LEAST_LIGHT = 0.22;

// Most of the grain goes, and enough stays to tell brick from steel.
vec4 styled_image(sampler2D image, vec2 at) {
    vec4 sharp = texture(image, at);
    vec3 wash = mix(texture(image, at, 3.0).rgb, sharp.rgb, 0.35);
    vec3 strong = clamp(mix(vec3(dot(wash, LUMINANCE)), wash, 1.3), 0.0, 1.0);
    return vec4(strong * (1.7 - 0.7 * strong), sharp.a);
}

vec3 styled_light(vec3 light) {
    float brightness = max(max(light.r, light.g), max(light.b, 0.02));
    float place = sqrt(brightness) * BANDS;
    // A band's border is one pixel wide, however slowly the light changes.
    float border = clamp(fwidth(place), 1e-4, 0.5);
    float band = (floor(place) + smoothstep(0.4 - border, 0.4 + border, fract(place))) / BANDS;
    // In the dark, a hue is mostly rounding.
    vec3 hue = mix(vec3(0.85, 0.9, 1.0), light / brightness, smoothstep(0.02, 0.15, brightness));
    return hue * mix(LEAST_LIGHT, 1.0, band * band);
}
