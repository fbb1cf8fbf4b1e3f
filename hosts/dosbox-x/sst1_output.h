// The card's picture in DOSBox-X's outputs.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_OUTPUT_H
#define SST1_OUTPUT_H

#include "menu.h"
#include "render.h"
#include "sdlmain.h"
#include "vga.h"

#include "sst1_dosbox.h"

// These have no header.
extern bool video_debug_overlay;
#ifdef USE_TTF
extern bool ttfswitch; // TrueType output is set aside until the next text mode
void ttf_switch_off(bool);
bool toOutput(const char *);
#endif

namespace sst1 {

// The part of a Host that shows pictures.
struct Output : Dosbox {
    // The largest picture that stays on the desktop, in a window or on the full screen.
    static Size limit(bool fullScreen) {
        const auto output = sdl.desktop.want_type;
        const bool fixedSize = fullScreen ? sdl.desktop.full.fixed : sdl.desktop.window.width > 0;
        const bool shrinks =
            fixedSize && output != SCREEN_SURFACE && output != SCREEN_TTF && !sdl.desktop.isperfect;
        const Size size = desktop();
        return shrinks || !size.width ? Size{ANY_SIDE, ANY_SIDE} : size;
    }

    static Size largestPicture() {
        if (sdl.desktop.want_type == SCREEN_GAMELINK) return {800, 600};
        // The switch to the full screen can come before the next picture.
        const Size largest = smaller(limit(true), limit(sdl.desktop.fullscreen));
#ifdef SCALER_COMPLEXWIDTH // up to 2025.12.01; after that, these two limit only Game Link
        return smaller(largest, {SCALER_MAXWIDTH, SCALER_MAXHEIGHT});
#else
        return largest;
#endif
    }

    static Size screenSize() {
        const auto &desk = sdl.desktop;
        if (desk.fullscreen) return desktop();
        if (desk.window.width > 0) return {uint32_t(desk.window.width), uint32_t(desk.window.height)};
        // Until the user has dragged it, these are zeros and the window follows the picture.
        return {uint32_t(userResizeWindowWidth), uint32_t(userResizeWindowHeight)};
    }

    static void setMode(uint32_t width, uint32_t height, double hz) {
        RENDER_EndUpdate(true);
        VGA_SetOverride(true);
#ifdef USE_TTF
        if (ttf.inUse) ttf_switch_off(true); // it draws VGA's text in place of any picture
#endif
        RENDER_SetSize(width, height, 32, float(hz), 4.0 / 3);
        lastSet() = {render.src.width, render.src.height, width, video_debug_overlay};
    }

    // A reset, a text mode under TrueType output and the menus all go behind the card's back.
    static bool keepsMode() {
#ifdef USE_TTF
        if (ttf.inUse) return false;
#endif
        const Mode &mode = lastSet();
        return vga.draw.vga_override && render.src.bpp == 32 && render.src.width == mode.width &&
               render.src.height == mode.height && video_debug_overlay == mode.overlay;
    }

    static bool keepsFrame() { return !render.scale.clearCache && !video_debug_overlay; }

#if defined(MACOSX) && !defined(C_SDL2) && SDL_BYTEORDER == SDL_LIL_ENDIAN
    // This build takes a pixel's bytes in the other order.
    static void drawLine(const uint32_t *pixels) {
        if (!pixels) return RENDER_DrawLine(nullptr);
        static std::vector<uint32_t> line;
        line.resize(lastSet().width + SST1_MAX_PICTURE_SIDE);
        for (uint32_t x = 0; x < lastSet().pictureWidth; x++) line[x] = SDL_Swap32(pixels[x]);
        RENDER_DrawLine(line.data());
    }
#endif

    static void showVga() {
        VGA_SetOverride(false);
#ifdef USE_TTF
        // The menu's way back. ttf_switch_on would run guest code, which a timer must not.
        if (ttfswitch && toOutput("ttf")) {
            ttfswitch = false;
            mainMenu.get_item("output_ttf").enable(true).refresh_item(mainMenu);
        }
#endif
    }

private:
    enum : uint32_t { ANY_SIDE = 32767 };

    // The debug overlay adds to the picture's size.
    struct Mode {
        Bitu width, height;
        uint32_t pictureWidth;
        bool overlay;
    };

    static Mode &lastSet() {
        static Mode mode = {};
        return mode;
    }

    static Size smaller(Size a, Size b) {
        return {std::min<uint32_t>(a.width, b.width), std::min<uint32_t>(a.height, b.height)};
    }

    // Zeros if it is unknown.
    static Size desktop() {
        const auto &known = screen_size_info.screen_dimensions_pixels;
#ifdef C_SDL2
        SDL_DisplayMode mode;
        if (known.width <= 0 && SDL_GetDesktopDisplayMode(0, &mode) == 0) // as on Wayland
            return {uint32_t(mode.w), uint32_t(mode.h)};
#endif
        return known.width > 0 ? Size{uint32_t(known.width), uint32_t(known.height)} : Size{0, 0};
    }
};

} // namespace sst1

#endif
