class CHandlerEvent;

class CHandlerEvent {
public:
    const char *GetName() const { return name.c_str(); }
    void MakeDefaultBind(char *line) const { std::strcpy(line, (name + " " + key).c_str()); }

    std::string name;
    char key;
    void (*handler)(bool);
};

std::vector<CHandlerEvent *> handlergroup;
std::map<char, void (*)(bool)> keys;

void MAPPER_AddHandler(void (*handler)(bool), char key, uint32_t, const char *name, const char *) {
    handlergroup.push_back(new CHandlerEvent{name, key, handler});
    keys[key] = handler;
}

// Only what a saved file names is bound.
void loadMapperFile(std::vector<std::string> lines) {
    keys.clear();
    for (auto &line : lines)
        for (auto *event : handlergroup)
            if (line.starts_with(event->name + " ")) keys[line.back()] = event->handler;
}
