/* Runs the tests on the card that the overlay has started, and compares what they read. */
#include "../dos.h"
#include "../glide.h"
#include "bus.h"
#include "results.h"

static const char USAGE[] = "Usage: CARDTEST [RESERVED]\n"
                            "RESERVED also tries codes that 3dfx's specification reserves.";

static const char INTRODUCTION[] =
    "CARDTEST compares a Voodoo Graphics card with sst1.\n"
    "The expected values come from that model, not from a card, so \"differs\" is news\n"
    "and no sign of a fault in yours.\n\n";

static unsigned offers, totals[VERDICT_COUNT];

static void parse_arguments(const char *text) {
    while (*text == ' ') text++;
    const char *rest = after(text + (*text == '/'), "RESERVED");
    if (rest) offers |= RESERVED, text = rest;
    while (*text == ' ') text++;
    if (*text) fail(USAGE, "");
}

static const struct hardware *find_card(void) {
    static union {
        struct hardware first;
        uint32_t room[256];
    } found;
    const struct hardware *card = &found.first;
    glide.grGlideInit();
    if (!glide.grSstQueryHardware(&found)) fail("Glide found no card.", "");
    /* Later cards have other registers, or take them through a queue of their own. */
    if (card->type != VOODOO_GRAPHICS || card->fbi_revision >= VOODOO_2_REVISIONS)
        fail("This card is no Voodoo Graphics, and the tests are not safe on it.", "");
    glide.grSstSelect(0);
    return card;
}

static void note_card(const struct hardware *card) {
    offers |= THREE_BUFFERS | (card->tmu_count > 1 ? TWO_TMUS : 0) |
              (card->tmus[0].revision > 0 ? TMU_REVISION_1 : 0);
    describe_card("fbi_revision", card->fbi_revision);
    describe_card("frame_buffer_mib", card->frame_buffer_mib);
    describe_card("tmus", card->tmu_count);
    describe_card("tmu_revision", card->tmus[0].revision);
    describe_card("tmu_mib", card->tmus[0].mib);
    describe_card("sli", card->has_sli);
    static char version[80];
    glide.grGlideGetVersion(version);
    describe_driver(version);
}

static void open_window(bool with_aux) {
    if (!glide.grSstWinOpen(0, RESOLUTION_640X480, REFRESH_60, COLOUR_ARGB, ORIGIN_UPPER_LEFT, 2,
                            with_aux))
        fail("Glide refused a window of 640x480.", "");
    if (!attach(frame_buffer())) {
        glide.grGlideShutdown();
        fail("The card is not at 640x480. Remove any SST_ variable that sets its mode.", "");
    }
}

/* Only the overlay may lay the buffers out. It makes three if it starts with a variable. */
static bool lay_out(bool three_buffers) {
    static bool is_open, asked_for_three;
    if (three_buffers != asked_for_three) {
        glide.grGlideShutdown();
        if (three_buffers)
            with_variable("SST_TRIPLE_BUFFER=1", load_glide);
        else
            load_glide();
        find_card();
        is_open = false, asked_for_three = three_buffers;
    }
    if (!is_open) open_window(!three_buffers);
    is_open = true;
    return has_three_buffers() == three_buffers;
}

/* Prints the parts that differ. */
static enum verdict compare(const struct test *test, const uint32_t *values) {
    static const char *const NAMES[PART_COUNT] = {" reads", " colour", " depth", " counters"};
    const uint32_t *expected = expected_values(test);
    unsigned parts = 0;
    for (const struct step *step = test->steps; step < &test->steps[test->step_count]; step++)
        if (is_read(step) && *values++ != *expected++) parts |= 1u << step->part;
    print(parts ? "differs:" : "same as sst1");
    for (unsigned part = 0; part < PART_COUNT; part++)
        if (parts >> part & 1) print(NAMES[part]);
    return parts ? DIFFERS : SAME;
}

static enum verdict run(const struct test *test, uint32_t *numbers) {
    const unsigned lacks = test->needs & ~offers;
    if (lacks) {
        print(lacks & RESERVED ? "skipped: it uses reserved codes" : "skipped: not for this card");
        return SKIPPED;
    }
    if (!lay_out(test->needs & THREE_BUFFERS)) {
        print("skipped: the overlay made other buffers");
        return SKIPPED;
    }
    if (!(test->repeats ? time_test(test, numbers) : run_test(test, numbers))) return HUNG;
    if (!test->repeats) return compare(test, numbers);
    print_number((uint32_t)(int32_t)(1e9 / CLOCK_HZ * *numbers / test->repeats), 3);
    print(" microseconds");
    return TIMED;
}

static enum verdict run_once(const struct test *test, uint32_t *numbers) {
    static const char *const EARLIER[VERDICT_COUNT] = {
        [SAME] = "same as sst1", [DIFFERS] = "differs", [SKIPPED] = "skipped",
        [TIMED] = "timed",       [HUNG] = "hung",
    };
    print(test->name);
    for (unsigned column = 0; column < sizeof test->name; column++)
        if (!test->name[column]) print(" ");
    enum verdict verdict = earlier_verdict(test);
    if (verdict != NOT_RUN) {
        print(EARLIER[verdict]);
        print(", in the last run\n");
        return verdict;
    }
    record_start(test);
    verdict = run(test, numbers);
    record_verdict(verdict, numbers, test->value_count);
    /* The overlay would wait for such a card for ever. */
    if (verdict == HUNG)
        fail("hung\n", "Reset the computer and start CARDTEST again. It goes on from here.");
    print("\n");
    return verdict;
}

static void print_total(enum verdict verdict, const char *words) {
    print_number(totals[verdict], 0);
    print(words);
}

int main(void) {
    parse_arguments(command_line());
    print(INTRODUCTION);
    load_glide();
    start_clock();
    note_card(find_card());
    if (!lay_out(false)) {
        glide.grGlideShutdown();
        fail("The card has three colour buffers. Remove the variable SST_TRIPLE_BUFFER.", "");
    }
    const char *file = open_results();

    uint32_t most_values = 1;
    for (const struct test *test = &first_test; *test->name; test = next_test(test))
        if (test->value_count > most_values) most_values = test->value_count;
    uint32_t *numbers = allocate(most_values * sizeof *numbers);
    for (const struct test *test = &first_test; *test->name; test = next_test(test))
        totals[run_once(test, numbers)]++;
    record_end();
    glide.grGlideShutdown();

    print("\n");
    print_total(SAME, " same as sst1, ");
    print_total(DIFFERS, " differ, ");
    print_total(HUNG, " hung, ");
    print_total(SKIPPED, " skipped. The results are in ");
    print(file);
    print(".\nThe expected values come from a model, not from a card.\n");
    return totals[DIFFERS] || totals[HUNG];
}
