//! The suites. Each leans on one part of the vector renderer.

use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::{Gamma, Options};

use super::compare::{hold_equal, rivals};
use super::enhanced::hold_enhanced;
use super::guest::Guest;
use super::route::Route::{self, *};
use super::seeds;
use super::shapes::{DEPTHS, Depth, SHAPES, Shape};
use sst1::driver::{Driver, Vertex};

pub const SANE: &[Depth] = &[Depth::Sane];
const SMALL: &[Shape] = &[Shape::Small];

/// Runs a suite under the name of its test. Every third seed is also run enhanced.
pub fn suite(route: Route, write: impl Fn(&mut Guest)) {
    let thread = std::thread::current();
    let name = thread.name().unwrap().rsplit(':').next().unwrap();
    let first_turn = u64::from(crc32fast::hash(name.as_bytes()));
    for seed in seeds(3) {
        let mut guest = Guest::new(name, seed);
        write(&mut guest);
        let mut rivals: Vec<_> = rivals(&guest.options, seed).collect();
        if seed % 3 == 2 {
            // Many threads make the bands thinner.
            let mut crowded = rivals[rivals.len() - 1].clone();
            crowded.threads = std::num::NonZeroUsize::new(12);
            rivals.push(crowded);
        }
        let name = format!("{name} seed {seed}");
        route.check(&name, &guest.records, &hold_equal(&name, &guest.records, &rivals));
        if (first_turn + seed).is_multiple_of(3) {
            // The reference renderer takes as many times as long as there are samples.
            let largest_scale = if guest.size[0] > 128 { 2 } else { Options::MAX_SCALE };
            hold_enhanced(&name, &mut guest, first_turn + seed, largest_scale);
        }
    }
}

/// Scenes of several steps. In each, `change` comes before a few triangles.
fn steps(guest: &mut Guest, shapes: &[Shape], depths: &[Depth], change: impl Fn(&mut Guest)) {
    guest.scenes(10, |guest| {
        for _ in 0..12 {
            change(guest);
            let count = 1 + guest.below(6);
            guest.triangles(count, shapes, depths);
        }
    });
}

/// Declares suites that are just [`steps`].
macro_rules! steps {
    ($($name:ident: $route:expr, $shapes:expr, $depths:expr, $change:expr;)*) => {$(
        #[test]
        fn $name() {
            suite($route, |guest| steps(guest, $shapes, $depths, $change));
        }
    )*};
}

fn textured(guest: &mut Guest) {
    guest.show_texture();
    if guest.one_in(3) { guest.any_textures() } else { guest.glide_textures() }
}

fn either_state(guest: &mut Guest) {
    if guest.one_in(2) { guest.any_state() } else { guest.mutated_state() }
}

fn sometimes_unclipped(guest: &mut Guest) {
    let clip = !guest.sometimes(3, !0);
    guest.replace(FBZ_MODE, FbzMode::CLIP.bits(), clip);
}

fn lfb_accesses(guest: &mut Guest, pipelined: bool) {
    either_state(guest);
    for _ in 0..2 {
        guest.change_lfb_mode(pipelined);
        guest.write_lfb();
    }
    if guest.one_in(3) {
        guest.read_lfb();
    }
}

