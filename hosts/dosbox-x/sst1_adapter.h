// The sst1 card in DOSBox-X, which includes this once, in src/hardware/voodoo.cpp.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_ADAPTER_H
#define SST1_ADAPTER_H

#include <memory>

#include "SDL.h"
#include "control.h"
#include "cpu.h"
#include "dos_inc.h"
#include "logging.h"
#include "mapper.h"
#include "mem.h"
#include "paging.h"
#include "pci_bus.h"
#include "pic.h"
#include "setup.h"
#include "voodoo.h"

#include "sst1_output.h"
#include "sst1_states.h"

// From pci_bus.cpp, hardware.cpp and shell.cpp, which have no header for them.
Bits RegisterPCIDevice(PCI_Device *device, Bits bus, Bits slot);
bool UnregisterPCIDevice(PCI_Device *device);
std::string GetCaptureFilePath(const char *type, const char *ext);
extern uint16_t shell_psp;

namespace sst1 {

static void onTimer(Bitu);

struct Host : Output {
    static void startTimer() {
        PIC_RemoveEvents(onTimer);
        PIC_AddEvent(onTimer, 0);
    }

    static void setTimer(int64_t ns) {
        PIC_AddEvent(onTimer, pic_tickindex_t(ns) / 1000000 - PIC_GetCurrentEventTime());
    }

    static void mapWindow(uint32_t base) {
        VOODOO_PCI_SetLFB(aboveRam(base));
        PAGING_ClearTLB();
    }

    // Only in real mode, where reading DOS's variables cannot fault.
    static bool shellRuns() { return !dos_kernel_disabled && !cpu.pmode && dos.psp() == shell_psp; }

    static std::string newTracePath() { return GetCaptureFilePath("Voodoo trace", ".bus.zst"); }
};

// Made once and kept until the emulator exits, which completes any recording.
static std::unique_ptr<Plugin<Host>> plugin;
static std::unique_ptr<Window<Host>> memory;

class Slot : public PCI_Device {
public:
    Slot() : PCI_Device(0, 0) {}

    uint32_t config_read(uint8_t offset, Bitu width) override {
        return width == 1 ? plugin->configRead(offset) : PCI_Device::config_read(offset, width);
    }

    void config_write(uint8_t offset, Bitu width, uint32_t value) override {
        if (width != 1) return PCI_Device::config_write(offset, width, value);
        plugin->configWrite(offset, uint8_t(value));
    }
};

// Null while the card is off the bus.
static Slot *slot = nullptr;

static void onTimer(Bitu) {
    plugin->onTimer();
    sst1_timeHostKey();
}

static void create(Section_prop &settings, uint32_t base) {
    try {
        if (!pcibus_enable) throw std::runtime_error("'enable pci bus' is off");
        plugin.reset(new Plugin<Host>(settings.Get_path("voodoo_plugin")->realpath,
                                      settings.Get_string("voodoo_plugin_options"), base));
    } catch (const std::runtime_error &error) {
        // `sst1 run` knows a patched DOSBox-X by this text.
        LOG_MSG("sst1: no Voodoo card: %s", error.what());
        return;
    }
    memory.reset(new Window<Host>(*plugin));
    joinSavedStates(*plugin);
    for (const Key &key : Keys<decltype(plugin), &plugin>::all("sst1monitor")) {
        const auto letter = MapKeys(MK_a + (key.letter - 'a'));
        MAPPER_AddHandler(key.handler, letter, MMODHOST, key.name, key.label);
    }
}

static void onResetEnd(Section *) {
    // Power-on counts as a reset too, but must not end the recording that has just begun.
    static bool booted = false;
    if (plugin && booted) plugin->reset();
    booted = true;
}

// The patch calls the four functions below.

static void init() {
    AddVMEventFunction(VM_EVENT_RESET_END, AddVMEventFunctionFuncPair(onResetEnd));
}

// At power-on and at every use of the menu's toggle.
static void powerOn(uint32_t base) {
    auto &settings = *static_cast<Section_prop *>(control->GetSection("voodoo"));
    const auto cardIs = [&](const std::string &kind) {
        return kind == settings.Get_string("voodoo_card");
    };
    // The toggle switches the card back on as "auto", whatever it was.
    static bool chosen = false;
    if (chosen && cardIs("auto")) settings.HandleInputline("voodoo_card=plugin");
    if (!cardIs("plugin")) return;
    chosen = true;
    if (!plugin) create(settings, base);
    if (!plugin) return;
    slot = new Slot;
    RegisterPCIDevice(slot, -1, -1);
    plugin->plug(true);
}

static void powerOff() {
    if (!slot) return;
    // The bus deletes what is still on it when it shuts down.
    if (UnregisterPCIDevice(slot)) delete slot;
    slot = nullptr;
    plugin->plug(false);
    PAGING_ClearTLB();
}

static PageHandler *window() { return slot ? memory.get() : nullptr; }

} // namespace sst1

// The patch calls these from other files.

bool sst1_hasCard() { return bool(sst1::plugin); }

// Whether VGA must draw no line. The buffer for one has the width of the card's picture meanwhile.
bool sst1_hasMonitor() { return sst1::plugin && vga.draw.vga_override; }

// Corrects the greatest picture with which DOSBox-X goes to the full screen. It takes that for the
// desktop's size even where the output shrinks pictures, and on some systems only guesses that.
void sst1_fullScreenLimit(int &width, int &height) {
    if (!sst1_hasMonitor()) return;
    const sst1::Size limit = sst1::Output::limit(true);
    width = int(limit.width), height = int(limit.height);
}

#endif
