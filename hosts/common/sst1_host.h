// What every adapter needs: the library, the clock and stalls, the monitor, and the bus.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// It names nothing of any emulator. An adapter makes a Plugin<Host>, where Host has these static
// functions:
//
//   void *openLibrary(const char *name)     null if that fails, and then
//   std::string libraryError()              says why
//   sst1_get_api_fn findEntry(void *)       null if the library has no sst1_get_api
//   void closeLibrary(void *)
//
//   Cycles cycles()                         where the CPU is in emulated time
//   void skipCycles(int64_t count)          spends that many, and ends the slice
//   void startTimer()                       call Plugin::onTimer soon, in place of any call due
//   void setTimer(int64_t ns)               call it again at that emulated time
//   bool hasFixedSpeed()                    the cycles do not follow the real time that is left
//
//   Size largestPicture()                   that the output can take now
//   Size screenSize()                       that the picture is fitted to; zeros if unknown
//   void setMode(width, height, hz)         the card takes the monitor, or changes its mode
//   bool keepsMode()                        nothing else has changed the output since
//   bool keepsFrame()                       the output still has the last frame's lines
//   bool startFrame()                       false to skip this one
//   void drawLine(const uint32_t *pixels)   null for a line that it has kept
//   void endFrame()
//   void showVga()
//
//   void mapWindow(uint32_t base)           0 for none
//   bool shellRuns()                        no program but the DOS shell is running
//   std::string newTracePath()              empty if there is no place for one
//   void log(const std::string &)
//
// Some builds define min, max and snprintf as macros. So the first two always have their type here,
// and the third goes unused.
#ifndef SST1_HOST_H
#define SST1_HOST_H

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "sst1.h"

