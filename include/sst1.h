/* sst1: the 3dfx Voodoo Graphics (SST-1) card as a library. This header is the ABI's manual.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * A host
 *   1. gets the function table from sst1_get_api, the library's only export;
 *   2. creates a card, and forwards PCI configuration accesses and accesses to the card's
 *      16 MiB memory window (decoding the window's address is the host's job);
 *   3. tells the card how much emulated time has passed, and charges its CPU for stalls;
 *   4. at each retrace asks who owns the monitor and, if the card does, copies the picture out.
 *
 * Compatibility. Within one SST1_ABI_VERSION, structs only grow at the end and carry their size.
 * Set `size` to sizeof the struct before passing it; one shorter than its first release is
 * refused. The library reads and writes no more than `size` bytes, takes fields beyond them as
 * zero, and ignores fields that it does not know. What is marked "added" came after the first
 * release: test for it with SST1_API_HAS if your host may meet an older library.
 *
 * Threads. Cards share nothing. Calls on one card must not overlap, but may come from any thread.
 * The library never calls the host. Its own threads start when there is first enough to draw,
 * sleep when there is nothing, and have ended when destroy returns, after which the library may be
 * unloaded. They block every signal but their own faults. If they cannot be started, the card draws
 * on the caller's thread. What the guest sees depends on the accesses and on emulated time alone.
 * The caller's floating-point rounding mode and traps change nothing, and are left as they were.
 *
 * Forks. Nothing that a child does with its copy of a card harms the parent's, and no call hangs,
 * provided that none was under way at the fork. A recording stays with the parent. If the card's
 * threads had started, the copy fails as soon as it needs them: destroy it, or carry the card over
 * in a state saved before the fork. Otherwise the copy works, as do cards that the child creates.
 *
 * Failure. Nothing that a guest writes is an error. Should the library itself fail, on any
 * thread, the card is dead until destroyed and behaves like an empty slot, as does a null card:
 * reads give all ones, writes and time do nothing, nothing stalls, and VGA has the monitor.
 * Functions that return a status then give SST1_FAILED, or SST1_BAD_ARGUMENT for a null card.
 *
 * Text is UTF-8 and ends with a NUL.
 */
#ifndef SST1_H
#define SST1_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SST1_ABI_VERSION 1u

/* Bytes in the memory window. The bits of an offset above it are ignored. */
#define SST1_WINDOW_SIZE 0x1000000u

/* No picture is wider or higher than this, unless the host has asked for more with
 * set_largest_picture. Either may be 0. */
#define SST1_MAX_PICTURE_SIDE 1024u

/* Added. The greatest value of the option `scale`. */
#define SST1_MAX_SCALE 4u

/* From next_event: the video is stopped, so nothing happens until the guest acts. */
#define SST1_NEVER UINT64_MAX

typedef struct sst1_card sst1_card;

typedef int32_t sst1_status;
#define SST1_OK 0
#define SST1_BAD_ARGUMENT 1 /* null pointer, short struct or buffer, value out of range */
#define SST1_BAD_OPTION 2   /* unknown option or value, or a back end that this CPU lacks */
#define SST1_BAD_STATE 3    /* damaged, foreign or newer saved state */
#define SST1_IO_ERROR 4     /* a recording could not be written */
#define SST1_FAILED 5       /* a fault in the library; the card is dead */

/* The host cannot make its CPU wait. Accesses that would stall complete the waiting swaps early
 * instead, and report no stall. */
#define SST1_HOST_CANNOT_STALL 1u

typedef struct sst1_config {
    uint32_t size;
    uint32_t flags; /* SST1_HOST_*; unknown bits are refused */
    /* The user's options, or null: `key=value` items parted by spaces or commas, for example
     *     board=12mb threads=4 record="My traces/game.bus.zst"
     * Pass the text through as typed. docs/options.md lists the keys. */
    const char *options;
    /* Added with `option`. The host's own defaults in the same form, or null. The user's options
     * go on top, key by key. */
    const char *defaults;
} sst1_config;

