#include <SDL_cpuinfo.h>

PageHandler* VOODOO_PCI_GetLFBPageHandler(Bitu page) {
    return nullptr;
}

void add_settings(Section_prop &) {}

void powerOn(Section_prop *sec, Section_prop *section) {
    add_settings(*sec);
    [[maybe_unused]] const int memsize_pref = 4;
}
