// The adapters' host-neutral header in a stand-in emulator: a CPU that runs in slices, one timer
// and a monitor. Arguments: the library, and a test's name.
#include <dlfcn.h>

#include <functional>
#include <memory>

#include "guest.h"
#include "sst1_host.h"

enum : int64_t { NS_PER_MS = 1000000, CYCLES_PER_MS = 100000, CYCLES_PER_ACCESS = 10 };

struct Machine {
    sst1::Cycles time = {0, CYCLES_PER_MS, 0, CYCLES_PER_MS};
    int64_t timerDue = -1, accesses = 0;
    // Another device interrupts in the middle of each millisecond.
    int64_t interruptDue = NS_PER_MS / 2, interruptsTaken = 0;
    uint32_t window = 0, width = 0, height = 0, frames = 0;
    sst1::Size largest = {1920, 1440}, screen = {0, 0};
    bool vga = true, shell = false;
} pc;

int64_t now() {
    const int64_t done = pc.time.perMillisecond - pc.time.leftInSlice - pc.time.leftAfterSlice;
    return pc.time.milliseconds * NS_PER_MS + done * (NS_PER_MS / pc.time.perMillisecond);
}

struct Host {
    static void *openLibrary(const char *name) { return dlopen(name, RTLD_NOW); }
    static std::string libraryError() { return dlerror(); }
    static void closeLibrary(void *handle) { dlclose(handle); }
    static sst1_get_api_fn findEntry(void *handle) {
        return reinterpret_cast<sst1_get_api_fn>(dlsym(handle, "sst1_get_api"));
    }

    static sst1::Cycles cycles() { return pc.time; }
    static void skipCycles(int64_t count) {
        pc.time.leftAfterSlice += pc.time.leftInSlice - count;
        pc.time.leftInSlice = 0;
        CHECK(count > 0 && pc.time.leftAfterSlice >= 0);
    }
    static void startTimer() { pc.timerDue = now(); }
    static void setTimer(int64_t ns) { pc.timerDue = ns; }
    static bool hasFixedSpeed() { return true; }

    static sst1::Size largestPicture() { return pc.largest; }
    static sst1::Size screenSize() { return pc.screen; }
    static void setMode(uint32_t width, uint32_t height, double hz) {
        CHECK(hz > 59.9 && hz < 60.1);
        pc.vga = false, pc.width = width, pc.height = height;
    }
    static bool keepsMode() { return !pc.vga; }
    static bool keepsFrame() { return false; }
    static bool startFrame() { return monitor.clear(), true; }
    static void drawLine(const uint32_t *line) {
        monitor.insert(monitor.end(), line, line + pc.width);
    }
    static void endFrame() {
        CHECK(!pc.vga && monitor.size() == pc.width * pc.height);
        pc.frames++;
    }
    static void showVga() { pc.vga = true; }

    static void mapWindow(uint32_t base) { pc.window = base; }
    static bool shellRuns() { return pc.shell; }
    static std::string newTracePath() { return "key.bus"; }
    static void log(const std::string &text) { messages += text + "\n"; }
};

std::unique_ptr<sst1::Plugin<Host>> plugin;

// Runs the timers until the CPU has cycles again, and takes those of one access.
void step() {
    sst1::Cycles &time = pc.time;
    while (time.leftInSlice <= 0) {
        time.leftAfterSlice += time.leftInSlice;
        time.leftInSlice = 0;
        if (time.leftAfterSlice <= 0) time.milliseconds++, time.leftAfterSlice = time.perMillisecond;
        if (pc.timerDue <= now()) plugin->onTimer();
        if (time.leftAfterSlice <= 0) continue;
        // As on a PIC, those that come while the CPU is held count as one.
        if (pc.interruptDue <= now()) pc.interruptsTaken++;
        while (pc.interruptDue <= now()) pc.interruptDue += NS_PER_MS;
        const int64_t ns = std::min(pc.timerDue, pc.interruptDue) - now();
        const int64_t cycles = std::max<int64_t>(ns * time.perMillisecond / NS_PER_MS, 1);
        time.leftInSlice = std::min(cycles, time.leftAfterSlice);
        time.leftAfterSlice -= time.leftInSlice;
    }
    time.leftInSlice -= CYCLES_PER_ACCESS;
}

uint32_t get(uint32_t offset) { return step(), pc.accesses++, plugin->read(offset, 4); }
void set(uint32_t offset, uint32_t value) { step(), plugin->write(offset, 4, value); }
void configure(uint8_t offset, uint8_t value) { plugin->configWrite(offset, value); }

