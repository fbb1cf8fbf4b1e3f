#include "glide.h"

#include "dos.h"
#include "overlay.h"

struct glide glide;

void load_glide(void) {
    load_overlay("GLIDE2X.OVL");
#define BIND(result, name, bytes, ...) glide.name = overlay_export("_" #name "@" #bytes);
    GLIDE_FUNCTIONS(BIND)
}

volatile uint32_t *frame_buffer(void) {
    struct lock lock = {.size = sizeof lock};
    if (!glide.grLfbLock(LOCK_WRITE, BACK_BUFFER, LFB_RGB565, ORIGIN_UPPER_LEFT, false, &lock))
        fail("Glide refused to lock the frame buffer.", "");
    glide.grLfbUnlock(LOCK_WRITE, BACK_BUFFER);
    return lock.pixels;
}
