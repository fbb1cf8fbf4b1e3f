#include "voodoo_interface.h"

struct VOODOO {} *voodoo_dev;

PageHandler* VOODOO_GetPageHandler() {
    return nullptr;
}

void VOODOO_Destroy() {
    delete voodoo_dev;
}

void powerOn(uint32_t voodoo_current_lfb) {
    voodoo_dev = new VOODOO();
}

void VOODOO_Init() {
    powerOn(BASE);
}
