/* The part of Glide 2 that the programs call. */
#ifndef GLIDE_H
#define GLIDE_H

#include <stdint.h>

struct vertex {
    float x, y, z, red, green, blue, one_over_z, alpha, one_over_w;
    struct {
        float s_over_w, t_over_w, one_over_w;
    } tmu[2];
};

struct texture {
    int smallest_lod, largest_lod, aspect, format;
    const void *texels;
};

struct lock {
    int size;
    volatile uint32_t *pixels;
    int pitch, format, origin;
};

/* The start of what `grSstQueryHardware` fills in: the first card. */
struct hardware {
    uint32_t count, type, frame_buffer_mib, fbi_revision, tmu_count, has_sli;
    struct {
        uint32_t revision, mib;
    } tmus[2];
};

enum {
    VOODOO_GRAPHICS = 0,
    VOODOO_2_REVISIONS = 0x100,
    RESOLUTION_640X480 = 7,
    REFRESH_60 = 0,
    TMU_0 = 0,
    LOCK_WRITE = 1,
    BACK_BUFFER = 1,
    LFB_RGB565 = 0,
    COLOUR_ARGB = 0,
    ORIGIN_UPPER_LEFT = 0,
    LOD_64 = 2,
    ASPECT_SQUARE = 3,
    FORMAT_RGB565 = 10,
    ALL_LEVELS = 3,
    FILTER_BILINEAR = 1,
    WRAP = 0,
    COMBINE_LOCAL = 1,
    COMBINE_SCALE_OTHER = 3,
    FACTOR_ZERO = 0,
    FACTOR_LOCAL = 1,
    LOCAL_ITERATED = 0,
    OTHER_TEXTURE = 1,
    W_BUFFER = 2,
    COMPARE_LESS = 1,
    FARTHEST = 0xFFFF,
    FOG_TABLE = 2,
    FOG_ENTRIES = 64,
};

/* Result, name, bytes of arguments, arguments. */
#define GLIDE_FUNCTIONS(X)                                                                         \
    X(void, grGlideInit, 0, void)                                                                  \
    X(void, grGlideShutdown, 0, void)                                                              \
    X(void, grGlideGetVersion, 4, char *text)                                                      \
    X(int, grSstQueryHardware, 4, void *configuration)                                             \
    X(void, grSstSelect, 4, int board)                                                             \
    X(int, grSstWinOpen, 28, int window, int resolution, int refresh, int colour_format,           \
      int origin, int colour_buffers, int aux_buffers)                                             \
    X(void, grSstWinClose, 0, void)                                                                \
    X(int, grSstScreenWidth, 0, void)                                                              \
    X(int, grSstScreenHeight, 0, void)                                                             \
    X(void, grSstIdle, 0, void)                                                                    \
    X(void, grBufferClear, 12, uint32_t colour, int alpha, int depth)                              \
    X(void, grBufferSwap, 4, int interval)                                                         \
    X(int, grLfbLock, 24, int type, int buffer, int format, int origin, int pipeline,              \
      struct lock *)                                                                               \
    X(int, grLfbUnlock, 8, int type, int buffer)                                                   \
    X(void, grDrawTriangle, 12, const struct vertex *, const struct vertex *,                      \
      const struct vertex *)                                                                       \
    X(void, grColorCombine, 20, int function, int factor, int local, int other, int invert)        \
    X(void, grDepthBufferMode, 4, int mode)                                                        \
    X(void, grDepthBufferFunction, 4, int comparison)                                              \
    X(void, grDepthMask, 4, int write)                                                             \
    X(void, grFogMode, 4, int mode)                                                                \
    X(void, grFogColorValue, 4, uint32_t colour)                                                   \
    X(void, grFogTable, 4, const uint8_t *densities)                                               \
    X(void, guFogGenerateExp, 8, uint8_t *densities, float density)                                \
    X(void, grTexDownloadMipMap, 16, int tmu, int address, int levels, const struct texture *)     \
    X(void, grTexSource, 16, int tmu, int address, int levels, const struct texture *)             \
    X(void, grTexClampMode, 12, int tmu, int s, int t)                                             \
    X(void, grTexFilterMode, 12, int tmu, int minified, int magnified)                             \
    X(void, grTexCombine, 28, int tmu, int colour_function, int colour_factor, int alpha_function, \
      int alpha_factor, int invert_colour, int invert_alpha)

#define DECLARE(result, name, bytes, ...) result(__attribute__((stdcall)) * name)(__VA_ARGS__);
extern struct glide {
    GLIDE_FUNCTIONS(DECLARE)
} glide;
#undef DECLARE

/* Loads GLIDE2X.OVL and fills in `glide`. */
void load_glide(void);
/* Glide waits for the card before it grants a lock. This address goes on working without one. */
volatile uint32_t *frame_buffer(void);

#endif
