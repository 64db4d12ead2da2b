// Temblor's renderer interface, for C11 and C++.
// Written by `cargo xtask codegen` from the declarations in sdk/renderer/src. Do not edit it.
//
// A renderer is a dynamic library that defines temblor_renderer(). Set the `size` of each struct that you pass, and
// check that of each struct that you are passed: it may have grown, but must hold the fields that you read. All that
// the host passes is lent for the one call. The host makes every call from one thread. A call that returns false or
// null must first say why through `report`, at TEMBLOR_LEVEL_FAILURE; the host then calls only `destroy`.
//
// The comments are Rust's: `Pass::Fog` is TEMBLOR_PASS_FOG here, and a function that they name is in sdk/renderer/src.

#ifndef TEMBLOR_RENDERER_H
#define TEMBLOR_RENDERER_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A pointer to one record of a list. Never index a list: a newer host's records may be longer.
#define TEMBLOR_AT(list, number) ((const void *)((const char *)(list).first + (size_t)(number) * (list).stride))

typedef struct TemblorVec2 {
    float x;
    float y;
} TemblorVec2;

typedef struct TemblorVec3 {
    float x;
    float y;
    float z;
} TemblorVec3;

// Three columns.
typedef struct TemblorMat3 {
    TemblorVec3 x_axis;
    TemblorVec3 y_axis;
    TemblorVec3 z_axis;
} TemblorMat3;

// The number of one `Image`.
typedef uint32_t TemblorImageId;

// The number of one `Material`.
typedef uint32_t TemblorMaterialId;

// The number of one `Mesh`.
typedef uint32_t TemblorMeshId;

// Not an asset: the vertices and indexes that come with each `Frame`.
#define TEMBLOR_MESH_ID_FRAME UINT32_MAX

// The first field of a struct that is passed by pointer: how many bytes its writer knew of.
typedef uint32_t TemblorStructSize;

// What lies beyond the edges of an `Image`.
typedef uint32_t TemblorWrap;
enum {
    // More copies of it.
    TEMBLOR_WRAP_REPEAT = 0,
    // Its edge texels.
    TEMBLOR_WRAP_CLAMP = 1,
};

// Red, green, blue and alpha. Colours are blended as stored: nothing is decoded from sRGB or encoded to it.
typedef uint8_t TemblorRgba[4];

// A borrowed array of values whose layout never changes.
typedef struct TemblorRgbaSlice {
    const TemblorRgba *first;
    size_t count;
} TemblorRgbaSlice;

// A texture. Filter it bilinearly, and between levels if it has several.
typedef struct TemblorImage {
    // Of this struct.
    TemblorStructSize size;
    // A power of two.
    uint32_t width;
    // A power of two.
    uint32_t height;
    // What lies beyond its edges.
    TemblorWrap wrap;
    // The whole image alone, or followed by each halving down to one texel. The top row comes first.
    TemblorRgbaSlice texels;
} TemblorImage;

// A borrowed array of values whose layout never changes.
typedef struct TemblorU8Slice {
    const uint8_t *first;
    size_t count;
} TemblorU8Slice;

// The world's light, as square pages of one size. Filter them bilinearly and clamp them.
typedef struct TemblorLightmaps {
    // Of this struct.
    TemblorStructSize size;
    // The side of a page.
    uint32_t side;
    // How many pages there are.
    uint32_t pages;
    // One page after another.
    TemblorRgbaSlice texels;
    // For each texel, how much light did not fit in it: the whole is `1 + excess / 85` times as bright.
    TemblorU8Slice excess;
} TemblorLightmaps;

// A corner of a triangle.
typedef struct TemblorVertex {
    // In the space of the `Instance` that it is drawn with.
    TemblorVec3 position;
    // Of unit length, or zero.
    TemblorVec3 normal;
    // In an image, from its top left corner.
    TemblorVec2 texture;
    // In a lightmap page.
    TemblorVec2 lightmap;
    // Its colour.
    TemblorRgba color;
    // The light style of each layer of a styled lightmap.
    uint8_t light_styles[4];
    // Its lightmap page. Further layers are at the same place on the pages that follow.
    uint32_t lightmap_page;
} TemblorVertex;

// A borrowed array of values whose layout never changes.
typedef struct TemblorVertexSlice {
    const TemblorVertex *first;
    size_t count;
} TemblorVertexSlice;

// A borrowed array of values whose layout never changes.
typedef struct TemblorU32Slice {
    const uint32_t *first;
    size_t count;
} TemblorU32Slice;

// Where a vertex is in one pose.
typedef struct TemblorPoseVertex {
    // In steps of `Mesh::pose_scale`.
    int16_t position[3];
    // The normal's polar angle and azimuth, in 256ths of a turn.
    uint8_t normal[2];
} TemblorPoseVertex;

// A borrowed array of values whose layout never changes.
typedef struct TemblorPoseVertexSlice {
    const TemblorPoseVertex *first;
    size_t count;
} TemblorPoseVertexSlice;

// Static geometry: the whole world, or one model. A surface is a span of its indexes.
typedef struct TemblorMesh {
    // Of this struct.
    TemblorStructSize size;
    // The length of one step in a `PoseVertex`.
    float pose_scale;
    // Its vertices.
    TemblorVertexSlice vertices;
    // Triangles, clockwise from the front.
    TemblorU32Slice indexes;
    // For an animated mesh, every vertex in pose 0, then in pose 1, … They replace the positions and normals.
    TemblorPoseVertexSlice poses;
    // Empty, or for each vertex how much light did not fit in its colour, as for a lightmap's texel.
    TemblorU8Slice excess;
} TemblorMesh;

// Pixels, from the picture's top left corner.
typedef struct TemblorRect {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} TemblorRect;

// Through the eye.
typedef struct TemblorProjectionPerspective {
    // The tangents of half the horizontal and vertical angles.
    TemblorVec2 tan_half_fov;
    // The least depth that is drawn.
    float near;
    // The greatest.
    float far;
} TemblorProjectionPerspective;

// The kinds of `Projection`.
typedef uint32_t TemblorProjectionKind;
enum {
    // x and y are pixels from the rectangle's top left corner. Depth is neither tested nor written.
    TEMBLOR_PROJECTION_FLAT = 0,
    // Through the eye.
    TEMBLOR_PROJECTION_PERSPECTIVE = 1,
};

