//! Buffer swaps.

use crate::probe::*;

/// The displayed buffer and the pending swaps.
fn swaps(card: &mut Card) -> [u32; 2] {
    [card.status(11, 10), card.status(30, 28)]
}

#[test]
fn a_swap_waits_until_more_retraces_than_its_interval_have_started() {
    started(|card| {
        for (command, retraces) in [(0, 0), (0x1FE, 0), (1, 1), (3, 2), (5, 3), (0x1FF, 256)] {
            let [displayed, _] = swaps(card);
            card.set(SWAPBUFFER_CMD, command);
            for _ in 0..retraces {
                assert_eq!(swaps(card), [displayed, 1], "command {command:#x}");
                card.retrace();
            }
            assert_eq!(swaps(card), [1 - displayed, 0], "command {command:#x}");
        }
    });
}

#[test]
fn retraces_before_the_command_count_but_it_still_waits_for_one() {
    started(|card| {
        (0..9).for_each(|_| card.retrace());
        card.set(SWAPBUFFER_CMD, 7);
        card.advance(1_000_000);
        assert_eq!(swaps(card), [0, 1]);
        card.retrace();
        assert_eq!(swaps(card), [1, 0]);
    });
}

#[test]
fn the_pending_count_shows_at_most_seven() {
    started_with("status=plain", |card| {
        for written in 1..=10 {
            card.set(SWAPBUFFER_CMD, 1);
            assert_eq!(swaps(card), [0, written.min(7)]);
        }
        for shown in 1..=10 {
            card.retrace();
            assert_eq!(swaps(card), [shown % 2, (10 - shown).min(7)]);
        }
    });
}

#[test]
fn one_jump_in_time_completes_as_many_swaps_as_it_holds() {
    started_with("status=plain", |card| {
        (0..6).for_each(|_| card.set(SWAPBUFFER_CMD, 3));
        card.advance(7 * 16_672_000);
        assert_eq!(swaps(card), [1, 3]);
        card.advance(u64::MAX);
        assert_eq!(swaps(card), [0, 0]);
    });
}

#[test]
fn no_swap_waits_for_stopped_video_or_with_vsync_off() {
    started(|card| {
        card.set(SWAPBUFFER_CMD, 1);
        card.config_write(0xE0, 0);
        assert_eq!(swaps(card), [1, 0]);
        card.set(SWAPBUFFER_CMD, 1);
        assert_eq!(swaps(card), [0, 0]);
    });
    started_with("vsync=off", |card| {
        card.set(SWAPBUFFER_CMD, 0x1FF);
        assert_eq!(swaps(card), [1, 0]);
    });
}

#[test]
fn with_three_buffers_drawing_goes_on_while_one_swap_waits() {
    started_with("status=plain", |card| {
        card.lay_out(1, 2, FbiInit2::TRIPLE_BUFFER);
        card.wipe(Buffer::Back, 0xFF_0000, 0);
        card.set(SWAPBUFFER_CMD, 1);
        card.wipe(Buffer::Back, 0x00_FF00, 0);
        assert_eq!(card.read(LFB_BASE, Width::Half), (0xF800, 0), "front has moved");
        assert_eq!((swaps(card), card.status(9, 7), card.shown()[0]), ([0, 1], 0, 0));

        card.set(SWAPBUFFER_CMD, 1);
        card.wipe(Buffer::Back, 0x00_00FF, 0);
        assert_eq!((swaps(card), card.status(9, 7), card.shown()[0]), ([0, 2], 0b101, 0));
        card.retrace();
        assert_eq!((swaps(card), card.status(9, 7), card.shown()[0]), ([1, 1], 0, 0xFF_0000));
        card.retrace();
        assert_eq!((swaps(card), card.shown()[0]), ([2, 0], 0x00_FF00));
        card.set(SWAPBUFFER_CMD, 0);
        assert_eq!((swaps(card), card.shown()[0]), ([0, 0], 0x00_00FF));
    });
}

#[test]
fn leaving_triple_buffering_turns_buffer_2_into_0() {
    started(|card| {
        card.wipe(Buffer::Front, !0, 0);
        card.lay_out(1, 2, FbiInit2::TRIPLE_BUFFER);
        card.set(SWAPBUFFER_CMD, 0);
        card.lay_out(1, 2, FbiInit2::empty());
        assert_eq!([card.pixel(0, 0), card.stored(Buffer::Back, 0, 0)], [0, 0xFFFF]);
    });
}

#[test]
fn the_host_is_told_of_every_change_to_the_picture() {
    let changes: [fn(&mut Card); 6] = [
        |card| card.set(SWAPBUFFER_CMD, 0),
        |card| card.rectangle(0..8, 0..8),
        |card| card.set(FASTFILL_CMD, 0),
        |card| card.set(LFB_BASE, 1),
        |card| card.set(CLUT_DATA, 0x10_1010),
        |card| card.switch(FBI_INIT1, 1 << 12, true),
    ];
    started(|card| {
        card.iterate(!0);
        for change in changes {
            let before = card.display().changes;
            card.retrace();
            assert_eq!(card.display().changes, before, "time alone changes nothing");
            change(card);
            assert_ne!(card.display().changes, before);
        }
    });
}
