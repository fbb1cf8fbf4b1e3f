//! Access widths, aliases, chip selection and the two register maps.

use crate::probe::*;

const REVERSE: u32 = 1 << 20;
const REMAP: u32 = 1 << 21;

#[test]
fn each_register_reads_back_its_own_bits_or_all_ones() {
    let kept = |offset| match offset {
        0x104 => Some(0x0FFF_FFFF),
        0x108 => Some(0x3F),
        0x110 => Some(0x001F_FFFF),
        0x10C | 0x114 | 0x140 | 0x144 | 0x148 => Some(!0),
        0x118 | 0x11C => Some(0x03FF_03FF),
        0x14C..=0x15C => Some(0),
        _ => None,
    };
    started(|card| {
        let commands = [0x080, 0x100, 0x120, 0x124, 0x128];
        let offsets = (4..0x200).chain(0x220..0x400).step_by(4);
        for offset in offsets.filter(|offset| !commands.contains(offset)) {
            for value in [0x5A5A_5A5A, 0xA5A5_A5A5] {
                let value =
                    if matches!(offset, 0x118 | 0x11C) { value & 0x03FF_03FF } else { value };
                card.set(offset, value);
                let expected = kept(offset).map_or(!0, |mask| value & mask);
                assert_eq!(card.get(offset), expected, "{offset:#x}");
            }
        }
        assert_eq!(commands.map(|offset| card.get(offset)), [!0; 5]);
    });
}

#[test]
fn odd_addresses_and_bytes_outside_the_lfb_do_nothing_and_read_all_ones() {
    started(|card| {
        card.set(COLOR0, 0x1122_3344);
        let odd = [
            (1, Width::Half, 0xFFFF),
            (3, Width::Half, 0xFFFF),
            (1, Width::Word, !0),
            (3, Width::Word, !0),
        ];
        let bytes = [(0, Width::Byte, 0xFF), (2, Width::Byte, 0xFF)];
        for (base, accesses) in
            [(COLOR0, &odd[..]), (LFB_BASE, &odd), (COLOR0, &bytes), (TEXTURE_BASE, &bytes)]
        {
            for &(offset, width, ones) in accesses {
                card.write(base + offset, width, 0x7777_7777);
                assert_eq!(card.read(base + offset, width).0, ones);
            }
        }
        assert_eq!([card.get(COLOR0), card.get(COLOR1), card.get(LFB_BASE)], [0x1122_3344, 0, 0]);
    });
}

#[test]
fn half_a_register_is_read_alone_but_written_with_zeros() {
    started(|card| {
        card.set(COLOR0, 0x1122_3344);
        assert_eq!([0, 2].map(|half| card.read(COLOR0 + half, Width::Half).0), [0x3344, 0x1122]);
        card.write(COLOR0, Width::Half, 0xEEEE_ABCD);
        assert_eq!(card.get(COLOR0), 0x0000_ABCD);
        card.write(COLOR0 + 2, Width::Half, 0x5566);
        assert_eq!(card.get(COLOR0), 0x5566_0000);
    });
}

#[test]
fn a_word_across_two_registers_is_two_halves() {
    started(|card| {
        card.set(COLOR0 + 2, 0x1122_3344);
        assert_eq!([card.get(COLOR0), card.get(COLOR1)], [0x3344_0000, 0x1122]);
        assert_eq!(card.get(COLOR0 + 2), 0x1122_3344);
    });
}

#[test]
fn texture_space_reads_all_ones() {
    started(|card| {
        card.set(0x80_0000, 0);
        assert_eq!([0x80_0000, 0xC0_0000, 0xFF_FFFC].map(|address| card.get(address)), [!0; 3]);
    });
}

#[test]
fn registers_have_256_aliases_and_reads_ignore_the_chip() {
    started(|card| {
        for alias in 0..256 {
            card.set(alias << 14 | COLOR0, alias + 1);
            assert_eq!(card.get((255 - alias) << 14 | (alias % 16) << 10 | COLOR0), alias + 1);
        }
    });
}

