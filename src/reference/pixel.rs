//! The pixel pipeline, from the stipple to the write.

use super::Painter;
use super::blend::{blend, destination};
use super::combine::CombinerInputs;
use super::fog::fog;
use super::iterators::Inputs;
use super::probe::{Probe, note};
use crate::chip::{Color, Fbi, FrameRam, Place, stipple_bit};
use crate::enhancement::Opacity;
use crate::regs::{AlphaMode, Comparison, FbzColorPath, FbzMode, LocalAlpha, OtherSource};

impl<R: FrameRam + ?Sized, P: Probe> Painter<'_, R, P> {
    /// Draws one pixel that has survived clipping. `x` and `y`, its line before flipping, are for the stipple.
    #[inline]
    pub(super) fn pixel(
        &mut self,
        place: Place,
        [x, y]: [i32; 2],
        inputs: &Inputs,
        texture: impl FnOnce(&mut P) -> Color,
    ) {
        let fbi = &self.chip.fbi;
        let mode = fbi.mode;
        let aux = self.chip.aux_buffer().map(|buffer| Place { buffer, ..place });

        self.begin(Some(place), aux.filter(|_| mode.contains(FbzMode::WRITE_AUX)));
        note!(
            self.probe,
            "inputs",
            iterated = inputs.iterated,
            z = inputs.z16,
            w = inputs.floating_w
        );

        let passed = stipple_bit(mode, &mut self.stipple, x, y);
        if mode.contains(FbzMode::STIPPLE) {
            note!(self.probe, "stipple", passed);
            if !passed {
                return;
            }
        }

        let depth = biased_depth(fbi, inputs.depth);
        if mode.contains(FbzMode::DEPTH_TEST)
            && !depth_test(fbi, depth, aux.map(|aux| self.load(aux)), &mut self.probe)
        {
            self.counters.depth_fail += 1;
            return;
        }

        let texture = texture(&mut self.probe);
        let other = inputs.forced_other.unwrap_or_else(|| other(fbi, inputs, texture));
        if mode.contains(FbzMode::CHROMA_KEY) {
            let key = Color::from(fbi.chroma_key);
            let passed = other.rgb() != key.rgb();
            note!(self.probe, "chroma key", other, key, passed);
            if !passed {
                self.counters.chroma_fail += 1;
                return;
            }
        }
        if mode.contains(FbzMode::ALPHA_MASK) {
            let passed = other.a & 1 == 1;
            note!(self.probe, "alpha mask", alpha = other.a, passed);
            if !passed {
                self.counters.alpha_fail += 1;
                return;
            }
        }

        let local = local(fbi, inputs, texture);
        let combined = combine(fbi, [other, local], texture);
        note!(self.probe, "combiner", other, local, result = combined);

        let alpha_mode = fbi.alpha_mode;
        if alpha_mode.contains(AlphaMode::TEST) {
            let (function, reference) = (alpha_mode.function(), alpha_mode.reference());
            let passed = compare(function, combined.a.into(), reference);
            note!(self.probe, "alpha test", alpha = combined.a, function, reference, passed);
            if !passed {
                self.counters.alpha_fail += 1;
                return;
            }
        }

        let mut color = fog(fbi, inputs, combined, &mut self.probe);

        if alpha_mode.contains(AlphaMode::BLEND) {
            let alpha_plane = aux.filter(|_| mode.contains(FbzMode::AUX_IS_ALPHA));
            let stored_alpha = alpha_plane.map_or(255, |aux| self.load(aux) as u8);
            let stored = match self.ram.true_color(self.layout.word(place)) {
                Some(color) => Color { a: stored_alpha, ..color },
                None => destination(mode, self.load(place), stored_alpha, place.x, place.row),
            };
            let result = blend(alpha_mode, color, combined, stored);
            note!(self.probe, "blend", source = color, destination = stored, result);
            color = result;
        }

        self.counters.pixels_out += 1;
        if mode.contains(FbzMode::WRITE_COLOR) {
            self.store_color(place, color);
            if Opacity::of(alpha_mode).holds_at(combined.a) {
                self.ram.mark_drawn(place);
            }
        }
        if let Some(aux) = aux.filter(|_| mode.contains(FbzMode::WRITE_AUX)) {
            self.store_aux(
                aux,
                if mode.contains(FbzMode::AUX_IS_ALPHA) { color.a.into() } else { depth },
            );
        }
    }
}

