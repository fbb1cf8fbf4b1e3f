// The patched stand-in for DOSBox Staging. Arguments: the library, and a test's name.
#include "emulator.h"

#include "src/cpu/cpu.cpp"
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
        TEST(the_memory_type_registers_read_as_zero_and_other_faults_stay),
        TEST(a_saved_mapper_file_keeps_its_keys_and_gains_ours),
    };
    libraryPath = arguments[1];
    Section_prop section;
    powerOn(&section, &section);
    openGlide();
    tests.at(arguments[2])();
    section.destroy(&section);
}
