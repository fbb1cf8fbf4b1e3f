// The names that the adapters use of both DOSBoxes, with just enough behind them.
#pragma once

#include <dlfcn.h>

#include <memory>
#include <sstream>

#include "guest.h"

using Bitu = uintptr_t;
using Bits = intptr_t;
using PhysPt = uint32_t;

inline void *SDL_LoadObject(const char *name) { return dlopen(name, RTLD_NOW); }
inline void *SDL_LoadFunction(void *object, const char *name) { return dlsym(object, name); }
inline void SDL_UnloadObject(void *object) { dlclose(object); }
inline const char *SDL_GetError() { return dlerror(); }
inline void LOG_MSG(const std::string &format, const char *text) { messages += format + text; }

// The guest runs only at the start of a millisecond, and each timer rings at the next one.
static int32_t PIC_Ticks, CPU_CycleMax = 1000, CPU_Cycles, CPU_CycleLeft = 1000, CPU_IODelayRemoved;
static bool CPU_CycleAutoAdjust = false;
static void (*timer)(Ticket);
inline void PIC_AddEvent(void (*handler)(Ticket), double) { timer = handler; }
inline void PIC_RemoveEvents(void (*)(Ticket)) { timer = nullptr; }

static struct { bool pmode = true; int cpl = 0; } cpu;
static struct { uint16_t psp() const { return 0; } } dos;
static struct { struct { bool vga_override; } draw; } vga;
inline uint32_t MEM_TotalPages() { return 4096; }
inline uint32_t PAGING_GetPhysicalAddress(PhysPt address) { return address; }
inline void PAGING_ClearTLB() {}

// The output's size, its last frame, and what has been drawn of the next.
static struct {
    struct { Bitu width, height, bpp; } src;
    struct { bool clearCache; } scale;
} render;
static std::vector<uint32_t> cache, frame;
static long linesRead = 0;
// The trap: an output that is busy drops a frame in silence.
static int framesToDrop = 0;

inline bool RENDER_StartUpdate() {
    if (render.scale.clearCache) cache.clear();
    render.scale.clearCache = false;
    return frame.clear(), true;
}

inline void RENDER_DrawLine(const uint32_t *line) {
    CHECK(line || frame.size() < cache.size());
    linesRead += line != nullptr;
    if (!line || framesToDrop) line = &cache[frame.size()];
    frame.insert(frame.end(), line, line + render.src.width);
}

inline void showFrame() { monitor = cache = frame, framesToDrop -= framesToDrop > 0; }

enum { PFLAG_NOCODE = 1 };
struct PageHandler {
    virtual ~PageHandler() = default;
    virtual uint8_t readb(PhysPt) = 0;
    virtual uint16_t readw(PhysPt) = 0;
    virtual uint32_t readd(PhysPt) = 0;
    virtual void writeb(PhysPt, uint8_t) = 0;
    virtual void writew(PhysPt, uint16_t) = 0;
    virtual void writed(PhysPt, uint32_t) = 0;

    // Staging's trap: 64 bits go as bytes.
    virtual uint64_t readq(PhysPt at) {
        uint64_t value = 0;
        for (int byte = 0; byte < 8; byte++) value |= uint64_t(readb(at + byte)) << 8 * byte;
        return value;
    }
    virtual void writeq(PhysPt at, uint64_t value) {
        for (int byte = 0; byte < 8; byte++) writeb(at + byte, uint8_t(value >> 8 * byte));
    }

    int flags = 0;
};

static std::map<std::string, std::string> configuration = {{"voodoo_card", "plugin"}};

inline void a_still_picture_is_seldom_read_again_yet_always_returns() {
    linesRead = 0;
    pause(1000);
    CHECK(linesRead <= 4 * 480 && count(WHITE) == 640 * 480);
    render.scale.clearCache = true, monitor.clear();
    pause(17);
    CHECK(count(WHITE) == 640 * 480);
    framesToDrop = 1, fill(BLUE);
    pause(17);
    CHECK(count(BLUE) == 0);
    pause(300);
    CHECK(count(BLUE) == 640 * 480);
}

void pause(int64_t milliseconds) {
    while (milliseconds--) {
        PIC_Ticks++, CPU_Cycles = 0, CPU_CycleLeft = CPU_CycleMax;
        if (timer) timer(0);
    }
}
