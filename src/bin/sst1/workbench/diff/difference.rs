//! How two buffers of one size differ.

use std::cmp::Reverse;

use serde::Serialize;

use super::frames::Image;

/// Some bits of a word.
pub struct Channel {
    pub name: &'static str,
    shift: u32,
    pub greatest: u32,
}

/// Those of a colour buffer, of an aux buffer, and of a picture.
pub const CHANNELS: [&[Channel]; 3] = [
    &[
        Channel { name: "red", shift: 11, greatest: 31 },
        Channel { name: "green", shift: 5, greatest: 63 },
        Channel { name: "blue", shift: 0, greatest: 31 },
    ],
    &[Channel { name: "aux", shift: 0, greatest: 0xFFFF }],
    &[
        Channel { name: "red", shift: 16, greatest: 255 },
        Channel { name: "green", shift: 8, greatest: 255 },
        Channel { name: "blue", shift: 0, greatest: 255 },
    ],
];

#[derive(Serialize)]
pub struct Difference {
    pub pixels: usize,
    /// The left, top, right and bottom pixels that differ.
    pub bounds: [u32; 4],
    /// In steps of each channel as stored.
    pub largest: Vec<u32>,
    /// Over the pixels that differ.
    pub mean: Vec<f64>,
    pub first: Pixel,
    pub worst: Pixel,
}

#[derive(Clone, Copy, Serialize)]
pub struct Pixel {
    pub x: u32,
    pub y: u32,
    pub a: u32,
    pub b: u32,
}

impl Channel {
    fn of(&self, word: u32) -> u32 {
        word >> self.shift & self.greatest
    }

    fn steps(&self, pixel: &Pixel) -> u32 {
        self.of(pixel.a).abs_diff(self.of(pixel.b))
    }

    /// On a scale of 0 to 65,535.
    fn widen(&self, steps: u32) -> u32 {
        steps << (self.greatest.leading_zeros() - 16)
    }
}

/// The largest difference among `channels`, widened.
fn distance(pixel: &Pixel, channels: &[Channel]) -> u32 {
    channels.iter().map(|channel| channel.widen(channel.steps(pixel))).fold(0, u32::max)
}

fn pairs([a, b]: &[Image; 2]) -> impl Iterator<Item = Pixel> {
    let width = a.size[0];
    let pairs = (0..).zip(a.words.iter().zip(&b.words));
    pairs.map(move |(at, (&a, &b))| Pixel { x: at % width, y: at / width, a, b })
}

impl Difference {
    /// `None` if they are equal.
    pub fn between(images: &[Image; 2], channels: &[Channel]) -> Option<Self> {
        if images[0].words == images[1].words {
            return None;
        }
        let pixels: Vec<_> = pairs(images).filter(|pixel| pixel.a != pixel.b).collect();
        let columns = || pixels.iter().map(|pixel| pixel.x);
        let steps = channels.iter().map(|channel| pixels.iter().map(|pixel| channel.steps(pixel)));
        let (first, last) = (*pixels.first()?, pixels.last()?);
        Some(Self {
            pixels: pixels.len(),
            bounds: [columns().min()?, first.y, columns().max()?, last.y],
            largest: steps.clone().map(|steps| steps.fold(0, u32::max)).collect(),
            mean: steps.map(|it| it.map(f64::from).sum::<f64>() / pixels.len() as f64).collect(),
            first,
            worst: *pixels.iter().min_by_key(|pixel| Reverse(distance(pixel, channels)))?,
        })
    }
}

/// Equal pixels are a dim grey. The others go from yellow for one step to red for large errors.
pub fn picture(images: &[Image; 2], channels: &[Channel]) -> Vec<u8> {
    let grey = |word| {
        let sum: u32 = channels.iter().map(|it| it.widen(it.of(word))).sum();
        (sum / channels.len() as u32 / 512) as u8
    };
    let color = |pixel: Pixel| match distance(&pixel, channels) {
        0 => [grey(pixel.a); 3],
        distance => [255, 255_u32.saturating_sub(distance / 64) as u8, 0],
    };
    pairs(images).flat_map(color).collect()
}
