class CHandlerEvent;

void CBindGroup::ActivateBindList(CBindList *list, Bits value, bool ev_trigger) {
    const Bitu held = heldMods(*list);
    for (auto it = list->begin(); it != list->end(); it++) {
        if ((*it)->mods == held) (*it)->ActivateBind(value, ev_trigger);
    }
}

void CBindGroup::DeactivateBindList(CBindList *list) {
    for (CBind *bind : *list) bind->turn(false);
}

// A line of a mapper file is an event's name, its key and the modifiers.
class CHandlerEvent {
public:
    const char *GetName() const { return event->GetName(); }
    void MakeDefaultBind(char *line) const { std::sprintf(line, "%s %c 0", GetName(), key); }

    CEvent *event;
    int key;
};

std::vector<CHandlerEvent *> handlergroup;

void MAPPER_AddHandler(void (*handler)(bool), SDL_Scancode key, uint32_t mods, const char *name,
                       const char *) {
    handlergroup.push_back(new CHandlerEvent{addHandler(name, handler), key});
    bindKey(events.back(), key, mods);
}

// Only what a saved file names is bound.
void loadMapperFile(std::vector<std::string> lines) {
    for (auto *handler : handlergroup) {
        for (auto &key : bindsOfKey) key.second.remove(handler->event->bindlist.front());
        handler->event->bindlist.clear();
    }
    for (auto &line : lines)
        for (auto *handler : handlergroup)
            if (line.starts_with(handler->event->name + " "))
                bindKey(handler->event, line.end()[-3], Bitu(line.back() - '0'));
}
