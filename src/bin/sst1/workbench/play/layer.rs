//! The ways to look at a picture.

use std::borrow::Cow;

use super::reel::Picture;

/// By how often a pixel is covered: black, blue, cyan, green, yellow, orange, red, magenta, white.
const HEAT: [u32; 9] =
    [0, 0x00_20C0, 0x00_A0C0, 0x00_C020, 0xE0_E000, 0xFF_9000, 0xFF_1000, 0xC0_00A0, 0xFF_FFFF];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Monitor,
    Stored,
    Depth,
    Overdraw,
}

impl Layer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Monitor => "monitor",
            Self::Stored => "stored",
            Self::Depth => "depth",
            Self::Overdraw => "overdraw",
        }
    }

    /// Its pixels each way for each of the card's. Only the monitor shows the enhanced picture.
    pub fn scale(self, picture: &Picture) -> u32 {
        picture.monitor.as_ref().filter(|_| self == Self::Monitor).map_or(1, |it| it.scale)
    }

    /// As `0x00RRGGBB`.
    pub fn pixels(self, picture: &Picture) -> Cow<'_, [u32]> {
        let heat = |&count: &u16| HEAT[usize::from(count).min(HEAT.len() - 1)];
        let pixels = match (self, &picture.monitor) {
            (Self::Monitor, Some(monitor)) => return Cow::Borrowed(&monitor.pixels),
            (Self::Monitor | Self::Stored, _) => {
                let word = |&[r, g, b]: &[u8; 3]| u32::from_be_bytes([0, r, g, b]);
                Some(picture.stored.to_rgb().as_chunks().0.iter().map(word).collect())
            }
            (Self::Depth, _) => picture.aux.as_deref().map(shade),
            (Self::Overdraw, _) => {
                picture.overdraw.as_ref().map(|it| it.iter().map(heat).collect())
            }
        };
        Cow::Owned(pixels.unwrap_or_else(|| vec![0; picture.stored.pixels.len()]))
    }
}

/// From white for the least word to black for the greatest. A scene often uses a small part of the
/// range, so the cleared values at either end do not count.
fn shade(words: &[u16]) -> Vec<u32> {
    let drawn = || words.iter().copied().filter(|&word| !matches!(word, 0 | u16::MAX));
    let least = drawn().min().map_or(0, |word| word - 1);
    let greatest = drawn().max().map_or(u16::MAX, |word| word + 1);
    let grey = |word: u16| {
        255 * u32::from(greatest - word.clamp(least, greatest)) / u32::from(greatest - least)
    };
    words.iter().map(|&word| 0x01_0101 * grey(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_is_spread_over_what_was_drawn() {
        let greys = shade(&[0, 1000, 1001, 1002, 1003, 0xFFFF]);
        assert_eq!(greys, [255, 204, 153, 102, 51, 0].map(|grey| grey * 0x01_0101));
    }
}