/* What an option takes besides its `values`. Later releases may add kinds. */
#define SST1_OPTION_CHOICE 0u  /* nothing */
#define SST1_OPTION_INTEGER 1u /* a whole number from minimum to maximum */
#define SST1_OPTION_NUMBER 2u  /* any number from minimum to maximum */
#define SST1_OPTION_PATH 3u    /* a file's name */

/* Added. It belongs to the library, which sets its size. */
typedef struct sst1_option {
    uint32_t size;
    uint32_t kind; /* SST1_OPTION_* */
    const char *key;
    const char *help;          /* a sentence or two for the user */
    const char *default_value; /* one of `values`, or null if it does nothing by default */
    const char *const *values; /* the words that it takes on this machine, and then a null */
    double minimum;
    double maximum;
    int32_t changeable; /* Added with set_options: 1 if that can change it */
} sst1_option;

/* Added. The arguments of one `write`. This struct never grows. */
typedef struct sst1_write {
    uint32_t offset;
    uint32_t width;
    uint32_t value;
} sst1_write;

#define SST1_DISPLAY_ACTIVE 1u /* the card owns the monitor; otherwise show VGA */
#define SST1_DISPLAY_BLANK 2u  /* the card's picture is black */

typedef struct sst1_display {
    uint32_t size;
    uint32_t flags; /* SST1_DISPLAY_* */
    uint32_t width;
    uint32_t height;
    /* The refresh rate is exactly refresh_numerator / refresh_denominator Hz, within 20..200. */
    uint64_t refresh_numerator;
    uint64_t refresh_denominator;
    /* Differs from its last value whenever the picture or a field above may have changed.
     * While it stays the same, the host can skip scan_out. */
    uint64_t changes;
    /* How many swaps have reached the monitor. */
    uint64_t swaps;
    /* Added with set_scale. The size of what SST1_FORMAT_XRGB8888 gives: the card's own width and
     * height times `scale`, or times less where set_largest_picture or the user wants that. With
     * scale=auto it stays that of the largest scale that the screen shows, while `scale` moves. */
    uint32_t picture_width;
    uint32_t picture_height;
    uint32_t scale; /* samples drawn for a pixel, each way */
    uint32_t reserved;
    /* Added with set_options. As `changes`, but for what the options `messages` and `stats` put
     * into the picture. */
    uint64_t guest_changes;
} sst1_display;

/* 32-bit words 0x00RRGGBB: what the monitor shows, after blanking, output filter and gamma. */
#define SST1_FORMAT_XRGB8888 0u
/* 16-bit words as stored in the frame buffer, regardless of blanking, and at the card's own size. */
#define SST1_FORMAT_RGB565 1u

typedef struct sst1_target {
    uint32_t size;
    uint32_t format;     /* SST1_FORMAT_*, in the host's byte order */
    uint32_t first_line; /* 0 is the top; first_line + line_count may not exceed the height */
    uint32_t line_count;
    void *pixels;    /* receives first_line; any alignment */
    size_t pitch;    /* bytes from one line to the next, at least one line's worth */
    size_t capacity; /* bytes at `pixels`; the last line needs no padding */
} sst1_target;

/* Added. The frame buffer holds all buffers, as little-endian 16-bit words. Buffer n starts at byte
 * n * 4096 * fbiInit2[19:11], and a row has 64 * fbiInit1[7:4] words. Buffer 2 is the aux buffer,
 * unless there are three colour buffers. */
#define SST1_MEMORY_FRAME_BUFFER 0u
#define SST1_MEMORY_TMU0 1u
#define SST1_MEMORY_TMU1 2u

