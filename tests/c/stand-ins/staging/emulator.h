// The names that the adapter uses of DOSBox Staging 0.82.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
using Ticket = uint32_t;
#include "dosbox.h"
#include "keyboard.h"

namespace std_fs = std::filesystem;

enum : uint32_t { SCALER_MAXWIDTH = 1600, SCALER_MAXHEIGHT = 1200, DOS_FIRST_SHELL = 1 };
constexpr uint32_t PciVoodooLfbBase = BASE;
inline double PIC_FullIndex() { return PIC_Ticks; }
inline bool DOS_IsGuestOsBooted() { return false; }

enum { cs };
static uint32_t reg_eax = 1, reg_edx = 1, reg_eip = 0;
static std::vector<uint8_t> ram;
inline PhysPt SegPhys(int) { return 0; }
inline uint8_t mem_readb(PhysPt at) { return ram.at(at); }
inline uint16_t mem_readw(PhysPt at) { return uint16_t(ram.at(at) | ram.at(at + 1) << 8); }

enum class CaptureType { SerialLog };
inline void get_next_capture_index(CaptureType) {}
inline std_fs::path generate_capture_filename(CaptureType, int) { return "./log"; }

struct Section {};
struct Property {
    enum Changeable { OnlyAtStart };
    void Set_help(const char *) {}
    void Set_values(const std::vector<std::string> &) {}
    std_fs::path realpath;
};
struct Section_prop : Section {
    Property *Add_path(const char *, Property::Changeable, const char *) { return &property; }
    Property *Add_string(const char *, Property::Changeable, const char *) { return &property; }
    Property *Get_path(const char *) { return property.realpath = libraryPath, &property; }
    std::string Get_string(const char *name) { return configuration[name]; }
    void AddDestroyFunction(void (*function)(Section *), bool) { destroy = function; }
    Property property;
    void (*destroy)(Section *) = nullptr;
};

struct PCI_Device {
    PCI_Device(int, int) {}
    virtual ~PCI_Device() = default;
    virtual bool InitializeRegisters(uint8_t[256]) = 0;
    virtual Bits ParseReadRegister(uint8_t) = 0;
    virtual bool OverrideReadRegister(uint8_t, uint8_t *, uint8_t *) = 0;
    virtual Bits ParseWriteRegister(uint8_t, uint8_t) = 0;
};
static std::unique_ptr<PCI_Device> device;
inline void PCI_AddDevice(PCI_Device *added) { device.reset(added); }
inline void PCI_RemoveDevice(int, int) { device.reset(); }

enum SDL_Scancode : int { SDL_SCANCODE_A = 'a', SDL_SCANCODE_F12 = F12 };
void MAPPER_AddHandler(void (*)(bool), SDL_Scancode, uint32_t mods, const char *name, const char *);

struct Fraction {
    Fraction(uint32_t = 0, uint32_t = 1) {}
};
enum class PixelFormat { BGRX32_ByteArray };
enum class GraphicsStandard { Svga };
enum class ColorDepth { TrueColor24Bit };
struct VideoMode {
    uint16_t width, height;
    Fraction pixel_aspect_ratio;
    bool is_graphics_mode;
    GraphicsStandard graphics_standard;
    ColorDepth color_depth;
};
struct ImageInfo {
    uint16_t width, height;
    Fraction pixel_aspect_ratio;
    PixelFormat pixel_format;
    VideoMode video_mode;
};

static struct Rect { float w = 1280, h = 960; } canvas;
inline Rect GFX_GetCanvasSizeInPixels() { return canvas; }
inline void RENDER_MaybeAutoSwitchShader(Rect, const VideoMode &, bool) {}
inline void RENDER_EndUpdate(bool) { showFrame(); }
inline void VGA_SetOverride(bool on, double = 0) { vga.draw.vga_override = on; }

inline void RENDER_SetSize(const ImageInfo &image, double) {
    CHECK(image.width <= SCALER_MAXWIDTH && image.height <= SCALER_MAXHEIGHT);
    render.src = {image.width, image.height, 32}, render.scale.clearCache = true;
}