steps! {
    glide_states: Fast, SHAPES, SANE, Guest::glide_state;
    mutated_glide_states: Mixed, SHAPES, SANE, Guest::mutated_state;
    any_states: Mixed, SHAPES, SANE, Guest::any_state;
    any_states_at_any_depth: Mixed, SHAPES, DEPTHS, either_state;
    one_change_at_a_time: Mixed, SMALL, SANE, |guest| match guest.below(8) {
        0 => guest.glide_state(),
        1 => guest.change_constants(),
        _ => guest.mutate(),
    };

    spans_in_any_state: Mixed, &[Shape::Span], DEPTHS, Guest::any_state;
    thin_and_aligned_triangles: Fast, &[Shape::Thin, Shape::Aligned, Shape::Empty], SANE, Guest::glide_state;
    far_vertices: Fast, &[Shape::Far, Shape::Small], DEPTHS, Guest::glide_state;
    clip_rectangles: Mixed, SHAPES, SANE, |guest| {
        guest.glide_state();
        guest.change_clip();
    };
    no_clipping: Through(|run| run.detours.overhang), SHAPES, SANE, |guest| {
        either_state(guest);
        guest.replace(FBZ_MODE, FbzMode::CLIP.bits(), 0);
    };
    flipped_rows: Through(|run| run.detours.overhang), SHAPES, SANE, |guest| {
        either_state(guest);
        guest.change_flip_row();
        sometimes_unclipped(guest);
        let rows = guest.pick(&[guest.size[1], 1023]);
        guest.clip(0..guest.size[0], 0..rows);
    };
    overhanging_by_whole_rows: Through(|run| run.detours.overhang), &[Shape::Small], SANE, |guest| {
        either_state(guest);
        let (stipple, flags) = (guest.bits(), guest.bits());
        guest.set(STIPPLE, stipple);
        guest.replace(FBZ_MODE, (FbzMode::STIPPLE | FbzMode::FLIP_Y | FbzMode::CLIP).bits(), flags);
        let [right, bottom] = [guest.below(400), guest.below(300)];
        guest.clip(right / 9..right, bottom / 9..bottom);
        if guest.one_in(4) {
            guest.set(FASTFILL_CMD, 0);
        }
        let corners = [(); 3].map(|()| Vertex {
            x: guest.between(-200.0, 350.0),
            y: guest.between(-60.0, 160.0),
            parameters: [250.0, 250.0, 250.0, 65000.0, 250.0, 90.0, 90.0, 1.0].map(|most| guest.between(0.1, most)),
        });
        guest.triangle(corners);
    };
    flipped_clip_rectangles: Mixed, SHAPES, SANE, |guest| {
        guest.glide_state();
        guest.replace(FBZ_MODE, FbzMode::FLIP_Y.bits(), !0);
        guest.change_clip();
        guest.interlude();
    };
    stipples: Fast, SHAPES, SANE, |guest| {
        guest.glide_state();
        let (stipple, flags) = (guest.color(), guest.bits());
        guest.replace(FBZ_MODE, (FbzMode::STIPPLE | FbzMode::STIPPLE_PATTERN).bits(), flags);
        if guest.one_in(2) {
            guest.set(STIPPLE, stipple);
        }
    };

    w_near_one: Fast, SMALL, &[Depth::One, Depth::NearOne], textured;
    w_above_one: Fast, SMALL, &[Depth::AboveOne, Depth::Sane], textured;
    w_tiny: Fast, SMALL, &[Depth::Tiny], textured;
    w_zero_and_negative: Fast, SMALL, &[Depth::Zero, Depth::Negative], textured;
    wild_coordinates: Fast, SMALL, &[Depth::Wild], textured;
    wild_parameters: Mixed, SMALL, &[Depth::Wild], either_state;
    w_for_depth_and_fog: Fast, SMALL, DEPTHS, |guest| {
        guest.glide_state();
        guest.replace(FBZ_MODE, (FbzMode::DEPTH_FROM_W | FbzMode::WRITE_AUX).bits(), !0);
        guest.set(FOG_MODE, 1);
        guest.change_fog_table();
    };

    texel_formats: Fast, SMALL, SANE, |guest| {
        let format = guest.below(16);
        guest.choose_textures(2, Some(format));
        textured(guest);
    };
    texture_combiners: Fast, SMALL, SANE, |guest| {
        guest.show_texture();
        guest.any_textures();
    };
    levels_of_detail: Fast, SHAPES, DEPTHS, |guest| {
        textured(guest);
        guest.show_lod();
    };
    texturing_off_and_the_report: Mixed, SMALL, SANE, |guest| {
        guest.mutated_state();
        let (off, report) = (guest.sometimes(3, !0), guest.sometimes(3, !0));
        guest.replace(FBI_INIT3, FbiInit3::TEXTURING_OFF.bits(), off);
        guest.set(TREX_INIT1, report);
    };

    fast_fills: Mixed, SHAPES, SANE, |guest| {
        either_state(guest);
        guest.fill();
    };
    direct_lfb_writes: Mixed, SHAPES, SANE, |guest| lfb_accesses(guest, false);
    pipelined_lfb_writes: Through(|run| run.queued.lfb_pixels), SHAPES, SANE, |guest| lfb_accesses(guest, true);
    lfb_bytes: Mixed, SHAPES, SANE, |guest| {
        either_state(guest);
        let target_and_flip = guest.bits() & 0x20F0;
        guest.set(LFB_MODE, target_and_flip);
        (0..3).for_each(|_| guest.write_lfb());
    };
    layout_changes: Through(|run| run.drains.layout), SHAPES, SANE, |guest| {
        either_state(guest);
        sometimes_unclipped(guest);
        guest.interlude();
        if guest.one_in(3) {
            guest.change_layout();
        }
    };
    triple_buffering: Mixed, SHAPES, SANE, |guest| {
        let triple = !guest.sometimes(12, !0);
        if (guest.last(FBI_INIT2) ^ triple) & FbiInit2::TRIPLE_BUFFER.bits() != 0 {
            guest.replace(FBI_INIT2, FbiInit2::TRIPLE_BUFFER.bits(), triple);
        }
        either_state(guest);
        guest.interlude();
    };
}

