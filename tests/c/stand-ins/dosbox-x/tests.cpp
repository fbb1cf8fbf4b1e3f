// The patched stand-in for DOSBox-X. Arguments: the library, and a test's name.
#include "emulator.h"

#include "src/dosbox.cpp"
#include "src/gui/sdl_mapper.cpp"
#include "src/gui/sdlmain.cpp"
#include "src/hardware/vga_draw.cpp"
#include "src/hardware/voodoo.cpp"
#include "src/misc/savestates.cpp"

#include "key_tests.h"

void set(uint32_t offset, uint32_t value) { VOODOO_GetPageHandler()->writed(BASE + offset, value); }
void configure(uint8_t offset, uint8_t value) { device->config_write(offset, 1, value); }

void vga_draws_no_line_while_the_card_has_the_monitor() {
    vgaWidth = 1024;
    VGA_RenderOnDemandUpTo();
    VGA_RenderOnDemandComplete();
    CHECK(vgaLines == 0 && count(WHITE) == 640 * 480);
    closeGlide();
    VGA_RenderOnDemandUpTo();
    VGA_RenderOnDemandComplete();
    CHECK(vgaLines == 2);
}

void every_scale_goes_to_the_full_screen() {
    // An output that cannot shrink gets the largest picture that fits.
    for (const int output : {SCREEN_OPENGL, SCREEN_SURFACE}) {
        sdl.desktop.want_type = output;
        for (const Bitu scale : {2, 3, 4, 2, 1}) { // the second 2 is `auto`
            shortcut('e');
            pause(20);
            CHECK(render.src.width == 640 * (output == SCREEN_SURFACE && scale > 2 ? 2 : scale));
            CHECK(goToFullScreen());
            sdl.desktop.fullscreen = false;
        }
    }
    vgaWidth = 1280;
    closeGlide();
    CHECK(!goToFullScreen());
}

void truetype_output_gives_way_to_the_picture() {
    closeGlide();
    ttf.inUse = true;
    openGlide();
    CHECK(count(WHITE) == 640 * 480);
    ttf.inUse = true; // the guest sets a text mode
    pause(20);
    CHECK(count(WHITE) == 640 * 480);
    closeGlide();
    CHECK(ttf.inUse && !ttfswitch);
}

void the_mode_returns_when_the_emulator_has_changed_its_output() {
    fill(BLUE);
    VGA_SetOverride(false);
    pause(20);
    CHECK(vga.draw.vga_override && count(BLUE) == 640 * 480);
    RENDER_SetSize(1600, 1200, 32, 60, 1);
    pause(20);
    CHECK(render.src.width == 640 && count(BLUE) == 640 * 480);
}

void a_state_brings_the_picture_back_and_one_without_the_card_resets_it() {
    const Archive state = save();
    fill(BLUE);
    load(state);
    pause(20);
    CHECK(count(WHITE) == 640 * 480);
    load({});
    pause(20);
    CHECK(!vga.draw.vga_override);
}

void an_automatic_scale_follows_the_window() {
    const auto width = [] { return pause(20), render.src.width; };
    sst1::plugin->setOptions("scale=auto");
    CHECK(width() == 1280);
    sdl.desktop.window.width = 640;
    CHECK(width() == 640);
    sdl.desktop.window.width = 0;
    CHECK(width() == 1280);
    userResizeWindowWidth = 800, userResizeWindowHeight = 600;
    CHECK(width() == 640);
    sdl.desktop.fullscreen = true;
    screen_size_info.screen_dimensions_pixels.height = 1440;
    CHECK(width() == 1920);
}

int main(int, char **arguments) {
    const Tests tests = {
        TEST(our_keys_never_reach_the_game),
        TEST(the_host_key_alone_is_typed_when_it_goes_up),
        TEST(a_letter_is_the_games_without_the_host_key),
        TEST(an_automatic_scale_follows_the_window),
        TEST(a_still_picture_is_seldom_read_again_yet_always_returns),
        TEST(vga_draws_no_line_while_the_card_has_the_monitor),
        TEST(every_scale_goes_to_the_full_screen),
        TEST(truetype_output_gives_way_to_the_picture),
        TEST(the_mode_returns_when_the_emulator_has_changed_its_output),
        TEST(a_state_brings_the_picture_back_and_one_without_the_card_resets_it),
    };
    libraryPath = arguments[1];
    bindGuestKeys();
    bindKey(addModifier("host", HOST), F12, 0);
    addSettings(&section);
    VOODOO_Init();
    openGlide();
    tests.at(arguments[2])();
    VOODOO_Destroy();
}
