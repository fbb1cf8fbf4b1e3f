// The patched stand-in for DOSBox Staging. Arguments: the library, and a test's name.
#include "emulator.h"

#include "src/gui/sdl_mapper.cpp"
#include "src/hardware/voodoo.cpp"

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

void a_saved_mapper_file_keeps_its_keys_and_gains_ours() {
    loadMapperFile({"pause p"});
    CHECK(keys.size() == 3);
    keys.at('e')(true);
    pause(20);
    CHECK(count(WHITE) == 1280 * 960);

    // The user has moved one, and taken one away.
    loadMapperFile({"sst1scale s", "sst1vga"});
    CHECK(keys.size() == 2 && keys.contains('s') && keys.contains('r'));
}

int main(int, char **arguments) {
    const Tests tests = {
        TEST(an_access_of_64_bits_is_two_of_32),
        TEST(a_saved_mapper_file_keeps_its_keys_and_gains_ours),
    };
    libraryPath = arguments[1];
    Section_prop section;
    powerOn(&section, &section);
    openGlide();
    tests.at(arguments[2])();
    section.destroy(&section);
}
