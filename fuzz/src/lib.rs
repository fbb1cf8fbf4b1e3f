//! What the targets that run a card share: a guest's steps, and the comparison of two cards.

use std::sync::LazyLock;

use arbitrary::{Arbitrary, Unstructured};
use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Record};
use sst1::{Backend, Card, Gamma, Options, PixelFormat, Target, Width};
use sst1_test_support::game;

/// The picture's width and height: one page for each buffer.
const SIZE: [u32; 2] = [64, 32];
/// The pixels in the box around one triangle or fill, and in all those of an input.
const BOX_PIXELS: u32 = 256;
const MOST_PIXELS: u32 = 4096;

/// A start-up that leaves small buffers, and the registers ready for a textured triangle.
pub static START_UP: LazyLock<Vec<Record>> = LazyLock::new(|| {
    let records = game::play(1).into_iter().take_while(|record| record.address() != FTRIANGLE_CMD);
    let [width, height] = SIZE;
    let small = [
        write(FBI_INIT1, FbiInit1::empty().with_pitch(width / 64).bits()),
        write(FBI_INIT2, FbiInit2::empty().with_buffer_pages(width * height / 2048).bits()),
        write(
            VIDEO_DIMENSIONS,
            VideoDimensions::empty().with_width(width - 1).with_height(height).bits(),
        ),
        write(FBI_INIT3, FbiInit3::empty().with_flip_row(height - 1).bits()),
        write(LFB_MODE, LfbMode::empty().with_write_target(Buffer::Back).bits()),
    ];
    let records = records.filter(|record| record.address() != FASTFILL_CMD).chain(small);
    // A depth of 0 is in the buffer, which this function lets pixels pass.
    let mode = FbzMode::from(0x4711).with_depth_function(Comparison::GreaterOrEqual);
    records.chain(clip([0; 2], SIZE)).chain([write(FBZ_MODE, mode.bits())]).collect()
});

/// Up to `N` items. A `Vec` would end after each with even odds, and hardly ever draw.
#[derive(Debug)]
pub struct List<T, const N: usize>(pub Vec<T>);

impl<'a, T: Arbitrary<'a>, const N: usize> Arbitrary<'a> for List<T, N> {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let count = bytes.int_in_range(0..=N)?;
        let items = (0..count).map_while(|_| (!bytes.is_empty()).then(|| bytes.arbitrary()));
        items.collect::<Result<_, _>>().map(Self)
    }
}

/// Something that a guest does. Drawing is a step of its own, so that it can be kept small: one
/// triangle may otherwise have eight million pixels, and the search would crawl.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Step {
    /// Writes a register in every chip.
    Register { word: u8, value: u32 },
    /// Writes one of the pixel pipeline's modes, on which most paths turn.
    Mode { which: u8, value: u32 },
    /// Any access or time, in a record's eight bytes.
    Access { op: u8, address: u32, value: u32 },
    /// Sets a start value or a slope to a float of a size that games use.
    Parameter { which: u8, mantissa: i16, exponent: u8 },
    /// An access to the linear frame buffer, on the screen or just beside it.
    Lfb { op: u8, x: u8, y: u8, value: u32 },
    /// A triangle anywhere, but mostly on the screen, in a box of any shape.
    Triangle { corner: [i16; 2], far: u8, width_bits: u8, offsets: [[u16; 2]; 3] },
    /// A fast fill likewise. Its box stays the clip rectangle, if asked.
    Fill { corner: [u16; 2], far: u8, sides: [u8; 2], stays: bool },
    /// A swap.
    Swap(u16),
}

fn write(address: u32, value: u32) -> Record {
    Record::new(Op::Write(Width::Word), address, value)
}

fn clip(corner: [u32; 2], sides: [u32; 2]) -> [Record; 2] {
    [0, 1].map(|axis| {
        let clip =
            Clip::empty().with_start(corner[axis]).with_end((corner[axis] + sides[axis]).min(1023));
        write(CLIP_LEFT_RIGHT + 4 * axis as u32, clip.bits())
    })
}

/// The accesses of `steps`, without the drawing that goes past [`MOST_PIXELS`].
pub fn records(steps: impl IntoIterator<Item = Step>) -> impl Iterator<Item = Record> {
    let mut pixels = 0;
    let affordable = steps.into_iter().filter(move |step| {
        let draws = matches!(step, Step::Triangle { .. } | Step::Fill { .. });
        pixels += if draws { BOX_PIXELS } else { 0 };
        !draws || pixels <= MOST_PIXELS
    });
    affordable.flat_map(Step::records)
}

