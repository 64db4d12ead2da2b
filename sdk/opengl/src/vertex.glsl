// What every vertex program starts with. The formulas restate those of temblor-renderer.

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 own_texture;
layout(location = 3) in vec2 own_lightmap;
layout(location = 4) in vec4 own_color;
layout(location = 5) in vec4 own_light_styles;
layout(location = 6) in float own_page;
layout(location = 7) in float own_excess;

uniform isamplerBuffer poses;
uniform sampler2D light_styles;

// Light and fog passes test for equal depth, with another program.
invariant gl_Position;

const float TAU = 6.2831853;

// In the instance's space, once posed and deformed.
vec3 position;
vec3 normal;

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-12));
}

float sine(float cycles) { return sin(floor(fract(cycles) * 1024.0) * (TAU / 1023.0)); }
float square(float cycles) { return fract(cycles) < 0.5 ? 1.0 : -1.0; }
float triangle(float cycles) { return abs(fract(cycles + 0.75) * 4.0 - 2.0) - 1.0; }
float sawtooth(float cycles) { return fract(cycles); }
float inverse_sawtooth(float cycles) { return 1.0 - fract(cycles); }

float value_noise(vec4 point) {
    float sum = 0.0;
    for (int corner = 0; corner < 16; corner++) {
        ivec4 offset = (ivec4(corner) >> ivec4(0, 1, 2, 3)) & 1;
        uvec4 cell = uvec4(ivec4(floor(point)) + offset);
        uint hash = 1u;
        for (int part = 0; part < 4; part++) hash = (hash ^ (hash >> 15) ^ cell[part]) * 0x9e3779b1u;
        vec4 weights = abs(1.0 - vec4(offset) - fract(point));
        sum += weights.x * weights.y * weights.z * weights.w * (float(hash >> 24) / 127.5 - 1.0);
    }
    return sum;
}

float noise_wave(float cycles) { return value_noise(vec4(0.0, 0.0, 0.0, cycles)); }

vec3 pose_normal(int angles) {
    vec2 turn = vec2(angles & 255, (angles >> 8) & 255) * (TAU / 256.0);
    return vec3(vec2(cos(turn.y), sin(turn.y)) * sin(turn.x), cos(turn.x));
}

void pose(vec4 starts, vec4 mix_and_scale) {
    ivec2 at = gl_VertexID + ivec2(starts.xy) + 65536 * ivec2(starts.zw);
    ivec4 from = texelFetch(poses, at.x), to = texelFetch(poses, at.y);
    position = mix(vec3(from.xyz), vec3(to.xyz), mix_and_scale.x) * mix_and_scale.y;
    normal = unit(mix(pose_normal(from.w), pose_normal(to.w), mix_and_scale.x));
}

#define DEFORM_WAVE(form, wave) position += normal * (wave.z + wave.w * form(wave.x + dot(position, vec3(wave.y))))

void deform_move(vec4 offset) {
    position += offset.xyz;
}

void deform_bulge(vec4 bulge) {
    position += normal * bulge.z * sine(bulge.x + own_texture.x * bulge.y);
}

void deform_normal(vec4 shake) {
    vec4 at = vec4(position * 0.98, shake.x), apart = vec4(100.0, 0.0, 0.0, 0.0);
    normal = unit(normal + shake.y * vec3(value_noise(at), value_noise(at + apart), value_noise(at + 2.0 * apart)));
}

void project(mat4 to_clip, vec4 clip_plane) {
    gl_Position = to_clip * vec4(position, 1.0);
    gl_ClipDistance[0] = dot(clip_plane, vec4(position, 1.0));
}

vec3 reflection(vec3 source) {
    return reflect(unit(position - source), normal);
}

vec2 environment(vec4 eye) {
    return 0.5 + vec2(0.5, -0.5) * reflection(eye.xyz).yz;
}

vec2 from_vectors(vec4 first, vec4 second) {
    return vec2(dot(first.xyz, position), dot(second.xyz, position));
}

vec2 transformed(vec2 coordinates, vec4 first_row, vec4 second_row) {
    return vec3(coordinates, 1.0) * mat2x3(first_row.xyz, second_row.xyz);
}

vec2 turbulence(vec4 matrix, vec4 cycle) {
    vec2 cycles = vec2(position.x + position.z, position.y) / cycle.y + cycle.x;
    return mat2(matrix.xy, matrix.zw) * vec2(sine(cycles.x), sine(cycles.y));
}

vec3 diffuse(vec4 ambient, vec4 directed, vec4 direction, float ceiling) {
    return min(ambient.rgb + directed.rgb * max(dot(normal, direction.xyz), 0.0), ceiling);
}

float specular(vec3 light, vec4 eye) {
    float facing = clamp(dot(reflection(light), unit(eye.xyz - position)), 0.0, 1.0);
    return facing * facing * facing * facing;
}

float portal(vec4 eye, vec4 range) {
    return clamp(distance(position, eye.xyz) / range.x, 0.0, 1.0);
}

float light_style(float number) {
    return texelFetch(light_styles, ivec2(number, 0), 0).r;
}

vec4 layer_strengths() {
    vec4 numbers = own_light_styles;
    return vec4(light_style(numbers.x), light_style(numbers.y), light_style(numbers.z), light_style(numbers.w));
}

// The view depth as a share of the fog's opaque depth, and the share of the ray that is in fog.
vec2 fog_reach(vec4 surface, vec4 eye_height_and_scale) {
    float height = dot(surface, vec4(position, 1.0)), eye_height = eye_height_and_scale.x;
    float share = eye_height >= 0.0 ? step(0.0, height) : height >= 1.0 ? height / (height - eye_height) : 0.0;
    return vec2(gl_Position.w * eye_height_and_scale.y, share);
}

vec3 light_offset(vec4 light) {
    return (position - light.xyz) * light.w;
}
