// The patched stand-in for DOSBox Staging. Arguments: the library, and a test's name.
#include "emulator.h"

#include "src/cpu/cpu.cpp"
#include "src/gui/sdl_mapper.cpp"
#include "src/hardware/voodoo.cpp"

#include "key_tests.h"

PageHandler &card() { return *VOODOO_PCI_GetLFBPageHandler(BASE >> 12); }
void set(uint32_t offset, uint32_t value) { card().writed(BASE + offset, value); }
void configure(uint8_t offset, uint8_t value) { device->ParseWriteRegister(offset, value); }

void an_access_of_64_bits_is_two_of_32() {
    const uint64_t clip = 100ull << 32 | 200;
    card().writeq(BASE + CLIP_X, clip);
    fill(BLUE);
    pause(20);
    CHECK(count(BLUE) == 200 * 100 && card().readq(BASE + CLIP_X) == clip);
}

void the_memory_type_registers_read_as_zero_and_other_faults_stay() {
    ram = {0x0F, 0x30, 0x0F, 0x32, 0x0F, 0x0B};
    CPU_Exception(13);
    CHECK(exceptions == 1 && reg_eip == 0);
    CPU_Exception(6);
    CHECK(reg_eip == 2 && reg_eax == 1);
    CPU_Exception(6);
    CHECK(reg_eip == 4 && reg_eax == 0 && reg_edx == 0 && exceptions == 1);
    CPU_Exception(6);
    CHECK(reg_eip == 4 && exceptions == 2);
}

void a_saved_mapper_file_keeps_its_keys_and_gains_ours() {
    const auto widthAfter = [](auto keys) { return keys(), pause(20), render.src.width; };
    loadMapperFile({"pause p 0"});
    CHECK(widthAfter([] { shortcut('e'); }) == 1280);

    // One is where an earlier adapter had it, one has been moved, and one taken away.
    loadMapperFile({"hand_sst1scale e 1", "hand_sst1record # 0", "hand_sst1vga"});
    shortcut('e'), shortcut('e'), shortcut('e');
    CHECK(widthAfter([] { down(CTRL), tap('e'), up(CTRL); }) == 640);
    tap('#'), shortcut('v'), pause(20);
    CHECK(count(RED) > 0 && vga.draw.vga_override);
}

void the_emulators_own_shortcuts_on_the_host_key_stay() {
    static int faster = 0;
    bindKey(addHandler("cycleup", [](bool pressed) { faster += pressed; }), F12, CTRL_HELD);
    down(CTRL);
    CHECK(typed == "+ctrl");
    tap(F12), up(CTRL), pause(200);
    CHECK(faster == 1 && typed == "+ctrl-ctrl");
}

void an_automatic_scale_follows_the_window() {
    sst1::plugin->setOptions("scale=auto");
    for (const float height : {960, 480, 2160}) {
        canvas = {3840, height};
        pause(20);
        CHECK(render.src.height == (height > 480 ? 960 : 480));
    }
}

int main(int, char **arguments) {
    const Tests tests = {
        TEST(our_keys_never_reach_the_game),
        TEST(the_host_key_alone_is_typed_when_it_goes_up),
        TEST(a_letter_is_the_games_without_the_host_key),
        TEST(an_automatic_scale_follows_the_window),
        TEST(a_still_picture_is_seldom_read_again_yet_always_returns),
        TEST(the_emulators_own_shortcuts_on_the_host_key_stay),
        TEST(an_access_of_64_bits_is_two_of_32),
        TEST(the_memory_type_registers_read_as_zero_and_other_faults_stay),
        TEST(a_saved_mapper_file_keeps_its_keys_and_gains_ours),
    };
    libraryPath = arguments[1];
    bindGuestKeys();
    Section_prop section;
    powerOn(&section, &section);
    openGlide();
    tests.at(arguments[2])();
    section.destroy(&section);
}
