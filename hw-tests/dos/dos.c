#include "dos.h"

enum { PAGE = 4096, PSP_ENVIRONMENT = 0x2C, PSP_TAIL = 0x80, BIOS_TICKS = 0x46C };

/* Returns EAX, or -1 on failure. */
static int32_t dos_call(uint32_t eax, uint32_t ebx, uint32_t ecx, const void *edx) {
    bool failed;
    __asm__ volatile("int $0x21"
                     : "+a"(eax), "+d"(edx), "=@ccc"(failed)
                     : "b"(ebx), "c"(ecx)
                     : "memory");
    return failed ? -1 : (int32_t)eax;
}

void print(const char *text) {
    for (; *text; text++) {
        if (*text == '\n') dos_call(0x4000, 1, 1, "\r");
        dos_call(0x4000, 1, 1, text);
    }
}

void print_number(uint32_t value, unsigned decimals) {
    char text[16];
    char *first = &text[sizeof text - 1];
    *first = 0;
    for (unsigned place = 0; value || place <= decimals; place++, value /= 10) {
        if (place && place == decimals) *--first = '.';
        *--first = (char)('0' + value % 10);
    }
    print(first);
}

void fail(const char *text, const char *detail) {
    print(text);
    print(detail);
    print("\n");
    for (;;) dos_call(0x4C01, 0, 0, 0);
}

static char upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

const char *after(const char *text, const char *prefix) {
    while (*prefix)
        if (upper(*text++) != upper(*prefix++)) return NULL;
    return text;
}

void *allocate(size_t size) {
    uint32_t eax = 0x0501, high = (size + PAGE) >> 16, low = (size + PAGE) & 0xFFFF;
    bool failed;
    __asm__ volatile("int $0x31"
                     : "+a"(eax), "+b"(high), "+c"(low), "=@ccc"(failed)
                     :
                     : "esi", "edi");
    if (failed) fail("Out of memory.", "");
    uint8_t *memory = (uint8_t *)(((high << 16 | (low & 0xFFFF)) + PAGE - 1) & -PAGE);
    for (size_t i = 0; i < size; i++) memory[i] = 0;
    return memory;
}

uint16_t psp_selector(void) {
    uint32_t eax = 0x6200, ebx;
    __asm__ volatile("int $0x21" : "+a"(eax), "=b"(ebx));
    return (uint16_t)ebx;
}

static char *segment_base(uint16_t selector) {
    uint32_t eax = 0x0006;
    uint16_t high, low;
    __asm__ volatile("int $0x31" : "+a"(eax), "=c"(high), "=d"(low) : "b"(selector) : "cc");
    return (char *)((uint32_t)high << 16 | low);
}

const char *command_line(void) {
    static char line[256];
    const char *tail = segment_base(psp_selector()) + PSP_TAIL;
    for (unsigned i = 0; i < (uint8_t)tail[0]; i++) line[i] = tail[1 + i];
    return line;
}

static uint16_t *environment(void) {
    return (uint16_t *)(segment_base(psp_selector()) + PSP_ENVIRONMENT);
}

/* Returns AX. */
static uint16_t dpmi_call(uint32_t eax, uint16_t bx, uint32_t cx_dx) {
    bool failed;
    __asm__ volatile("int $0x31"
                     : "+a"(eax), "=@ccc"(failed)
                     : "b"(bx), "c"(cx_dx >> 16), "d"(cx_dx & 0xFFFF)
                     : "memory");
    if (failed) fail("The DOS extender has no selector left.", "");
    return (uint16_t)eax;
}

void with_variable(const char *variable, void (*code)(void)) {
    enum { NEW_SELECTORS = 0, SET_BASE = 7, SET_LIMIT = 8, SIZE = 0x10000 };
    const uint16_t old = *environment(), new = dpmi_call(NEW_SELECTORS, 0, 1 << 16);
    char *copy = allocate(SIZE), *to = copy;
    while ((*to++ = *variable++)) {}
    /* After the variables come a zero, a count of 16 bits and the program's path. */
    const char *from = segment_base(old);
    while (*from)
        while ((*to++ = *from++)) {}
    for (unsigned i = 0; i < 3; i++) *to++ = *from++;
    while ((*to++ = *from++)) {}

    dpmi_call(SET_BASE, new, (uint32_t)copy);
    dpmi_call(SET_LIMIT, new, SIZE - 1);
    *environment() = new;
    code();
    *environment() = old;
}

