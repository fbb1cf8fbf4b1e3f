//! PCI configuration space.

use crate::probe::*;

/// Every word but the mirror of the status register that is not zero.
fn contents(card: &mut Card) -> Vec<(u32, u32)> {
    let offsets = (0..256).step_by(4).filter(|&offset| offset != 0x4C);
    offsets.map(|offset| (offset, card.get_config(offset))).filter(|word| word.1 != 0).collect()
}

#[test]
fn identifies_a_voodoo_graphics() {
    powered_on("", |card| {
        assert_eq!(contents(card), [(0, 0x0001_121A), (8, 0x0400_0002), (0x10, 8)]);
    });
}

#[test]
fn only_four_places_keep_what_is_written() {
    powered_on("", |card| {
        for offset in (0..256).step_by(4) {
            card.configure(offset, if offset == 0x40 { 0xFF7 } else { !0 });
        }
        let expected = [
            (0, 0x0001_121A),
            (4, 2),
            (8, 0x0400_0002),
            (0x10, 0xFF00_0008),
            (0x3C, 0xFF),
            (0x40, 0xFF7),
        ];
        assert_eq!(contents(card), expected);
    });
}

#[test]
fn a_byte_leaves_its_neighbours_alone() {
    powered_on("", |card| {
        card.configure(0x40, 0x0A53);
        card.config_write(0x41, 0x05);
        assert_eq!(card.get_config(0x40), 0x0553);
        card.config_write(0x13, 0xD0);
        card.config_write(0x12, 0xFF);
        assert_eq!(card.get_config(0x10), 0xD000_0008);
    });
}

#[test]
fn mirrors_the_status_register() {
    started(|card| {
        card.set(SWAPBUFFER_CMD, 1);
        assert_eq!(card.get_config(0x4C), 0x1FFF_F2BF);
    });
}

#[test]
fn serves_the_window_without_memory_decoding_or_fifo_writes_enabled() {
    powered_on("", |card| {
        card.set(COLOR0, 0x1234_5678);
        assert_eq!(card.get(COLOR0), 0x1234_5678);
    });
}

#[test]
fn init_registers_are_locked_until_init_enable_says_otherwise() {
    let registers = [0x210, 0x214, 0x218, 0x21C, 0x200];
    powered_on("", |card| {
        let mut write_ones = |init_enable| {
            card.configure(0x40, init_enable);
            registers.into_iter().for_each(|offset| card.set(offset, !0));
            registers.map(|offset| card.get(offset))
        };
        assert_eq!(write_ones(2), [0x410, 0x0020_1102, 0x8000_0040, 0x001E_4000, 1]);
        assert_eq!(write_ones(1), [!0, !5, !0, !0x1F00, !0], "only the straps read 0");
    });
}
