/* What a card does to its host's process. Only Linux with glibc tells all this. */
#define _GNU_SOURCE
#include "host.h"

#ifdef __GLIBC__
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#define THREADED "vsync=off threads=4"

static int threads_started, threads_allowed = INT_MAX, threads_refused;

/* The library calls this one, since the program's symbols come before the C library's. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *data) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    int allowed = threads_started < threads_allowed;
    ++*(allowed ? &threads_started : &threads_refused);
    pthread_mutex_unlock(&mutex);
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    return allowed ? create(thread, attributes, run, data) : EAGAIN;
}

/* The number after `name` in a status file under /proc, or 0 if its thread has gone. */
static long status_field(const char *path, const char *name) {
    FILE *file = fopen(path, "r");
    char line[256];
    long value = 0;
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, name, strlen(name)) == 0) value = atol(line + strlen(name));
    }
    if (file) fclose(file);
    return value;
}

/* The kernel lists a joined thread for a moment longer. */
static int only_this_thread_is_left(void) {
    for (int tries = 0; tries < 10000; tries++) {
        if (status_field("/proc/self/status", "Threads:") == 1) return 1;
        usleep(1000);
    }
    return 0;
}

static void threads_start_with_the_drawing_and_end_with_the_card(void) {
    sst1_card *card = new_card(THREADED);
    picture_crc(card, SST1_FORMAT_XRGB8888, 0);
    CHECK(threads_started == 0);
    play(card, SST1_FORMAT_RGB565);
    CHECK(threads_started > 0 && threads_started < 4);
    api->destroy(card);
    CHECK(only_this_thread_is_left());

    threads_started = 0;
    card = new_card("vsync=off threads=1");
    play(card, SST1_FORMAT_RGB565);
    CHECK(threads_started == 0);
    api->destroy(card);
}

static void it_draws_however_few_threads_can_be_started(void) {
    sst1_card *card = new_card("vsync=off backend=reference");
    uint32_t expected = play(card, SST1_FORMAT_RGB565);
    api->destroy(card);
    for (threads_allowed = 0; threads_allowed < 3; threads_allowed++) {
        threads_started = threads_refused = 0;
        card = new_card(THREADED);
        CHECK(play(card, SST1_FORMAT_RGB565) == expected && threads_refused > 0);
        CHECK_MESSAGE(card, "cannot start threads");
        api->destroy(card);
        CHECK(only_this_thread_is_left());
    }
}

/* How many turns on a CPU the other threads have had, or -1 if one of them is awake. */
static long turns_of_other_threads(void) {
    long turns = 0;
    int all_sleep = 1;
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    for (struct dirent *task; (task = readdir(tasks));) {
        int id = atoi(task->d_name);
        if (id == 0 || id == getpid()) continue;
        char path[64], state = 0;
        snprintf(path, sizeof path, "/proc/self/task/%d/status", id);
        turns += status_field(path, "voluntary_ctxt_switches:");
        turns += status_field(path, "nonvoluntary_ctxt_switches:");
        FILE *file = fopen(path, "r");
        CHECK(file);
        for (char line[256]; fgets(line, sizeof line, file);) sscanf(line, "State: %c", &state);
        fclose(file);
        all_sleep &= state == 'S';
    }
    closedir(tasks);
    return all_sleep ? turns : -1;
}

static void an_idle_cards_threads_sleep(void) {
    sst1_card *card = new_card(THREADED);
    play(card, SST1_FORMAT_RGB565);
    CHECK(threads_started > 0);
    int slept = 0;
    for (int tries = 0; tries < 50 && !slept; tries++) {
        long before = turns_of_other_threads();
        /* A host goes on with this while the guest does nothing. */
        for (int frame = 0; frame < 20; frame++) {
            api->advance(card, api->next_event(card));
            api->read(card, STATUS, 4, NULL);
            display_of(card);
            usleep(10000);
        }
        slept = before >= 0 && turns_of_other_threads() == before;
    }
    CHECK(slept);
    api->destroy(card);
}

/* The process may map so much more than it has. */
static void limit_memory(rlim_t more_mib) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = (status_field("/proc/self/status", "VmSize:") + more_mib * 1024) * 1024;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