impl Step {
    pub fn records(self) -> Vec<Record> {
        let width_of = |op: u8| [Width::Word, Width::Half, Width::Byte][usize::from(op / 5 % 3)];
        let record = match self {
            Self::Register { word, value } => write(4 * u32::from(word), value),
            Self::Mode { which, value } => {
                let modes = [FBZ_COLOR_PATH, FOG_MODE, ALPHA_MODE, FBZ_MODE, TEXTURE_MODE, T_LOD];
                write(modes[usize::from(which) % modes.len()], value)
            }
            Self::Access { op, address, value } => {
                let width = width_of(op);
                let (op, places) = match op % 5 {
                    0 => (Op::Write(width), WINDOW_SIZE),
                    1 => (Op::Read(width), WINDOW_SIZE),
                    2 => (Op::ConfigWrite(width), 256),
                    3 => (Op::ConfigRead(width), 256),
                    _ => (Op::Time, 1),
                };
                Record::new(op, address % places, value)
            }
            Self::Swap(command) => write(SWAPBUFFER_CMD, command.into()),
            Self::Parameter { which, mantissa, exponent } => {
                let value = f32::from(mantissa) / (1u64 << (exponent % 40)) as f32;
                write(FLOAT + START_R + 4 * (u32::from(which) % 24), value.to_bits())
            }
            Self::Lfb { op, x, y, value } => {
                let op = if op % 5 == 0 { Op::Read(width_of(op)) } else { Op::Write(width_of(op)) };
                Record::new(op, LFB_BASE + 2048 * u32::from(y % 40) + u32::from(x), value)
            }
            Self::Triangle { corner, far, width_bits, offsets } => {
                // In sixteenths of a pixel.
                let corner = [0, 1].map(|axis| match far {
                    ..192 => corner[axis].rem_euclid(16 * SIZE[axis] as i16) - 64,
                    _ => corner[axis],
                });
                let width = 16 << (u32::from(width_bits) % (BOX_PIXELS.ilog2() + 1));
                let sides = [width, 16 * 16 * BOX_PIXELS / width];
                let vertices = (0..6).map(|i| {
                    let offset = (u32::from(offsets[i / 2][i % 2]) % sides[i % 2]) as u16;
                    let place = corner[i % 2].saturating_add_unsigned(offset);
                    write(VERTEX_AX + 4 * i as u32, place as u32)
                });
                return vertices.chain([write(TRIANGLE_CMD, 0)]).collect();
            }
            Self::Fill { corner, far, sides: [width, height], stays } => {
                let corner = [0, 1].map(|axis| {
                    u32::from(corner[axis]) % if far < 192 { SIZE[axis] } else { 1024 }
                });
                let sides =
                    [width.into(), u32::from(height).min(BOX_PIXELS / u32::from(width).max(1))];
                let after = clip([0; 2], SIZE).into_iter().filter(|_| !stays);
                return clip(corner, sides)
                    .into_iter()
                    .chain([write(FASTFILL_CMD, 0)])
                    .chain(after)
                    .collect();
            }
        };
        if draws(record) { Vec::new() } else { vec![record] }
    }
}

fn draws(record: Record) -> bool {
    let is_command = |address: u32| {
        let offset = RegisterAddress::from(address).offset();
        Address::from(address).space() == Space::Registers
            && matches!(offset, TRIANGLE_CMD | FTRIANGLE_CMD | FASTFILL_CMD)
    };
    // A misaligned word reaches two registers.
    matches!(record.op(), Op::Write(_)) && [0, 2].iter().any(|i| is_command(record.address() + i))
}

/// The options of two cards that must agree.
#[derive(Arbitrary, Debug)]
pub struct Pair {
    backend: u8,
    threaded: bool,
    vsync: bool,
    host_can_stall: bool,
    filter: bool,
    gamma: bool,
    scale: u8,
    true_color: bool,
}

impl Pair {
    /// A card with the reference renderer, and one with a vector back end.
    pub fn cards(&self, mut options: Options) -> [Card; 2] {
        (options.vsync, options.host_can_stall) = (self.vsync, self.host_can_stall);
        options.filter = if self.filter { sst1::Filter::Clean } else { sst1::Filter::Off };
        // Samples make an input slow, so most have none.
        if self.scale >= 192 {
            (options.scale, options.true_color) = (1 + u32::from(self.scale % 4), self.true_color);
        }
        options.gamma = if self.gamma { Gamma::Game } else { Gamma::Off };
        options.threads = Some(if self.threaded { 3 } else { 1 }.try_into().unwrap());
        let vector: Vec<_> = Backend::available().filter(|&b| b != Backend::Reference).collect();
        [Backend::Reference, vector[usize::from(self.backend) % vector.len()]].map(|backend| {
            options.backend = Some(backend);
            Card::new(&options).unwrap()
        })
    }
}

/// Panics unless both cards give the same reads, the same picture and the same state, which it gives.
pub fn compare(cards: &mut [Card; 2], records: impl Iterator<Item = Record>) -> Vec<u8> {
    for record in records {
        let [reference, vector] = cards.each_mut().map(|card| card.perform(record));
        assert_eq!(reference, vector, "{record:?}");
    }
    let [reference, vector] = cards.each_mut().map(|card| {
        assert_ne!(card.next_event(), Some(0));
        card.advance(u64::MAX);
        let display = card.display();
        let (rate, divisor) = display.refresh;
        assert!((20 * divisor..=200 * divisor).contains(&rate), "{display:?}");
        let (lines, pitch) = (0..display.height.min(4), 4 * display.width as usize);
        let mut pixels = vec![0; pitch * lines.len()];
        let format = PixelFormat::Xrgb8888;
        card.scan_out(Target { format, lines, pixels: &mut pixels, pitch }).unwrap();
        (pixels, card.save_state())
    });
    assert!(reference.1 == vector.1, "the states differ");
    assert!(reference.0 == vector.0, "the pictures differ");
    reference.1
}
