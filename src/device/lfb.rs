//! The linear frame buffer: pixels by address.

use super::fifo::Halves;
use super::{Command, Device};
use crate::chip::color::{dither_threshold, redither};
use crate::chip::{Color, LfbByte, LfbPixel, Place};
use crate::regs::{Buffer, ChannelOrder, FbzMode, LfbAddress16, LfbAddress32, LfbFormat, LfbMode};

const UNUSUAL: LfbMode =
    LfbMode::PIPELINE.union(LfbMode::WRITE_REVERSE_BYTES).union(LfbMode::WRITE_SWAP_HALVES);

/// What a write carries for one pixel. What it lacks has its register's value.
#[derive(Clone, Copy)]
struct Carried {
    color: Color,
    depth: u16,
    has_rgb: bool,
    has_alpha: bool,
    has_depth: bool,
}

impl Device {
    #[inline(always)]
    pub(super) fn write_lfb(&mut self, address: u32, halves: Halves, value: u32) {
        let mode = self.chip.fbi.lfb_mode;
        if halves.is_empty() {
            self.write_byte(address, value as u8);
        } else if !mode.intersects(UNUSUAL)
            && mode.format() == LfbFormat::Rgb565
            && self.observer.is_none()
        {
            self.write_rgb565(address.into(), halves, value);
        } else {
            self.write_any_format(address, halves, value);
        }
    }

    /// The specification forbids these, but a game needs them. Only plain RGB565 takes them.
    #[inline(never)]
    fn write_byte(&mut self, address: u32, value: u8) {
        let (chip, mode) = (&self.chip, self.chip.fbi.lfb_mode);
        if mode.intersects(UNUSUAL)
            || mode.format() != LfbFormat::Rgb565
            || mode.channel_order() != ChannelOrder::Argb
        {
            return;
        }
        let word = LfbAddress16::from(address);
        let place = Place {
            buffer: chip.lfb_target(),
            x: (2 * word.pair() + address / 2 % 2) as i32,
            row: chip.row(word.y() as i32, mode.contains(LfbMode::FLIP_Y)),
        };
        let byte = LfbByte { is_high: address % 2 == 1, value };
        self.announce(|| Command::DirectByte { place, byte });
        self.renderer.store_byte(&self.chip, place, byte);
    }

    /// A short way for what pictures and menus are made of: direct RGB565 pixels.
    #[inline(never)]
    fn write_rgb565(&mut self, address: LfbAddress16, halves: Halves, value: u32) {
        let (chip, fbi) = (&self.chip, &self.chip.fbi);
        let buffer = chip.lfb_target();
        let row = chip.row(address.y() as i32, fbi.lfb_mode.contains(LfbMode::FLIP_Y));
        let x = 2 * address.pair() as i32 + i32::from(halves == Halves::HIGH);
        let exchanges = blue_is_first(fbi.lfb_mode.channel_order());
        let ordered = |word: u16| if exchanges { exchange_red_and_blue(word) } else { word };
        let stored = |x: i32, word: u16| {
            if fbi.mode.contains(FbzMode::DITHER) {
                redither(word, dither_threshold(fbi.mode, x, row))
            } else {
                word
            }
        };
        let (low, high, place) =
            (ordered(value as u16), ordered((value >> 16) as u16), Place { buffer, x, row });
        if halves.is_all() {
            self.renderer.count_direct_pixels(2);
            self.renderer.store_rgb565(
                chip,
                place,
                [low, high],
                [stored(x, low), stored(x + 1, high)],
            );
        } else {
            self.renderer.count_direct_pixels(1);
            self.renderer.store_rgb565(chip, place, [low | high], [stored(x, low | high)]);
        }
    }

    #[inline(never)]
    fn write_any_format(&mut self, address: u32, mut halves: Halves, mut value: u32) {
        use LfbFormat::*;
        let (fbi, mode) = (&self.chip.fbi, self.chip.fbi.lfb_mode);
        let (format, order) = (mode.format(), mode.channel_order());
        let buffer = self.chip.lfb_target();

        let reverses = mode.contains(LfbMode::WRITE_REVERSE_BYTES);
        let swaps =
            mode.contains(LfbMode::WRITE_SWAP_HALVES) && !matches!(format, Xrgb8888 | Argb8888);
        if reverses {
            value = value.swap_bytes();
        }
        if swaps {
            value = value.rotate_left(16);
        }
        if reverses != swaps && !halves.is_all() {
            halves = !halves;
        }
        let (low, high) = (value as u16, (value >> 16) as u16);
        let nothing = Carried {
            color: Color { a: fbi.za_color.alpha() as u8, ..fbi.color1.into() },
            depth: fbi.za_color.depth() as u16,
            has_rgb: false,
            has_alpha: false,
            has_depth: false,
        };

        match format {
            Rgb565 | Xrgb1555 | Argb1555 | Depth => {
                let address = LfbAddress16::from(address);
                let (x, y) = (2 * address.pair(), address.y());
                if halves.contains(Halves::LOW) {
                    self.write_pixel(buffer, x, y, nothing.with_half(format, order, low));
                }
                if halves.contains(Halves::HIGH) {
                    self.write_pixel(buffer, x + 1, y, nothing.with_half(format, order, high));
                }
            }
            Xrgb8888 | Argb8888 if halves.contains(Halves::LOW) => {
                let address = LfbAddress32::from(address);
                let color =
                    Color::from(if alpha_is_last(order) { value.rotate_right(8) } else { value });
                self.write_pixel(
                    buffer,
                    address.x(),
                    address.y(),
                    nothing.with_color(color, order, format == Argb8888),
                );
            }
            DepthRgb565 | DepthXrgb1555 | DepthArgb1555 => {
                // The pipeline takes an absent half as zero bits.
                let halves = if mode.contains(LfbMode::PIPELINE) { Halves::all() } else { halves };
                let mut carried = nothing;
                if halves.contains(Halves::LOW) {
                    carried = carried.with_half(format, order, low);
                }
                if halves.contains(Halves::HIGH) {
                    carried = carried.with_half(Depth, order, high);
                }
                let address = LfbAddress32::from(address);
                self.write_pixel(buffer, address.x(), address.y(), carried);
            }
            Xrgb8888 | Argb8888 | Reserved => {}
        }
    }