typedef struct sst1_api {
    uint32_t size;
    uint32_t abi_version;
    const char *library_version; /* such as "0.1.0" */

    /* Powers a card on. `config` may be null for the defaults. On failure *card is null and, if
     * `error` is not null, it receives the cause, cut to error_size bytes with the NUL. */
    sst1_status (*create)(const sst1_config *config, sst1_card **card, char *error,
                          size_t error_size);

    /* Ends any recording, stops the card's threads and frees it. */
    void (*destroy)(sst1_card *card);

    /* PCI reset: the card is as at power-on, with the same options. A trace cannot hold a reset,
     * so a recording that has anything in it ends. */
    sst1_status (*reset)(sst1_card *card);

    /* SST1_OK, or SST1_FAILED once the card is dead. */
    sst1_status (*health)(sst1_card *card);

    /* The oldest message for the user not yet taken, or null. It stays valid until the next call
     * on this card. A call on a card that returns an error leaves its cause here, and so do a
     * recording that ends by itself or takes another name, a scale that does not fit into memory,
     * threads that cannot start, the first write to an init register that initEnable has locked,
     * and with the option `messages` a computer that falls behind. Poll it once a frame; the newest
     * 16 are kept. */
    const char *(*next_message)(sst1_card *card);

    /* One byte of PCI configuration space; offsets past 255 read 0 and ignore writes.
     * Byte 0x13 is the top byte of the window's address, and bit 1 of byte 0x04 enables it. */
    uint8_t (*config_read)(sst1_card *card, uint32_t offset);
    void (*config_write)(sst1_card *card, uint32_t offset, uint8_t value);

    /* An access of `width` bytes (1, 2 or 4) at any offset in the window, with the value in the
     * low bits. Other widths do nothing and read all ones.
     *
     * An access never waits for emulated time. If the bus would have stalled, the card moves its
     * own clock to the end of the stall and reports the nanoseconds: write returns them, and read
     * stores them in *stall_ns unless that is null. Charge them to the emulated CPU, and do not
     * pass them to advance again. */
    uint32_t (*read)(sst1_card *card, uint32_t offset, uint32_t width, uint64_t *stall_ns);
    uint64_t (*write)(sst1_card *card, uint32_t offset, uint32_t width, uint32_t value);

    /* `ns` nanoseconds of emulated time have passed. Call it before reads, so that polls of the
     * status end, and when next_event falls due; before writes too for exact swap timing. Any
     * value is allowed, and a long jump costs no more than the work that was waiting. */
    void (*advance)(sst1_card *card, uint64_t ns);

    /* Nanoseconds, at least 1, until the next retrace starts, or SST1_NEVER. Swaps happen then,
     * so it is the moment to look at the display. A write can change the answer. */
    uint64_t (*next_event)(sst1_card *card);

    /* Fills in *display. It is cheap and never waits. Call it at each retrace: scale=auto,
     * `messages` and `stats` measure real time here. */
    sst1_status (*display)(sst1_card *card, sst1_display *display);

    /* Copies lines of the displayed buffer into the host's memory. It waits only for drawing
     * into that buffer, and touches only those lines' pixels, which may be uninitialised. If an
     * argument is refused, nothing is written.
     *
     * With the options `messages` and `stats`, both off by default, text and a recording's dot are
     * drawn over those lines, in either format. scale=auto changes the scale after the last line. */
    sst1_status (*scan_out)(sst1_card *card, const sst1_target *target);

    /* Saves everything that the guest can observe, between any two accesses. *data belongs to
     * the card and stays valid until its next save_state or its destruction. Options are not
     * saved, but the board is. */
    sst1_status (*save_state)(sst1_card *card, const void **data, size_t *size);

    /* Loads a state from this or an earlier release, whatever its back end and thread count, and
     * ends any recording. A refused state leaves the card as it was. */
    sst1_status (*load_state)(sst1_card *card, const void *data, size_t size);

    /* Starts writing a trace to `path`, compressed if the name ends in .zst, in place of any
     * recording under way. A card that has been used opens the trace with its state. If the call
     * fails, the recording under way goes on. If the disk fills, the recording ends with a message
     * and what was written still replays. No file is ever replaced: if a.bus exists, the trace
     * goes to a-2.bus or the next free name, which a message and recording_path give. */
    sst1_status (*start_recording)(sst1_card *card, const char *path);

    /* Completes the trace. Without a recording it does nothing. */
    sst1_status (*stop_recording)(sst1_card *card);

    /* 1 while a trace is being written, otherwise 0. */
    int32_t (*is_recording)(sst1_card *card);

    /* Added. Does `count` writes in their order, as `write` would, and returns the sum of their
     * stalls. A null `writes` does nothing. */
    uint64_t (*write_run)(sst1_card *card, const sst1_write *writes, size_t count);

    /* Added. No state that the card saves is larger. That depends on its board alone, which only
     * load_state and reset can change. For a null or dead card it holds for every board. */
    size_t (*max_state_size)(sst1_card *card);

    /* Added. The option with this index, counted from 0, or null past the last one. It lives as
     * long as the library is loaded. */
    const sst1_option *(*option)(uint32_t index);

    /* Added. If the guest does nothing but wait for the status register to change, the nanoseconds
     * until it next can; otherwise 0. Ask after a read. The host may halt its CPU for that long or
     * until an interrupt. Unlike a stall, that time is passed to advance as usual. The card cannot
     * see instructions: halt only if there are as few between the reads as in Glide's loops. */
    uint64_t (*idle_time)(sst1_card *card);

    /* Added. The largest picture that the host can take, at any time. With a scale above 1 it gets
     * the largest multiple of the card's size that fits, averaged down from the samples. The card's
     * own size always fits, and is all that a host gets which never calls this. */
    void (*set_largest_picture)(sst1_card *card, uint32_t width, uint32_t height);

    /* Added. Changes the option `scale`, from 1 to SST1_MAX_SCALE, at any time. The guest cannot
     * tell. What is on the screen gains its detail when it is next drawn. Where memory is short,
     * now or with a later video mode, the card takes the largest scale that fits and leaves a
     * message. `display` gives the scale in use. */
    sst1_status (*set_scale)(sst1_card *card, uint32_t scale);

    /* Added. The bytes in one of SST1_MEMORY_*, or 0 if the board lacks it. */
    size_t (*memory_size)(sst1_card *card, uint32_t memory);

    /* Added, for testbenches. They copy `size` bytes, from any offset on, out of a memory or into
     * it. That comes after every write that has left the FIFO, and before those that wait behind a
     * swap. No register or counter changes and no time passes. A range that leaves the memory is
     * refused, and nothing is copied. A trace cannot hold write_memory, so it ends a recording. */
    sst1_status (*read_memory)(sst1_card *card, uint32_t memory, size_t offset, void *data,
                               size_t size);
    sst1_status (*write_memory)(sst1_card *card, uint32_t memory, size_t offset, const void *data,
                                size_t size);

    /* Added. The file that the recording goes to, or null without one. It stays valid until the
     * next call on this card. */
    const char *(*recording_path)(sst1_card *card);

    /* Added. Puts options, in the form of sst1_config's, on top of the card's at any time, as in
     * "color=24 gamma=1.3". The guest cannot tell. Only those that `option` calls changeable can
     * change; the others may be named with the value that they have. The value `next` steps through
     * an option's values, so a key needs only "scale=next". On an error nothing changes. */
    sst1_status (*set_options)(sst1_card *card, const char *options);

    /* Added with set_options. The pixels of the window or screen that the picture is fitted to, at
     * any time, or zeros if the window follows the picture. scale=auto goes up to the nearest
     * multiple of the card's size, within set_largest_picture. */
    void (*set_screen_size)(sst1_card *card, uint32_t width, uint32_t height);

    /* Added with set_options. Pass 1, at any time, while your CPU does a set amount of work in each
     * emulated second. Time spent on drawing then counts only once emulated time lags. With 0, the
     * default, it also counts while the game misses retraces, as it must for a CPU that runs as
     * fast as real time allows. It matters to scale=auto, `messages` and `stats`. */
    void (*set_fixed_speed)(sst1_card *card, int32_t fixed);
} sst1_api;

/* Whether the library's table has this function, as in SST1_API_HAS(api, write_run). */
#define SST1_API_HAS(api, function) ((api)->size > offsetof(sst1_api, function))

/* The function table for `abi_version` (pass SST1_ABI_VERSION), or null if this library does not
 * offer that version. The table lives as long as the library is loaded. */
const sst1_api *sst1_get_api(uint32_t abi_version);

/* The type of sst1_get_api, for hosts that look it up at run time. */
typedef const sst1_api *(*sst1_get_api_fn)(uint32_t abi_version);

#ifdef __cplusplus
}
#endif

#endif
