//! Guests that write and read anything at all, after a proper start-up.

use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Record};

use super::compare::{THREADS, hold_equal, rivals};
use super::guest::Guest;
use super::seeds;
use crate::probe::{Probe, started};
use sst1::driver::Driver;

const ACCESSES: usize = 20_000;

impl Guest {
    /// One that has set 640×480 and then gone mad.
    ///
    /// Vertices from all over their range make triangles of millions of pixels, which are slow to
    /// compare. So most guests keep most of theirs small, and every 25th does not.
    pub fn garbage(seed: u64) -> Self {
        let mut guest = Self::new("garbage", seed);
        guest.options.vsync = true;
        guest.options.filter =
            if guest.one_in(2) { sst1::Filter::Clean } else { sst1::Filter::Off };
        guest.options.host_can_stall = !guest.one_in(4);
        guest.start_up(640, 480);
        for _ in 0..ACCESSES {
            let record = guest.any_access(seed % 25 != 24);
            guest.access(record);
        }
        guest
    }

    fn any_access(&mut self, small_vertices: bool) -> Record {
        let mut value = if self.one_in(2) { self.bits() } else { self.extreme() };
        let width = self.pick(&[Width::Word, Width::Half, Width::Byte]);
        let (width, alignment) =
            if self.one_in(4) { (width, self.below(4)) } else { (Width::Word, 0) };
        let reads = self.one_in(5);
        let address = match self.below(50) {
            0 => return Record::new(Op::Time, 0, value >> self.pick(&[0, 8, 16])),
            1 => {
                let op = if reads { Op::ConfigRead(width) } else { Op::ConfigWrite(width) };
                let any = 4 * self.below(64);
                let (enable, start) = (config::INIT_ENABLE, config::START_VIDEO_CLOCK);
                let offset = self.pick(&[any, any, any, enable, start, config::STATUS]);
                return Record::new(op, offset + alignment, value);
            }
            2..8 => TEXTURE_BASE | self.bits() & self.pick(&[!0, 0x2F_FFFF]),
            8..16 => LFB_BASE + self.below(LFB_BASE) / self.pick(&[1, 16]),
            _ => {
                let (any, pipeline) = (4 * self.below(256), FBZ_COLOR_PATH + 4 * self.below(18));
                let offset = match self.below(40) {
                    0 => TRIANGLE_CMD,
                    1 => pipeline,
                    _ => any,
                };
                let is_vertex =
                    offset < FTRIANGLE_CMD && (VERTEX_AX..START_R).contains(&(offset % FLOAT));
                if is_vertex && small_vertices && !self.one_in(16) {
                    let place = self.between(-8.0, 100.0);
                    value =
                        if offset < FLOAT { (16.0 * place) as i32 as u32 } else { place.to_bits() };
                }
                offset | self.bits() & self.sometimes(4, 0x3F_FC00)
            }
        };
        let op = if reads { Op::Read(width) } else { Op::Write(width) };
        Record::new(op, address & !3 | alignment, value)
    }
}

/// `SST1_SEEDS=50` makes 200 runs of these.
#[test]
fn every_run_ends_as_on_the_plain_renderer() {
    let seeds = seeds(4);
    let mut queued = 0;
    for seed in seeds.clone() {
        let guest = Guest::garbage(seed);
        let turns = 0..THREADS.len() as u64;
        let rivals: Vec<_> = turns.flat_map(|turn| rivals(&guest.options, turn)).collect();
        let runs = hold_equal(&format!("garbage seed {seed}"), &guest.records, &rivals);
        queued += runs[0].queued.total();
    }
    assert!(queued > 0, "nothing took the fast path");
    println!("{} runs of {ACCESSES} accesses", seeds.count());
}

#[test]
fn a_million_swaps_can_be_queued() {
    started(|card| {
        let frame = card.next_event().unwrap();
        let stall: u64 = (0..1_000_000).map(|_| card.write(SWAPBUFFER_CMD, Width::Word, 1)).sum();
        // One waits, the FIFO holds 65,536, and each of the others has stalled for a frame.
        let shown = 1_000_000 - 65_537;
        assert_eq!((card.display().swaps, stall.div_ceil(frame)), (shown, shown));
        card.advance(u64::MAX);
        assert_eq!((card.display().swaps, card.status(30, 28)), (1_000_000, 0));
    });
}
