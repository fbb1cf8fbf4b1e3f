// What every stand-in emulator shares: checks, a monitor, a log, and a guest that starts the card.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define TEST(function) {#function, function}
using Tests = std::map<std::string, void (*)()>;

enum : uint32_t { STATUS = 0, FBZ_MODE = 0x110, CLIP_X = 0x118, CLIP_Y = 0x11C, FASTFILL = 0x124 };
enum : uint32_t { SWAPBUFFER = 0x128, COLOR1 = 0x148, DIMENSIONS = 0x20C, FBI_INIT0 = 0x210 };
enum : uint32_t { FBI_INIT1 = 0x214, FBI_INIT2 = 0x218, H_SYNC = 0x220, V_SYNC = 0x224 };
constexpr uint32_t BASE = 0xD0000000;
enum : uint32_t { WHITE = 0xFFFFFF, BLUE = 0x0000FF, RED = 0xFF0000 };

static const char *libraryPath;
static std::vector<uint32_t> monitor;
static std::string messages;

inline long count(uint32_t color) { return std::count(monitor.begin(), monitor.end(), color); }
inline bool logged(const char *part) { return messages.find(part) != std::string::npos; }

// Each emulator has its own.
void set(uint32_t offset, uint32_t value);
void configure(uint8_t offset, uint8_t value);
void pause(int64_t milliseconds);

inline void setSize(uint32_t width, uint32_t height) {
    set(DIMENSIONS, (height - 1) << 16 | (width - 1));
}

inline void fill(uint32_t color) {
    set(COLOR1, color);
    set(FASTFILL, 0);
}

// A white 640×480 picture at 60 Hz.
inline void openGlide() {
    configure(0x40, 1);
    configure(0xC0, 0);
    set(FBI_INIT1, 10 << 4);
    set(FBI_INIT2, 150 << 11);
    set(H_SYNC, 704 << 16 | 96);
    set(V_SYNC, 523 << 16 | 2);
    setSize(640, 480);
    set(FBI_INIT0, 0x411);
    set(FBZ_MODE, 1 << 9);
    set(CLIP_X, 640);
    set(CLIP_Y, 480);
    fill(WHITE);
    pause(40);
}

inline void closeGlide() {
    set(FBI_INIT0, 0x410);
    pause(20);
}
