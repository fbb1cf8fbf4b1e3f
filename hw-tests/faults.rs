//! Symptoms that players know from other emulators, each with what must hold to be rid of it.
//!
//! Games that run too fast are in `video::swaps`, wrong brightness in `video::gamma`, and broken
//! saved states and fast paths in `random`.

use crate::probe::*;

#[test]
fn last_column_black() {
    started(|card| {
        card.start_up(640, 480);
        card.iterate(!0);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::CLIP);
        card.rectangle(600..700, 0..1);
        assert_eq!([card.pixel(639, 0), card.pixel(640, 0)], [0xFFFF, 0]);
    });
}

#[test]
fn smeared_hud_and_striped_menus() {
    started(|card| {
        card.wipe(Buffer::Front, !0, 0);
        card.write(lfb_address(0, 0), Width::Half, 0x1111);
        card.write(lfb_address(3, 0), Width::Half, 0x2222);
        card.set(lfb_address(5, 0), 0x4444_3333);
        assert_eq!(card.row(0), [0x1111, 0xFFFF, 0xFFFF, 0x2222, 0xFFFF, 0x3333, 0x4444, 0xFFFF]);
        assert_eq!(card.get(lfb_address(5, 0)), 0x4444_3333);
    });
}

/// Every code of every field of up to four bits, and the extremes of the wider ones.
#[test]
fn the_emulator_quits_on_a_reserved_value() {
    expect_detours(&["layout", "overhang"]);
    textured("board=12mb", |card| {
        for register in ALL {
            let usual = |card: &mut Card| {
                card.start_up(64, 64);
                card.set(FBZ_COLOR_PATH, 0x0800_0005);
                card.set(FBZ_MODE, 0x701);
            };
            let codes = register.fields.iter().flat_map(|field| {
                let greatest = u32::MAX >> (31 - (field.high - field.low));
                (0..greatest.min(15)).chain([greatest]).map(|code| code << field.low)
            });
            for value in codes.chain([!0]) {
                usual(card);
                card.set(register.offset, value);
                card.set(TEXTURE_BASE, !0);
                card.set(LFB_BASE, !0);
                card.get(LFB_BASE);
                card.rectangle(0..5, 0..5);
            }
            card.set(register.offset, 0);
            usual(card);
        }
        card.wipe(Buffer::Front, 0xFF_0000, 0);
        assert_eq!(card.frame().pixels, [0xF800; 64 * 64], "the card still works");
    });
}

#[test]
fn black_screen_after_the_game_exits() {
    let exits: [fn(&mut Card); 3] =
        [|card| card.switch(FBI_INIT0, 1, false), |card| card.config_write(0xE0, 0), Card::reset];
    for exit in exits {
        powered_on("", |card| {
            assert!(!card.display().active);
            card.start_up(64, 64);
            card.set(SWAPBUFFER_CMD, 1);
            let before = card.display();
            exit(card);
            let after = card.display();
            assert!(before.active && !after.active && before.changes != after.changes);
        });
    }
}

#[test]
fn broken_transparency() {
    started(|card| {
        // Half-bright grey, fogged to black, scales the white behind it by its colour before fog.
        card.wipe(Buffer::Front, !0, 0);
        card.iterate(0xFF7F_7F7F);
        card.set(FOG_MODE, 9);
        card.set(ALPHA_MODE, 0xF410);
        assert_eq!(card.shade(), 0x7F_7F_7F);
    });
}

#[test]
fn green_boxes_round_additive_sprites() {
    started(|card| {
        card.wipe(Buffer::Front, !0, 0);
        card.set(ALPHA_MODE, 0x4410);
        assert_eq!(card.shade(), 0xFF_FF_FF, "black added to white");
    });
}

#[test]
fn scrambled_textures() {
    textured("", |card| {
        card.set(T_LOD, levels(2, 2).bits());
        let formats = [(TexelFormat::Intensity8, 0x11), (TexelFormat::AlphaIntensity88, 0x22)];
        for (format, texel) in formats {
            card.set(TEXTURE_MODE, plain_texture(format).bits());
            card.download(0, (levels(2, 2), format), 2, |_, _| texel);
        }
        for (format, texel) in formats {
            card.set(TEXTURE_MODE, plain_texture(format).bits());
            assert_eq!(card.sample(100.0, 100.0) & 0xFF, texel);
        }
    });
}

#[test]
fn missing_polygons() {
    started(|card| {
        card.iterate(!0);
        for (register, x) in (0x200..=0x230).step_by(4).zip(0..) {
            let value = if register < H_SYNC { card.get(register) } else { 0 };
            // Two swaps leave the front where it was. The value for fbiInit0 resets the FIFO.
            card.set(SWAPBUFFER_CMD, 1);
            card.set(SWAPBUFFER_CMD, 1);
            card.rectangle(x..x + 1, 0..1);
            let value = if register == FBI_INIT0 { value | 4 } else { value };
            assert_eq!(card.write(register, Width::Word, value), 0);
            assert_eq!(card.status(30, 28), 0);
        }
        assert_eq!(card.sketch(14, 0..1), ["#############."]);
    });
}

#[test]
fn hang_at_start() {
    let syncs = [0, 1, 1 << 16, 1 << 16 | 1, 523 << 16, 523 << 16 | 2, 4095, !0];
    started(|card| {
        for (h_sync, v_sync) in syncs.into_iter().flat_map(|h| syncs.map(|v| (h, v))) {
            card.set(H_SYNC, h_sync);
            card.set(V_SYNC, v_sync);
            card.retrace();
            let frame = card.next_event().unwrap();
            assert!(
                (4_999_999..=50_000_000).contains(&frame),
                "{h_sync:#x}, {v_sync:#x}: {frame} ns"
            );
            assert_eq!(card.status(6, 6), 0);
            card.advance(frame - 2);
            assert_eq!(card.status(6, 6), 1, "{h_sync:#x}, {v_sync:#x}");
        }
    });
}

/// Glide waits for the beam to be on lines 10 to 100, whether a poll takes 30 ns or a millisecond.
#[test]
fn polls_that_never_end() {
    started(|card| {
        for poll_ns in [30, 1000, 33_333, 1_000_000] {
            card.retrace();
            let found = (0..17_000_000 / poll_ns).any(|_| {
                card.advance(poll_ns);
                card.status(6, 6) == 1 && (10..100).contains(&card.get(V_RETRACE))
            });
            assert!(found, "{poll_ns} ns");
        }
    });
}

#[test]
fn garbage_on_the_first_frame() {
    let assert_blank = |card: &mut Card| {
        card.start_up(640, 480);
        assert_eq!(card.frame().pixels, vec![0; 640 * 480]);
        assert_eq!([card.stored(Buffer::Back, 9, 9), card.aux(9, 9)], [0, 0]);
        card.set(FBZ_COLOR_PATH, 0x0800_0005);
        card.texture(plain_texture(TexelFormat::Argb4444), levels(0, 0));
        assert_eq!(card.shade(), 0);
    };
    powered_on("", |card| {
        assert_blank(card);
        card.wipe(Buffer::Front, !0, !0);
        card.wipe(Buffer::Back, !0, !0);
        card.set(TEXTURE_BASE, !0);
        card.reset();
        assert_blank(card);
    });
}
