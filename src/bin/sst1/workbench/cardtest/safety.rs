//! What a test must not do to a real card.

use anyhow::{Result, bail, ensure};
use sst1::regs::offset::*;
use sst1::regs::{
    Address, Clip, LfbAddress16, LfbAddress32, LfbFormat, LfbMode, RegisterAddress, Space,
    SwapCommand, Width,
};
use sst1::trace::text::Line;
use sst1::trace::{Op, Record};

use super::SCREEN;
use super::suite::{Needs, Test};

/// The codes that the specification reserves: a register, a field's lowest bit and its width, and
/// the values.
const RESERVED: [(u32, u32, u32, &[u32]); 15] = [
    (FBZ_COLOR_PATH, 0, 2, &[3]),
    (FBZ_COLOR_PATH, 2, 2, &[3]),
    (FBZ_COLOR_PATH, 5, 2, &[3]),
    (FBZ_COLOR_PATH, 10, 3, &[5, 6, 7]),
    (FBZ_COLOR_PATH, 19, 3, &[5, 6, 7]),
    (ALPHA_MODE, 8, 4, BLEND_FACTORS),
    (ALPHA_MODE, 12, 4, BLEND_FACTORS),
    (ALPHA_MODE, 16, 4, BLEND_FACTORS),
    (ALPHA_MODE, 20, 4, BLEND_FACTORS),
    (FBZ_MODE, 14, 2, &[2, 3]),
    (LFB_MODE, 0, 4, &[3, 6, 7, 8, 9, 10, 11]),
    (LFB_MODE, 4, 4, &[2, 3, 6, 7, 10, 11, 12, 13, 14, 15]),
    (TEXTURE_MODE, 8, 4, &[6, 7, 15]),
    (TEXTURE_MODE, 14, 3, &[6, 7]),
    (TEXTURE_MODE, 23, 3, &[6, 7]),
];
const BLEND_FACTORS: &[u32] = &[8, 9, 10, 11, 12, 13, 14];

/// A timed burst fits in the memory FIFO, so that the bus does not stall.
const MAX_REPEATS: u32 = 4096;
/// Half a second of retraces. The DOS program waits for two seconds.
const MAX_INTERVAL: u32 = 30;

pub fn check(test: &Test) -> Result<()> {
    ensure!(
        test.repeats.is_none_or(|count| (1..=MAX_REPEATS).contains(&count)),
        "an access is timed 1 to {MAX_REPEATS} times"
    );
    let mut checker =
        Checker { needs: test.needs, vertices: [None; 6], lfb_mode: LfbMode::empty() };
    test.accesses.iter().try_for_each(|access| {
        let result = checker.access(access.record);
        result.map_err(|error| error.context(Line::new(access.record).to_string()))
    })
}

struct Checker {
    needs: Needs,
    /// In sixteenths of a pixel.
    vertices: [Option<i64>; 6],
    lfb_mode: LfbMode,
}

impl Checker {
    fn access(&mut self, record: Record) -> Result<()> {
        let address = record.address();
        let (width, is_write) = match record.op() {
            Op::Write(width) => (width, true),
            Op::Read(width) => (width, false),
            Op::ConfigRead(Width::Word) | Op::Time => return Ok(()),
            _ => bail!("configuration space is only read, and in whole words"),
        };
        ensure!(address.is_multiple_of(width.bytes()), "it is not aligned");
        match Address::from(address).space() {
            Space::Lfb => self.lfb(address, width, is_write),
            _ if width != Width::Word => bail!("only the LFB takes less than a word"),
            Space::Registers if is_write => self.register(address.into(), record.value()),
            Space::Texture if !is_write => bail!("textures cannot be read"),
            _ => Ok(()),
        }
    }

    fn lfb(&self, address: u32, width: Width, is_write: bool) -> Result<()> {
        use LfbFormat::*;
        let has_pairs =
            !is_write || matches!(self.lfb_mode.format(), Rgb565 | Xrgb1555 | Argb1555 | Depth);
        let [x, y] = if has_pairs {
            [2 * LfbAddress16::from(address).pair(), LfbAddress16::from(address).y()]
        } else {
            [LfbAddress32::from(address).x(), LfbAddress32::from(address).y()]
        };
        ensure!(x < SCREEN[0] && y < SCREEN[1], "it is off the screen");
        self.allow_reserved(width == Width::Byte)
    }

    fn register(&mut self, address: RegisterAddress, value: u32) -> Result<()> {
        ensure!(!address.contains(RegisterAddress::REVERSE), "byte reversal needs fbiInit0");
        let offset = address.offset();
        let is_reserved = |&(register, low, width, codes): &(u32, u32, u32, &[u32])| {
            register == offset && codes.contains(&((value >> low) % (1 << width)))
        };
        self.allow_reserved(RESERVED.iter().any(is_reserved))?;
        let (clip, vertex) = (Clip::from(value), (offset % FLOAT / 4).wrapping_sub(2) as usize);
        match offset {
            FBI_INIT4..TEXTURE_MODE | TREX_INIT0 | TREX_INIT1 => {
                bail!("init, clock, DAC and video registers are the overlay's")
            }
            TRIANGLE_CMD | FTRIANGLE_CMD => self.triangle(value >> 31 == 1)?,
            ..FTRIANGLE_CMD if vertex < self.vertices.len() => {
                ensure!(address.selects(RegisterAddress::FBI), "the FBI does not get the vertex");
                let float = (16.0 * f32::from_bits(value)) as i64;
                self.vertices[vertex] =
                    Some(if offset < FLOAT { (value as i16).into() } else { float });
            }
            CLIP_LEFT_RIGHT | CLIP_LOW_Y_HIGH_Y => {
                let side = SCREEN[usize::from(offset == CLIP_LOW_Y_HIGH_Y)];
                ensure!(clip.start() < clip.end() && clip.end() <= side, "it is off the screen");
            }
            SWAPBUFFER_CMD => {
                ensure!(SwapCommand::from(value).interval() <= MAX_INTERVAL, "it waits too long");
            }
            LFB_MODE => self.lfb_mode = value.into(),
            _ => {}
        }
        Ok(())
    }

    /// The chip draws for ever if the sign is wrong.
    fn triangle(&self, is_negative: bool) -> Result<()> {
        let [Some(ax), Some(ay), Some(bx), Some(by), Some(cx), Some(cy)] = self.vertices else {
            bail!("a vertex has not been written");
        };
        let inside =
            |at: &[i64], side: u32| at.iter().all(|at| (0..=16 * i64::from(side)).contains(at));
        ensure!(
            inside(&[ax, bx, cx], SCREEN[0]) && inside(&[ay, by, cy], SCREEN[1]),
            "it is off the screen"
        );
        ensure!(ay <= by && by <= cy, "the vertices are not in order of y");
        let area = (ax - bx) * (by - cy) - (bx - cx) * (ay - by);
        ensure!(area != 0, "it has no area");
        ensure!((area < 0) == is_negative, "bit 31 is not the sign of its area");
        Ok(())
    }

    fn allow_reserved(&self, is_reserved: bool) -> Result<()> {
        ensure!(
            !is_reserved || self.needs.contains(Needs::RESERVED),
            "it is reserved, and the test lacks `needs RESERVED`"
        );
        Ok(())
    }
}