void pause(int64_t milliseconds) {
    for (const int64_t end = now() + milliseconds * NS_PER_MS; now() < end;) step();
}

void startUp(const char *options = "") {
    plugin.reset(new sst1::Plugin<Host>(libraryPath, options, BASE));
    plugin->plug(true);
    openGlide();
}

// Shows 60 frames, waiting for each as `wait` does. Gives the milliseconds that took.
int64_t play(const std::function<void()> &wait) {
    const auto show = [&] {
        set(SWAPBUFFER, 1);
        wait();
        for (int turn = 0; turn < 10; turn++) step(); // a poll may see the swap before the timer
    };
    show();
    const int64_t start = now();
    pc.frames = 0, pc.accesses = 0, pc.interruptsTaken = 0;
    for (int frame = 0; frame < 60; frame++) show();
    CHECK(pc.frames == 60);
    return (now() - start + NS_PER_MS / 2) / NS_PER_MS;
}

void pollUntilShown() {
    while (get(STATUS) >> 28) continue;
}

std::string refusal(const std::string &path, const char *options) {
    try {
        sst1::Plugin<Host> refused(path, options, BASE);
    } catch (const std::runtime_error &error) {
        CHECK(pc.timerDue < 0);
        return error.what();
    }
    return "";
}

void each_refusal_names_its_cause() {
    const auto says = [](const std::string &text, const char *part) {
        return text.find(part) != std::string::npos;
    };
    CHECK(says(refusal("absent.so", ""), "cannot open ./absent.so"));
    CHECK(says(refusal(std::getenv("FOREIGN_LIBRARY"), ""), "is not the sst1 library"));
    CHECK(says(refusal(libraryPath, "gama=2"), "did you mean gamma"));
}

void the_window_follows_configuration_space() {
    startUp();
    CHECK(pc.window == BASE && plugin->configRead(0) == 0x1A);
    plugin->configWrite(0x13, 0xE0);
    CHECK(pc.window == 0xE0000000);
    plugin->configWrite(0x04, 0);
    CHECK(pc.window == 0);
    plugin->reset();
    pause(20);
    CHECK(pc.window == BASE && pc.vga);
}

void the_monitor_follows_the_mode() {
    startUp();
    CHECK(!pc.vga && count(WHITE) == 640 * 480 && logged("showing 640x480 at 60.00 Hz"));
    setSize(512, 384);
    pause(20);
    CHECK(pc.width == 512 && count(WHITE) == 512 * 384);
    setSize(2, 100);
    pause(20);
    CHECK(pc.width == 320 && pc.height == 200 && count(WHITE) == 200 && count(0) == 63800);
    plugin->plug(false);
    pause(20);
    CHECK(pc.vga);
    plugin->plug(true);
    pause(20);
    CHECK(!pc.vga);
    set(FBI_INIT0, 0x410);
    pause(20);
    CHECK(pc.vga);
}

void a_stall_holds_the_cpu_until_the_retrace() {
    startUp();
    CHECK(play([] { get(FBZ_MODE); }) == 1000);
    CHECK(pc.accesses == 60 && pc.interruptsTaken <= 60);
}

void a_wait_is_skipped_but_no_interrupt() {
    startUp();
    CHECK(play(pollUntilShown) == 1000 && pc.interruptsTaken >= 999);
    const int64_t resting = pc.accesses;
    startUp("idle=off");
    CHECK(play(pollUntilShown) == 1000 && pc.accesses > 9900000 && resting < pc.accesses / 50);
}

// Gives the turns of a loop that waits for swaps, and runs so many instructions in each.
int64_t turnsOfALoop(const char *options, int64_t instructions) {
    startUp(options);
    play([&] {
        while (get(STATUS) >> 28)
            for (int64_t done = CYCLES_PER_ACCESS; done < instructions; done += CYCLES_PER_ACCESS)
                step();
    });
    return pc.accesses;
}

void a_loop_that_works_keeps_its_turns_at_any_speed() {
    for (const int64_t cycles : {10000, 50000, 250000}) {
        for (const int64_t instructions : {30, 50, 200}) {
            pc = Machine(), pc.time = {0, cycles, 0, cycles};
            const int64_t turns = turnsOfALoop("", instructions), all = 1000 * cycles / instructions;
            if (instructions > 40) CHECK(turns > all * 99 / 100);
            // A CPU that is slower than this costs little anyway.
            if (instructions < 40 && cycles >= 50000) CHECK(turns < all / 10);
        }
    }
}