// What each kind holds in `Projection`.
typedef union TemblorProjectionValue {
    TemblorProjectionPerspective perspective;
} TemblorProjectionValue;

// How a view maps space to its rectangle.
typedef struct TemblorProjection {
    TemblorProjectionKind kind;
    TemblorProjectionValue as;
} TemblorProjection;

// The points p with `normal · p = distance`.
typedef struct TemblorPlane {
    // Points to the front.
    TemblorVec3 normal;
    // From the origin, along the normal.
    float distance;
} TemblorPlane;

// A run in some array.
typedef struct TemblorSpan {
    // Where it starts.
    uint32_t first;
    // How long it is.
    uint32_t count;
} TemblorSpan;

// A camera and what it sees. Each perspective view starts by clearing depth.
typedef struct TemblorView {
    // The materials' time, in seconds.
    double time;
    // The part of the picture that it covers. It may reach beyond the picture's edges.
    TemblorRect rect;
    // The eye.
    TemblorVec3 origin;
    // Forward, left and up, as columns.
    TemblorMat3 axes;
    // How space maps to the rectangle.
    TemblorProjection projection;
    // Only what lies on or in front of it is drawn. It is `Plane::EVERYWHERE` except behind a portal.
    TemblorPlane clip_plane;
    // Whether the axes are a mirror image, so that front faces are counter-clockwise.
    bool mirrored;
    // Of `Frame::draws`, to be drawn in order.
    TemblorSpan draws;
} TemblorView;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorViewList {
    const TemblorView *first;
    size_t count;
    TemblorStructSize stride;
} TemblorViewList;

// The kinds of `Pass`.
typedef uint32_t TemblorPassKind;
enum {
    // The material's stages.
    TEMBLOR_PASS_STAGES = 0,
    // The same, each faded by this one of `Frame::fogs`.
    TEMBLOR_PASS_FADED_STAGES = 1,
    // This one of `Frame::lights`, where depth is equal.
    TEMBLOR_PASS_LIGHT = 2,
    // This fog's colour, mixed in by its density, where depth is equal.
    TEMBLOR_PASS_FOG = 3,
    // The same where depth is less or equal.
    TEMBLOR_PASS_FOG_VOLUME = 4,
};

// What each kind holds in `Pass`.
typedef union TemblorPassValue {
    uint32_t faded_stages;
    uint32_t light;
    uint32_t fog;
    uint32_t fog_volume;
} TemblorPassValue;

// What a `Draw` paints. Only stages write depth.
typedef struct TemblorPass {
    TemblorPassKind kind;
    TemblorPassValue as;
} TemblorPass;

// The part of the depth buffer's range that a `Draw` uses.
typedef uint32_t TemblorDepthRange;
enum {
    // All of it.
    TEMBLOR_DEPTH_RANGE_FULL = 0,
    // The near end, so that a weapon in hand stays out of walls.
    TEMBLOR_DEPTH_RANGE_NEAR = 1,
    // The far limit, for sky.
    TEMBLOR_DEPTH_RANGE_FAR = 2,
};

// Surfaces of one mesh that share all their state.
typedef struct TemblorDraw {
    // Its deforms, culling and offset apply to every pass.
    TemblorMaterialId material;
    // What to paint.
    TemblorPass pass;
    // Whose vertices and indexes to use.
    TemblorMeshId mesh;
    // Of `Frame::instances`.
    uint32_t instance;
    // Seconds to take from the view's time.
    float time_offset;
    // The part of the depth buffer's range to use.
    TemblorDepthRange depth_range;
    // Of `Frame::surfaces`.
    TemblorSpan surfaces;
} TemblorDraw;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorDrawList {
    const TemblorDraw *first;
    size_t count;
    TemblorStructSize stride;
} TemblorDrawList;

// A borrowed array of values whose layout never changes.
typedef struct TemblorSpanSlice {
    const TemblorSpan *first;
    size_t count;
} TemblorSpanSlice;

// Where a mesh stands, and how it is posed, coloured and lit.
typedef struct TemblorInstance {
    // In the world.
    TemblorVec3 origin;
    // Forward, left and up, as columns. They may carry a scale.
    TemblorMat3 axes;
    // Two poses of an animated mesh.
    uint32_t poses[2];
    // From 0 for the first pose to 1 for the second.
    float pose_mix;
    // For stages that ask for it.
    TemblorRgba color;
    // For `TcMod::InstanceScroll`.
    TemblorVec2 scroll;
    // Light from all around, 1 being full.
    TemblorVec3 ambient;
    // Light from one direction.
    TemblorVec3 directed;
    // Towards that light, in the instance's own space.
    TemblorVec3 light_direction;
} TemblorInstance;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorInstanceList {
    const TemblorInstance *first;
    size_t count;
    TemblorStructSize stride;
} TemblorInstanceList;

// A volume of fog.
typedef struct TemblorFog {
    // Red, green and blue.
    TemblorVec3 color;
    // How much of it hides what lies behind; at least 1.
    float opaque_depth;
    // The fog lies in front of this plane.
    TemblorPlane surface;
} TemblorFog;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorFogList {
    const TemblorFog *first;
    size_t count;
    TemblorStructSize stride;
} TemblorFogList;

// A dynamic light on the map's surfaces. Models get theirs through their `Instance`.
typedef struct TemblorLight {
    // In the world.
    TemblorVec3 origin;
    // It reaches this far up and down, and half as far sideways.
    float radius;
    // Red, green and blue.
    TemblorVec3 color;
    // Whether it blends as `Blend::ADD` instead of `Blend::BRIGHTEN`.
    bool additive;
} TemblorLight;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorLightList {
    const TemblorLight *first;
    size_t count;
    TemblorStructSize stride;
} TemblorLightList;

// A borrowed array of values whose layout never changes.
typedef struct TemblorF32Slice {
    const float *first;
    size_t count;
} TemblorF32Slice;

