// The sst1 card in DOSBox Staging, which includes this once, in its voodoo.cpp, after SDL.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_ADAPTER_H
#define SST1_ADAPTER_H

#include <memory>

#include "sst1_versions.h"

#include "sst1_dosbox.h"

namespace sst1 {

static void onTimer(uint32_t);

struct Host : Dosbox {
    // A timer that sets another counts from when it was due itself, in milliseconds.
    static inline double timerDue = 0;
    static inline uint32_t windowBase = 0;

    static void startTimer() {
        PIC_RemoveEvents(onTimer);
        timerDue = PIC_FullIndex();
        PIC_AddEvent(onTimer, 0);
    }

    static void setTimer(int64_t ns) {
        const double due = double(ns) / 1e6;
        PIC_AddEvent(onTimer, due - timerDue);
        timerDue = due;
    }

    static Size largestPicture() { return {WIDEST_PICTURE, HIGHEST_PICTURE}; }

    static Size screenSize() {
        const auto canvas = GFX_GetCanvasSizeInPixels();
        return {uint32_t(canvas.w), uint32_t(canvas.h)};
    }

    static void setMode(uint32_t width, uint32_t height, double hz) {
        ImageInfo image = {};
        VideoMode &mode = image.video_mode;
        image.width = mode.width = uint16_t(width);
        image.height = mode.height = uint16_t(height);
        // Every mode fills a 4:3 monitor.
        image.pixel_aspect_ratio = mode.pixel_aspect_ratio = Fraction(4 * height, 3 * width);
        image.pixel_format = PixelFormat::BGRX32_ByteArray;
        mode.is_graphics_mode = true;
        mode.graphics_standard = GraphicsStandard::Svga;
        mode.color_depth = ColorDepth::TrueColor24Bit;

        RENDER_EndUpdate(true);
        VGA_SetOverride(true, hz);
        announceMode(mode);
        RENDER_SetSize(image, hz);
    }

    static bool keepsMode() { return vga.draw.vga_override; }
    static bool keepsFrame() { return !forgetsFrame(); }

    static void mapWindow(uint32_t base) {
        windowBase = aboveRam(base);
        PAGING_ClearTLB();
    }

    // Only in real mode, where reading DOS's variables cannot fault.
    static bool shellRuns() {
        return !DOS_IsGuestOsBooted() && !cpu.pmode && dos.psp() == DOS_FIRST_SHELL;
    }

    static std::string newTracePath() {
        // Asking for a number creates the capture folder.
        get_next_capture_index(CaptureType::SerialLog);
        const auto folder = generate_capture_filename(CaptureType::SerialLog, 0).parent_path();
        std::error_code ignored;
        for (int number = 1;; number++) {
            const auto path = folder / ("voodoo" + std::to_string(number) + ".bus.zst");
            if (!std_fs::exists(path, ignored)) return utf8(path);
        }
    }
};

// MMX moves 64 bits at a time, and so does the FPU on some hosts. The bus makes two accesses of that.
// The emulator would make eight, of a byte each, which the registers and the textures ignore.
class WideWindow : public Window<Host> {
public:
    using Window<Host>::Window;

    uint64_t readq(PhysPt address) override {
        const uint64_t low = readd(address);
        return low | uint64_t(readd(address + 4)) << 32;
    }

    void writeq(PhysPt address, uint64_t value) override {
        writed(address, uint32_t(value));
        writed(address + 4, uint32_t(value >> 32));
    }
};

static std::unique_ptr<Plugin<Host>> plugin;
static std::unique_ptr<WideWindow> memory;

// The bus keeps a copy of configuration space, which goes unused.
class Slot : public PCI_Device {
public:
    enum : uint16_t { VENDOR = 0x121A, DEVICE = 0x0001 };

    Slot() : PCI_Device(VENDOR, DEVICE) {}

    bool InitializeRegisters(uint8_t[256]) override { return true; }
    Bits ParseReadRegister(uint8_t) override { return -1; }

    bool OverrideReadRegister(uint8_t offset, uint8_t *value, uint8_t *mask) override {
        *value = plugin->configRead(offset);
        *mask = 0xFF;
        return true;
    }

    Bits ParseWriteRegister(uint8_t offset, uint8_t value) override {
        plugin->configWrite(offset, value);
        return -1;
    }
};

static void onTimer(uint32_t) {
    plugin->onTimer();
    sst1_timeHostKey();
}

// The patch calls the four functions below.

static void addSettings(Settings &settings) {
    addText(settings, "voodoo_card", "software", "Set to 'plugin' to make sst1 the Voodoo card.",
            {"software", "plugin"});
    addPath(settings, "voodoo_plugin", "The sst1 library. If empty, the system searches for it.");
    addText(settings, "voodoo_plugin_options", "",
            "Options for the sst1 library, such as: scale=2 color=24", {});
}

// Completes any recording.
static void powerOff() {
    if (!plugin) return;
    PIC_RemoveEvents(onTimer);
    PCI_RemoveDevice(Slot::VENDOR, Slot::DEVICE);
    Host::mapWindow(0);
    memory.reset();
    plugin.reset();
}

// Whether the emulator's own card must stay out.
static bool powerOn(Settings &settings) {
    if (text(settings, "voodoo_card") != "plugin") return false;
    try {
        plugin = std::make_unique<Plugin<Host>>(utf8(path(settings, "voodoo_plugin")),
                                                text(settings, "voodoo_plugin_options"),
                                                PciVoodooLfbBase);
    } catch (const std::runtime_error &error) {
        // `sst1 run` knows a patched DOSBox Staging by this text.
        LOG_MSG("sst1: DOSBox Staging has no Voodoo card: %s", error.what());
        return true;
    }
    memory = std::make_unique<WideWindow>(*plugin);
    PCI_AddDevice(new Slot);
    plugin->plug(true);
    atPowerOff<powerOff>(settings);
    // sst1_host_key.h watches this one, and makes the letters go with it.
    MAPPER_AddHandler([](bool) {}, SDL_SCANCODE_F12, 0, "sst1host", "Voodoo host");
    for (const Key &key : Keys<decltype(plugin), &plugin>::all("sst1vga")) {
        const auto letter = SDL_Scancode(SDL_SCANCODE_A + (key.letter - 'a'));
        MAPPER_AddHandler(key.handler, letter, 0, key.name, key.label);
    }
    return true;
}

static PageHandler *window(Bitu page) {
    const bool inside = Host::windowBase && page >> 12 == Host::windowBase >> 24;
    return inside ? memory.get() : nullptr;
}

} // namespace sst1

bool sst1_hasCard() { return bool(sst1::plugin); }

// Overlay 2.48 reads and writes the Pentium Pro's memory type registers, whatever the CPU, and the
// emulator has neither instruction. The patch asks this at each exception. They read as zero.
bool sst1_skipsMsr(Bitu exception) {
    enum : uint32_t { INVALID_OPCODE = 6, WRMSR = 0x300F, RDMSR = 0x320F };
    if (exception != INVALID_OPCODE || !sst1::plugin || cpu.cpl != 0) return false;
    const PhysPt at = SegPhys(cs) + reg_eip;
    if (mem_readb(at) != 0x0F) return false;
    const uint32_t opcode = mem_readw(at);
    if (opcode != WRMSR && opcode != RDMSR) return false;
    if (opcode == RDMSR) reg_eax = reg_edx = 0;
    reg_eip += 2;
    return true;
}

#endif