    #[inline(always)]
    fn write_pixel(&mut self, buffer: u8, x: u32, y: u32, carried: Carried) {
        let (chip, x, y) = (&self.chip, x as i32, y as i32);
        let Carried { color, depth, has_rgb, has_alpha, has_depth } = carried;
        if chip.fbi.lfb_mode.contains(LfbMode::PIPELINE) {
            let pixel = LfbPixel { x, y, color, depth };
            self.announce(|| Command::PipelinedPixel { buffer, pixel });
            return self.renderer.lfb_pixel(&mut self.chip, buffer, pixel);
        }

        let row = chip.row(y, chip.fbi.lfb_mode.contains(LfbMode::FLIP_Y));
        let aux = if chip.fbi.mode.contains(FbzMode::AUX_IS_ALPHA) {
            has_alpha.then_some(color.a.into())
        } else {
            has_depth.then_some(depth)
        };
        let place = Place { buffer, x, row };
        self.announce(|| Command::DirectPixel { place, rgb: has_rgb.then_some(color.rgb()), aux });
        let chip = &self.chip;
        self.renderer.count_direct_pixels(1);
        if has_rgb {
            self.renderer.store_pixel(
                chip,
                place,
                color.reduce(chip.fbi.mode, x, row),
                Some(color),
            );
        }
        if let (Some(word), Some(buffer)) = (aux, chip.aux_buffer()) {
            self.renderer.store_pixel(chip, Place { buffer, x, row }, word, None);
        }
    }

    #[inline]
    pub(super) fn read_lfb(&mut self, address: LfbAddress16) -> u32 {
        let (chip, mode) = (&self.chip, self.chip.fbi.lfb_mode);
        let is_aux = mode.read_source() == Buffer::Aux;
        let Some(buffer) =
            (if is_aux { chip.aux_buffer() } else { chip.color_buffer(mode.read_source()) })
        else {
            return !0;
        };
        let row = chip.row(address.y() as i32, mode.contains(LfbMode::FLIP_Y));
        let mut pair = self
            .renderer
            .load_pair(chip.layout(), Place { buffer, x: 2 * address.pair() as i32, row });
        if !is_aux && blue_is_first(mode.channel_order()) {
            pair = pair.map(exchange_red_and_blue);
        }
        if mode.contains(LfbMode::READ_SWAP_HALVES) {
            pair.reverse();
        }
        let value = u32::from(pair[1]) << 16 | u32::from(pair[0]);
        if mode.contains(LfbMode::READ_REVERSE_BYTES) { value.swap_bytes() } else { value }
    }
}

impl Carried {
    /// With the colour or depth in 16 bits of a word of `format`.
    #[inline(always)]
    fn with_half(self, format: LfbFormat, order: ChannelOrder, bits: u16) -> Self {
        match format {
            LfbFormat::Depth => Self { depth: bits, has_depth: true, ..self },
            LfbFormat::Rgb565 | LfbFormat::DepthRgb565 => {
                self.with_color(Color::from_rgb565(bits.into()), order, false)
            }
            _ => {
                let bits = if alpha_is_last(order) { bits.rotate_right(1) } else { bits };
                let has_alpha = matches!(format, LfbFormat::Argb1555 | LfbFormat::DepthArgb1555);
                self.with_color(Color::from_argb1555(bits.into()), order, has_alpha)
            }
        }
    }

    /// The colour was unpacked as if red came before blue.
    #[inline(always)]
    fn with_color(self, Color { r, g, b, a }: Color, order: ChannelOrder, has_alpha: bool) -> Self {
        let rgb = if blue_is_first(order) { [b, g, r] } else { [r, g, b] };
        Self {
            color: Color::from_rgb(rgb, if has_alpha { a } else { self.color.a }),
            has_rgb: true,
            has_alpha,
            ..self
        }
    }
}

#[inline]
fn exchange_red_and_blue(word: u16) -> u16 {
    word << 11 | word & 0x07E0 | word >> 11
}

#[inline]
fn blue_is_first(order: ChannelOrder) -> bool {
    order as u32 & ChannelOrder::Abgr as u32 != 0
}

#[inline]
fn alpha_is_last(order: ChannelOrder) -> bool {
    order as u32 & ChannelOrder::Rgba as u32 != 0
}