// The player's settings. A renderer may ignore any of them.
typedef struct TemblorOptions {
    // Of this struct.
    TemblorStructSize size;
    // Each channel of the finished picture is raised to the inverse of this.
    float gamma;
    // Multiplies the images of perspective views, which then clamp.
    float intensity;
    // Multiplies lightmaps and the colours of static meshes, once their excess is restored.
    float light_scale;
    // The most by which light may multiply an image. Above 1 is overbright.
    float light_ceiling;
    // The size at which the world's views are drawn, as a share of the picture's.
    float render_scale;
    // Samples in each pixel of the world's views; 1 is no multisampling.
    uint32_t samples;
    // The most samples of an image along a slanted pixel; 1 is plain trilinear filtering.
    uint32_t anisotropy;
    // Whether to outline every triangle of perspective views, hidden ones too.
    bool show_triangles;
    // Whether an image with mip levels shows its nearest texel, unfiltered.
    bool point_sampling;
    // Whether to dither the picture down to 256 colours.
    bool retro;
    // Whether to draw each stage in a pass of its own, to measure what collapsing them buys.
    bool separate_stages;
    // The frames a second to hold by lowering the render scale; 0 leaves that alone.
    float target_rate;
} TemblorOptions;

// New texels for an image that has one level.
typedef struct TemblorFilm {
    // Its size stays the same.
    TemblorImageId image;
    // Which of the film's pictures this is. The texels change only when this does.
    uint32_t picture;
    // Of `Frame::film_texels`, top row first.
    TemblorSpan texels;
} TemblorFilm;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorFilmList {
    const TemblorFilm *first;
    size_t count;
    TemblorStructSize stride;
} TemblorFilmList;

// What a renderer did for one frame.
typedef struct TemblorTally {
    // Calls that draw.
    uint32_t draws;
    // Triangles in them.
    uint32_t triangles;
    // Changes of texture.
    uint32_t binds;
    // All calls to its graphics interface.
    uint32_t calls;
} TemblorTally;

// A picture. It starts black, and each view draws over what is there.
typedef struct TemblorFrame {
    // Of this struct.
    TemblorStructSize size;
    // In pixels; never 0.
    uint32_t width;
    // In pixels; never 0.
    uint32_t height;
    // To be drawn in order.
    TemblorViewList views;
    // A run for each view.
    TemblorDrawList draws;
    // A run for each draw. Each is a span of its mesh's indexes.
    TemblorSpanSlice surfaces;
    // What draws are placed and lit by. The first is the world's.
    TemblorInstanceList instances;
    // The world's fogs.
    TemblorFogList fogs;
    // The dynamic lights of all views.
    TemblorLightList lights;
    // The vertices of `MeshId::FRAME`: sprites, polygons, sky and 2D.
    TemblorVertexSlice vertices;
    // Its indexes.
    TemblorU32Slice indexes;
    // The brightness of each of 256 light styles, 1 being the lightmap as stored.
    TemblorF32Slice light_styles;
    // The player's settings.
    const TemblorOptions *options;
    // How many of the first views show the world. Render scale and multisampling apply to these alone.
    uint32_t world_views;
    // The images that films are playing in, of those that this frame shows.
    TemblorFilmList films;
    // A run for each film.
    TemblorRgbaSlice film_texels;
    // For the renderer to fill in, if it counts its work.
    TemblorTally *tally;
} TemblorFrame;

// Which triangles to leave out. Front faces are clockwise, except in a mirrored view.
typedef uint32_t TemblorCull;
enum {
    // Those that face away.
    TEMBLOR_CULL_BACK = 0,
    // Those that face the eye.
    TEMBLOR_CULL_FRONT = 1,
    // Neither.
    TEMBLOR_CULL_NONE = 2,
};

// The shape of one cycle of a `Wave`.
typedef uint32_t TemblorWaveform;
enum {
    // From 0 up to 1, down to −1 and back.
    TEMBLOR_WAVEFORM_SINE = 0,
    // 1, then −1.
    TEMBLOR_WAVEFORM_SQUARE = 1,
    // As the sine, in straight lines.
    TEMBLOR_WAVEFORM_TRIANGLE = 2,
    // From 0 to 1.
    TEMBLOR_WAVEFORM_SAWTOOTH = 3,
    // From 1 to 0.
    TEMBLOR_WAVEFORM_INVERSE_SAWTOOTH = 4,
    // `noise`, which has no cycle.
    TEMBLOR_WAVEFORM_NOISE = 5,
};

// `base + amplitude · form(phase + time · frequency)`.
typedef struct TemblorWave {
    // Its shape.
    TemblorWaveform form;
    // What it swings about.
    float base;
    // How far.
    float amplitude;
    // In cycles.
    float phase;
    // Cycles in a second.
    float frequency;
} TemblorWave;

// Along the normal by `wave`, whose phase gains `spread · (x + y + z)`.
typedef struct TemblorDeformWave {
    float spread;
    TemblorWave wave;
} TemblorDeformWave;

// By `direction · wave`.
typedef struct TemblorDeformMove {
    TemblorVec3 direction;
    TemblorWave wave;
} TemblorDeformMove;

// Along the normal by `height · sin(s · width + time · speed)`, s being the first texture coordinate.
typedef struct TemblorDeformBulge {
    float width;
    float height;
    float speed;
} TemblorDeformBulge;

// Shakes the normal with `noise`.
typedef struct TemblorDeformNormal {
    float amplitude;
    float frequency;
} TemblorDeformNormal;

// The kinds of `Deform`.
typedef uint32_t TemblorDeformKind;
enum {
    // Along the normal by `wave`, whose phase gains `spread · (x + y + z)`.
    TEMBLOR_DEFORM_WAVE = 0,
    // By `direction · wave`.
    TEMBLOR_DEFORM_MOVE = 1,
    // Along the normal by `height · sin(s · width + time · speed)`, s being the first texture coordinate.
    TEMBLOR_DEFORM_BULGE = 2,
    // Shakes the normal with `noise`.
    TEMBLOR_DEFORM_NORMAL = 3,
};

// What each kind holds in `Deform`.
typedef union TemblorDeformValue {
    TemblorDeformWave wave;
    TemblorDeformMove move;
    TemblorDeformBulge bulge;
    TemblorDeformNormal normal;
} TemblorDeformValue;

// A movement of vertices. Deforms that need whole quads, such as autosprites, are done by the host.
typedef struct TemblorDeform {
    TemblorDeformKind kind;
    TemblorDeformValue as;
} TemblorDeform;

