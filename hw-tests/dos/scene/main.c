/* Opens each window that the command line names, draws the scene, and reports its pace. */
#include "../dos.h"
#include "../glide.h"
#include "scene.h"

static const char USAGE[] = "Usage: SCENE [WIDTHxHEIGHT@HZ]... [SETTING=N]...\n"
                            "Settings: interval, frames, aux, reads, writes, close";

/* In the order of Glide's codes. */
static const char *const RESOLUTIONS[] = {"320x200", "320x240", "400x256", "512x384", "640x200",
                                          "640x350", "640x400", "640x480", "800x600", "960x720",
                                          "856x480", "512x256"};
static const char *const RATES[] = {"60", "70", "72", "75", "80", "90", "100", "85", "120"};

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct mode {
    unsigned resolution, rate;
};

static struct mode modes[16];
static unsigned mode_count;
static unsigned interval = 1, frames = 120, aux_buffers = 1, reads, writes, closes = 1;

/* Each parser returns what follows its part, or null. */
static const char *parse_choice(const char *text, const char *const *names, unsigned count,
                                unsigned *code) {
    for (*code = 0; *code < count; ++*code) {
        const char *rest = after(text, names[*code]);
        if (rest) return rest;
    }
    return NULL;
}

static const char *parse_mode(const char *text) {
    struct mode mode;
    text = parse_choice(text, RESOLUTIONS, COUNT(RESOLUTIONS), &mode.resolution);
    if (!text || *text != '@' || mode_count == COUNT(modes)) return NULL;
    text = parse_choice(text + 1, RATES, COUNT(RATES), &mode.rate);
    if (text) modes[mode_count++] = mode;
    return text;
}

static const char *parse_setting(const char *text) {
    static const char *const NAMES[] = {"interval=", "frames=", "aux=",
                                        "reads=",    "writes=", "close="};
    unsigned *const settings[] = {&interval, &frames, &aux_buffers, &reads, &writes, &closes};
    unsigned which, value = 0;
    const char *digits = parse_choice(text, NAMES, COUNT(NAMES), &which);
    if (!digits) return NULL;
    for (text = digits; *text >= '0' && *text <= '9' && text < digits + 6; text++)
        value = value * 10 + (unsigned)(*text - '0');
    *settings[which] = value;
    return text == digits ? NULL : text;
}

static void parse_arguments(const char *text) {
    for (;;) {
        while (*text == ' ') text++;
        if (!*text) break;
        const char *rest = parse_mode(text);
        text = rest ? rest : parse_setting(text);
        if (!text || (*text && *text != ' ')) fail(USAGE, "");
    }
    if (!mode_count) parse_mode("640x480@60");
}

/* Returns the clock once the last swap has reached the monitor. */
static uint32_t play(volatile uint32_t *pixels, unsigned first, unsigned count) {
    for (unsigned frame = first; frame < first + count; frame++) {
        draw_scene(frame);
        glide.grBufferSwap((int)interval);
        /* Behind a waiting swap, a read stalls the bus, and so does a write to a full FIFO. */
        for (unsigned i = 0; i < reads; i++) (void)*pixels;
        for (unsigned i = 0; i < writes; i++) *pixels = 0;
    }
    glide.grSstIdle();
    return clock_counts();
}

static bool show(struct mode mode) {
    print(RESOLUTIONS[mode.resolution]);
    print("@");
    print(RATES[mode.rate]);
    if (!glide.grSstWinOpen(0, (int)mode.resolution, (int)mode.rate, COLOUR_ARGB,
                            ORIGIN_UPPER_LEFT, 2, (int)aux_buffers)) {
        print(": refused\n");
        return false;
    }
    set_up_scene();
    volatile uint32_t *pixels = frame_buffer();
    const uint32_t start = play(pixels, 0, 1); /* untimed: it ends on a retrace */
    const uint32_t counts = play(pixels, 1, frames) - start;
    if (closes) glide.grSstWinClose();

    print(": ");
    print_number(frames, 0);
    print(" frames at ");
    print_number((uint32_t)(100.0 * CLOCK_HZ * frames / counts + 0.5), 2);
    print(" a second\n");
    return true;
}

int main(void) {
    parse_arguments(command_line());
    load_glide();
    start_clock();
    glide.grGlideInit();
    static uint32_t hardware[256];
    if (!glide.grSstQueryHardware(hardware)) fail("Glide found no card.", "");
    glide.grSstSelect(0);

    bool all_shown = true;
    for (unsigned i = 0; i < mode_count; i++) all_shown &= show(modes[i]);
    if (closes) glide.grGlideShutdown();
    return !all_shown;
}
