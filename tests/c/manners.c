/* The card leaves the host's memory, signals, forks and floating-point traps to the host. */
#define _GNU_SOURCE
#include "host.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADED "vsync=off threads=4"

/* The argument is the options. Only the pages that hold the lines can be touched at all. */
static void scan_out_touches_only_the_lines_asked_for(void) {
    enum { LINES = 3, LINE_BYTES = 4 * 256 };
    sst1_card *card = new_card(argument);
    play(card, SST1_FORMAT_RGB565);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), capacity = 4 * LINES * page;
    uint8_t *memory = mmap(NULL, capacity + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED);
    for (int line = 0; line < LINES; line++) {
        CHECK(mprotect(memory + 2 * line * page, page, PROT_READ | PROT_WRITE) == 0);
        memset(memory + 2 * line * page, 0xA5, page);
    }
    uint8_t *pixels = memory + page - LINE_BYTES;
    sst1_target target = {sizeof target, SST1_FORMAT_XRGB8888, 90, LINES,
                          pixels, 2 * page, capacity};
    CHECK(api->scan_out(card, &target) == SST1_OK);
    for (int line = 0; line < LINES; line++) {
        const uint8_t *start = pixels + 2 * line * page;
        CHECK(start[-1] == 0xA5 && start[3] == 0 && start[LINE_BYTES - 1] == 0);
    }
    api->destroy(card);
}

#ifdef __GLIBC__
static void ignore(int number) {
    (void)number;
}

/* The host blocks a signal only after the threads have started, and then waits for it. */
static void the_cards_threads_take_no_signal(void) {
    sigset_t before, after, wanted;
    CHECK(pthread_sigmask(SIG_SETMASK, NULL, &before) == 0);
    sst1_card *card = new_card(THREADED);
    play(card, SST1_FORMAT_RGB565);
    CHECK(pthread_sigmask(SIG_SETMASK, NULL, &after) == 0);

    const int numbers[] = {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGUSR1, SIGRTMIN + 1};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        CHECK(sigismember(&before, numbers[i]) == sigismember(&after, numbers[i]));
        sigemptyset(&wanted);
        sigaddset(&wanted, numbers[i]);
        CHECK(signal(numbers[i], ignore) != SIG_ERR && !pthread_sigmask(SIG_BLOCK, &wanted, NULL));
        CHECK(kill(getpid(), numbers[i]) == 0);
        /* Time for a thread that would take it to do so. */
        usleep(20000);
        CHECK(sigtimedwait(&wanted, NULL, &(struct timespec){0}) == numbers[i]);
    }
    api->destroy(card);
}

/* Runs `work` in a child, which must end well, in time and without a word. */
static void in_child(void (*work)(sst1_card *card, size_t next), sst1_card *card, size_t next) {
    int errors[2], status;
    CHECK(pipe(errors) == 0);
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        dup2(errors[1], STDERR_FILENO);
        alarm(60);
        work(card, next);
        api->destroy(card);
        _exit(0);
    }
    close(errors[1]);
    char text[1024] = "";
    if (read(errors[0], text, sizeof text - 1) > 0) fail(__FILE__, __LINE__, text);
    CHECK(waitpid(child, &status, 0) == child && status == 0 && close(errors[0]) == 0);
}

static void do_nothing(sst1_card *card, size_t next) {
    (void)card, (void)next;
}

static void scan_out_and_fail(sst1_card *card, size_t next) {
    uint16_t line[256];
    sst1_target target = {sizeof target, SST1_FORMAT_RGB565, 0, 1, line, sizeof line, sizeof line};
    CHECK(api->scan_out(card, &target) == SST1_FAILED);
    CHECK_MESSAGE(card, "forked");
    card = new_card(THREADED);
    next = 0;
    play_frames(card, &next, 2);
    picture_crc(card, SST1_FORMAT_RGB565, 0);
    api->destroy(card);
}

static void read_the_lfb_and_fail(sst1_card *card, size_t next) {
    (void)next;
    CHECK(api->read(card, LFB, 4, NULL) == UINT32_MAX && api->health(card) == SST1_FAILED);
}

/* Each fork comes right after a swap, while the threads are drawing. */
static void a_child_cannot_use_the_parents_threads_and_does_not_hang(void) {
    void (*const works[])(sst1_card *, size_t) = {scan_out_and_fail, read_the_lfb_and_fail,
                                                  do_nothing};
    sst1_card *card = new_card(THREADED), *undisturbed = new_card(THREADED);
    size_t next = 0;
    for (int frame = 0; play_frame(card, &next); frame++) in_child(works[frame % 3], card, next);
    play(undisturbed, SST1_FORMAT_RGB565);
    const uint32_t crc = picture_crc(card, SST1_FORMAT_RGB565, 0);
    CHECK(crc == picture_crc(undisturbed, SST1_FORMAT_RGB565, 0));
    api->destroy(card);
    api->destroy(undisturbed);
}

static uint32_t expected;

static void play_it_all(sst1_card *card, size_t next) {
    (void)next;
    CHECK(play(card, SST1_FORMAT_RGB565) == expected);
}

static void a_child_can_use_a_card_without_threads(void) {
    sst1_card *card = new_card("vsync=off threads=1");
    expected = play(card, SST1_FORMAT_RGB565);
    api->destroy(card);
    card = new_card(THREADED);
    in_child(play_it_all, card, 0);
    api->destroy(card);
}

static void write_on(sst1_card *card, size_t next) {
    (void)next;
    for (int i = 0; i < 100000; i++) api->write(card, SWAPBUFFER_CMD - 8, 4, 0);
    CHECK(!api->is_recording(card));
    CHECK_MESSAGE(card, "the parent process is writing it");
}

/* The argument is the options. */
static void fork_while_recording(void) {
    char options[100];
    snprintf(options, sizeof options, "vsync=off record=parent.bus %s", argument);
    sst1_card *card = new_card(options);
    size_t next = 0;
    play_frames(card, &next, 3);
    in_child(do_nothing, card, next);
    in_child(write_on, card, next);
    play_frames(card, &next, 3);
    api->destroy(card);
}

static uint32_t play_and_save(void) {
    sst1_card *card = new_card(argument);
    const uint32_t crc = play(card, SST1_FORMAT_XRGB8888);
    const void *state;
    size_t size;
    CHECK(api->save_state(card, &state, &size) == SST1_OK);
    CHECK(api->load_state(card, state, size) == SST1_OK && api->option(0));
    api->destroy(card);
    return crc;
}

/* The argument is the options. Some CPUs have no traps, and then none can do harm. */
static void trap_everything(void) {
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept();
    const uint32_t crc = play_and_save();
    CHECK(fedisableexcept(FE_ALL_EXCEPT) == traps && crc == play_and_save());
}
#endif

const test manners_tests[] = {
    TEST(scan_out_touches_only_the_lines_asked_for),
#ifdef __GLIBC__
    TEST(the_cards_threads_take_no_signal),
    TEST(a_child_cannot_use_the_parents_threads_and_does_not_hang),
    TEST(a_child_can_use_a_card_without_threads),
    TEST(fork_while_recording),
    TEST(trap_everything),
#endif
    {0},
};