// Up to `N` values, stored in place.
typedef struct TemblorDeformFew3 {
    uint32_t count;
    TemblorDeform values[3];
} TemblorDeformFew3;

// Up to `N` values, stored in place.
typedef struct TemblorImageIdFew16 {
    uint32_t count;
    TemblorImageId values[16];
} TemblorImageIdFew16;

// One of `images`, of which there is at least one, changing `rate` times a second.
typedef struct TemblorSourceImages {
    TemblorImageIdFew16 images;
    float rate;
} TemblorSourceImages;

// The sum of `layers` pages, from 1 to 4, each times the frame's value for the vertices' style of that layer.
typedef struct TemblorSourceStyledLightmap {
    uint32_t layers;
} TemblorSourceStyledLightmap;

// The kinds of `Source`.
typedef uint32_t TemblorSourceKind;
enum {
    // Opaque white.
    TEMBLOR_SOURCE_WHITE = 0,
    // One of `images`, of which there is at least one, changing `rate` times a second.
    TEMBLOR_SOURCE_IMAGES = 1,
    // The vertices' lightmap page.
    TEMBLOR_SOURCE_LIGHTMAP = 2,
    // The sum of `layers` pages, from 1 to 4, each times the frame's value for the vertices' style of that layer.
    TEMBLOR_SOURCE_STYLED_LIGHTMAP = 3,
};

// What each kind holds in `Source`.
typedef union TemblorSourceValue {
    TemblorSourceImages images;
    TemblorSourceStyledLightmap styled_lightmap;
} TemblorSourceValue;

// The texture of a stage.
typedef struct TemblorSource {
    TemblorSourceKind kind;
    TemblorSourceValue as;
} TemblorSource;

// The kinds of `TcGen`.
typedef uint32_t TemblorTcGenKind;
enum {
    // The vertex's own.
    TEMBLOR_TC_GEN_BASE = 0,
    // Its lightmap coordinates.
    TEMBLOR_TC_GEN_LIGHTMAP = 1,
    // From the reflection of the direction to the eye.
    TEMBLOR_TC_GEN_ENVIRONMENT = 2,
    // The position's dot products with two vectors.
    TEMBLOR_TC_GEN_VECTOR = 3,
};

// What each kind holds in `TcGen`.
typedef union TemblorTcGenValue {
    TemblorVec3 vector[2];
} TemblorTcGenValue;

// Where a stage's texture coordinates start.
typedef struct TemblorTcGen {
    TemblorTcGenKind kind;
    TemblorTcGenValue as;
} TemblorTcGen;

// Ripples as Quake's liquids do: each coordinate sways with the position across it.
typedef struct TemblorTcModWarp {
    // How far.
    float amplitude;
    // Units from one crest to the next.
    float length;
    // Cycles in a second.
    float frequency;
} TemblorTcModWarp;

// The kinds of `TcMod`.
typedef uint32_t TemblorTcModKind;
enum {
    // A fixed affine map: what the first and second coordinates each become, then an offset.
    TEMBLOR_TC_MOD_TRANSFORM = 0,
    // Moves this far in a second.
    TEMBLOR_TC_MOD_SCROLL = 1,
    // Scrolls at the instance's rates.
    TEMBLOR_TC_MOD_INSTANCE_SCROLL = 2,
    // Turns about the image's centre by this many degrees a second.
    TEMBLOR_TC_MOD_ROTATE = 3,
    // Grows about the image's centre.
    TEMBLOR_TC_MOD_STRETCH = 4,
    // Ripples by position, with the wave's amplitude, phase and frequency.
    TEMBLOR_TC_MOD_TURBULENCE = 5,
    // Ripples as Quake's liquids do: each coordinate sways with the position across it.
    TEMBLOR_TC_MOD_WARP = 6,
};

// What each kind holds in `TcMod`.
typedef union TemblorTcModValue {
    TemblorVec2 transform[3];
    TemblorVec2 scroll;
    float rotate;
    TemblorWave stretch;
    TemblorWave turbulence;
    TemblorTcModWarp warp;
} TemblorTcModValue;

// A change to texture coordinates.
typedef struct TemblorTcMod {
    TemblorTcModKind kind;
    TemblorTcModValue as;
} TemblorTcMod;

// Up to `N` values, stored in place.
typedef struct TemblorTcModFew4 {
    uint32_t count;
    TemblorTcMod values[4];
} TemblorTcModFew4;

// The kinds of `ColorGen`.
typedef uint32_t TemblorColorGenKind;
enum {
    // These.
    TEMBLOR_COLOR_GEN_CONSTANT = 0,
    // A grey.
    TEMBLOR_COLOR_GEN_WAVE = 1,
    // The instance's.
    TEMBLOR_COLOR_GEN_INSTANCE = 2,
    // Their complement.
    TEMBLOR_COLOR_GEN_ONE_MINUS_INSTANCE = 3,
    // The vertex's.
    TEMBLOR_COLOR_GEN_VERTEX = 4,
    // Their complement.
    TEMBLOR_COLOR_GEN_ONE_MINUS_VERTEX = 5,
    // The instance's light on the vertex.
    TEMBLOR_COLOR_GEN_DIFFUSE = 6,
};

// What each kind holds in `ColorGen`.
typedef union TemblorColorGenValue {
    TemblorVec3 constant;
    TemblorWave wave;
} TemblorColorGenValue;

// The red, green and blue of a stage.
typedef struct TemblorColorGen {
    TemblorColorGenKind kind;
    TemblorColorGenValue as;
} TemblorColorGen;

// The kinds of `AlphaGen`.
typedef uint32_t TemblorAlphaGenKind;
enum {
    // This.
    TEMBLOR_ALPHA_GEN_CONSTANT = 0,
    // A wave.
    TEMBLOR_ALPHA_GEN_WAVE = 1,
    // The instance's.
    TEMBLOR_ALPHA_GEN_INSTANCE = 2,
    // Its complement.
    TEMBLOR_ALPHA_GEN_ONE_MINUS_INSTANCE = 3,
    // The vertex's.
    TEMBLOR_ALPHA_GEN_VERTEX = 4,
    // Its complement.
    TEMBLOR_ALPHA_GEN_ONE_MINUS_VERTEX = 5,
    // A highlight from `SPECULAR_LIGHT`.
    TEMBLOR_ALPHA_GEN_SPECULAR = 6,
    // The distance to the eye, as a share of this range.
    TEMBLOR_ALPHA_GEN_PORTAL = 7,
};

