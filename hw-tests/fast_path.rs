//! What leaves the fast path, drains the queue or evicts a texture is counted under its cause.

use sst1::statistics::Statistics;
use sst1::{Backend, Options};

use crate::probe::*;

/// Expects just these counts of detours, drains and evictions from `test`, which starts with a
/// textured triangle in the queue. With one thread they do not depend on timing.
#[track_caller]
fn assert_counts(expected: &[(&str, u64)], test: impl Fn(&mut Card)) {
    assert_counts_with("", expected, test);
}

#[track_caller]
fn assert_counts_with(options: &str, expected: &[(&str, u64)], test: impl Fn(&mut Card)) {
    for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
        let options: Options = format!("backend={backend} threads=1 {options}").parse().unwrap();
        let card = &mut Card::new(&options).unwrap();
        card.start_up(64, 64);
        card.mode(FbzMode::WRITE_COLOR);
        card.set(
            FBZ_COLOR_PATH,
            FbzColorPath::TEXTURE.with_other_color(OtherSource::Texture).bits(),
        );
        card.texture(plain_texture(TexelFormat::Rgb565), levels(0, 0));
        triangle(card);
        test(card);

        let Statistics { detours, drains, evictions, .. } = card.statistics();
        let mut counts = Vec::new();
        for (kind, named) in [
            ("detour", Vec::from_iter(detours.named())),
            ("drain", Vec::from_iter(drains.named())),
            ("eviction", Vec::from_iter(evictions.named())),
        ] {
            let raised = named.into_iter().filter(|&(_, count)| count > 0);
            counts.extend(raised.map(|(cause, count)| (format!("{kind} {cause}"), count)));
        }
        let counts: Vec<_> = counts.iter().map(|(name, count)| (name.as_str(), *count)).collect();
        assert_eq!(counts, expected, "{backend}");
    }
}

fn triangle(card: &mut Card) {
    card.cover([[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]]);
}

#[test]
fn what_games_do_in_a_frame_is_queued_and_waits_for_nothing() {
    assert_counts(&[], |card| {
        card.set(FASTFILL_CMD, 0);
        card.set(TEXTURE_BASE, 1);
        triangle(card);
        card.set(LFB_BASE, 1);
        card.write(LFB_BASE + 1, Width::Byte, 1);
        card.set(LFB_MODE, LfbMode::PIPELINE.bits());
        card.set(LFB_BASE, 1);
        card.clip(5..5, 0..9);
        card.set(FASTFILL_CMD, 0);
        card.get(STATUS);
        let queued = card.statistics().queued;
        assert_eq!([queued.triangles, queued.fills, queued.lfb_pixels], [2, 1, 2]);
    });
}

#[test]
fn a_flipped_clip_rectangle_keeps_an_overhanging_triangle_in_the_queue() {
    assert_counts(&[], |card| {
        card.mode(FbzMode::WRITE_COLOR | FbzMode::CLIP | FbzMode::FLIP_Y);
        card.rectangle(-9..99, -9..1999);
    });
}

#[test]
fn samples_that_wrap_round_are_queued() {
    // Only the card's own pixels leave the queue.
    for options in ["", "scale=2", "scale=3 color=24"] {
        assert_counts_with(options, &[("detour overhang", 1), ("drain detour", 3)], |card| {
            card.mode(FbzMode::WRITE_COLOR | FbzMode::FLIP_Y);
            card.cover([[0.0, -1100.0], [9.0, -1100.0], [0.0, 900.0]]);
        });
    }
}

#[test]
fn commands_that_overhang() {
    // The bands take whatever stays in its buffer, and any fill.
    assert_counts(&[], |card| {
        card.rectangle(-2..66, 1..63);
        card.clip(0..66, 0..66);
        card.set(FASTFILL_CMD, 0);
    });
    assert_counts(&[("detour overhang", 3), ("drain detour", 2)], |card| {
        card.cover([[0.0, 64.0], [6.0, 64.0], [0.0, 68.0]]);
        card.set(LFB_MODE, LfbMode::PIPELINE.bits());
        card.set(lfb_address(64, 0), 1);
    });
    assert_counts(&[("drain overhang", 1)], |card| card.set(lfb_address(64, 0), 1));
}

#[test]
fn a_rotating_stipple_is_queued() {
    assert_counts(&[], |card| {
        card.set(STIPPLE, 0x5555_5555);
        triangle(card);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::STIPPLE);
        triangle(card);
    });
}

#[test]
fn buffers_that_keep_moving() {
    // The bands follow 16 moves, of which starting up was one.
    assert_counts(&[("detour layout", 5), ("drain detour", 1), ("drain layout", 15)], |card| {
        for pages in 10..30 {
            card.lay_out(1, pages, FbiInit2::empty());
            triangle(card);
        }
    });
}

#[test]
fn reads_and_the_host_wait_once() {
    type Wait = fn(&mut Card);
    let waits: [(&str, Wait); 5] = [
        ("drain lfb_read", |card| _ = card.get(LFB_BASE)),
        ("drain counters", |card| _ = card.get(FBI_PIXELS_OUT)),
        ("drain counters", |card| card.set(NOP_CMD, 1)),
        ("drain host", |card| _ = card.save_state()),
        ("drain host", Card::finish),
    ];
    for (cause, wait) in waits {
        assert_counts(&[(cause, 1)], |card| (0..2).for_each(|_| wait(card)));
    }
}

#[test]
fn downloads_into_a_large_texture_in_use() {
    // The credit pays for 64 copies of it.
    assert_counts(&[("drain texture", 6)], |card| {
        for _ in 0..70 {
            card.set(TEXTURE_BASE, 1);
            triangle(card);
        }
    });
}

#[test]
fn large_textures_for_small_triangles() {
    // The credit pays for decoding 64. The first one stays in use between the others.
    assert_counts(&[("detour texture", 6)], |card| {
        for base in (1..70).flat_map(|base| [base, 0]) {
            card.set(TEX_BASE_ADDR, base);
            triangle(card);
        }
    });
}

#[test]
fn too_many_textures_push_the_older_half_out() {
    assert_counts(&[("eviction number", 2048)], |card| {
        card.set(T_LOD, levels(8, 8).bits());
        for base in 0..4096 {
            card.set(SWAPBUFFER_CMD, 0);
            card.set(TEX_BASE_ADDR, base);
            triangle(card);
        }
    });
}
