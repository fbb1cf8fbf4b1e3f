#include "results.h"

#include "../dos.h"

static const char *const KEYWORDS[VERDICT_COUNT] = {
    [SAME] = "same", [DIFFERS] = "differs", [SKIPPED] = "skipped",
    [TIMED] = "took", [HUNG] = "busy",
};

static char name[] = "CARD000.TXT";
static const char *earlier = "";

/* What is yet to be written. */
static char text[4096];
static size_t length;

static void flush(void) {
    append_to_file(name, text, length);
    length = 0;
}

static void put(const char *words) {
    for (; *words; words++) {
        if (length + 3 > sizeof text) flush();
        if (*words == '\n') text[length++] = '\r';
        text[length++] = *words;
    }
    text[length] = 0;
}

static void put_number(uint32_t value, uint32_t base) {
    char digits[11];
    char *first = &digits[sizeof digits - 1];
    *first = 0;
    do *--first = "0123456789abcdef"[value % base];
    while (value /= base);
    put(first);
}

/* What follows the start of the first line that starts so, or null. */
static const char *find_line(const char *lines, const char *start) {
    for (; *lines; lines++) {
        const char *rest = *lines == '\n' ? after(lines + 1, start) : NULL;
        if (rest) return rest;
    }
    return NULL;
}

void describe_card(const char *key, uint32_t value) {
    put(length ? " " : "card ");
    put(key);
    put("=");
    put_number(value, 10);
}

void describe_driver(const char *version) {
    put(" glide=");
    for (; *version; version++)
        put((char[]){*version > ' ' && *version < 127 ? *version : '_', 0});
    put("\n");
}

const char *open_results(void) {
    static const char HEAD[] =
        "cardtest 1\r\n"
        "# From CARDTEST.EXE, for `sst1 cardtest`. \"same\" means as in sst1, which is a model.\r\n";
    for (unsigned number = 1; number < 1000; number++) {
        for (unsigned place = 6, rest = number; place > 3; place--, rest /= 10)
            name[place] = (char)('0' + rest % 10);
        const char *found = (const char *)read_file(name);
        if (found && (find_line(found, "end") || !find_line(found, text))) continue;
        if (found)
            earlier = found, length = 0, put("\n");
        else
            append_to_file(name, HEAD, sizeof HEAD - 1);
        flush();
        return name;
    }
    fail("There is no free name for the results, up to ", name);
}

static void put_start(const struct test *test) {
    put("test ");
    put(test->name);
    put(" ");
    put_number(test->identity, 16);
    put("\n");
}

enum verdict earlier_verdict(const struct test *test) {
    put_start(test);
    const char *line = find_line(earlier, text);
    length = 0;
    if (!line) return NOT_RUN;
    while (after(line, "v "))
        while (*line && *line++ != '\n') {}
    for (enum verdict verdict = SAME; verdict < HUNG; verdict++)
        if (after(line, KEYWORDS[verdict])) return verdict;
    return HUNG;
}

void record_start(const struct test *test) {
    put_start(test);
    flush();
}

static uint32_t crc32(const uint32_t *words, uint32_t count) {
    uint32_t crc = UINT32_MAX;
    while (count--) {
        crc ^= *words++;
        for (unsigned bit = 0; bit < 32; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

static void put_values(const uint32_t *values, uint32_t count) {
    enum { PER_LINE = 8 };
    for (uint32_t first = 0, end, words = 0; first < count; first = end) {
        for (end = first + 1; end < count && values[end] == values[first]; end++) {}
        put(words++ % PER_LINE ? " " : "v ");
        put_number(values[first], 16);
        if (end - first > 1) put("*"), put_number(end - first, 10);
        if (words % PER_LINE == 0 || end == count) put("\n");
    }
}

void record_verdict(enum verdict verdict, const uint32_t *numbers, uint32_t count) {
    const bool is_compared = verdict == SAME || verdict == DIFFERS;
    if (is_compared) put_values(numbers, count);
    put(KEYWORDS[verdict]);
    if (is_compared) put(" "), put_number(crc32(numbers, count), 16);
    if (verdict == TIMED) put(" "), put_number(*numbers, 10);
    put("\n");
    flush();
}

void record_end(void) {
    put("end\n");
    flush();
}
