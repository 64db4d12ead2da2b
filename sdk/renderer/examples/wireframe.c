// A Temblor renderer in C: every edge of every triangle that the host finds visible, under the HUD and the console.
//
//     cc -O2 -shared -fPIC -I "$(temblor renderer sdk)/sdk/renderer/include" wireframe.c -lm -o wireframe.so
//     temblor --renderer ./wireframe.so +map oa_dm1

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "temblor_renderer.h"

enum { BACKGROUND = 0x101010, WIRE = 0x30d060 };

// Assets are lent for one call, so these hold copies. A material is cut down to the image of its first stage.
typedef struct Asset {
    TemblorImage image;
    TemblorMesh mesh;
    bool has_image;
    TemblorImageId image_id;
} Asset;

typedef struct Shelf {
    Asset *assets;
    size_t count;
} Shelf;

typedef struct Wireframe {
    const TemblorHostTable *host;
    Shelf images, materials, meshes;
} Wireframe;

static bool fail(const TemblorHostTable *host, const char *why) {
    host->report(host->context, TEMBLOR_LEVEL_FAILURE, (TemblorU8Slice){(const uint8_t *)why, strlen(why)});
    return false;
}

static void *create(const TemblorHostTable *host) {
    Wireframe *self = calloc(1, sizeof *self);
    if (!self) {
        fail(host, "out of memory");
        return NULL;
    }
    self->host = host;
    return self;
}

static void empty(Shelf *shelf) {
    for (size_t number = 0; number < shelf->count; number++) {
        const Asset *asset = &shelf->assets[number];
        free((void *)asset->image.texels.first);
        free((void *)asset->mesh.vertices.first);
        free((void *)asset->mesh.indexes.first);
        free((void *)asset->mesh.poses.first);
    }
    free(shelf->assets);
    *shelf = (Shelf){0};
}

static bool clear_assets(void *renderer) {
    Wireframe *self = renderer;
    empty(&self->images);
    empty(&self->materials);
    empty(&self->meshes);
    return true;
}

static void destroy(void *renderer) {
    clear_assets(renderer);
    free(renderer);
}

// A new asset that is all zeros, or null.
static Asset *append(Shelf *shelf) {
    Asset *assets = realloc(shelf->assets, (shelf->count + 1) * sizeof *assets);
    if (!assets) return NULL;
    shelf->assets = assets;
    return memset(&assets[shelf->count++], 0, sizeof *assets);
}

static void *duplicate(const void *first, size_t bytes) {
    void *copy = bytes ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, first, bytes) : NULL;
}

// Makes one slice a copy of another, and says whether there was room.
#define COPY(to, from) \
    ((to).first = duplicate((from).first, (from).count * sizeof *(from).first), (to).count = (from).count, \
     (to).first || !(to).count)

static bool add_image(void *renderer, const TemblorImage *image) {
    Wireframe *self = renderer;
    Asset *asset = append(&self->images);
    if (!asset || !COPY(asset->image.texels, image->texels)) return fail(self->host, "out of memory");
    asset->image.width = image->width;
    asset->image.height = image->height;
    return true;
}

static bool add_material(void *renderer, const TemblorMaterial *material) {
    Wireframe *self = renderer;
    Asset *asset = append(&self->materials);
    if (!asset) return fail(self->host, "out of memory");
    const TemblorStage *stage = material->stages.count ? TEMBLOR_AT(material->stages, 0) : NULL;
    if (stage && stage->source.kind == TEMBLOR_SOURCE_IMAGES) {
        asset->has_image = true;
        asset->image_id = stage->source.as.images.images.values[0];
    }
    return true;
}

static bool add_mesh(void *renderer, const TemblorMesh *mesh) {
    Wireframe *self = renderer;
    Asset *asset = append(&self->meshes);
    if (!asset || !COPY(asset->mesh.vertices, mesh->vertices) || !COPY(asset->mesh.indexes, mesh->indexes) ||
        !COPY(asset->mesh.poses, mesh->poses)) {
        return fail(self->host, "out of memory");
    }
    asset->mesh.pose_scale = mesh->pose_scale;
    return true;
}

