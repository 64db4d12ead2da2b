#version 330 core
// What the vertex and the fragment programs both start with.

float fog_density(vec2 reach) { return sqrt(clamp(reach.x * reach.y, 0.0, 1.0)); }
