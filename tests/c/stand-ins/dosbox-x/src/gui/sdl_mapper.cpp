class CHandlerEvent;

void CBindGroup::ActivateBindList(CBindList *list, Bits value, bool ev_trigger) {
    const Bitu held = heldMods(*list);
    for (CBind *bind : *list)
        if (bind->mods == held) bind->ActivateBind(value, ev_trigger);
}

void CBindGroup::DeactivateBindList(CBindList *list) {
    for (CBind *bind : *list) bind->turn(false);
}