// What each kind holds in `AlphaGen`.
typedef union TemblorAlphaGenValue {
    float constant;
    TemblorWave wave;
    float portal;
} TemblorAlphaGenValue;

// The alpha of a stage.
typedef struct TemblorAlphaGen {
    TemblorAlphaGenKind kind;
    TemblorAlphaGenValue as;
} TemblorAlphaGen;

// The channels of a stage's colour that are multiplied by one minus the fog's density.
typedef uint32_t TemblorFogFade;
enum {
    TEMBLOR_FOG_FADE_NONE = 0,
    TEMBLOR_FOG_FADE_COLOR = 1,
    TEMBLOR_FOG_FADE_ALPHA = 2,
    TEMBLOR_FOG_FADE_BOTH = 3,
};

// Which pixels of a stage are kept, by their alpha.
typedef uint32_t TemblorAlphaTest;
enum {
    TEMBLOR_ALPHA_TEST_NONE = 0,
    TEMBLOR_ALPHA_TEST_ABOVE_ZERO = 1,
    TEMBLOR_ALPHA_TEST_BELOW_HALF = 2,
    TEMBLOR_ALPHA_TEST_AT_LEAST_HALF = 3,
};

// One factor of a `Blend`. The picture has no alpha.
typedef uint32_t TemblorBlendFactor;
enum {
    TEMBLOR_BLEND_FACTOR_ZERO = 0,
    TEMBLOR_BLEND_FACTOR_ONE = 1,
    TEMBLOR_BLEND_FACTOR_STAGE_COLOR = 2,
    TEMBLOR_BLEND_FACTOR_ONE_MINUS_STAGE_COLOR = 3,
    TEMBLOR_BLEND_FACTOR_STAGE_ALPHA = 4,
    TEMBLOR_BLEND_FACTOR_ONE_MINUS_STAGE_ALPHA = 5,
    TEMBLOR_BLEND_FACTOR_PICTURE_COLOR = 6,
    TEMBLOR_BLEND_FACTOR_ONE_MINUS_PICTURE_COLOR = 7,
};

// The new picture is `stage · source + picture · destination`.
typedef struct TemblorBlend {
    // The stage's factor.
    TemblorBlendFactor source;
    // The picture's factor.
    TemblorBlendFactor destination;
} TemblorBlend;

// Which pixels of a stage are kept, by their depth against the picture's.
typedef uint32_t TemblorDepthTest;
enum {
    TEMBLOR_DEPTH_TEST_LESS_OR_EQUAL = 0,
    TEMBLOR_DEPTH_TEST_EQUAL = 1,
    TEMBLOR_DEPTH_TEST_ALWAYS = 2,
};

// One layer of a material: a texture times a colour. Coordinates and colours are found per vertex.
typedef struct TemblorStage {
    // The texture.
    TemblorSource source;
    // Where its coordinates start.
    TemblorTcGen tc_gen;
    // How they then change, in order.
    TemblorTcModFew4 tc_mods;
    // The colour's red, green and blue.
    TemblorColorGen color;
    // Its alpha.
    TemblorAlphaGen alpha;
    // What fades out of the colour in fog.
    TemblorFogFade fog_fade;
    // Which pixels to keep.
    TemblorAlphaTest alpha_test;
    // How they meet the picture.
    TemblorBlend blend;
    // Which depths to keep.
    TemblorDepthTest depth_test;
    // Whether it writes depth.
    bool depth_write;
} TemblorStage;

// A borrowed array of records, which a newer host may have lengthened.
typedef struct TemblorStageList {
    const TemblorStage *first;
    size_t count;
    TemblorStructSize stride;
} TemblorStageList;

// Deforms, then stages that are blended into the picture in turn. The picture clamps after every stage.
typedef struct TemblorMaterial {
    // Of this struct.
    TemblorStructSize size;
    // Which triangles to leave out.
    TemblorCull cull;
    // Whether it is pulled towards the eye, to win over the surface that it lies on.
    bool polygon_offset;
    // Applied to each vertex, in order.
    TemblorDeformFew3 deforms;
    // At most eight; none for a surface that only shows fog.
    TemblorStageList stages;
} TemblorMaterial;

// Host and renderer must agree on this.
#define TEMBLOR_VERSION 1u

// The name of the one function that a renderer exports, an `Entry`.
#define TEMBLOR_ENTRY_NAME "temblor_renderer"

// What a renderer draws with. The texts are UTF-8.
typedef struct TemblorDevice {
    // Of this struct.
    TemblorStructSize size;
    // The longest side of an image that it shows in full detail.
    uint32_t max_image_side;
    // Its name.
    TemblorU8Slice name;
    // Its maker.
    TemblorU8Slice vendor;
    // Its driver's version.
    TemblorU8Slice version;
} TemblorDevice;

// What the host offers. Call it only from within a call that the host made, on the same thread.
typedef struct TemblorHostTable {
    // Of this struct.
    TemblorStructSize size;
    // The first argument of each call.
    const void *context;
    // Passes on a line of UTF-8 at a `Level`, given by number.
    void (*report)(const void *context, uint32_t level, TemblorU8Slice text);
    // Says what device it draws with. Call it during `create`.
    void (*describe)(const void *context, const TemblorDevice *device);
    // Finds an OpenGL function; null if there is none, or no context.
    const void *(*gl_function)(const void *context, const char *name);
} TemblorHostTable;

