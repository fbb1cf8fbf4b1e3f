//! Suites that go past the sizes of the vector renderer's caches and queues, and that look at the
//! picture while drawing is under way.

use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Record};

use super::compare::LOOK_NS;
use super::guest::Guest;
use super::route::Route::*;
use super::shapes::{DEPTHS, Shape};
use super::suites::{SANE, suite};
use sst1::driver::{Driver, LOCAL, lfb_address, texture_address};

impl Guest {
    /// Shows a filtered texture of this format code, with every level from `largest` down.
    fn show_mipmap(&mut self, format: u32, largest: u32) {
        self.show_texture();
        let mode = TextureMode::from(format << 8 | 7).with_color_combiner(LOCAL);
        self.set(TEXTURE_MODE, mode.with_alpha_combiner(LOCAL).bits());
        self.set(T_LOD, TextureLod::empty().with_minimum(4 * largest).with_maximum(32).bits());
        self.set(TEX_BASE_ADDR, 0);
    }

    fn one_triangle(&mut self) {
        self.triangles(1, &[Shape::Aligned], SANE);
    }

    /// Has the host scan the picture out.
    fn look(&mut self) {
        self.access(Record::new(Op::Time, 0, LOOK_NS));
    }
}

#[test]
fn a_new_palette_for_every_triangle() {
    suite(Fast, |guest| {
        guest.scenes(8, |guest| {
            let format = guest.pick(&[5, 14, 1, 9]);
            guest.show_mipmap(format, 0);
            for _ in 0..100 {
                guest.change_color_tables();
                if guest.one_in(10) {
                    guest.set_any(TEXTURE_BASE);
                }
                guest.one_triangle();
            }
        });
    });
}

#[test]
fn spans_without_mipmaps() {
    suite(Fast, |guest| {
        guest.scenes(40, |guest| {
            let (format, level) = (guest.pick(&[3, 5, 10, 12]), guest.rng.u32(2..6));
            guest.show_mipmap(format, level);
            let lod = TextureLod::empty().with_minimum(4 * level).with_maximum(4 * level);
            guest.set(T_LOD, lod.bits());
            guest.triangles(20, &[Shape::Span], DEPTHS);
        });
    });
}

#[test]
fn a_download_into_a_large_texture_for_every_triangle() {
    suite(Through(|run| run.drains.texture), |guest| {
        guest.scenes(4, |guest| {
            let format = guest.pick(&[3, 5, 10, 12]);
            guest.show_mipmap(format, 0);
            for _ in 0..80 {
                // The small levels are the ones that a triangle is sure to meet.
                let level = guest.rng.u32(4..=8);
                (0..4).for_each(|row| guest.set_any(texture_address(0, level, row, 0)));
                guest.one_triangle();
            }
        });
    });
}

#[test]
fn thousands_of_small_textures() {
    suite(Through(|run| run.evictions.number), |guest| {
        guest.show_mipmap(12, 6);
        guest.scenes(5, |guest| {
            guest.show_texture();
            for _ in 0..1200 {
                let base = guest.below(20_000);
                guest.set(TEX_BASE_ADDR, base);
                guest.triangles(1, &[Shape::Tiny], SANE);
            }
        });
    });
}

#[test]
fn more_large_textures_than_fit_in_one_frame() {
    suite(Through(|run| run.evictions.memory.min(run.detours.texture)), |guest| {
        guest.scenes(1, |guest| {
            guest.show_mipmap(10, 0);
            for _ in 0..150 {
                let base = guest.below(100);
                guest.set(TEX_BASE_ADDR, 16 * base);
                guest.one_triangle();
            }
        });
    });
}

#[test]
fn textures_that_are_not_worth_decoding() {
    suite(Through(|run| run.detours.texture), |guest| {
        guest.scenes(8, |guest| {
            for step in 0..100 {
                let format = guest.below(16);
                guest.show_mipmap(format, 0);
                if step % 4 == 0 {
                    let (mode, lod) = (guest.bits(), guest.bits() & 0xFC_0FC0);
                    guest.set(TEXTURE_MODE, mode);
                    guest.set(T_LOD, lod);
                    guest.change_clip();
                }
                guest.set_any(TEX_BASE_ADDR);
                if step % 3 == 0 {
                    let level = guest.rng.u32(2..=8);
                    (0..8).for_each(|row| guest.set_any(texture_address(0, level, row, 0)));
                }
                guest.triangles(1, &[Shape::Aligned, Shape::Tiny], DEPTHS);
            }
        });
    });
}

