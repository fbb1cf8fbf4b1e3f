//! Fog.

use super::iterators::Inputs;
use super::probe::{Probe, note};
use super::saturate;
use crate::chip::{Color, Fbi};
use crate::regs::FogMode;

/// `color` in fog. Its alpha stays.
pub(super) fn fog(fbi: &Fbi, inputs: &Inputs, color: Color, probe: &mut impl Probe) -> Color {
    let mode = fbi.fog_mode;
    if !mode.contains(FogMode::ENABLE) {
        return color;
    }
    let density =
        if mode.contains(FogMode::CONSTANT) { 255 } else { density(fbi, inputs, probe) as i32 };
    let rgb = std::array::from_fn(|i| {
        let fog = i32::from(Color::from(fbi.fog_color).rgb()[i]);
        let pixel =
            if mode.contains(FogMode::ZERO_PIXEL_COLOR) { 0 } else { i32::from(color.rgb()[i]) };
        if mode.contains(FogMode::CONSTANT) {
            return saturate(pixel + fog);
        }
        let fog = if mode.contains(FogMode::ZERO_FOG_COLOR) { 0 } else { fog };
        saturate(pixel + (((fog - pixel) * (density + 1)) >> 8))
    });
    let result = Color::from_rgb(rgb, color.a);
    note!(probe, "fog", density, fog_color = Color::from(fbi.fog_color), result);
    result
}

/// From the table it can exceed 255: the sum is not clamped.
pub(crate) fn density(fbi: &Fbi, inputs: &Inputs, probe: &mut impl Probe) -> u32 {
    if fbi.fog_mode.contains(FogMode::FROM_Z) {
        u32::from(inputs.z16 >> 8)
    } else if fbi.fog_mode.contains(FogMode::FROM_ALPHA) {
        inputs.fog_alpha.into()
    } else {
        let index = u32::from(inputs.floating_w >> 10);
        let (density, step) = fbi.fog_entry(index as usize);
        let fraction = u32::from(inputs.floating_w >> 2 & 0xFF);
        note!(probe, "fog table", index, fraction, density, step);
        density + ((step * fraction) >> 10)
    }
}