/// What a renderer keeps of a texture must follow its texels and tables.
#[test]
fn changes_to_textures_in_use() {
    suite(Fast, |guest| {
        for format in [None, Some(5), Some(14), Some(1), Some(9)] {
            guest.choose_textures(3, format);
            guest.scenes(2, |guest| {
                textured(guest);
                for _ in 0..20 {
                    match guest.below(4) {
                        0 => guest.change_color_tables(),
                        1 => textured(guest),
                        _ => guest.change_texels(),
                    }
                    guest.triangles(4, SMALL, SANE);
                }
            });
        }
    });
}

#[test]
fn hundreds_of_textures() {
    suite(Fast, |guest| {
        guest.choose_textures(300, None);
        guest.scenes(3, |guest| {
            for _ in 0..200 {
                textured(guest);
                guest.triangles(1, &[Shape::Aligned], SANE);
            }
        });
    });
}

/// Triangles of one state that cover each other must land in order.
#[test]
fn overlapping_triangles() {
    suite(Mixed, |guest| {
        let size = guest.size;
        guest.scenes(16, |guest| {
            either_state(guest);
            guest.size = guest.pick(&[[4, 4], [12, 40], size]);
            guest.triangles(100, &[Shape::Tiny, Shape::Tiny, Shape::Aligned], SANE);
            guest.size = size;
        });
    });
}

/// Enough between two reads to fill several batches.
#[test]
fn crowds() {
    suite(Fast, |guest| {
        guest.scenes(2, |guest| {
            for _ in 0..100 {
                guest.glide_state();
                match guest.below(20) {
                    0 => guest.change_texels(),
                    1 => guest.change_color_tables(),
                    2 => guest.change_fog_table(),
                    _ => {}
                }
                let count = guest.below(120);
                guest.triangles(count, &[Shape::Tiny, Shape::Tiny, Shape::Empty], DEPTHS);
            }
        });
    });
}

/// Enough pixels, in enough bands, for every thread.
#[test]
fn a_full_size_picture() {
    suite(Mixed, |guest| {
        guest.size = guest.pick(&[[640, 480], [512, 384], [800, 600]]);
        guest.start_up(guest.size[0], guest.size[1]);
        guest.scenes(1, |guest| {
            for _ in 0..40 {
                guest.mutated_state();
                guest.triangles(20, SHAPES, SANE);
                guest.interlude();
            }
        });
    });
}

#[test]
fn scan_out_with_gamma_and_filter() {
    for filter in [sst1::Filter::Off, sst1::Filter::Clean, sst1::Filter::Card] {
        suite(Fast, |guest| {
            guest.options.filter = filter;
            guest.options.gamma = guest.pick(&[Gamma::Game, Gamma::Game, Gamma::Value(1.3)]);
            guest.scenes(8, |guest| {
                guest.glide_state();
                guest.triangles(4, &[Shape::Large], SANE);
                let (width, thresholds) = (1 + guest.below(128), guest.color());
                guest.replace(VIDEO_DIMENSIONS, 0x3FF, width);
                let thresholds = guest.pick(&[0x08_0408, thresholds]);
                guest.set(MAX_RGB_DELTA, thresholds);
                for _ in 0..guest.below(40) {
                    guest.set_any(CLUT_DATA);
                }
            });
        });
    }
}