void swaps_that_never_wait_are_held_to_the_refresh_rate() {
    const auto swapsInASecond = [](const char *options) {
        startUp(options);
        int swaps = 0;
        for (const int64_t end = now() + 5000 * NS_PER_MS; now() < end; swaps++) {
            set(SWAPBUFFER, 0);
            pause(1);
            while (get(STATUS) >> 28 == 7) continue;
        }
        return swaps / 5;
    };
    CHECK(swapsInASecond("") == 60 && swapsInASecond("max_fps=100") == 100);
    CHECK(swapsInASecond("vsync=off") > 990 && swapsInASecond("max_fps=off") > 990);
}

void a_delay_loop_takes_its_own_time() {
    startUp();
    const int64_t start = now();
    for (int read = 0; read < 200000; read++) get(STATUS);
    CHECK((now() - start + NS_PER_MS / 2) / NS_PER_MS == 20);
}

void a_recording_shows_a_mark() {
    startUp();
    plugin->toggleRecording();
    pause(20);
    CHECK(logged("recording to key.bus") && count(RED) > 100 && monitor[20 * 640 + 620] == RED);
    pause(3000);
    CHECK(count(RED) > 100 && count(0) == 0);
    plugin->toggleRecording();
    pause(20);
    CHECK(logged("the recording has ended") && count(RED) == 0 && count(0) > 1000);
    pause(3000);
    CHECK(count(WHITE) == 640 * 480);
    plugin->toggleRecording();
    CHECK(logged("recording to key-2.bus"));
}

void an_abandoned_picture_gives_way_to_the_prompt() {
    startUp();
    pause(2000);
    CHECK(!pc.vga);
    pc.shell = true;
    pause(300);
    CHECK(!pc.vga);
    pause(300);
    CHECK(pc.vga && logged("without closing Glide"));

    // The key brings it back for good, and puts it aside until the card draws again.
    plugin->screen.toggleHidden();
    pause(2000);
    pc.shell = false;
    plugin->setOptions("gamma=off");
    pause(2000);
    CHECK(!pc.vga);
    plugin->screen.toggleHidden();
    pause(2000);
    CHECK(pc.vga); // though the message has gone meanwhile
    fill(BLUE);
    pause(20);
    CHECK(!pc.vga && count(BLUE) == 640 * 480);
}

void the_key_steps_through_the_scales_that_fit() {
    startUp("scale=2 messages=off");
    for (const uint32_t fits : {2, 3, 3, 3, 1, 2}) {
        CHECK(pc.width == 640 * fits && count(WHITE) == long(640 * 480 * fits * fits));
        plugin->setOptions("scale=next");
        pause(20);
    }
    CHECK(logged("scale=4") && logged("showing 1920x1440") && pc.width == 1920);
    pc.largest = {1920, 1080};
    pause(20);
    CHECK(pc.width == 1280 && count(WHITE) == 1280 * 960);
}

void an_automatic_scale_follows_the_screen() {
    pc.screen = {1920, 1080};
    startUp("scale=auto");
    CHECK(count(WHITE) == 1280 * 960 && logged("scale=2") && !logged("1920x1440"));
    pc.screen = {800, 600};
    pause(20);
    CHECK(count(WHITE) == 640 * 480 && logged("scale=1"));
}

void a_message_comes_and_goes_over_a_still_picture() {
    startUp();
    plugin->setOptions("color=next");
    pause(20);
    const long letters = count(0);
    pause(2900);
    CHECK(letters > 1000 && count(0) == letters);
    pause(120);
    CHECK(count(WHITE) == 640 * 480);
    plugin->setOptions("board=12mb");
    pause(20);
    CHECK(logged("board cannot change") && count(WHITE) == 640 * 480);
}

int main(int, char **arguments) {
    const Tests tests = {
        TEST(each_refusal_names_its_cause),
        TEST(the_window_follows_configuration_space),
        TEST(the_monitor_follows_the_mode),
        TEST(a_stall_holds_the_cpu_until_the_retrace),
        TEST(a_wait_is_skipped_but_no_interrupt),
        TEST(a_loop_that_works_keeps_its_turns_at_any_speed),
        TEST(swaps_that_never_wait_are_held_to_the_refresh_rate),
        TEST(a_delay_loop_takes_its_own_time),
        TEST(a_recording_shows_a_mark),
        TEST(an_abandoned_picture_gives_way_to_the_prompt),
        TEST(the_key_steps_through_the_scales_that_fit),
        TEST(an_automatic_scale_follows_the_screen),
        TEST(a_message_comes_and_goes_over_a_still_picture),
    };
    libraryPath = arguments[1];
    tests.at(arguments[2])();
    plugin.reset();
}