static bool set_lightmaps(void *renderer, const TemblorLightmaps *lightmaps) {
    (void)renderer;
    (void)lightmaps;
    return true;
}

static float dot(TemblorVec3 a, TemblorVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The point `times` along `step` from `start`.
static TemblorVec3 along(TemblorVec3 start, TemblorVec3 step, float times) {
    return (TemblorVec3){start.x + step.x * times, start.y + step.y * times, start.z + step.z * times};
}

// Where the eye sees a vertex: z is its depth, and x and y run from -z to z, rightwards and downwards.
static TemblorVec3 project(const TemblorView *view, const TemblorInstance *instance, const TemblorMesh *mesh,
                           uint32_t index) {
    TemblorVec3 own = mesh->vertices.first[index].position;
    if (mesh->poses.count) {
        const int16_t *steps = mesh->poses.first[instance->poses[0] * mesh->vertices.count + index].position;
        own = along((TemblorVec3){0}, (TemblorVec3){steps[0], steps[1], steps[2]}, mesh->pose_scale);
    }
    TemblorVec3 point = along(instance->origin, view->origin, -1);
    point = along(point, instance->axes.x_axis, own.x);
    point = along(point, instance->axes.y_axis, own.y);
    point = along(point, instance->axes.z_axis, own.z);
    TemblorVec2 spread = view->projection.as.perspective.tan_half_fov;
    return (TemblorVec3){-dot(point, view->axes.y_axis) / spread.x, -dot(point, view->axes.z_axis) / spread.y,
                         dot(point, view->axes.x_axis)};
}

static void draw_edge(const TemblorFrame *frame, const TemblorView *view, TemblorVec3 from, TemblorVec3 to,
                      uint32_t *pixels) {
    static const TemblorVec3 sides[] = {{1, 0, 1}, {-1, 0, 1}, {0, 1, 1}, {0, -1, 1}};
    for (size_t side = 0; side < 4; side++) {
        float start = dot(from, sides[side]) - 1, end = dot(to, sides[side]) - 1;
        if (start < 0 && end < 0) return;
        if (start < 0) from = along(from, along(to, from, -1), start / (start - end));
        else if (end < 0) to = along(to, along(from, to, -1), end / (end - start));
    }
    TemblorRect rect = view->rect;
    float x = rect.x + (from.x / from.z + 1) * rect.width / 2, y = rect.y + (from.y / from.z + 1) * rect.height / 2;
    float across = (to.x / to.z - from.x / from.z) * rect.width / 2;
    float down = (to.y / to.z - from.y / from.z) * rect.height / 2;
    int steps = (int)fminf(fmaxf(fabsf(across), fabsf(down)), 1e5f) + 1;
    for (int step = 0; step <= steps; step++) {
        float column = x + across * step / steps, row = y + down * step / steps;
        if (column >= 0 && column < frame->width && row >= 0 && row < frame->height) {
            pixels[(size_t)row * frame->width + (size_t)column] = WIRE;
        }
    }
}

// A 2D picture is an upright rectangle from its top left vertex to its bottom right one.
static void draw_picture(const TemblorFrame *frame, const TemblorImage *image, const TemblorVertex *from,
                         const TemblorVertex *to, uint32_t *pixels) {
    TemblorVec3 start = from->position, size = along(to->position, start, -1);
    for (float y = fmaxf(roundf(start.y), 0) + 0.5f; y < fminf(start.y + size.y, frame->height); y++) {
        for (float x = fmaxf(roundf(start.x), 0) + 0.5f; x < fminf(start.x + size.x, frame->width); x++) {
            float s = from->texture.x + (to->texture.x - from->texture.x) * (x - start.x) / size.x;
            float t = from->texture.y + (to->texture.y - from->texture.y) * (y - start.y) / size.y;
            size_t column = (size_t)llroundf(s * image->width - 0.5f) % image->width;
            size_t row = (size_t)llroundf(t * image->height - 0.5f) % image->height;
            const uint8_t *texel = image->texels.first[row * image->width + column];
            uint32_t *pixel = &pixels[(size_t)y * frame->width + (size_t)x];
            uint32_t alpha = texel[3] * from->color[3] / 255, mixed = 0;
            for (int channel = 0; channel < 3; channel++) {
                uint32_t under = (*pixel >> (16 - 8 * channel)) & 255;
                uint32_t over = texel[channel] * from->color[channel] / 255;
                mixed = (mixed << 8) | (over * alpha + under * (255 - alpha)) / 255;
            }
            *pixel = mixed;
        }
    }
}

static void draw_surface(const Wireframe *self, const TemblorFrame *frame, const TemblorView *view,
                         const TemblorDraw *draw, TemblorSpan surface, uint32_t *pixels) {
    const TemblorMesh own = {.vertices = frame->vertices, .indexes = frame->indexes};
    const TemblorMesh *mesh = draw->mesh == TEMBLOR_MESH_ID_FRAME ? &own : &self->meshes.assets[draw->mesh].mesh;
    const uint32_t *indexes = mesh->indexes.first + surface.first;
    if (view->projection.kind == TEMBLOR_PROJECTION_FLAT) {
        static const TemblorRgba white_texel[] = {{255, 255, 255, 255}};
        const TemblorImage white = {.width = 1, .height = 1, .texels = {white_texel, 1}};
        const Asset *material = &self->materials.assets[draw->material];
        const TemblorImage *image = material->has_image ? &self->images.assets[material->image_id].image : &white;
        for (uint32_t at = 0; at + 6 <= surface.count; at += 6) {
            const TemblorVertex *from = &mesh->vertices.first[indexes[at]], *to = from;
            for (uint32_t corner = 1; corner < 6; corner++) {
                const TemblorVertex *vertex = &mesh->vertices.first[indexes[at + corner]];
                if (vertex->position.x + vertex->position.y < from->position.x + from->position.y) from = vertex;
                if (vertex->position.x + vertex->position.y > to->position.x + to->position.y) to = vertex;
            }
            draw_picture(frame, image, from, to, pixels);
        }
        return;
    }
    const TemblorInstance *instance = TEMBLOR_AT(frame->instances, draw->instance);
    for (uint32_t at = 0; at + 3 <= surface.count; at += 3) {
        TemblorVec3 corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            corners[corner] = project(view, instance, mesh, indexes[at + corner]);
        }
        for (uint32_t corner = 0; corner < 3; corner++) {
            draw_edge(frame, view, corners[corner], corners[(corner + 1) % 3], pixels);
        }
    }
}

