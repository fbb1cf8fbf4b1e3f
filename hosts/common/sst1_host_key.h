// Keeps the host key from the game. The mappers of both DOSBoxes include this.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// They pass a modifier on to the guest as it goes down, before they can know that a shortcut
// follows. So the host key is held back, and typed once it has gone up with no other key between.
// DOSBox Staging has no host key but ours: holding Ctrl or Alt back would make every shot late.
//
// `binds` is the list of what one key is bound to.
#ifndef SST1_HOST_KEY_H
#define SST1_HOST_KEY_H

#include <cstring>
#include <functional>

bool sst1_hasCard(); // from the adapter

namespace sst1 {

static class HostKey {
public:
    // Whether the mapper must do no more about a key that goes down or repeats.
    template <class Binds, class Events, class Mods>
    bool takesPress(const Binds &binds, const Events &events, Mods mods) {
        if (&binds == taken) return true;
        if (!sst1_hasCard()) return false;
        const bool wasDown = isDown(events);
        bool isHostKey = false, isOurKey = false, isShortcut = false;
        for (const auto *bind : binds) {
            isHostKey |= isHost(bind->event->GetName());
            isOurKey |= isOurs(bind->event->GetName());
            isShortcut |= bind->mods && (bind->mods & mods) == bind->mods;
        }
        if (isHostKey && !isShortcut) {
            isAlone |= !wasDown;
            for (auto *bind : binds)
                if (!bind->mods && !isGuests(bind->event->GetName())) bind->ActivateBind(FULL, true);
            return true;
        }
        isAlone = false;
        if (!wasDown || !isOurKey) return false;
        taken = &binds; // it may go on repeating after the host key is up
        if (isShortcut) return false;
        for (auto *bind : binds)
            if (isOurs(bind->event->GetName())) bind->ActivateBind(FULL, true);
        return true;
    }

    template <class Binds> void onRelease(const Binds &binds) {
        if (&binds == taken) taken = nullptr;
        for (const auto *host : binds) {
            if (!isAlone || !host->active || !isHost(host->event->GetName())) continue;
            isAlone = false;
            for (const auto *bind : binds)
                if (!bind->mods && isGuests(bind->event->GetName())) type(bind->event);
        }
    }

    // Whether this is one of our keys on a bare letter or digit, where it goes with the host key.
    template <class Bind, class Binds> static bool needsIt(const Bind &bind, const Binds &binds) {
        if (bind.mods || !isOurs(bind.event->GetName())) return false;
        for (const auto *other : binds) {
            const char *const name = other->event->GetName();
            if (isGuests(name) && std::strlen(name) == std::strlen("key_e")) return true;
        }
        return false;
    }

    void onTimer() {
        if (ticksLeft && !--ticksLeft) lift();
    }

private:
    // A tick is a millisecond or less. A game may look at its keys only once in a slow frame.
    enum { FULL = 0x7FFF, TYPING_TICKS = 120 };

    static bool isHost(const char *name) {
        return !std::strcmp(name, "host") || !std::strcmp(name, "hand_sst1host");
    }
    static bool isOurs(const char *name) { return std::strstr(name, "sst1") && !isHost(name); }
    static bool isGuests(const char *name) { return !std::strncmp(name, "key_", 4); }

    // It is not remembered, since the mapper lets go of all keys behind our back.
    template <class Events> static bool isDown(const Events &events) {
        for (const auto &event : events)
            for (const auto *bind : event->bindlist)
                if (bind->active && isHost(event->GetName())) return true;
        return false;
    }

    template <class Event> void type(Event *key) {
        if (ticksLeft) lift();
        key->Active(true);
        lift = [key] { key->Active(false); };
        ticksLeft = TYPING_TICKS;
    }

    const void *taken = nullptr;
    bool isAlone = false;
    int ticksLeft = 0;
    std::function<void()> lift = nullptr;
} hostKey;

} // namespace sst1

// The adapter's timer calls this.
void sst1_timeHostKey();
void sst1_timeHostKey() { sst1::hostKey.onTimer(); }

#endif
