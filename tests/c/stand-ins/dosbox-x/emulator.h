// The names that the adapter uses of DOSBox-X, and the traps that lie behind them.
#pragma once

#include <cstdint>
using Ticket = uintptr_t;
#include "dosbox.h"
#include "keyboard.h"

#ifdef LIKE_VISUAL_STUDIO
#define snprintf _snprintf
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

#define USE_TTF
#define SDL_BYTEORDER 1234
#define SDL_LIL_ENDIAN 1234
inline uint32_t SDL_Swap32(uint32_t value) { return __builtin_bswap32(value); }

using pic_tickindex_t = double;
inline double PIC_GetCurrentEventTime() { return PIC_Ticks; }

struct Section {};
struct Property {
    enum Changeable { OnlyAtStart };
    void Set_help(const char *) {}
    void SetBasic(bool) {}
    std::string realpath;
};
static struct Section_prop : Section {
    Property *Add_path(const char *, Property::Changeable, const char *) { return &property; }
    Property *Add_string(const char *, Property::Changeable, const char *) { return &property; }
    void Add_bool(const char *) {}
    Property *Get_path(const char *) { return property.realpath = libraryPath, &property; }
    const char *Get_string(const char *name) { return configuration[name].c_str(); }
    void HandleInputline(const char *) {}
    Section *GetSection(const char *) { return this; }
    Property property;
} section, *const control = &section;

static struct PCI_Device {
    PCI_Device(int, int) {}
    virtual ~PCI_Device() = default;
    virtual uint32_t config_read(uint8_t, Bitu) { return 0; }
    virtual void config_write(uint8_t, Bitu, uint32_t) {}
} *device;
static const bool pcibus_enable = true, dos_kernel_disabled = false;
uint16_t shell_psp = 1;
inline Bits RegisterPCIDevice(PCI_Device *added, Bits, Bits) { return device = added, 0; }
inline bool UnregisterPCIDevice(PCI_Device *) { return true; }
inline void VOODOO_PCI_SetLFB(uint32_t) {}
inline std::string GetCaptureFilePath(const char *, const char *ending) { return ending; }

enum MapKeys { MK_a = 'a', MK_z = 'z' };
enum { MMODHOST = HOST, VM_EVENT_RESET_END };
inline void MAPPER_AddHandler(void (*handler)(bool), MapKeys key, int mods, const char *name,
                              const char *) {
    bindKey(addHandler(name, handler), key, mods);
}
#define AddVMEventFunctionFuncPair(function) function
inline void AddVMEventFunction(int, void (*)(Section *)) {}

struct SaveState {
    using Error = std::string;
    struct Component {
        virtual ~Component() = default;
        virtual void getBytes(std::ostream &) = 0;
        virtual void setBytes(std::istream &) = 0;
    };
    struct Part {
        Component &comp;
    };
    static SaveState &instance() {
        static SaveState state;
        return state;
    }
    void registerComponent(const char *name, Component &part) { parts.insert({name, {part}}); }
    std::map<std::string, Part> parts;
};

enum { SCREEN_SURFACE, SCREEN_OPENGL, SCREEN_TTF, SCREEN_GAMELINK };
static struct {
    struct {
        int want_type = SCREEN_OPENGL;
        bool fullscreen = false, isperfect = false;
        struct { bool fixed = true; } full;
        struct { int width = 1024, height = 768; } window;
    } desktop;
} sdl;
static struct { struct { double width = 1920, height = 1080; } screen_dimensions_pixels; } screen_size_info;
Bitu userResizeWindowWidth = 0, userResizeWindowHeight = 0;
bool video_debug_overlay = false;

// TrueType output shows VGA's text, whatever has been drawn.
static struct { bool inUse; } ttf;
bool ttfswitch = false;
inline void ttf_switch_off(bool) { ttf.inUse = false, ttfswitch = true; }
inline bool toOutput(const char *) { return ttf.inUse = true; }
static struct Menu {
    Menu &get_item(const char *) { return *this; }
    Menu &enable(bool) { return *this; }
    void refresh_item(Menu &) {}
} mainMenu;

inline void RENDER_SetSize(Bitu width, Bitu height, Bitu depth, float, double) {
    render.src = {width, height, depth}, render.scale.clearCache = true;
}

inline void RENDER_EndUpdate(bool abort) {
    if (abort || ttf.inUse) return monitor.clear();
    CHECK(frame.size() == render.src.width * render.src.height);
    showFrame();
#ifdef MACOSX
    for (uint32_t &pixel : monitor) pixel = SDL_Swap32(pixel);
#endif
}

// VGA draws its lines into a buffer that has the output's width.
static Bitu vgaWidth = 720, vgaLines = 0;
inline void drawVgaLine() { CHECK(vgaWidth <= render.src.width), vgaLines++; }

inline void VGA_SetOverride(bool on) {
    vga.draw.vga_override = on;
    if (!on) RENDER_SetSize(vgaWidth, 400, 8, 70, 1);
}
