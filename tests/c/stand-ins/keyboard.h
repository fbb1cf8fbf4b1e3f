// A mapper with the trap of both DOSBoxes: a modifier is one of the guest's keys too.
#pragma once

#include <functional>
#include <list>

#include "dosbox.h"

enum { F12 = 1, CTRL };
enum : Bitu { CTRL_HELD = 1, HOST = 8 };

struct CBind;
using CBindList = std::list<CBind *>;

struct CEvent {
    const char *GetName() const { return name.c_str(); }

    std::string name;
    std::function<void(bool)> Active;
    CBindList bindlist;
};

struct CBind {
    void ActivateBind(Bits, bool) { turn(true); }
    void turn(bool on) {
        if (active != on) event->Active(active = on);
    }

    CEvent *event;
    Bitu mods;
    bool active;
};

struct CBindGroup {
    static void ActivateBindList(CBindList *, Bits value, bool ev_trigger);
    static void DeactivateBindList(CBindList *);
};

static std::vector<CEvent *> events;
static std::map<int, CBindList> bindsOfKey;
static struct { Bitu mods = 0; } mapper;
// What the guest has got, such as "+e-e".
static std::string typed;

inline CEvent *addEvent(const std::string &name, std::function<void(bool)> action) {
    events.push_back(new CEvent{name, action, {}});
    return events.back();
}

inline CEvent *addHandler(const std::string &name, void (*handler)(bool)) {
    return addEvent("hand_" + name, handler);
}

inline CEvent *addModifier(const char *name, Bitu bit) {
    return addEvent(name, [bit](bool on) { mapper.mods = (mapper.mods & ~bit) | (on ? bit : 0); });
}

inline void bindKey(CEvent *event, int key, Bitu mods) {
    event->bindlist.push_back(new CBind{event, mods, false});
    bindsOfKey[key].push_back(event->bindlist.back());
}

inline void bindGuestKeys() {
    std::map<int, std::string> names = {{F12, "f12"}, {CTRL, "ctrl"}, {'#', "scrolllock"}};
    for (char letter = 'a'; letter <= 'z'; letter++) names[letter] = letter;
    for (const auto &key : names) {
        const auto type = [key](bool on) { typed += (on ? "+" : "-") + key.second; };
        bindKey(addEvent("key_" + key.second, type), key.first, 0);
    }
    bindKey(addModifier("mod_1", CTRL_HELD), CTRL, 0);
}

// Of a key's binds, those count that have the most modifiers held.
inline Bitu heldMods(const CBindList &binds) {
    Bitu most = 0;
    for (const CBind *bind : binds)
        if ((bind->mods & mapper.mods) == bind->mods && bind->mods > most) most = bind->mods;
    return most;
}

inline void down(int key) { CBindGroup::ActivateBindList(&bindsOfKey[key], 1, true); }
inline void up(int key) { CBindGroup::DeactivateBindList(&bindsOfKey[key]); }
inline void tap(int key) { down(key), up(key); }
inline void shortcut(int key) { down(F12), tap(key), up(F12); }

inline void loseFocus() {
    for (const auto &key : bindsOfKey)
        for (CBind *bind : key.second) bind->turn(false);
}
