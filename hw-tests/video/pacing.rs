//! Where the status differs from the chip's, for the sake of drivers and players.

use crate::probe::*;

const FBI_BUSY: u32 = 0b001;
const BOTH_BUSY: u32 = 0b101;
const TURN_NS: u64 = 300;

/// The busy bits that so many turns of a polling loop see.
fn poll(card: &mut Card, turns: usize) -> Vec<u32> {
    let turn = |_| {
        let busy = card.status(9, 7);
        card.advance(TURN_NS);
        busy
    };
    (0..turns).map(turn).collect()
}

#[test]
fn only_the_first_read_after_a_nop_finds_a_busy_card_idle() {
    started(|card| {
        card.set(SWAPBUFFER_CMD, 1);
        for _ in 0..3 {
            card.set(NOP_CMD, 0);
            assert_eq!(poll(card, 4), [0, BOTH_BUSY, BOTH_BUSY, BOTH_BUSY]);
        }
        // One that clears the counters opens no wait of Glide's, nor does one that is not last.
        card.set(NOP_CMD, 1);
        assert_eq!(poll(card, 1), [BOTH_BUSY]);
        card.set(NOP_CMD, 0);
        card.set(COLOR0, 0);
        assert_eq!(poll(card, 1), [BOTH_BUSY]);
    });
}

#[test]
fn the_wait_for_the_gamma_table_opens_with_an_idle_answer() {
    started(|card| {
        card.set(SWAPBUFFER_CMD, 1);
        card.advance(50_000);
        assert_eq!(poll(card, 3), [BOTH_BUSY & !FBI_BUSY, BOTH_BUSY, BOTH_BUSY]);
    });
}

#[test]
fn a_sound_wait_lasts_until_the_swap_however_slow_its_turns() {
    for turn_ns in [0, 100, 7_999, 8_000, 1_000_000] {
        for nop in [false, true] {
            started(|card| {
                card.set(SWAPBUFFER_CMD, 1);
                if nop {
                    card.set(NOP_CMD, 0);
                }
                let mut idle_in_a_row = 0;
                for _ in 0..12 {
                    card.advance(turn_ns);
                    let idle = card.status(7, 7) == 0;
                    idle_in_a_row = if idle { idle_in_a_row + 1 } else { 0 };
                    assert!(idle_in_a_row < 3, "{turn_ns} ns a turn");
                }
                assert_eq!(card.status(30, 28), 1);
            });
        }
    }
}

#[test]
fn a_read_after_an_early_idle_answer_sees_all_that_was_drawn() {
    started(|card| {
        card.set(SWAPBUFFER_CMD, 1);
        card.wipe(Buffer::Front, 0xFF_0000, 0);
        card.set(NOP_CMD, 0);
        assert_eq!(poll(card, 1), [0]);
        let (pixel, stall_ns) = card.read(LFB_BASE, Width::Half);
        assert!(pixel == 0xF800 && stall_ns > 0);
    });
}

#[test]
fn two_waiting_swaps_read_as_seven() {
    started(|card| {
        let mut counts = Vec::new();
        for _ in 0..3 {
            card.set(SWAPBUFFER_CMD, 1);
            counts.push(card.status(30, 28));
        }
        for _ in 0..3 {
            card.retrace();
            counts.push(card.status(30, 28));
        }
        assert_eq!(counts, [1, 7, 7, 7, 1, 0]);
    });
}

#[test]
fn the_plain_status_is_the_chips() {
    started_with("status=plain", |card| {
        (0..2).for_each(|_| card.set(SWAPBUFFER_CMD, 1));
        card.set(NOP_CMD, 0);
        card.advance(50_000);
        assert_eq!((poll(card, 2), card.status(30, 28)), (vec![BOTH_BUSY; 2], 2));
    });
}
