#include "bus.h"

#include "../dos.h"

enum { STATUS = 0x000, NOP_CMD = 0x120, VIDEO_DIMENSIONS = 0x20C, FBI_INIT2 = 0x218 };
enum { LFB = 0x400000, STATUS_BUSY = 1 << 9, TRIPLE_BUFFER = 1 << 4 };
enum { VENDOR = 0x121A, DEVICE = 0x0001 };

static volatile uint8_t *window;

#define AT(type, address) (*(volatile type *)(window + (address)))

bool attach(volatile void *frame_buffer) {
    window = (volatile uint8_t *)frame_buffer - LFB;
    return ((AT(uint32_t, VIDEO_DIMENSIONS) & 0x3FF) + 1) / 2 == 640 / 2;
}

bool has_three_buffers(void) { return AT(uint32_t, FBI_INIT2) & TRIPLE_BUFFER; }

/* A Pentium Pro and its heirs may reorder and merge writes to the card, but not across this. */
static void fence(void) {
    static uint32_t word;
    __atomic_exchange_n(&word, 0, __ATOMIC_SEQ_CST);
}

static void write_register(uint32_t address, uint32_t value) {
    fence();
    AT(uint32_t, address) = value;
    fence();
}

/* As Glide does it: the chip can read as idle for a moment between two commands. */
static bool wait_until_idle(void) {
    enum { LIMIT = 37 }; /* two seconds */
    const uint32_t start = bios_ticks();
    write_register(NOP_CMD, 0);
    for (unsigned idle = 0; idle < 3;) {
        idle = AT(uint32_t, STATUS) & STATUS_BUSY ? 0 : idle + 1;
        /* At midnight the ticks start again. */
        const uint32_t now = bios_ticks();
        if (!idle && (now < start ? now : now - start) > LIMIT) return false;
    }
    return true;
}

static void pause(uint32_t microseconds) {
    const uint32_t start = clock_counts();
    while (clock_counts() - start < microseconds / 1000 * (CLOCK_HZ / 1000)) {}
}

/* What two of three reads agree on, of which at most one falls into a retrace. */
static uint32_t read_status(void) {
    uint32_t reads[3];
    for (unsigned i = 0; i < 3; i++) {
        pause(4000);
        reads[i] = AT(uint32_t, STATUS);
    }
    return (reads[0] & reads[1]) | (reads[1] & reads[2]) | (reads[0] & reads[2]);
}

/* Returns what a read gives. */
static uint32_t access(enum kind kind, uint32_t address, uint32_t value) {
    switch (kind) {
    case WRITE_32:
        if (address < LFB)
            write_register(address, value);
        else
            AT(uint32_t, address) = value;
        return 0;
    case WRITE_16: return AT(uint16_t, address) = (uint16_t)value, 0;
    case WRITE_8: return AT(uint8_t, address) = (uint8_t)value, 0;
    case READ_32: return AT(uint32_t, address) & value;
    case READ_16: return AT(uint16_t, address) & value;
    case READ_8: return AT(uint8_t, address) & value;
    case READ_STATUS: return read_status() & value;
    case READ_CONFIG: return pci_read(VENDOR, DEVICE, address) & value;
    default: return pause(value), 0;
    }
}

static bool run_steps(const struct step *step, uint32_t count, uint32_t *values) {
    for (; count--; step++) {
        if (step->kind == WAIT) {
            if (!wait_until_idle()) return false;
            continue;
        }
        const uint32_t value = access(step->kind, step->address, step->value);
        if (values && is_read(step)) *values++ = value;
        fence();
    }
    return true;
}

bool run_test(const struct test *test, uint32_t *values) {
    return run_steps(test->steps, test->step_count, values);
}

bool time_test(const struct test *test, uint32_t *counts) {
    enum { RUNS = 5, ROW_WORDS = 128 };
    const struct step last = test->steps[test->step_count - 1];
    /* In memory it goes along a row, as a program does. */
    const uint32_t stride = last.address < LFB ? 0 : 4;
    if (!run_steps(test->steps, test->step_count - 1, NULL)) return false;
    *counts = UINT32_MAX;
    for (unsigned run = 0; run < RUNS; run++) {
        const uint32_t start = clock_counts();
        for (uint32_t i = 0; i < test->repeats; i++)
            access(last.kind, last.address + stride * (i % ROW_WORDS), last.value);
        if (!wait_until_idle()) return false;
        const uint32_t passed = clock_counts() - start;
        if (passed < *counts) *counts = passed;
    }
    return true;
}