fn combine(fbi: &Fbi, [other, local]: [Color; 2], texture: Color) -> Color {
    CombinerInputs { other, local, factor4: texture.a, factor5: Color { a: 0, ..texture } }
        .combine(fbi.color_path.color_combiner(), fbi.color_path.alpha_combiner())
}

/// The combiner's result, and whether the chroma key, the alpha mask and the alpha test let it pass.
pub(crate) fn combine_and_test(fbi: &Fbi, inputs: &Inputs, texture: Color) -> (Color, bool) {
    let (other, test) = (other(fbi, inputs, texture), fbi.alpha_mode);
    let color = combine(fbi, [other, local(fbi, inputs, texture)], texture);
    let fails = fbi.mode.contains(FbzMode::CHROMA_KEY)
        && other.rgb() == Color::from(fbi.chroma_key).rgb()
        || fbi.mode.contains(FbzMode::ALPHA_MASK) && other.a & 1 == 0
        || test.contains(AlphaMode::TEST)
            && !compare(test.function(), color.a.into(), test.reference());
    (color, !fails)
}

fn biased_depth(fbi: &Fbi, depth: u16) -> u16 {
    if fbi.mode.contains(FbzMode::DEPTH_BIAS) {
        depth.saturating_add_signed(fbi.za_color.depth() as i16)
    } else {
        depth
    }
}

/// `stored` is `None` if there is no aux buffer.
fn depth_test(fbi: &Fbi, depth: u16, stored: Option<u16>, probe: &mut impl Probe) -> bool {
    let function = fbi.mode.depth_function();
    let depth = if fbi.mode.contains(FbzMode::COMPARE_ZA_COLOR) {
        fbi.za_color.depth() as u16
    } else {
        depth
    };
    let passed = stored.map_or(function != Comparison::Never, |stored| {
        compare(function, depth.into(), stored.into())
    });
    note!(probe, "depth test", depth, function, stored, passed);
    passed
}

fn compare(function: Comparison, new: u32, old: u32) -> bool {
    match function {
        Comparison::Never => false,
        Comparison::Less => new < old,
        Comparison::Equal => new == old,
        Comparison::LessOrEqual => new <= old,
        Comparison::Greater => new > old,
        Comparison::NotEqual => new != old,
        Comparison::GreaterOrEqual => new >= old,
        Comparison::Always => true,
    }
}

fn other(fbi: &Fbi, inputs: &Inputs, texture: Color) -> Color {
    let select = |source| match source {
        OtherSource::Iterated => inputs.iterated,
        OtherSource::Texture => texture,
        OtherSource::Color1 => fbi.color1.into(),
        OtherSource::Zero => Color::default(),
    };
    Color { a: select(fbi.color_path.other_alpha()).a, ..select(fbi.color_path.other_color()) }
}

fn local(fbi: &Fbi, inputs: &Inputs, texture: Color) -> Color {
    let path = fbi.color_path;
    let color0 = Color::from(fbi.color0);
    let is_color0 = if path.contains(FbzColorPath::TEXTURE_PICKS_LOCAL) {
        texture.a & 0x80 != 0
    } else {
        path.contains(FbzColorPath::LOCAL_IS_COLOR0)
    };
    let a = match path.local_alpha() {
        LocalAlpha::Iterated => inputs.iterated.a,
        LocalAlpha::Color0 => color0.a,
        LocalAlpha::Z => (inputs.z16 >> 8) as u8,
        LocalAlpha::W => inputs.w8,
    };
    Color { a, ..if is_color0 { color0 } else { inputs.iterated } }
}
