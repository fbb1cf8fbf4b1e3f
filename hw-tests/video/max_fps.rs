//! The option that holds swaps to a rate.

use crate::probe::*;

const SECOND: u64 = 1_000_000_000;

/// Swaps as Glide does for ten seconds, drawing each frame in half a millisecond. Gives how many
/// were shown, and the most that were ever written but not yet shown.
fn race(card: &mut Card, command: u32) -> (u64, u64) {
    const DRAWING_NS: u64 = 500_000;
    let (before, mut written, mut most_ahead) = (card.display().swaps, 0, 0);
    for _ in 0..10 * SECOND / DRAWING_NS {
        if card.status(30, 28) < 7 {
            card.set(SWAPBUFFER_CMD, command);
            written += 1;
        }
        most_ahead = most_ahead.max(written + before - card.display().swaps);
        card.advance(DRAWING_NS);
    }
    (card.display().swaps - before, most_ahead)
}

#[test]
fn swaps_that_never_wait_keep_the_rate_and_the_guest_stays_one_frame_ahead() {
    for rate in [1, 24, 30, 60, 100, 500] {
        for (vsync, command) in [("on", 0), ("on", 0x1FE), ("off", 0x1FF)] {
            started_with(&format!("max_fps={rate} vsync={vsync}"), |card| {
                let (shown, ahead) = race(card, command);
                let slack = 1 + rate / 60;
                assert!(shown.abs_diff(10 * rate) <= slack, "{shown} at {rate}");
                assert_eq!(ahead, 1);
            });
        }
    }
}

#[test]
fn swaps_that_wait_keep_the_slower_of_their_own_rate_and_the_limit() {
    for (rate, command, expected) in [(25, 1, 250), (200, 1, 600), (40, 3, 300)] {
        for triple in [false, true] {
            started_with(&format!("max_fps={rate}"), |card| {
                card.switch(FBI_INIT2, FbiInit2::TRIPLE_BUFFER.bits(), triple);
                let (shown, _) = race(card, command);
                assert!(shown.abs_diff(expected) <= 1, "{shown} at {rate}");
            });
        }
    }
}

#[test]
fn glide_runs_two_frames_ahead_at_most_and_misses_no_retrace() {
    for (command, expected) in [(1, 600), (3, 300)] {
        for triple in [false, true] {
            started(|card| {
                card.switch(FBI_INIT2, FbiInit2::TRIPLE_BUFFER.bits(), triple);
                let (shown, ahead) = race(card, command);
                assert!(shown.abs_diff(expected) <= 1 && ahead == 2, "{shown}, {ahead} ahead");
            });
        }
    }
}

#[test]
fn the_refresh_rate_is_a_limit_unless_nothing_is_to_wait() {
    for (options, command, expected) in [
        ("", 0, 600),
        ("", 1, 600),
        ("", 3, 300),
        ("vsync=off", 1, 20_000),
        ("status=plain", 0, 20_000),
        ("max_fps=off", 0, 20_000),
    ] {
        started_with(&format!("max_fps=refresh {options}"), |card| {
            let (shown, ahead) = race(card, command);
            assert!(shown.abs_diff(expected) <= 1 && ahead <= 2, "{options}: {shown}, {ahead}");
        });
    }
}

#[test]
fn a_read_behind_a_held_swap_stalls_until_it_is_due() {
    started_with("max_fps=20", |card| {
        let stalls = (0..41).map(|_| {
            card.set(SWAPBUFFER_CMD, 0);
            card.read(FBZ_MODE, Width::Word).1
        });
        assert!(stalls.sum::<u64>().abs_diff(2 * SECOND) < SECOND / 59);
    });
}

#[test]
fn neither_a_pause_nor_swaps_forced_through_are_saved_up() {
    started_with("max_fps=30", |card| {
        card.advance(u64::MAX);
        for _ in 0..500 {
            card.set(SWAPBUFFER_CMD, 0);
            card.set(MAX_RGB_DELTA, 0);
        }
        assert!(race(card, 0).0.abs_diff(300) <= 2);
    });
}

#[test]
fn a_state_with_a_held_swap_loads_without_the_option() {
    started_with("max_fps=1", |card| {
        (0..2).for_each(|_| card.set(SWAPBUFFER_CMD, 0x1FE));
        let mut other = Card::new(&Default::default()).unwrap();
        other.load_state(&card.save_state()).unwrap();
        assert_eq!(other.status(30, 28), 1);
        other.retrace();
        assert_eq!(other.status(30, 28), 0);
    });
}
