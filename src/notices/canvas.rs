//! Draws on some lines of the host's picture. It never reads them: they may be uninitialised.

use std::convert::Infallible;
use std::ops::Range;

use embedded_graphics::mono_font::iso_8859_1::FONT_9X18_BOLD;
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};

use crate::PixelFormat;
use crate::video::Byte;

const FONT: &MonoFont<'_> = &FONT_9X18_BOLD;
/// In the card's pixels: from the picture's corner to the boxes, and from their sides to the text.
const MARGIN: u32 = 8;
const PADDING: u32 = 4;

pub(super) struct Canvas<'a, 'b, B> {
    pub format: PixelFormat,
    /// In the card's pixels, which are what text is drawn in.
    pub size: [u32; 2],
    pub zoom: u32,
    pub lines: Range<u32>,
    pub outputs: &'a mut [&'b mut [B]],
}

impl<B: Byte> Canvas<'_, '_, B> {
    /// White on black, from the upper left corner, and clear of the dot.
    pub fn write<'t>(&mut self, texts: impl Iterator<Item = &'t str>) {
        let Size { width: letter, height } = FONT.character_size;
        let room = (self.size[0] - self.size[0] / 16).saturating_sub(MARGIN + 2 * PADDING);
        let rows = texts.flat_map(|text| wrap(text, (room / letter).max(1) as usize));
        for (top, row) in (MARGIN..self.size[1]).step_by(height as usize).zip(rows) {
            if self.zoom * (top + height) <= self.lines.start || self.lines.end <= self.zoom * top {
                continue;
            }
            let corner = Point::new(MARGIN as i32, top as i32);
            let size = Size::new(letter * row.chars().count() as u32 + 2 * PADDING, height);
            let Ok(()) = self.fill_solid(&Rectangle::new(corner, size), Rgb888::BLACK);
            let (start, style) =
                (corner + Size::new(PADDING, 0), MonoTextStyle::new(FONT, Rgb888::WHITE));
            let Ok(_) = Text::with_baseline(row, start, style, Baseline::Top).draw(self);
        }
    }

    /// Red with a white rim, in the upper right corner.
    pub fn dot(&mut self) {
        let [width, height] = self.size.map(|side| (self.zoom * side) as i32);
        let outer = (width / 64).min(height / 4);
        let (x, y) = (width - 2 * outer, 2 * outer);
        for (radius, color) in [(outer, Rgb888::WHITE), (outer * 4 / 5, Rgb888::RED)] {
            for down in 1 - radius..radius {
                let reach = (radius * radius - down * down - 1).isqrt();
                self.fill([x - reach..x + reach + 1, y + down..y + down + 1], color);
            }
        }
    }

    /// In the picture's own pixels.
    fn fill(&mut self, [columns, lines]: [Range<i32>; 2], color: Rgb888) {
        let wide = color.into_storage().to_ne_bytes();
        let narrow = Rgb565::from(color).into_storage().to_ne_bytes();
        let bytes = if self.format == PixelFormat::Rgb565 { &narrow[..] } else { &wide[..] };
        for line in lines.start.max(self.lines.start as i32)..lines.end.min(self.lines.end as i32) {
            let Some(output) = self.outputs.get_mut(line as usize - self.lines.start as usize)
            else {
                return;
            };
            let pixels = output.chunks_exact_mut(bytes.len()).take(columns.end.max(0) as usize);
            pixels.skip(columns.start.max(0) as usize).for_each(|pixel| B::copy(pixel, bytes));
        }
    }
}

impl<B> OriginDimensions for Canvas<'_, '_, B> {
    fn size(&self) -> Size {
        self.size.into()
    }
}

impl<B: Byte> DrawTarget for Canvas<'_, '_, B> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        pixels.into_iter().try_for_each(|Pixel(at, color)| {
            self.fill_solid(&Rectangle::new(at, Size::new_equal(1)), color)
        })
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb888) -> Result<(), Infallible> {
        let zoom = self.zoom as i32;
        self.fill([area.columns(), area.rows()].map(|it| zoom * it.start..zoom * it.end), color);
        Ok(())
    }
}

/// Rows of at most `letters`, broken at a space where there is one.
fn wrap(mut text: &str, letters: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.char_indices().nth(letters) {
            Some((end, ' ')) => end,
            Some((end, _)) => text[..end].rfind(' ').filter(|&space| space > 0).unwrap_or(end),
            None => text.len(),
        };
        let row = &text[..end];
        text = text[end..].trim_start();
        (!row.is_empty()).then_some(row.trim_end())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn rows_break_at_spaces_and_within_long_words() {
        let rows: Vec<_> = super::wrap("to be  or überlängeres x", 5).collect();
        assert_eq!(rows, ["to be", "or", "überl", "änger", "es x"]);
    }
}