static bool draw_frame(void *renderer, const TemblorFrame *frame, uint32_t *pixels) {
    const Wireframe *self = renderer;
    if (frame->size < sizeof *frame) return fail(self->host, "it was built for a newer version of Temblor");
    for (size_t at = 0; at < (size_t)frame->width * frame->height; at++) pixels[at] = BACKGROUND;
    for (size_t number = 0; number < frame->views.count; number++) {
        const TemblorView *view = TEMBLOR_AT(frame->views, number);
        for (uint32_t place = 0; place < view->draws.count; place++) {
            const TemblorDraw *draw = TEMBLOR_AT(frame->draws, view->draws.first + place);
            bool has_stages = draw->pass.kind == TEMBLOR_PASS_STAGES || draw->pass.kind == TEMBLOR_PASS_FADED_STAGES;
            if (!has_stages || draw->depth_range == TEMBLOR_DEPTH_RANGE_FAR) continue;
            for (uint32_t surface = 0; surface < draw->surfaces.count; surface++) {
                draw_surface(self, frame, view, draw, frame->surfaces.first[draw->surfaces.first + surface], pixels);
            }
        }
    }
    return true;
}

const TemblorRendererTable *temblor_renderer(void) {
    static const TemblorRendererTable table = {
        .size = sizeof table,
        .version = TEMBLOR_VERSION,
        .canvas = TEMBLOR_CANVAS_PIXELS,
        .create = create,
        .destroy = destroy,
        .clear_assets = clear_assets,
        .add_image = add_image,
        .add_material = add_material,
        .add_mesh = add_mesh,
        .set_lightmaps = set_lightmaps,
        .draw = draw_frame,
    };
    return &table;
}