#[test]
fn a_write_reaches_the_fbi_if_it_or_no_chip_is_selected() {
    started(|card| {
        for chips in 0..16 {
            card.set(COLOR0, 0);
            card.set(chips << 10 | COLOR0, 1);
            assert_eq!(card.get(COLOR0) == 1, chips == 0 || chips & 1 == 1, "chips {chips:04b}");
        }
    });
}

#[test]
fn commands_act_whatever_chip_is_selected() {
    const TMU2: u32 = 1 << 13;
    started(|card| {
        card.rectangle(0..1, 0..1);
        card.cover([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]);
        card.set(TMU2 | NOP_CMD, 1);
        for command in [TRIANGLE_CMD, FTRIANGLE_CMD, FASTFILL_CMD, SWAPBUFFER_CMD] {
            card.set(TMU2 | command, 0);
        }
        assert_eq!(card.counters(), [2, 0, 0, 0, 2 + 64 * 64]);
        assert_eq!(card.status(11, 10), 1);
    });
}

#[test]
fn bytes_are_reversed_only_with_address_bit_20_and_the_init_bit() {
    started(|card| {
        for (enabled, alias, expected) in [
            (false, REVERSE, 0x1122_3344),
            (true, 0, 0x1122_3344),
            (true, REMAP, 0x1122_3344),
            (true, REVERSE, 0x4433_2211),
        ] {
            card.switch(FBI_INIT0, 1 << 3, enabled);
            card.set(alias | COLOR0, 0x1122_3344);
            assert_eq!(card.get(REVERSE | COLOR0), expected);
        }
    });
}

/// Glide 2.1 switches both on, and writes plain floats in the alternate map.
#[test]
fn floats_follow_byte_reversal_and_the_alternate_map_each_by_its_own_bit() {
    started(|card| {
        for (case, green) in (0..32).zip(1u8..) {
            let [reverses, remaps, bit_20, bit_21, waits] = [1, 2, 4, 8, 16].map(|b| case & b != 0);
            card.switch(FBI_INIT0, 1 << 3, reverses);
            card.switch(FBI_INIT3, 1, remaps);
            if waits {
                card.set(SWAPBUFFER_CMD, 1);
            }
            let start_g = if remaps && bit_21 { 0x0AC } else { 0x0A4 };
            let float = f32::from(green).to_bits();
            card.set(
                start_g + REVERSE * u32::from(bit_20) + REMAP * u32::from(bit_21),
                if reverses && bit_20 { float.swap_bytes() } else { float },
            );
            assert_eq!(card.shade(), u32::from(green) << 8, "case {case:#07b}");
        }
    });
}

#[test]
fn the_alternate_map_keeps_each_parameter_together() {
    let state_after = |card: &mut Card, fresh: &[u8], address, value| {
        card.load_state(fresh).unwrap();
        card.set(address, value);
        card.save_state()
    };
    // The map lies in front of the renderers, and states are slow to compare.
    let card = &mut Card::new(&Default::default()).unwrap();
    card.start_up(64, 64);
    card.switch(FBI_INIT3, 1, true);
    let fresh = card.save_state();
    for (first, value) in [(0x020, 0x1234), (0x0A0, 1.5f32.to_bits())] {
        for (parameter, term) in (0..24).map(|i| (i / 3, i % 3)) {
            let alternate =
                state_after(card, &fresh, REMAP | (first + 12 * parameter + 4 * term), value);
            let usual = state_after(card, &fresh, first + 4 * parameter + 32 * term, value);
            assert!(alternate == usual && usual != fresh, "parameter {parameter}, term {term}");
        }
    }
}

#[test]
fn the_alternate_map_needs_address_bit_21_and_the_init_bit() {
    started(|card| {
        // 0x02C is startZ in the usual map and startG in the alternate one.
        for (enabled, alias, expected) in [(false, REMAP, 0), (true, 0, 0), (true, REMAP, 0x5500)] {
            card.switch(FBI_INIT3, 1, enabled);
            card.set(alias | 0x02C, 0x55 << 12);
            assert_eq!(card.shade(), expected);
        }
        card.set(REMAP | COLOR1, 7);
        assert_eq!(card.get(COLOR1), 7, "other offsets keep their meaning");
    });
}