/// A state counts towards a batch's size even if it draws nothing.
#[test]
fn more_states_than_a_batch_can_name_for_pixels_that_are_stippled_away() {
    suite(Fast, |guest| {
        guest.scenes(1, |guest| {
            let stipple = FbzMode::STIPPLE | FbzMode::STIPPLE_PATTERN;
            guest.set(FBZ_MODE, (FbzMode::WRITE_COLOR | stipple).bits());
            guest.set(STIPPLE, 0xFF00);
            guest.set(
                FBZ_COLOR_PATH,
                FbzColorPath::LOCAL_IS_COLOR0.with_color_combiner(LOCAL).bits(),
            );
            guest.set(LFB_MODE, LfbMode::PIPELINE.with_write_target(Buffer::Back).bits());
            for (count, row) in [(66_000, 0), (1, 1)] {
                for _ in 0..count {
                    guest.set_any(COLOR0);
                    guest.set(lfb_address(0, row), 0);
                }
            }
        });
    });
}

/// In one batch, more tiles and more states wait to be shaded than a band has room for.
#[test]
fn a_long_backlog() {
    suite(Fast, |guest| {
        let mode = (FbzMode::CLIP | FbzMode::WRITE_COLOR).with_target(Buffer::Back);
        guest.scenes(1, |guest| {
            guest.set(FBZ_MODE, mode.bits());
            for (shape, count) in [(Shape::Large, 700), (Shape::Aligned, 3000)] {
                for _ in 0..count {
                    let blends = !guest.sometimes(20, !0);
                    guest.set(ALPHA_MODE, 0x5110 & blends);
                    guest.set_any(COLOR0);
                    guest.triangles(1, &[shape], SANE);
                }
            }
        });
    });
}

#[test]
fn thousands_of_modes() {
    suite(Mixed, |guest| {
        guest.choose_textures(2, None);
        guest.scenes(4, |guest| {
            for step in 0..600 {
                if step % 20 == 0 {
                    guest.any_state();
                }
                guest.set_any(FBZ_COLOR_PATH);
                guest.triangles(1, &[Shape::Tiny], SANE);
            }
        });
    });
}

#[test]
fn more_batches_than_can_be_under_way() {
    suite(Fast, |guest| {
        guest.scenes(1, |guest| {
            guest.set(FBZ_MODE, 0x4701);
            guest.set(ALPHA_MODE, 0x6610);
            guest.triangles(55_000, &[Shape::Tiny], SANE);
        });
    });
}

/// Scan-out waits only for what is drawn into the displayed buffer, and must miss none of that.
#[test]
fn scan_out_in_the_middle_of_frames() {
    suite(Mixed, |guest| {
        guest.scenes(4, |guest| {
            for _ in 0..12 {
                guest.glide_state();
                let front = guest.sometimes(3, 1 << 14);
                guest.set(FBZ_MODE, guest.last(FBZ_MODE) ^ front);
                guest.triangles(8, &[Shape::Large], SANE);
                guest.look();
                guest.interlude();
                guest.look();
            }
        });
    });
}

/// What was drawn as depth is shown once the aux buffer has become the third colour buffer.
#[test]
fn the_aux_buffer_comes_to_the_front() {
    suite(Fast, |guest| {
        guest.scenes(3, |guest| {
            let triple = FbiInit2::TRIPLE_BUFFER.bits();
            guest.set(SWAPBUFFER_CMD, 0);
            guest.glide_state();
            guest.set(FBZ_MODE, (FbzMode::CLIP | FbzMode::WRITE_AUX).bits());
            guest.triangles(40, &[Shape::Large], SANE);
            guest.replace(FBI_INIT2, triple, !0);
            (0..3).for_each(|_| guest.set(SWAPBUFFER_CMD, 0));
            guest.replace(FBI_INIT2, triple, 0);
        });
    });
}
