#include "scene.h"

#include "../dos.h"
#include "../glide.h"

enum { TEXTURE_SIDE = 64, FOG_COLOUR = 0x506880, PILLAR_PAIRS = 8, FRAMES_PER_PAIR = 64 };

/* In metres from the eye: x to the right, y down and z ahead. */
struct point {
    float x, y, z;
};

static const float NEAR = 2, FAR = 80, FLOOR = 1.5f, TOP = -1.5f, SPACING = 4;
static float half_width, half_height;

static uint16_t brick_texel(unsigned s, unsigned t) {
    const unsigned row = t / 16, along = s + row % 2 * 16;
    if (t % 16 < 2 || along % 32 < 2) return 0xBDF7; /* mortar */
    const unsigned grain = (s * 7 + t * 13 + s * t) % 4, shade = (along / 32 % 2 + row) % 3;
    return (uint16_t)((19 + 2 * shade + grain) << 11 | (14 + 4 * shade + grain) << 5 | 4);
}

void set_up_scene(void) {
    half_width = (float)glide.grSstScreenWidth() / 2;
    half_height = (float)glide.grSstScreenHeight() / 2;

    static uint16_t texels[TEXTURE_SIDE * TEXTURE_SIDE];
    for (unsigned i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++)
        texels[i] = brick_texel(i % TEXTURE_SIDE, i / TEXTURE_SIDE);
    const struct texture bricks = {LOD_64, LOD_64, ASPECT_SQUARE, FORMAT_RGB565, texels};
    glide.grTexDownloadMipMap(TMU_0, 0, ALL_LEVELS, &bricks);
    glide.grTexSource(TMU_0, 0, ALL_LEVELS, &bricks);
    glide.grTexClampMode(TMU_0, WRAP, WRAP);
    glide.grTexFilterMode(TMU_0, FILTER_BILINEAR, FILTER_BILINEAR);
    glide.grTexCombine(TMU_0, COMBINE_LOCAL, FACTOR_ZERO, COMBINE_LOCAL, FACTOR_ZERO, false, false);
    glide.grColorCombine(COMBINE_SCALE_OTHER, FACTOR_LOCAL, LOCAL_ITERATED, OTHER_TEXTURE, false);

    uint8_t fog[FOG_ENTRIES];
    glide.guFogGenerateExp(fog, 0.09f);
    glide.grFogTable(fog);
    glide.grFogColorValue(FOG_COLOUR);
    glide.grFogMode(FOG_TABLE);

    glide.grDepthBufferMode(W_BUFFER);
    glide.grDepthBufferFunction(COMPARE_LESS);
    glide.grDepthMask(true);
}

/* Glide wants positions on the card's grid of sixteenths. */
static float snap(float position) { return (float)(int)(position * 16) / 16; }

/* The texture repeats every metre, which Glide counts as 256. */
static struct vertex project(struct point at, float s, float t, float light) {
    const float scale = 1 / at.z;
    return (struct vertex){
        .x = snap(half_width * (1 + at.x * scale)),
        .y = snap(half_height * (1 + at.y * scale * 4 / 3)),
        .red = light,
        .green = light,
        .blue = light,
        .one_over_w = scale,
        .tmu = {{256 * s * scale, 256 * t * scale, scale}},
    };
}

static void draw_quad(const struct vertex corners[4]) {
    glide.grDrawTriangle(&corners[0], &corners[1], &corners[2]);
    glide.grDrawTriangle(&corners[0], &corners[2], &corners[3]);
}

/* An upright face a metre wide, between two points of its top edge. */
static void draw_wall(struct point from, struct point to, float light) {
    draw_quad((struct vertex[]){
        project(from, 0, 0, light),
        project(to, 1, 0, light),
        project((struct point){to.x, FLOOR, to.z}, 1, FLOOR - TOP, light / 2),
        project((struct point){from.x, FLOOR, from.z}, 0, FLOOR - TOP, light / 2),
    });
}

/* As wide as the view at either end, so nothing needs clipping. */
static void draw_floor(float walked) {
    draw_quad((struct vertex[]){
        project((struct point){-NEAR, FLOOR, NEAR}, -NEAR, NEAR + walked, 160),
        project((struct point){NEAR, FLOOR, NEAR}, NEAR, NEAR + walked, 160),
        project((struct point){FAR, FLOOR, FAR}, FAR, FAR + walked, 160),
        project((struct point){-FAR, FLOOR, FAR}, -FAR, FAR + walked, 160),
    });
}

void draw_scene(unsigned frame) {
    const float walked = SPACING * (float)(frame % FRAMES_PER_PAIR) / FRAMES_PER_PAIR;
    glide.grBufferClear(FOG_COLOUR, 0, FARTHEST);
    draw_floor(walked);
    for (int pair = 0; pair < PILLAR_PAIRS; pair++) {
        const float z = NEAR + 1 + SPACING * (float)(pair + 1) - walked;
        for (float side = -1; side <= 1; side += 2) {
            const struct point corner = {2 * side, TOP, z};
            draw_wall(corner, (struct point){3 * side, TOP, z}, 255);
            draw_wall(corner, (struct point){2 * side, TOP, z + 1}, 170);
        }
    }
}
