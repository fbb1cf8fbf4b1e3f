//! The level of detail, and what depends on it.

use crate::probe::*;

const FORMAT: TexelFormat = TexelFormat::Alpha8;

/// Fills each level with its own number.
fn with_levels(shape: TextureLod, test: impl Fn(&mut Card)) {
    textured("", |card| {
        card.texture(plain_texture(FORMAT), shape);
        // A split texture's absent levels share their place with the next, which overwrites them.
        (0..9).for_each(|level| card.download(0, (shape, FORMAT), level, |_, _| level));
        test(card);
    });
}

/// A mode whose alpha is `factor`, as [`shown`]: the inverse of 255 − 255 · factor.
fn show(factor: Factor) -> TextureMode {
    let combiner =
        Combiner::SUBTRACT_LOCAL | Combiner::ZERO_OTHER | Combiner::KEEP_FACTOR | Combiner::INVERT;
    plain_texture(TexelFormat::Intensity8)
        .with_alpha_combiner(combiner.with_factor(factor).with_addend(Addend::Local))
}

/// What the combiner of [`show`] gives: its product is floored, which adds 1.
fn shown(factor: u32) -> u32 {
    (factor + 1).min(255)
}

/// The alpha of the first pixel.
fn alpha(card: &mut Card, mode: TextureMode, lod: TextureLod) -> u32 {
    card.texture(mode, lod);
    card.depth(FbzMode::AUX_IS_ALPHA)
}

fn level(card: &mut Card, flags: TextureMode, lod: TextureLod) -> u32 {
    alpha(card, plain_texture(FORMAT) | flags, lod)
}

/// The whole LOD, with its 8 fraction bits.
fn lod(card: &mut Card, flags: TextureMode, limits: TextureLod) -> u32 {
    256 * level(card, flags, limits) + alpha(card, show(Factor::LodOrTextureColor) | flags, limits)
        - 1
}

/// Sets dS/dX, dT/dX, dS/dY and dT/dY, in texels.
fn slopes(card: &mut Card, slopes: [f32; 4]) {
    for (register, slope) in [DS_DX, DT_DX, DS_DY, DT_DY].into_iter().zip(slopes) {
        card.set(FLOAT + register, slope.to_bits());
    }
}

