//! Gamma correction: 33 points for each channel, joined by straight lines.

use crate::Gamma;
use crate::chip::Color;
use crate::regs::ClutData;
use crate::simd::with_default_rounding;

const POINTS: usize = 33;

/// The table that the guest loads.
pub(crate) struct GammaTable {
    pub entries: [u32; POINTS],
    pub written: bool,
}

impl GammaTable {
    pub fn new() -> Self {
        Self { entries: [0; POINTS], written: false }
    }

    pub fn write(&mut self, data: ClutData) {
        if let Some(entry) = self.entries.get_mut(data.index() as usize) {
            *entry = data.color();
            self.written = true;
        }
    }

    /// The curves for red, green and blue under the user's choice.
    pub(crate) fn curves(&self, choice: Gamma) -> [Curve; 3] {
        match choice {
            Gamma::Game if self.written => std::array::from_fn(|channel| {
                let mut points = self.entries.map(|entry| Color::from(entry).rgb()[channel].into());
                // Early drivers wrote 256 into the last entry, of which 0 arrived.
                if points[32] == 0 && points[31] != 0 {
                    points[32] = 255;
                }
                Curve(points)
            }),
            Gamma::Game | Gamma::Off => [Curve(std::array::from_fn(|i| 8 * i as u16)); 3],
            Gamma::Value(gamma) => with_default_rounding(|| {
                let point = |i| 255.0 * (8.0 * i as f64 / 255.0).powf(1.0 / gamma);
                let mut points = std::array::from_fn(|i| point(i).round() as u16);
                // The last point lies one past white. This one keeps white white.
                points[32] = (2040 - points[31]).div_ceil(7);
                [Curve(points); 3]
            }),
        }
    }
}

/// What the values 0, 8, … 256 of one channel are shown as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Curve(pub [u16; POINTS]);

impl Curve {
    pub fn at(&self, value: u8) -> u16 {
        let (point, eighths) = (usize::from(value >> 3), u16::from(value & 7));
        (self.0[point] * (8 - eighths) + self.0[point + 1] * eighths) >> 3
    }
}
