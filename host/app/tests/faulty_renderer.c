// A renderer that paints one colour. Macros give it each of the faults that a build can have.

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "temblor_renderer.h"

#ifndef COLOUR
#define COLOUR 0xff00ff
#endif
#ifndef VERSION
#define VERSION TEMBLOR_VERSION
#endif
#ifndef LIGHTMAPS
#define LIGHTMAPS 1
#endif
#ifndef GOOD_FRAMES
#define GOOD_FRAMES INT_MAX
#endif

typedef struct Flat {
    const TemblorHostTable *host;
    int frames_left;
} Flat;

static void fail(const TemblorHostTable *host, const char *why) {
    host->report(host->context, TEMBLOR_LEVEL_FAILURE, (TemblorU8Slice){(const uint8_t *)why, strlen(why)});
}

static void *create(const TemblorHostTable *host) {
#ifdef FAIL_TO_START
    fail(host, "no device");
    return NULL;
#else
    Flat *self = malloc(sizeof *self);
    if (self) *self = (Flat){host, GOOD_FRAMES};
    return self;
#endif
}

static bool clear_assets(void *renderer) {
    return renderer;
}

static bool add_image(void *renderer, const TemblorImage *image) {
    return renderer && image;
}

static bool add_material(void *renderer, const TemblorMaterial *material) {
    return renderer && material;
}

static bool add_mesh(void *renderer, const TemblorMesh *mesh) {
    return renderer && mesh;
}

static bool set_lightmaps(void *renderer, const TemblorLightmaps *lightmaps) {
    return renderer && lightmaps;
}

static bool draw(void *renderer, const TemblorFrame *frame, uint32_t *pixels) {
    Flat *self = renderer;
    if (self->frames_left-- <= 0) {
        fail(self->host, "worn out");
#ifdef MISSING_SYMBOL
        extern void nowhere_defined(void);
        nowhere_defined();
#endif
        return false;
    }
    for (size_t at = 0; at < (size_t)frame->width * frame->height; at++) pixels[at] = COLOUR;
    return true;
}

const TemblorRendererTable *temblor_renderer(void) {
    static const TemblorRendererTable table = {
        .size = sizeof table,
        .version = VERSION,
        .canvas = TEMBLOR_CANVAS_PIXELS,
        .create = create,
        .destroy = free,
        .clear_assets = clear_assets,
        .add_image = add_image,
        .add_material = add_material,
        .add_mesh = add_mesh,
        .set_lightmaps = LIGHTMAPS ? set_lightmaps : NULL,
        .draw = draw,
    };
    return &table;
}