/// Makes the LOD 0, so that the bias alone sets it.
fn unit_slope(card: &mut Card) {
    slopes(card, [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn it_is_the_logarithm_of_the_longer_step() {
    with_levels(TextureLod::empty(), |card| {
        for (steps, expected) in [
            ([0.0, 0.0, 0.0, 0.0], 0),
            ([1.0, 1.0, 0.0, 0.0], 0x080),
            ([-4.0, 0.0, 0.0, 2.0], 0x200),
            ([4.0, 0.0, 8.0, -8.0], 0x380),
            ([3.0, 4.0, 0.0, 1.0], 595),
            ([0.0, 0.0, 0.0, 1000.0], 0x800),
        ] {
            slopes(card, steps);
            assert_eq!(lod(card, TextureMode::empty(), levels(0, 15)), expected, "{steps:?}");
        }
    });
}

#[test]
fn perspective_divides_the_step_by_w() {
    with_levels(TextureLod::empty(), |card| {
        slopes(card, [4.0, 0.0, 0.0, 0.0]);
        // The step's numerator is 4·W, and its denominator W².
        for (w, expected) in [
            (0.125f32, 0x500),
            (-0.125, 0x500),
            (1.0 / 3.0, 107 + 2 * 406),
            (3.0, 917 - 2 * 406),
            (0.0, 0x800),
        ] {
            card.set(FLOAT + START_W, w.to_bits());
            assert_eq!(lod(card, TextureMode::PERSPECTIVE, levels(0, 8)), expected, "{w}");
            assert_eq!(lod(card, TextureMode::empty(), levels(0, 8)), 0x200);
        }
    });
}

/// A floor that recedes and leans, whose exact steps come from the quotient rule.
#[test]
fn it_follows_the_texels_that_a_pixel_crosses_wherever_the_texture_starts() {
    let w = [0.125, 0.001, 0.01];
    let (s, t) = ([3.0, 0.9, -0.4], [40.0, 0.1, -0.7]);
    let at = |p: [f64; 3], x: u32, y: u32| p[0] + p[1] * f64::from(x) + p[2] * f64::from(y);
    with_levels(TextureLod::empty(), |card| {
        for (repeats, flip) in [(0.0, FbzMode::empty()), (4.0, FbzMode::FLIP_Y)] {
            let t: [f64; 3] = std::array::from_fn(|i| t[i] + 256.0 * repeats * w[i]);
            for (start, terms) in [(START_S, s), (START_T, t), (START_W, w)] {
                for (register, term) in (start..).step_by(0x20).zip(terms) {
                    card.set(FLOAT + register, (term as f32).to_bits());
                }
            }
            let [whole, fraction] =
                [plain_texture(FORMAT), show(Factor::LodOrTextureColor)].map(|mode| {
                    card.texture(mode | TextureMode::PERSPECTIVE, levels(0, 8));
                    card.mode(FbzMode::WRITE_AUX | FbzMode::AUX_IS_ALPHA | flip);
                    card.rectangle(0..24, 0..24);
                    let row = |y| if flip.is_empty() { y } else { 63 - y };
                    (0..24 * 24).map(|i| card.aux(i % 24, row(i / 24))).collect::<Vec<_>>()
                });
            for (i, (whole, fraction)) in (0..).zip(whole.into_iter().zip(fraction)) {
                let (x, y) = (i % 24, i / 24);
                let step = |p: [f64; 3], way: usize| {
                    (p[way] * at(w, x, y) - at(p, x, y) * w[way]) / at(w, x, y).powi(2)
                };
                let [across, down] = [1, 2].map(|way| step(s, way).hypot(step(t, way)));
                let (lod, exact) = (256 * whole + fraction - 1, 256.0 * across.max(down).log2());
                assert!((f64::from(lod) - exact).abs() < 4.0, "{lod} for {exact} at {x}, {y}");
            }
        }
    });
}

#[test]
fn the_bias_comes_before_the_limits_and_the_maximum_wins() {
    with_levels(TextureLod::empty(), |card| {
        slopes(card, [8.0, 0.0, 0.0, 0.0]);
        for (minimum, maximum, bias, expected) in [
            (0, 32, 3, 0x3C0),
            (0, 32, -5, 0x1C0),
            (9, 32, -5, 0x240),
            (0, 13, 3, 0x340),
            (20, 6, 0, 0x180),
            (32, 32, 0, 0x800),
            (63, 63, 0, 0x800),
        ] {
            let limits =
                TextureLod::empty().with_minimum(minimum).with_maximum(maximum).with_bias(bias);
            assert_eq!(lod(card, TextureMode::empty(), limits), expected, "{limits:?}");
        }
    });
}

#[test]
fn lod_dither_is_2_by_2_needs_no_colour_dither_and_goes_by_the_unflipped_y() {
    textured("", |card| {
        unit_slope(card);
        card.texture(show(Factor::LodOrTextureColor) | TextureMode::LOD_DITHER, levels(0, 8));
        for dither in [FbzMode::DITHER, FbzMode::empty()] {
            card.mode(FbzMode::WRITE_AUX | FbzMode::AUX_IS_ALPHA | FbzMode::FLIP_Y | dither);
            card.rectangle(0..4, 0..4);
            for (y, quarters) in (0..4).zip([[0, 2, 0, 2], [3, 1, 3, 1]].into_iter().cycle()) {
                assert_eq!(
                    [0, 1, 2, 3].map(|x| card.aux(x, 63 - y)),
                    quarters.map(|q| shown(64 * q))
                );
            }
        }
    });
}

#[test]
fn the_filter_is_chosen_by_the_minimum_before_the_lod_is_limited() {
    textured("", |card| {
        unit_slope(card);
        card.set(TEXTURE_BASE, 200);
        // With mipmaps, without, and with a minimum that lies above the maximum.
        for (limits, least) in [(levels(0, 8), 0), (levels(0, 0), 0), (levels(3, 0), 12)] {
            for (filter, above, expected) in [
                (TextureMode::MAGNIFY_BILINEAR, -1, 50),
                (TextureMode::MAGNIFY_BILINEAR, 0, 50),
                (TextureMode::MAGNIFY_BILINEAR, 1, 200),
                (TextureMode::MINIFY_BILINEAR, 0, 200),
                (TextureMode::MINIFY_BILINEAR, 1, 50),
            ] {
                let lod = limits.with_bias(least + above);
                assert_eq!(level(card, filter, lod), expected, "{filter:?}, {lod:?}");
            }
        }
    });
}

#[test]
fn a_unit_that_serves_every_other_level_takes_the_next_smaller() {
    let (split, odd, trilinear) = (TextureLod::SPLIT, TextureLod::ODD, TextureMode::TRILINEAR);
    for (shape, flags, expected) in [
        (split, TextureMode::empty(), [0, 2, 2, 4, 4, 6]),
        (split | odd, TextureMode::empty(), [1, 1, 3, 3, 5, 5]),
        (odd, TextureMode::empty(), [0, 1, 2, 3, 4, 5]),
        (TextureLod::empty(), trilinear, [0, 2, 2, 4, 4, 5]),
        (odd, trilinear, [1, 1, 3, 3, 5, 5]),
    ] {
        with_levels(shape, |card| {
            unit_slope(card);
            let sampled = [0, 1, 2, 3, 4, 5]
                .map(|n| level(card, flags, shape | levels(0, 5).with_bias(4 * n)));
            assert_eq!(sampled, expected, "{shape:?}, {flags:?}");
        });
    }
}

#[test]
fn trilinear_inverts_the_fraction_at_odd_lods_and_a_bit_zeroes_it() {
    textured("", |card| {
        unit_slope(card);
        for (flags, zero, quarters, factor) in [
            (TextureMode::empty(), TextureLod::empty(), 5, 0x40),
            (TextureMode::TRILINEAR, TextureLod::empty(), 9, 0x40),
            (TextureMode::TRILINEAR, TextureLod::empty(), 5, 0xBF),
            (TextureMode::empty(), TextureLod::ZERO_FRACTION, 5, 0),
            (TextureMode::TRILINEAR, TextureLod::ZERO_FRACTION, 5, 0xFF),
        ] {
            let mode = show(Factor::LodOrTextureColor) | flags;
            assert_eq!(alpha(card, mode, zero | levels(0, 8).with_bias(quarters)), shown(factor));
        }
    });
}

#[test]
fn the_detail_factor_rises_below_its_bias_up_to_its_limit() {
    textured("", |card| {
        unit_slope(card);
        // The LOD is 1.5.
        for (bias, shift, limit, factor) in [
            (1, 7, 255, 0),
            (-3, 7, 255, 0),
            (2, 7, 255, 64),
            (4, 3, 255, 20),
            (4, 3, 9, 9),
            (31, 7, 200, 200),
        ] {
            let detail = TextureDetail::empty().with_bias(bias).with_shift(shift).with_limit(limit);
            card.set(T_DETAIL, detail.bits());
            let mode = show(Factor::DetailOrTextureAlpha);
            assert_eq!(alpha(card, mode, levels(0, 8).with_bias(6)), shown(factor), "{detail:?}");
        }
    });
}
