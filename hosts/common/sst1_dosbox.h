// What DOSBox-X and DOSBox Staging have inherited alike. Include it after their own headers.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_DOSBOX_H
#define SST1_DOSBOX_H

#include "sst1_host.h"

void sst1_timeHostKey(); // from sst1_host_key.h

namespace sst1 {

// The part of a Host that both share.
struct Dosbox {
    using Library = decltype(SDL_LoadObject(""));

    static void *openLibrary(const char *name) { return SDL_LoadObject(name); }
    static std::string libraryError() { return SDL_GetError(); }
    static void closeLibrary(void *library) { SDL_UnloadObject(static_cast<Library>(library)); }

    static sst1_get_api_fn findEntry(void *library) {
        return reinterpret_cast<sst1_get_api_fn>(
            SDL_LoadFunction(static_cast<Library>(library), "sst1_get_api"));
    }

    // The dynamic core counts in the low half only, so an overrun may look like a huge slice.
    static Cycles cycles() {
        return {int64_t(PIC_Ticks), CPU_CycleMax, int32_t(CPU_Cycles), CPU_CycleLeft};
    }

    static void skipCycles(int64_t count) {
        CPU_CycleLeft += int32_t(CPU_Cycles) - int32_t(count);
        CPU_Cycles = 0;
        CPU_IODelayRemoved += count; // or `cycles=max` would take them for work done
    }

    static bool hasFixedSpeed() { return !CPU_CycleAutoAdjust; }

    static bool startFrame() { return RENDER_StartUpdate(); }
    static void drawLine(const uint32_t *pixels) { RENDER_DrawLine(pixels); }
    static void endFrame() { RENDER_EndUpdate(false); }
    static void showVga() { VGA_SetOverride(false); }

    static void log(const std::string &text) { LOG_MSG("sst1: %s", text.c_str()); }

    // The window may never hide RAM.
    static uint32_t aboveRam(uint32_t base) { return base >> 12 >= MEM_TotalPages() ? base : 0; }
};

// A letter that goes with the host key.
struct Key {
    char letter;
    const char *name, *label;
    void (*handler)(bool pressed);
};

// `*plugin` may point to nothing.
template <class Pointer, Pointer *plugin> struct Keys {
    static std::vector<Key> all(const char *monitorName) {
        return {
            {'e', "sst1scale", "Voodoo scale", [](bool down) { set(down, "scale=next"); }},
            {'k', "sst1color", "Voodoo color", [](bool down) { set(down, "color=next"); }},
            {'g', "sst1gamma", "Voodoo gamma", [](bool down) { set(down, "gamma=next"); }},
            {'n', "sst1stats", "Voodoo stats", [](bool down) { set(down, "stats=next"); }},
            {'t', "sst1record", "Voodoo trace", record},
            {'v', monitorName, "Voodoo/VGA", toggleMonitor},
        };
    }

private:
    static void set(bool down, const char *options) {
        if (down && *plugin) (*plugin)->setOptions(options);
    }

    static void record(bool down) {
        if (down && *plugin) (*plugin)->toggleRecording();
    }

    static void toggleMonitor(bool down) {
        if (down && *plugin) (*plugin)->screen.toggleHidden();
    }
};

// The card's memory window.
template <class Host> class Window : public PageHandler {
public:
    explicit Window(Plugin<Host> &owner) : plugin(owner) { flags = PFLAG_NOCODE; }

    uint8_t readb(PhysPt address) override { return uint8_t(read(address, 1)); }
    uint16_t readw(PhysPt address) override { return uint16_t(read(address, 2)); }
    uint32_t readd(PhysPt address) override { return read(address, 4); }
    void writeb(PhysPt address, uint8_t value) override { write(address, 1, value); }
    void writew(PhysPt address, uint16_t value) override { write(address, 2, value); }
    void writed(PhysPt address, uint32_t value) override { write(address, 4, value); }

private:
    static uint32_t offsetOf(PhysPt address) {
        return PAGING_GetPhysicalAddress(address) % SST1_WINDOW_SIZE;
    }

    uint32_t read(PhysPt address, uint32_t width) { return plugin.read(offsetOf(address), width); }

    void write(PhysPt address, uint32_t width, uint32_t value) {
        plugin.write(offsetOf(address), width, value);
    }

    Plugin<Host> &plugin;
};

} // namespace sst1

#endif
