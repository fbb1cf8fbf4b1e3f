// What DOSBox Staging moved or renamed after 0.82, under one name for the adapter.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_VERSIONS_H
#define SST1_VERSIONS_H

#include <string>
#include <vector>

#if __has_include("hardware/video/vga.h")

#include "capture/capture.h"
#include "config/setup.h"
#include "cpu/cpu.h"
#include "cpu/paging.h"
#include "cpu/registers.h"
#include "dos/dos.h"
#include "gui/common.h"
#include "gui/mapper.h"
#include "gui/render/render.h"
#include "hardware/memory.h"
#include "hardware/pci_bus.h"
#include "hardware/pic.h"
#include "hardware/video/vga.h"

namespace sst1 {

using Settings = SectionProp;

constexpr uint32_t WIDEST_PICTURE = ScalerMaxWidth, HIGHEST_PICTURE = ScalerMaxHeight;

inline void addText(Settings &to, const char *name, const char *value, const char *help,
                    const std::vector<std::string> &choices) {
    auto *setting = to.AddString(name, Property::Changeable::OnlyAtStart, value);
    setting->SetHelp(help);
    setting->SetValues(choices);
}

inline void addPath(Settings &to, const char *name, const char *help) {
    to.AddPath(name, Property::Changeable::OnlyAtStart, "")->SetHelp(help);
}

inline std::string text(Settings &from, const char *name) { return from.GetString(name); }
inline std_fs::path path(Settings &from, const char *name) { return from.GetPath(name)->realpath; }

inline void announceMode(const VideoMode &mode) { RENDER_NotifyVideoModeChanged(mode); }

inline bool forgetsFrame() { return render.scale.clear_cache; }

// The patch has a line for that.
template <void (*)()> void atPowerOff(Settings &) {}

} // namespace sst1

#else

#include "../capture/capture.h"
#include "cpu.h"
#include "dos_inc.h"
#include "mapper.h"
#include "mem.h"
#include "paging.h"
#include "pci_bus.h"
#include "pic.h"
#include "regs.h"
#include "render.h"
#include "setup.h"
#include "vga.h"

namespace sst1 {

using Settings = Section_prop;

constexpr uint32_t WIDEST_PICTURE = SCALER_MAXWIDTH, HIGHEST_PICTURE = SCALER_MAXHEIGHT;

inline void addText(Settings &to, const char *name, const char *value, const char *help,
                    const std::vector<std::string> &choices) {
    auto *setting = to.Add_string(name, Property::Changeable::OnlyAtStart, value);
    setting->Set_help(help);
    setting->Set_values(choices);
}

inline void addPath(Settings &to, const char *name, const char *help) {
    to.Add_path(name, Property::Changeable::OnlyAtStart, "")->Set_help(help);
}

inline std::string text(Settings &from, const char *name) { return from.Get_string(name); }
inline std_fs::path path(Settings &from, const char *name) { return from.Get_path(name)->realpath; }

inline void announceMode(const VideoMode &mode) {
    RENDER_MaybeAutoSwitchShader(GFX_GetCanvasSizeInPixels(), mode, false);
}

inline bool forgetsFrame() { return render.scale.clearCache; }

template <void (*handler)()> void atPowerOff(Settings &settings) {
    settings.AddDestroyFunction([](Section *) { handler(); }, false);
}

} // namespace sst1

#endif

namespace sst1 {

inline std::string utf8(const std_fs::path &file) {
    const auto bytes = file.u8string();
    return {bytes.begin(), bytes.end()};
}

} // namespace sst1

#endif