// What a renderer offers. Each call but the first takes what `create` returned.
typedef struct TemblorRendererTable {
    // Of this struct.
    TemblorStructSize size;
    // `VERSION`. These two fields are the same in every version.
    uint32_t version;
    // A `Canvas`, by number.
    uint32_t canvas;
    // Makes a renderer. The host's table outlives it.
    void *(*create)(const TemblorHostTable *host);
    // Ends it. The host then destroys its GL context, and so whatever is left in that.
    void (*destroy)(void *renderer);
    // Drops every asset. Numbers start again from 0.
    bool (*clear_assets)(void *renderer);
    // Takes the next image.
    bool (*add_image)(void *renderer, const TemblorImage *image);
    // Takes the next material. Its images have been added.
    bool (*add_material)(void *renderer, const TemblorMaterial *material);
    // Takes the next mesh.
    bool (*add_mesh)(void *renderer, const TemblorMesh *mesh);
    // Replaces the lightmaps.
    bool (*set_lightmaps)(void *renderer, const TemblorLightmaps *lightmaps);
    // Draws a frame. `pixels` is null, or has a `0x00RRGGBB` to fill for each pixel, top row first.
    bool (*draw)(void *renderer, const TemblorFrame *frame, uint32_t *pixels);
} TemblorRendererTable;

// Returns a table that lasts as long as the library is loaded.
typedef const TemblorRendererTable *(*TemblorEntry)(void);

// What a renderer draws on.
typedef uint32_t TemblorCanvas;
enum {
    // The default frame buffer of an OpenGL 3.3 core context of its own. It gets pixels to fill for screenshots.
    TEMBLOR_CANVAS_GL = 0,
    // The pixels that come with every frame, which the host then shows.
    TEMBLOR_CANVAS_PIXELS = 1,
    // Nothing that is shown. It too gets pixels only for screenshots.
    TEMBLOR_CANVAS_NOTHING = 2,
};

// How much a report matters.
typedef uint32_t TemblorLevel;
enum {
    // For the console.
    TEMBLOR_LEVEL_NOTE = 0,
    // Something will look wrong.
    TEMBLOR_LEVEL_WARNING = 1,
    // Why the current call is about to fail.
    TEMBLOR_LEVEL_FAILURE = 2,
};

// The one function that a renderer exports. Its table must last as long as the library is loaded.
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const TemblorRendererTable *temblor_renderer(void);

#ifdef __cplusplus
}
#endif