namespace sst1 {

// Opens the library and owns one card.
template <class Host> class Card {
public:
    // An empty path leaves the search to the system. Throws std::runtime_error with the cause.
    Card(const std::string &path, const std::string &options) : api(openLibrary(path)) {
        sst1_config config = {};
        config.size = sizeof config;
        config.options = options.c_str();
        // A game that never waits for the retrace would run as fast as the emulated CPU.
        config.defaults = "max_fps=refresh messages=on";
        char error[512] = "";
        if (api.create(&config, &handle, error, sizeof error) != SST1_OK)
            throw std::runtime_error(std::string("voodoo_plugin_options: ") + error);
    }

    ~Card() { api.destroy(handle); }

    Card(const Card &) = delete;
    Card &operator=(const Card &) = delete;

    const sst1_api api; // a copy, which saves a load in every access
    sst1_card *handle = nullptr;

private:
    static std::string libraryName(const std::string &path) {
        // The system would search for a bare name too, and not in the working directory.
        if (!path.empty())
            return path.find_first_of("/\\") == std::string::npos ? "./" + path : path;
#if defined(_WIN32)
        return "sst1.dll";
#elif defined(__APPLE__)
        return "libsst1.dylib";
#else
        return "libsst1.so";
#endif
    }

    static sst1_api openLibrary(const std::string &path) {
        const std::string name = libraryName(path);
        void *library = Host::openLibrary(name.c_str());
        if (!library)
            throw std::runtime_error("cannot open " + name + "; check voodoo_plugin (" +
                                     Host::libraryError() + ")");

        const sst1_get_api_fn getApi = Host::findEntry(library);
        const sst1_api *table = getApi ? getApi(SST1_ABI_VERSION) : nullptr;
        if (table && table->size >= sizeof *table) return *table;

        Host::closeLibrary(library);
        if (!getApi) throw std::runtime_error(name + " is not the sst1 library");
        throw std::runtime_error(name + (table ? " is older than" : " does not fit") +
                                 " this adapter; use the library that came with `sst1 patch`");
    }
};

// An emulator that runs a number of cycles each millisecond, in slices that end at its timers.
struct Cycles {
    int64_t milliseconds, perMillisecond, leftInSlice, leftAfterSlice;
};

// Keeps the card's clock in step with emulated time. Integers only: a dynamic core calls memory
// handlers with the guest's x87 registers live.
template <class Host> class Clock {
public:
    explicit Clock(Card<Host> &owner) : card(owner) { rebase(); }

    // After the emulator's time has jumped: the card carries on from here.
    void rebase() { alarm = cardTime = now(); }

    // Tells the card of the time that has passed, if that is more than `slack` nanoseconds.
    bool catchUp(int64_t slack = 0) {
        const int64_t passed = now() - cardTime;
        if (passed <= slack) return false;
        cardTime += passed;
        card.api.advance(card.handle, uint64_t(passed));
        return true;
    }

    // The card has moved `ns` ahead by itself: the CPU must wait until then.
    void stall(uint64_t ns) {
        cardTime += int64_t(ns);
        holdCpu();
    }

    // Spends the CPU's cycles while the card is ahead, but only this millisecond's. A longer debt
    // would stop the emulator's timers, and would stretch or shrink whenever `cycles` changes.
    void holdCpu() {
        const Cycles at = Host::cycles();
        spend(cardTime - now(), at.leftInSlice + at.leftAfterSlice);
    }

    // Skips a wait, but no further than the next timer: the guest must get its interrupts.
    void rest(uint64_t ns) { spend(int64_t(ns), Host::cycles().leftInSlice); }

    // The alarm rings when `ns` more have passed on the card, or else at the end of a stall.
    void setAlarm(uint64_t ns) { alarm = cardTime + int64_t(ns); }
    bool alarmRings() { return now() >= std::max<int64_t>(alarm, cardTime); }

    // When the alarm rings, or else when the next millisecond begins.
    int64_t nextTimer() const {
        const int64_t nextTick = (Host::cycles().milliseconds + 1) * NS_PER_MS;
        return std::min<int64_t>(std::max<int64_t>(alarm, cardTime) + ROUNDING_NS, nextTick);
    }

private:
    enum : int64_t { NS_PER_MS = 1000000, ROUNDING_NS = 100, FRACTION_BITS = 24 };

    void spend(int64_t ns, int64_t mostCycles) {
        if (ns <= 0 || mostCycles <= 0) return;
        const int64_t cycles = std::min<int64_t>(ns, NS_PER_MS) * cyclesPerMs / NS_PER_MS + 2;
        Host::skipCycles(std::min<int64_t>(cycles, mostCycles));
    }

    int64_t now() {
        const Cycles at = Host::cycles();
        if (cyclesPerMs != at.perMillisecond && at.perMillisecond > 0) {
            cyclesPerMs = at.perMillisecond;
            nsPerCycle = (int64_t(NS_PER_MS) << FRACTION_BITS) / cyclesPerMs;
        }
        const int64_t done = cyclesPerMs - at.leftAfterSlice - at.leftInSlice;
        return at.milliseconds * NS_PER_MS + (done * nsPerCycle >> FRACTION_BITS);
    }

    Card<Host> &card;
    int64_t cyclesPerMs = 0;
    int64_t nsPerCycle = 0; // fixed point
    int64_t cardTime = 0;   // the emulator's time, in nanoseconds, that the card has reached
    int64_t alarm = 0;
};

// Tells a loop that only reads the card from one that works between its reads, which must keep its
// turns. The card sees only time, and cannot.
template <class Host> class Loop {
public:
    void onRead() {
        const Cycles at = Host::cycles();
        const int64_t left = at.leftInSlice + at.leftAfterSlice;
        const int64_t turn = (at.milliseconds - lastMillisecond) * at.perMillisecond + lastLeft - left;
        bareTurns = turn <= LONGEST_BARE_TURN ? bareTurns + 1 : 0;
        lastMillisecond = at.milliseconds, lastLeft = left;
    }

    bool isBare() const { return bareTurns >= TURNS; }

private:
    // In cycles, which the emulators count as instructions. Glide 2's turns take 9 to 33.
    enum : int64_t { LONGEST_BARE_TURN = 40, TURNS = 32 };

    int64_t lastMillisecond = 0, lastLeft = 0, bareTurns = 0;
};

struct Size {
    uint32_t width, height;
};

// Sends the card's picture through the emulator's output, and hands the monitor back to VGA.
// Resizing and drawing are unsafe in a memory handler: call this from timers only.
template <class Host> class Screen {
public:
    explicit Screen(Card<Host> &owner) : card(owner) {}

    // Shows one frame, or VGA if the card does not own the monitor.
    void refresh() {
        const Size screen = Host::screenSize(), largest = Host::largestPicture();
        card.api.set_screen_size(card.handle, screen.width, screen.height);
        card.api.set_largest_picture(card.handle, largest.width, largest.height);
        card.api.set_fixed_speed(card.handle, Host::hasFixedSpeed());
        const sst1_display display = displayThatFits();
        watchForAbandonment(display);
        if (display.scale != lastScale) Host::log("scale=" + std::to_string(display.scale));
        lastScale = display.scale;
        if (hidden || !(display.flags & SST1_DISPLAY_ACTIVE)) return release();

        if (!owned || !sameMode(display, shown) || !Host::keepsMode()) setMode(display);
        const bool repeats = repeatsLeft && display.changes == shown.changes && Host::keepsFrame();
        if (!Host::startFrame()) return;
        if (repeats)
            for (uint32_t line = 0; line < height; line++) Host::drawLine(nullptr);
        else
            drawPicture(display);
        Host::endFrame();
        repeatsLeft = repeats ? repeatsLeft - 1 : uint32_t(MOST_REPEATS);
    }

    void release() {
        if (!owned) return;
        owned = false;
        Host::log("VGA has the monitor");
        Host::showVga();
    }

    // Puts the card's picture aside until it changes, or brings it back.
    void toggleHidden() { hidden = !hidden; }

    // A loaded state brings its own owner of the monitor, and its own output size.
    void followLoadedState(bool cardOwnsMonitor) {
        owned = cardOwnsMonitor;
        shown = sst1_display();
    }

private:
    // Scalers cannot take extreme shapes, so a smaller picture is padded with black.
    enum : uint32_t { MIN_WIDTH = 320, MIN_HEIGHT = 200 };
    // About half a second, which the shell never takes between the lines of a batch file.
    enum : uint32_t { ABANDONED_AFTER_FRAMES = 30 };
    // An output can drop a frame without saying so.
    enum : uint32_t { MOST_REPEATS = 15 };
    // So many lines are still in the CPU's cache when the output reads them.
    enum : uint32_t { STRIP_LINES = 24 };
    // The card's, the scaler's cache, the output's buffer and its texture.
    enum : size_t { PICTURE_COPIES = 4 };

    sst1_display currentDisplay() {
        sst1_display display = {};
        display.size = sizeof display;
        card.api.display(card.handle, &display);
        return display;
    }

    // Lowers the scale while memory is too short for the copies that the emulator keeps of a new
    // picture, since it would not survive that.
    sst1_display displayThatFits() {
        sst1_display display = currentDisplay();
        while (display.flags & SST1_DISPLAY_ACTIVE && display.picture_width > display.width &&
               display.picture_width > shown.picture_width && !hasRoomFor(display)) {
            const uint32_t scale = display.picture_width / display.width - 1;
            Host::log("too little memory to show scale=" + std::to_string(scale + 1) +
                      ", so the scale is " + std::to_string(scale));
            card.api.set_scale(card.handle, scale);
            display = currentDisplay();
        }
        return display;
    }

    static bool hasRoomFor(const sst1_display &display) {
        const size_t bytes = sizeof(uint32_t) * display.picture_width * display.picture_height;
        void *volatile trial = std::malloc(PICTURE_COPIES * bytes);
        const bool granted = trial;
        std::free(trial);
        return granted;
    }

    static bool sameMode(const sst1_display &a, const sst1_display &b) {
        return a.picture_width == b.picture_width && a.picture_height == b.picture_height &&
               a.refresh_numerator == b.refresh_numerator &&
               a.refresh_denominator == b.refresh_denominator;
    }

    // A program that ends without closing Glide leaves its last frame over the prompt.
    void watchForAbandonment(const sst1_display &display) {
        if (display.guest_changes != lastChanges) {
            lastChanges = display.guest_changes;
            hidden = false;
            framesAtPrompt = 0;
        } else if (owned && framesAtPrompt < ABANDONED_AFTER_FRAMES) {
            framesAtPrompt = Host::shellRuns() ? framesAtPrompt + 1 : 0;
            if (framesAtPrompt < ABANDONED_AFTER_FRAMES) return;
            Host::log("the program has ended without closing Glide");
            hidden = true;
        }
    }

    void setMode(const sst1_display &display) {
        const double hz = double(display.refresh_numerator) / double(display.refresh_denominator);
        const std::string rate = std::to_string(hz + 0.005);
        Host::log("showing " + std::to_string(display.picture_width) + "x" +
                  std::to_string(display.picture_height) + " at " + rate.substr(0, rate.size() - 4) +
                  " Hz");
        owned = true;
        repeatsLeft = 0;
        shown = display;
        width = std::max<uint32_t>(display.picture_width, MIN_WIDTH);
        height = std::max<uint32_t>(display.picture_height, MIN_HEIGHT);
        // With room to spare, since a debug overlay may read past the end of a line.
        pixels.assign(STRIP_LINES * width + SST1_MAX_PICTURE_SIDE, 0);
        Host::setMode(width, height, hz);
    }

    void drawPicture(const sst1_display &display) {
        sst1_target target = {};
        target.size = sizeof target;
        target.format = SST1_FORMAT_XRGB8888;
        target.pixels = pixels.data();
        target.pitch = width * sizeof pixels[0];
        target.capacity = pixels.size() * sizeof pixels[0];
        for (uint32_t &top = target.first_line; top < display.picture_height; top += STRIP_LINES) {
            target.line_count = std::min<uint32_t>(STRIP_LINES, display.picture_height - top);
            card.api.scan_out(card.handle, &target);
            for (uint32_t line = 0; line < target.line_count; line++)
                Host::drawLine(&pixels[line * width]);
        }
        std::fill_n(pixels.begin(), width, 0);
        for (uint32_t line = display.picture_height; line < height; line++)
            Host::drawLine(pixels.data());
        shown = display;
    }

    Card<Host> &card;
    bool owned = false, hidden = false;
    uint64_t lastChanges = 0;
    uint32_t framesAtPrompt = 0, repeatsLeft = 0, lastScale = 1;
    sst1_display shown = {};
    uint32_t width = 0, height = 0;
    std::vector<uint32_t> pixels = {};
};

// The card in the emulated machine: its accesses, retraces, reset and recording.
template <class Host> class Plugin {
public:
    // Throws std::runtime_error with the cause. The card is not on the bus until `plug`.
    Plugin(const std::string &library, const std::string &options, uint32_t windowBase)
        : card(library, options), clock(card), screen(card), base(windowBase) {
        Host::log(std::string("version ") + card.api.library_version + " is the Voodoo card");
        assignWindow();
        resume();
    }

    // Unplugging keeps the card as it is, so a game and a recording go on once it is back.
    void plug(bool in) {
        plugged = in;
        mapWindow();
    }

    uint8_t configRead(uint8_t offset) {
        clock.catchUp();
        return card.api.config_read(card.handle, offset);
    }

    void configWrite(uint8_t offset, uint8_t value) {
        clock.catchUp();
        card.api.config_write(card.handle, offset, value);
        if (offset == COMMAND || offset == BASE_TOP_BYTE) mapWindow();
    }

    uint32_t read(uint32_t address, uint32_t width) {
        loop.onRead();
        const bool timeMoved = clock.catchUp(READ_SLACK_NS);
        uint64_t stall = 0;
        const uint32_t value = card.api.read(card.handle, address, width, &stall);
        if (stall)
            clock.stall(stall);
        else if (timeMoved && loop.isBare())
            clock.rest(card.api.idle_time(card.handle));
        return value;
    }

    // Writes need not tell the time: the card hears it at every retrace, and nothing that a write
    // depends on changes in between.
    void write(uint32_t address, uint32_t width, uint32_t value) {
        const uint64_t stall = card.api.write(card.handle, address, width, value);
        if (stall) clock.stall(stall);
    }

    void onTimer() {
        clock.holdCpu();
        if (clock.alarmRings()) onRetrace();
        Host::setTimer(clock.nextTimer());
    }

    void reset() {
        card.api.reset(card.handle);
        assignWindow();
        resume();
    }

    // After a loaded state has replaced the time, the timers, the page tables and the output.
    void followLoadedState(bool cardOwnsMonitor) {
        mapWindow();
        screen.followLoadedState(cardOwnsMonitor);
        resume();
    }

    // For a key, such as "scale=next". The card says in the picture what has come of it.
    void setOptions(const char *options) { card.api.set_options(card.handle, options); }

    void toggleRecording() {
        if (card.api.is_recording(card.handle)) {
            card.api.stop_recording(card.handle);
            return;
        }
        const std::string path = Host::newTracePath();
        if (!path.empty() && card.api.start_recording(card.handle, path.c_str()) == SST1_OK)
            Host::log(std::string("recording to ") + card.api.recording_path(card.handle));
    }

    Card<Host> card;
    Clock<Host> clock;
    Screen<Host> screen;

private:
    enum : uint8_t { COMMAND = 0x04, MEMORY_DECODING = 0x02, BASE_TOP_BYTE = 0x13 };
    // Far less than a scan line, yet most reads of a polling loop are spared a call.
    enum : int64_t { READ_SLACK_NS = 4000 };
    enum : uint64_t { STOPPED_POLL_NS = 16000000 };

    // A PCI BIOS's job, which the emulators leave to the device.
    void assignWindow() {
        card.api.config_write(card.handle, BASE_TOP_BYTE, uint8_t(base >> 24));
        card.api.config_write(card.handle, COMMAND, MEMORY_DECODING);
        mapWindow();
    }

    void mapWindow() {
        if (!plugged) return;
        const uint32_t topByte = card.api.config_read(card.handle, BASE_TOP_BYTE);
        const bool decodes = card.api.config_read(card.handle, COMMAND) & MEMORY_DECODING;
        Host::mapWindow(decodes ? topByte << 24 : 0);
    }

    // Called as often while the video is stopped, so that no memory handler has to watch for the
    // card taking the monitor.
    void onRetrace() {
        clock.catchUp();
        const bool recording = card.api.is_recording(card.handle);
        if (plugged)
            screen.refresh();
        else
            screen.release();
        while (const char *message = card.api.next_message(card.handle)) Host::log(message);
        if (wasRecording && !recording) Host::log("the recording has ended");
        wasRecording = recording;
        const uint64_t next = card.api.next_event(card.handle);
        clock.setAlarm(next == SST1_NEVER ? uint64_t(STOPPED_POLL_NS) : next);
    }

    void resume() {
        clock.rebase();
        Host::startTimer();
    }

    const uint32_t base;
    Loop<Host> loop = {};
    bool plugged = false, wasRecording = false;
};

} // namespace sst1

#endif