static void short_memory_lowers_the_scale_and_changes_no_pixel(void) {
    char options[64];
    snprintf(options, sizeof options, "vsync=off threads=1 %s", argument);
    sst1_card *card = new_card(options);
    uint32_t expected = play(card, SST1_FORMAT_RGB565), scales_seen = 0;
    api->destroy(card);
    /* Or what one card frees would stay mapped for the next. */
    mallopt(M_MMAP_THRESHOLD, 64 << 10);
    for (rlim_t mib = 8; mib <= 64; mib += mib / 8) {
        limit_memory(1024);
        card = new_card(options);
        play(card, SST1_FORMAT_RGB565);
        while (api->next_message(card)) continue;
        malloc_trim(0);
        limit_memory(mib);
        CHECK(api->set_scale(card, 4) == SST1_OK);
        uint32_t scale = display_of(card).scale;
        CHECK(scale == 4 || has_message(card, "too little memory for the enhanced picture"));
        scales_seen |= 1 << scale;
        CHECK(api->reset(card) == SST1_OK && play(card, SST1_FORMAT_RGB565) == expected);
        api->destroy(card);
    }
    CHECK(scales_seen & 1 << 1 && scales_seen & (1 << 2 | 1 << 3) && scales_seen & 1 << 4);
}

static sst1_card *cycle_card;
static uint32_t cycle_crc;

static void draw(void) {
    size_t next = 0;
    CHECK(play_frame(cycle_card, &next));
    cycle_crc = picture_crc(cycle_card, SST1_FORMAT_RGB565, 0);
    /* This frame may still be under way when the card is destroyed. */
    CHECK(play_frame(cycle_card, &next));
}

static void cycle_around(void (*drawing)(void)) {
    open_library();
    cycle_card = new_card(THREADED);
    drawing();
    api->destroy(cycle_card);
    close_library();
}

static void *call(void *function) {
    (*(void (**)(void))function)();
    return NULL;
}

static void on_passing_thread(void (*function)(void)) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, call, &function) && !pthread_join(thread, NULL));
}

static void cycle(void) {
    cycle_around(draw);
}

/* The thread ends after the unloading, and must not run destructors that have gone. */
static void cycle_on_passing_thread(void) {
    on_passing_thread(cycle);
}

static void draw_on_passing_thread(void) {
    on_passing_thread(draw);
}

/* No thread that has drawn is alive at the unloading, so none keeps the library in memory. */
static void cycle_with_emulation_thread(void) {
    cycle_around(draw_on_passing_thread);
}

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Keys are few, and a library that takes one at each load soon ends the process. */
static pthread_key_t next_free_key(void) {
    /* Rust never keeps key 0, so the second one tells. */
    pthread_key_t keys[2];
    for (int i = 0; i < 2; i++) CHECK(pthread_key_create(&keys[i], NULL) == 0);
    for (int i = 0; i < 2; i++) CHECK(pthread_key_delete(keys[i]) == 0);
    return keys[1];
}

static void run_cycles(void (*one_cycle)(void), int own_threads) {
    /* The thread pool frees its records in batches, so the heap first rises by about 200 KiB. */
    enum { WARM_UP = 20, SLACK_BYTES = 384 << 10, SLACK_KIB_MAPPED = 32 << 10 };
    /* Each arena maps 64 MiB, whenever threads first happen to contend. */
    mallopt(M_ARENA_MAX, 1);
    close_library();
    for (int i = 0; i < WARM_UP; i++) one_cycle();
    uint32_t expected = cycle_crc;
    size_t heap = heap_in_use();
    long mapped = status_field("/proc/self/status", "VmSize:");
    pthread_key_t key = next_free_key();

    for (int i = 0; i < atoi(argument); i++) {
        threads_started = 0;
        one_cycle();
        CHECK(cycle_crc == expected && threads_started > own_threads && only_this_thread_is_left());
    }
    long mapped_now = status_field("/proc/self/status", "VmSize:");
    fprintf(stderr, "heap: %zu to %zu bytes; mapped: %ld to %ld KiB\n", heap, heap_in_use(), mapped,
            mapped_now);
    CHECK(next_free_key() == key);
    CHECK(heap_in_use() < heap + SLACK_BYTES && mapped_now < mapped + SLACK_KIB_MAPPED);
    open_library();
}

/* For these three, the argument is the number of cycles. */
static void load_cycles_leave_nothing_behind(void) {
    run_cycles(cycle, 0);
}

static void load_cycles_on_passing_threads_leave_nothing_behind(void) {
    run_cycles(cycle_on_passing_thread, 1);
}

static void load_cycles_with_an_emulation_thread_leave_nothing_behind(void) {
    run_cycles(cycle_with_emulation_thread, 1);
}
#endif

const test process_tests[] = {
#ifdef __GLIBC__
    TEST(threads_start_with_the_drawing_and_end_with_the_card),
    TEST(it_draws_however_few_threads_can_be_started),
    TEST(an_idle_cards_threads_sleep),
    TEST(short_memory_lowers_the_scale_and_changes_no_pixel),
    TEST(load_cycles_leave_nothing_behind),
    TEST(load_cycles_on_passing_threads_leave_nothing_behind),
    TEST(load_cycles_with_an_emulation_thread_leave_nothing_behind),
#endif
    {0},
};
