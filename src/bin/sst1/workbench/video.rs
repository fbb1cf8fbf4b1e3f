//! What the monitor shows of a trace, refresh by refresh, as YUV4MPEG2.

use std::io::{self, Write};

use sst1::regs::SwapCommand;
use sst1::{Card, Picture};

use crate::input::monitors_picture;

/// A picture that stays for longer is cut short, since a damaged trace can hold years.
const LONGEST_STILL_NS: u64 = 60_000_000_000;

/// When a trace's frames reach the monitor, though a replay's swaps never wait.
#[derive(Default)]
pub struct Pace {
    /// All are in nanoseconds. This is the sum of the trace's time records.
    pub now: u64,
    /// When the last frame came.
    pub shown: u64,
    /// How long its swap asks a frame to stay, at least one refresh.
    pub stay: u64,
    last_swap: Option<u64>,
}

impl Pace {
    pub fn swap(&mut self, card: &mut Card, swap: SwapCommand) {
        let waits = swap.contains(SwapCommand::WAIT);
        self.stay = refresh_ns(card) * if waits { u64::from(swap.interval()) + 1 } else { 1 };
        self.shown = match self.last_swap.replace(self.now) {
            None => self.now,
            // Only a trace that holds the time can show frames that outran the monitor.
            Some(last) if !waits && last < self.now => self.shown.max(self.now),
            Some(_) => self.shown.saturating_add(self.stay).max(self.now),
        };
    }
}

fn refresh_ns(card: &mut Card) -> u64 {
    let (numerator, denominator) = card.display().refresh;
    (1e9 * denominator as f64 / numerator as f64).round().max(1.0) as u64
}

/// It has the size and the refresh rate of its first frame.
pub struct Video<'a> {
    output: Option<&'a mut dyn Write>,
    encoder: Option<y4m::Encoder<&'a mut dyn Write>>,
    size: [usize; 2],
    period: u64,
    /// When its next picture is due.
    due: u64,
    /// What the monitor shows, the card's count of changes then, and since when.
    planes: [Vec<u8>; 3],
    changes: u64,
    since: u64,
    pub pictures: u64,
}

impl<'a> Video<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        let (encoder, size, planes) = Default::default();
        Self {
            output: Some(output),
            encoder,
            size,
            period: 1,
            due: u64::MAX,
            planes,
            changes: 0,
            since: 0,
            pictures: 0,
        }
    }

    /// The time at which it next wants to [look](Self::look).
    pub fn due(&self) -> u64 {
        self.due
    }

    /// A frame reaches the monitor at `time`.
    pub fn take_frame(&mut self, card: &mut Card, time: u64) -> io::Result<()> {
        let display = card.display();
        let (width, height) = (display.picture_width as usize, display.picture_height as usize);
        if let Some(output) = self.output.take_if(|_| width * height > 0) {
            (self.size, self.period) = ([width, height], refresh_ns(card));
            let rate = y4m::Ratio::new((1e12 / self.period as f64).round().max(1.0) as usize, 1000);
            // A monitor is 4:3 in any mode.
            let aspect = if 3 * width == 4 * height { [1, 1] } else { [4 * height, 3 * width] };
            let builder = y4m::encode(width, height, rate).with_colorspace(y4m::Colorspace::C444);
            let builder = builder.with_pixel_aspect(y4m::Ratio::new(aspect[0], aspect[1]));
            self.encoder = Some(builder.write_header(output).map_err(into_io)?);
            // In the middle of a refresh, rounding cannot move a frame into another.
            self.due = time.saturating_add(self.period / 2);
        } else {
            self.write_until(time)?;
        }
        self.capture(card, time);
        Ok(())
    }

    /// Between swaps, a guest can draw into the front buffer or change the gamma.
    pub fn look(&mut self, card: &mut Card, time: u64) -> io::Result<()> {
        if card.display().changes != self.changes {
            self.capture(card, self.due);
        }
        self.write_until(time)
    }

    pub fn write_until(&mut self, time: u64) -> io::Result<()> {
        let Some(encoder) = &mut self.encoder else { return Ok(()) };
        while self.due < time && self.due.saturating_sub(self.since) < LONGEST_STILL_NS {
            let frame = y4m::Frame::new(self.planes.each_ref().map(Vec::as_slice), None);
            encoder.write_frame(&frame).map_err(into_io)?;
            (self.due, self.pictures) = (self.due.saturating_add(self.period), self.pictures + 1);
        }
        self.due = self.due.max(time);
        Ok(())
    }

    /// The picture of another mode is stretched, as a monitor does.
    fn capture(&mut self, card: &mut Card, time: u64) {
        (self.changes, self.since) = (card.display().changes, time);
        let Picture { width, height, pixels, .. } = monitors_picture(card);
        let columns: Vec<_> =
            (0..self.size[0]).map(|x| x * width as usize / self.size[0]).collect();
        self.planes.iter_mut().for_each(Vec::clear);
        for y in 0..self.size[1] {
            let line = &pixels[y * height as usize / self.size[1] * width as usize..];
            let line = columns.iter().map(|&x| line.get(x).copied().unwrap_or(0));
            for (plane, weights) in self.planes.iter_mut().zip(BT_601) {
                plane.extend(line.clone().map(|pixel| component(pixel, weights)));
            }
        }
    }
}

/// For Y, Cb and Cr in the limited range, which players assume: the weights of red, green and blue
/// in 65,536ths, and the offset.
const BT_601: [[i32; 4]; 3] =
    [[16829, 33039, 6416, 16], [-9714, -19070, 28784, 128], [28784, -24103, -4681, 128]];

fn component(pixel: u32, [red, green, blue, offset]: [i32; 4]) -> u8 {
    let [_, r, g, b] = pixel.to_be_bytes().map(i32::from);
    (((red * r + green * g + blue * b + 0x8000) >> 16) + offset) as u8
}

fn into_io(error: y4m::Error) -> io::Error {
    match error {
        y4m::Error::IoError(error) => error,
        other => io::Error::other(other),
    }
}