static const char *search_path(void) {
    for (const char *variable = segment_base(*environment()); *variable; variable++) {
        const char *value = after(variable, "PATH=");
        if (value) return value;
        while (*variable) variable++;
    }
    return "";
}

static uint8_t *file_buffer;

const uint8_t *read_file(const char *path) {
    const int32_t opened = dos_call(0x3D00, 0, 0, path);
    if (opened < 0) return NULL;
    const uint16_t handle = (uint16_t)opened;

    enum { LIMIT = 1 << 20 };
    if (!file_buffer) file_buffer = allocate(LIMIT);
    const int32_t size = dos_call(0x3F00, handle, LIMIT, file_buffer);
    if (size < 0 || size == LIMIT) fail("Unreadable, or 1 MiB or more: ", path);
    dos_call(0x3E00, handle, 0, 0);
    file_buffer[size] = 0;
    return file_buffer;
}

const uint8_t *find_and_read(const char *name) {
    const uint8_t *bytes = read_file(name);
    for (const char *rest = search_path(); !bytes && *rest; rest += *rest == ';') {
        enum { MAX_DIRECTORY = 128, MAX_NAME = 12 };
        char path[MAX_DIRECTORY + MAX_NAME + 2];
        size_t length = 0;
        for (; *rest && *rest != ';'; rest++)
            if (length < MAX_DIRECTORY) path[length++] = *rest;
        if (length && path[length - 1] != '\\') path[length++] = '\\';
        for (const char *letter = name; (path[length++] = *letter); letter++) {}
        bytes = read_file(path);
    }
    file_buffer = NULL;
    return bytes;
}

void append_to_file(const char *path, const char *bytes, size_t size) {
    int32_t opened = dos_call(0x3D01, 0, 0, path);
    if (opened < 0) opened = dos_call(0x5B00, 0, 0, path);
    const uint16_t handle = (uint16_t)opened;
    if (opened < 0 || dos_call(0x4202, handle, 0, 0) < 0 ||
        dos_call(0x4000, handle, size, bytes) != (int32_t)size)
        fail("The disk is full, or cannot be written: ", path);
    dos_call(0x3E00, handle, 0, 0);
    dos_call(0x0D00, 0, 0, 0); /* empties a disk cache too */
}

/* Calls the PCI BIOS. Returns false on failure. */
static bool pci_call(uint32_t eax, uint32_t *ebx, uint32_t *ecx, uint32_t edx, uint32_t edi) {
    bool failed;
    uint32_t esi = 0;
    __asm__ volatile("int $0x1A"
                     : "+a"(eax), "+b"(*ebx), "+c"(*ecx), "+d"(edx), "+S"(esi), "+D"(edi),
                       "=@ccc"(failed));
    return !failed;
}

uint32_t pci_read(uint16_t vendor, uint16_t device, uint32_t offset) {
    enum { FIND_DEVICE = 0xB102, READ_WORD = 0xB10A };
    uint32_t place = 0, value = device;
    const bool found = pci_call(FIND_DEVICE, &place, &value, vendor, 0);
    return found && pci_call(READ_WORD, &place, &value, 0, offset) ? value : UINT32_MAX;
}

enum { TIMER_COUNTER = 0x40, TIMER_CONTROL = 0x43, TIMER_LATCH = 0x00, TIMER_RATE_MODE = 0x34 };

static void port_write(uint16_t port, uint8_t value) {
    __asm__ volatile("outb %0, %1" : : "a"(value), "d"(port));
}

static uint8_t port_read(uint16_t port) {
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "d"(port));
    return value;
}

/* The BIOS's rate, in the mode that counts down once per tick. */
void start_clock(void) {
    port_write(TIMER_CONTROL, TIMER_RATE_MODE);
    port_write(TIMER_COUNTER, 0);
    port_write(TIMER_COUNTER, 0);
}

uint32_t bios_ticks(void) {
    uint32_t ticks;
    __asm__ volatile("movl (%1), %0" : "=r"(ticks) : "r"(BIOS_TICKS));
    return ticks;
}

uint32_t clock_counts(void) {
    enum { INTERRUPT_LATENCY = 256 }; /* so soon after a tick, the BIOS may not have counted it */
    for (;;) {
        const uint32_t ticks = bios_ticks();
        port_write(TIMER_CONTROL, TIMER_LATCH);
        const uint8_t low = port_read(TIMER_COUNTER);
        const uint16_t passed = (uint16_t)-(port_read(TIMER_COUNTER) << 8 | low);
        if (passed > INTERRUPT_LATENCY && ticks == bios_ticks()) return ticks << 16 | passed;
    }
}