// The host's layout. A compiler or a setting that gives another must not build a renderer.
#if UINTPTR_MAX == UINT64_MAX
#define TEMBLOR_SIZE(type, bytes) static_assert(sizeof(type) == (bytes), "the size of " #type)
#define TEMBLOR_OFFSET(type, field, bytes) static_assert(offsetof(type, field) == (bytes), #type "." #field)
TEMBLOR_SIZE(TemblorVec2, 8);
TEMBLOR_OFFSET(TemblorVec2, y, 4);
TEMBLOR_SIZE(TemblorVec3, 12);
TEMBLOR_OFFSET(TemblorVec3, y, 4);
TEMBLOR_OFFSET(TemblorVec3, z, 8);
TEMBLOR_SIZE(TemblorMat3, 36);
TEMBLOR_OFFSET(TemblorMat3, y_axis, 12);
TEMBLOR_OFFSET(TemblorMat3, z_axis, 24);
TEMBLOR_SIZE(TemblorRgbaSlice, 16);
TEMBLOR_OFFSET(TemblorRgbaSlice, count, 8);
TEMBLOR_SIZE(TemblorImage, 32);
TEMBLOR_OFFSET(TemblorImage, width, 4);
TEMBLOR_OFFSET(TemblorImage, height, 8);
TEMBLOR_OFFSET(TemblorImage, wrap, 12);
TEMBLOR_OFFSET(TemblorImage, texels, 16);
TEMBLOR_SIZE(TemblorU8Slice, 16);
TEMBLOR_OFFSET(TemblorU8Slice, count, 8);
TEMBLOR_SIZE(TemblorLightmaps, 48);
TEMBLOR_OFFSET(TemblorLightmaps, side, 4);
TEMBLOR_OFFSET(TemblorLightmaps, pages, 8);
TEMBLOR_OFFSET(TemblorLightmaps, texels, 16);
TEMBLOR_OFFSET(TemblorLightmaps, excess, 32);
TEMBLOR_SIZE(TemblorVertex, 52);
TEMBLOR_OFFSET(TemblorVertex, normal, 12);
TEMBLOR_OFFSET(TemblorVertex, texture, 24);
TEMBLOR_OFFSET(TemblorVertex, lightmap, 32);
TEMBLOR_OFFSET(TemblorVertex, color, 40);
TEMBLOR_OFFSET(TemblorVertex, light_styles, 44);
TEMBLOR_OFFSET(TemblorVertex, lightmap_page, 48);
TEMBLOR_SIZE(TemblorVertexSlice, 16);
TEMBLOR_OFFSET(TemblorVertexSlice, count, 8);
TEMBLOR_SIZE(TemblorU32Slice, 16);
TEMBLOR_OFFSET(TemblorU32Slice, count, 8);
TEMBLOR_SIZE(TemblorPoseVertex, 8);
TEMBLOR_OFFSET(TemblorPoseVertex, normal, 6);
TEMBLOR_SIZE(TemblorPoseVertexSlice, 16);
TEMBLOR_OFFSET(TemblorPoseVertexSlice, count, 8);
TEMBLOR_SIZE(TemblorMesh, 72);
TEMBLOR_OFFSET(TemblorMesh, pose_scale, 4);
TEMBLOR_OFFSET(TemblorMesh, vertices, 8);
TEMBLOR_OFFSET(TemblorMesh, indexes, 24);
TEMBLOR_OFFSET(TemblorMesh, poses, 40);
TEMBLOR_OFFSET(TemblorMesh, excess, 56);
TEMBLOR_SIZE(TemblorRect, 16);
TEMBLOR_OFFSET(TemblorRect, y, 4);
TEMBLOR_OFFSET(TemblorRect, width, 8);
TEMBLOR_OFFSET(TemblorRect, height, 12);
TEMBLOR_SIZE(TemblorProjectionPerspective, 16);
TEMBLOR_OFFSET(TemblorProjectionPerspective, near, 8);
TEMBLOR_OFFSET(TemblorProjectionPerspective, far, 12);
TEMBLOR_SIZE(TemblorProjection, 20);
TEMBLOR_OFFSET(TemblorProjection, as, 4);
TEMBLOR_SIZE(TemblorPlane, 16);
TEMBLOR_OFFSET(TemblorPlane, distance, 12);
TEMBLOR_SIZE(TemblorSpan, 8);
TEMBLOR_OFFSET(TemblorSpan, count, 4);
TEMBLOR_SIZE(TemblorView, 120);
TEMBLOR_OFFSET(TemblorView, rect, 8);
TEMBLOR_OFFSET(TemblorView, origin, 24);
TEMBLOR_OFFSET(TemblorView, axes, 36);
TEMBLOR_OFFSET(TemblorView, projection, 72);
TEMBLOR_OFFSET(TemblorView, clip_plane, 92);
TEMBLOR_OFFSET(TemblorView, mirrored, 108);
TEMBLOR_OFFSET(TemblorView, draws, 112);
TEMBLOR_SIZE(TemblorViewList, 24);
TEMBLOR_OFFSET(TemblorViewList, count, 8);
TEMBLOR_OFFSET(TemblorViewList, stride, 16);
TEMBLOR_SIZE(TemblorPass, 8);
TEMBLOR_OFFSET(TemblorPass, as, 4);
TEMBLOR_SIZE(TemblorDraw, 36);
TEMBLOR_OFFSET(TemblorDraw, pass, 4);
TEMBLOR_OFFSET(TemblorDraw, mesh, 12);
TEMBLOR_OFFSET(TemblorDraw, instance, 16);
TEMBLOR_OFFSET(TemblorDraw, time_offset, 20);
TEMBLOR_OFFSET(TemblorDraw, depth_range, 24);
TEMBLOR_OFFSET(TemblorDraw, surfaces, 28);
TEMBLOR_SIZE(TemblorDrawList, 24);
TEMBLOR_OFFSET(TemblorDrawList, count, 8);
TEMBLOR_OFFSET(TemblorDrawList, stride, 16);
TEMBLOR_SIZE(TemblorSpanSlice, 16);
TEMBLOR_OFFSET(TemblorSpanSlice, count, 8);
TEMBLOR_SIZE(TemblorInstance, 108);
TEMBLOR_OFFSET(TemblorInstance, axes, 12);
TEMBLOR_OFFSET(TemblorInstance, poses, 48);
TEMBLOR_OFFSET(TemblorInstance, pose_mix, 56);
TEMBLOR_OFFSET(TemblorInstance, color, 60);
TEMBLOR_OFFSET(TemblorInstance, scroll, 64);
TEMBLOR_OFFSET(TemblorInstance, ambient, 72);
TEMBLOR_OFFSET(TemblorInstance, directed, 84);
TEMBLOR_OFFSET(TemblorInstance, light_direction, 96);
TEMBLOR_SIZE(TemblorInstanceList, 24);
TEMBLOR_OFFSET(TemblorInstanceList, count, 8);
TEMBLOR_OFFSET(TemblorInstanceList, stride, 16);
TEMBLOR_SIZE(TemblorFog, 32);
TEMBLOR_OFFSET(TemblorFog, opaque_depth, 12);
TEMBLOR_OFFSET(TemblorFog, surface, 16);
TEMBLOR_SIZE(TemblorFogList, 24);
TEMBLOR_OFFSET(TemblorFogList, count, 8);
TEMBLOR_OFFSET(TemblorFogList, stride, 16);
TEMBLOR_SIZE(TemblorLight, 32);
TEMBLOR_OFFSET(TemblorLight, radius, 12);
TEMBLOR_OFFSET(TemblorLight, color, 16);
TEMBLOR_OFFSET(TemblorLight, additive, 28);
TEMBLOR_SIZE(TemblorLightList, 24);
TEMBLOR_OFFSET(TemblorLightList, count, 8);
TEMBLOR_OFFSET(TemblorLightList, stride, 16);
TEMBLOR_SIZE(TemblorF32Slice, 16);
TEMBLOR_OFFSET(TemblorF32Slice, count, 8);
TEMBLOR_SIZE(TemblorOptions, 40);
TEMBLOR_OFFSET(TemblorOptions, gamma, 4);
TEMBLOR_OFFSET(TemblorOptions, intensity, 8);
TEMBLOR_OFFSET(TemblorOptions, light_scale, 12);
TEMBLOR_OFFSET(TemblorOptions, light_ceiling, 16);
TEMBLOR_OFFSET(TemblorOptions, render_scale, 20);
TEMBLOR_OFFSET(TemblorOptions, samples, 24);
TEMBLOR_OFFSET(TemblorOptions, anisotropy, 28);
TEMBLOR_OFFSET(TemblorOptions, show_triangles, 32);
TEMBLOR_OFFSET(TemblorOptions, point_sampling, 33);
TEMBLOR_OFFSET(TemblorOptions, retro, 34);
TEMBLOR_OFFSET(TemblorOptions, separate_stages, 35);
TEMBLOR_OFFSET(TemblorOptions, target_rate, 36);
TEMBLOR_SIZE(TemblorFilm, 16);
TEMBLOR_OFFSET(TemblorFilm, picture, 4);
TEMBLOR_OFFSET(TemblorFilm, texels, 8);
TEMBLOR_SIZE(TemblorFilmList, 24);
TEMBLOR_OFFSET(TemblorFilmList, count, 8);
TEMBLOR_OFFSET(TemblorFilmList, stride, 16);
TEMBLOR_SIZE(TemblorTally, 16);
TEMBLOR_OFFSET(TemblorTally, triangles, 4);
TEMBLOR_OFFSET(TemblorTally, binds, 8);
TEMBLOR_OFFSET(TemblorTally, calls, 12);
TEMBLOR_SIZE(TemblorFrame, 264);
TEMBLOR_OFFSET(TemblorFrame, width, 4);
TEMBLOR_OFFSET(TemblorFrame, height, 8);
TEMBLOR_OFFSET(TemblorFrame, views, 16);
TEMBLOR_OFFSET(TemblorFrame, draws, 40);
TEMBLOR_OFFSET(TemblorFrame, surfaces, 64);
TEMBLOR_OFFSET(TemblorFrame, instances, 80);
TEMBLOR_OFFSET(TemblorFrame, fogs, 104);
TEMBLOR_OFFSET(TemblorFrame, lights, 128);
TEMBLOR_OFFSET(TemblorFrame, vertices, 152);
TEMBLOR_OFFSET(TemblorFrame, indexes, 168);
TEMBLOR_OFFSET(TemblorFrame, light_styles, 184);
TEMBLOR_OFFSET(TemblorFrame, options, 200);
TEMBLOR_OFFSET(TemblorFrame, world_views, 208);
TEMBLOR_OFFSET(TemblorFrame, films, 216);
TEMBLOR_OFFSET(TemblorFrame, film_texels, 240);
TEMBLOR_OFFSET(TemblorFrame, tally, 256);
TEMBLOR_SIZE(TemblorWave, 20);
TEMBLOR_OFFSET(TemblorWave, base, 4);
TEMBLOR_OFFSET(TemblorWave, amplitude, 8);
TEMBLOR_OFFSET(TemblorWave, phase, 12);
TEMBLOR_OFFSET(TemblorWave, frequency, 16);
TEMBLOR_SIZE(TemblorDeformWave, 24);
TEMBLOR_OFFSET(TemblorDeformWave, wave, 4);
TEMBLOR_SIZE(TemblorDeformMove, 32);
TEMBLOR_OFFSET(TemblorDeformMove, wave, 12);
TEMBLOR_SIZE(TemblorDeformBulge, 12);
TEMBLOR_OFFSET(TemblorDeformBulge, height, 4);
TEMBLOR_OFFSET(TemblorDeformBulge, speed, 8);
TEMBLOR_SIZE(TemblorDeformNormal, 8);
TEMBLOR_OFFSET(TemblorDeformNormal, frequency, 4);
TEMBLOR_SIZE(TemblorDeform, 36);
TEMBLOR_OFFSET(TemblorDeform, as, 4);
TEMBLOR_SIZE(TemblorDeformFew3, 112);
TEMBLOR_OFFSET(TemblorDeformFew3, values, 4);
TEMBLOR_SIZE(TemblorImageIdFew16, 68);
TEMBLOR_OFFSET(TemblorImageIdFew16, values, 4);
TEMBLOR_SIZE(TemblorSourceImages, 72);
TEMBLOR_OFFSET(TemblorSourceImages, rate, 68);
TEMBLOR_SIZE(TemblorSourceStyledLightmap, 4);
TEMBLOR_SIZE(TemblorSource, 76);
TEMBLOR_OFFSET(TemblorSource, as, 4);
TEMBLOR_SIZE(TemblorTcGen, 28);
TEMBLOR_OFFSET(TemblorTcGen, as, 4);
TEMBLOR_SIZE(TemblorTcModWarp, 12);
TEMBLOR_OFFSET(TemblorTcModWarp, length, 4);
TEMBLOR_OFFSET(TemblorTcModWarp, frequency, 8);
TEMBLOR_SIZE(TemblorTcMod, 28);
TEMBLOR_OFFSET(TemblorTcMod, as, 4);
TEMBLOR_SIZE(TemblorTcModFew4, 116);
TEMBLOR_OFFSET(TemblorTcModFew4, values, 4);
TEMBLOR_SIZE(TemblorColorGen, 24);
TEMBLOR_OFFSET(TemblorColorGen, as, 4);
TEMBLOR_SIZE(TemblorAlphaGen, 24);
TEMBLOR_OFFSET(TemblorAlphaGen, as, 4);
TEMBLOR_SIZE(TemblorBlend, 8);
TEMBLOR_OFFSET(TemblorBlend, destination, 4);
TEMBLOR_SIZE(TemblorStage, 292);
TEMBLOR_OFFSET(TemblorStage, tc_gen, 76);
TEMBLOR_OFFSET(TemblorStage, tc_mods, 104);
TEMBLOR_OFFSET(TemblorStage, color, 220);
TEMBLOR_OFFSET(TemblorStage, alpha, 244);
TEMBLOR_OFFSET(TemblorStage, fog_fade, 268);
TEMBLOR_OFFSET(TemblorStage, alpha_test, 272);
TEMBLOR_OFFSET(TemblorStage, blend, 276);
TEMBLOR_OFFSET(TemblorStage, depth_test, 284);
TEMBLOR_OFFSET(TemblorStage, depth_write, 288);
TEMBLOR_SIZE(TemblorStageList, 24);
TEMBLOR_OFFSET(TemblorStageList, count, 8);
TEMBLOR_OFFSET(TemblorStageList, stride, 16);
TEMBLOR_SIZE(TemblorMaterial, 152);
TEMBLOR_OFFSET(TemblorMaterial, cull, 4);
TEMBLOR_OFFSET(TemblorMaterial, polygon_offset, 8);
TEMBLOR_OFFSET(TemblorMaterial, deforms, 12);
TEMBLOR_OFFSET(TemblorMaterial, stages, 128);
TEMBLOR_SIZE(TemblorDevice, 56);
TEMBLOR_OFFSET(TemblorDevice, max_image_side, 4);
TEMBLOR_OFFSET(TemblorDevice, name, 8);
TEMBLOR_OFFSET(TemblorDevice, vendor, 24);
TEMBLOR_OFFSET(TemblorDevice, version, 40);
TEMBLOR_SIZE(TemblorHostTable, 40);
TEMBLOR_OFFSET(TemblorHostTable, context, 8);
TEMBLOR_OFFSET(TemblorHostTable, report, 16);
TEMBLOR_OFFSET(TemblorHostTable, describe, 24);
TEMBLOR_OFFSET(TemblorHostTable, gl_function, 32);
TEMBLOR_SIZE(TemblorRendererTable, 80);
TEMBLOR_OFFSET(TemblorRendererTable, version, 4);
TEMBLOR_OFFSET(TemblorRendererTable, canvas, 8);
TEMBLOR_OFFSET(TemblorRendererTable, create, 16);
TEMBLOR_OFFSET(TemblorRendererTable, destroy, 24);
TEMBLOR_OFFSET(TemblorRendererTable, clear_assets, 32);
TEMBLOR_OFFSET(TemblorRendererTable, add_image, 40);
TEMBLOR_OFFSET(TemblorRendererTable, add_material, 48);
TEMBLOR_OFFSET(TemblorRendererTable, add_mesh, 56);
TEMBLOR_OFFSET(TemblorRendererTable, set_lightmaps, 64);
TEMBLOR_OFFSET(TemblorRendererTable, draw, 72);
#undef TEMBLOR_SIZE
#undef TEMBLOR_OFFSET
#endif

#endif
