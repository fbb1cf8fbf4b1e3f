//! Byte accesses to the linear frame buffer.

use crate::probe::*;

fn write(card: &mut Card, address: u32, byte: u32) -> u64 {
    card.write(address, Width::Byte, byte)
}

#[test]
fn a_write_replaces_its_byte_without_dither_and_counts_nothing() {
    started(|card| {
        card.set(lfb_address(2, 3), 0x4433_2211);
        card.set(NOP_CMD, 1);
        card.mode(FbzMode::DITHER);
        write(card, lfb_address(2, 3) + 1, 0xFFFF_FF80);
        write(card, lfb_address(3, 3), 0xAB);
        assert_eq!((card.row(3), card.counters()), ([0, 0, 0x8011, 0x44AB, 0], [0; 5]));
    });
}

#[test]
fn a_write_takes_the_flip_and_the_target() {
    started(|card| {
        for (target, buffer) in
            (0..).zip([Buffer::Front, Buffer::Back, Buffer::Front, Buffer::Front])
        {
            card.set(LFB_MODE, target << 4 | 1 << 13);
            write(card, lfb_address(target, 1), 0x77);
            assert_eq!(card.stored(buffer, target, 62), 0x77);
        }
    });
}

#[test]
fn only_plain_rgb565_takes_a_write() {
    started(|card| {
        for bit in 0..32 {
            card.set(LFB_MODE, 1 << bit & !(0x30 | 1 << 13));
            write(card, lfb_address(bit, 0), 0x77);
            let expected = if matches!(bit, 0..=3 | 8..=12) { 0 } else { 0x77 };
            assert_eq!([card.pixel(bit, 0), card.aux(bit, 0)], [expected, 0], "bit {bit}");
        }
    });
}

#[test]
fn a_write_keeps_its_place_among_triangles() {
    started(|card| {
        card.iterate(!0);
        card.rectangle(0..2, 0..1);
        write(card, lfb_address(0, 0), 0x12);
        write(card, lfb_address(1, 0), 0x12);
        card.rectangle(1..2, 0..1);
        assert_eq!(card.row(0), [0xFF12, 0xFFFF]);
    });
}

#[test]
fn a_write_waits_behind_a_swap_in_its_place_and_survives_a_saved_state() {
    started(|card| {
        card.set(LFB_MODE, 15);
        card.set(SWAPBUFFER_CMD, 1);
        write(card, LFB_BASE + 4, 0x55);
        card.set(LFB_MODE, 0);
        write(card, LFB_BASE + 3, 0x66);
        card.set(LFB_BASE, 0x4433_2211);
        write(card, LFB_BASE + 1, 0x77);
        write(card, COLOR0, 1);
        assert_eq!(card.status(27, 12), 0xFFFF - 5, "each byte of the LFB takes an entry");

        let state = card.save_state();
        card.reset();
        card.load_state(&state).unwrap();
        assert_eq!(card.frame().pixels[..3], [0; 3]);
        card.retrace();
        assert_eq!([0, 1, 2].map(|x| card.stored(Buffer::Back, x, 0)), [0; 3]);
        assert_eq!(card.row(0), [0x7711, 0x4433, 0]);
    });
}

#[test]
fn a_read_is_a_byte_of_the_whole_read_and_stalls_like_it() {
    started(|card| {
        card.set(LFB_BASE, 0x4433_2211);
        for (mode, expected) in [(0, [0x11, 0x22, 0x33, 0x44]), (1 << 16, [0x44, 0x33, 0x22, 0x11])]
        {
            card.set(LFB_MODE, mode);
            assert_eq!([0, 1, 2, 3].map(|i| card.read(LFB_BASE + i, Width::Byte).0), expected);
        }
        card.set(SWAPBUFFER_CMD, 1);
        let wait = card.next_event().unwrap();
        assert_eq!(card.read(COLOR0, Width::Byte), (0xFF, 0));
        assert_eq!(card.read(LFB_BASE + 1, Width::Byte), (0, wait));
    });
}
