//! Runs a guest's accesses on several cards, and holds them equal.

use std::num::NonZeroUsize;

use sst1::regs::offset::SWAPBUFFER_CMD;
use sst1::statistics::Statistics;
use sst1::trace::{Op, Record};
use sst1::{Backend, Card, Options, PixelFormat, Target};

use super::explain::explain;

pub const THREADS: [usize; 3] = [1, 2, 5];
/// When just this much time passes, the host looks at the picture.
pub const LOOK_NS: u32 = 1000;
/// And with this much, the player steps to the next scale.
pub const STEP_SCALE_NS: u32 = 1001;

/// Something that a guest or a host got from the card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Read(u32),
    Stall(u64),
    /// The CRC of the front buffer, after a swap command.
    Frame(u32),
    /// The CRC of what the monitor shows, then and when the host looks.
    Picture(u32),
}

/// Performs `records`, and lists what came back with the number of the record that it followed.
pub fn observe(card: &mut Card, records: &[Record]) -> Vec<(usize, Seen)> {
    let mut seen = Vec::new();
    let mut before: Option<(u64, u32)> = None;
    for (position, &record) in records.iter().enumerate() {
        let (value, stall) = match record.op() {
            Op::Write(width) => (None, card.write(record.address(), width, record.value())),
            Op::Read(width) => {
                let (value, stall) = card.read(record.address(), width);
                (Some(value), stall)
            }
            _ => (card.perform(record), 0),
        };
        seen.extend(value.map(|value| (position, Seen::Read(value))));
        seen.extend((stall > 0).then_some((position, Seen::Stall(stall))));
        if record.op() == Op::Time && record.value() == STEP_SCALE_NS {
            let scale = card.display().scale;
            card.set_scale(scale % Options::MAX_SCALE + 1).unwrap();
        }
        let swaps = record.address() == SWAPBUFFER_CMD;
        if swaps || record.op() == Op::Time && record.value() == LOOK_NS {
            let now = (card.display().changes, picture(card));
            let unannounced = before.is_some_and(|(changes, crc)| changes == now.0 && crc != now.1);
            assert!(!unannounced, "the picture changed unannounced before access {position}");
            seen.push((position, Seen::Picture(now.1)));
            before = Some(now);
        }
        if swaps {
            seen.push((position, Seen::Frame(card.frame().crc32())));
        }
    }
    seen
}

fn picture(card: &mut Card) -> u32 {
    let display = card.display();
    let pitch = 4 * display.picture_width as usize;
    let mut pixels = vec![0; pitch * display.picture_height as usize];
    let (format, lines) = (PixelFormat::Xrgb8888, 0..display.picture_height);
    card.scan_out(Target { format, lines, pixels: &mut pixels, pitch }).unwrap();
    crc32fast::hash(&pixels)
}

/// `options` on the reference renderer.
pub fn on_reference(options: &Options) -> Options {
    let mut options = options.clone();
    options.backend = Some(Backend::Reference);
    options
}

/// `options` on each vector back end. Three `turn`s in a row give each every thread count.
pub fn rivals(options: &Options, turn: u64) -> impl Iterator<Item = Options> {
    let backends = Backend::available().filter(|&backend| backend != Backend::Reference);
    backends.zip(turn as usize..).map(|(backend, turn)| {
        let mut options = options.clone();
        options.backend = Some(backend);
        options.threads = NonZeroUsize::new(THREADS[turn % THREADS.len()]);
        options
    })
}

/// Fails unless each of `rivals` gives what the reference renderer gives, and ends in the same state.
/// Gives how each went about it.
pub fn hold_equal(name: &str, records: &[Record], rivals: &[Options]) -> Vec<Statistics> {
    let run = |options: &Options| {
        let mut card = Card::new(options).unwrap();
        (observe(&mut card, records), card.save_state(), card.statistics())
    };
    let (expected, expected_state, _) = run(&on_reference(&rivals[0]));
    let mut all = Vec::new();
    for options in rivals {
        let (seen, state, statistics) = run(options);
        all.push(statistics);
        let (end, symptom) = match expected.iter().zip(&seen).find(|(a, b)| a != b) {
            Some(((position, want), (_, got))) => (position + 1, format!("{got:x?} for {want:x?}")),
            None if seen.len() != expected.len() => {
                (records.len(), "another number of reads".into())
            }
            None if state != expected_state => (records.len(), "another state".into()),
            None => continue,
        };
        panic!(
            "{name}, {:?} with {:?} threads, {:?}: {symptom} after {end} accesses\n{}",
            options.backend.unwrap(),
            options.threads.unwrap(),
            options.board,
            explain(name, &records[..end], options)
        );
    }
    all
}
