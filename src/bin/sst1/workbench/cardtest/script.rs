//! A test as the DOS program runs it: with the waits that a real card needs, and the reading back.

use sst1::driver::{lfb_address, texture_address};
use sst1::regs::offset::*;
use sst1::regs::{Address, Buffer, LfbMode, RegisterAddress, Space, Width};
use sst1::trace::{Op, Record};

use super::WINDOW;
use super::suite::{Access, Test};

pub const COUNTERS: [u32; 5] =
    [FBI_PIXELS_IN, FBI_CHROMA_FAIL, FBI_ZFUNC_FAIL, FBI_AFUNC_FAIL, FBI_PIXELS_OUT];

/// Half of the PCI FIFO: the bus never stalls, and nothing spills into the frame buffer's memory.
const MAX_QUEUED: u32 = 32;

/// What a read belongs to. `tests.h` has the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Own,
    Color,
    Aux,
    Counters,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A write, or time that passes.
    Do(Record),
    Read(Access, Part),
    /// Until the card is idle.
    Wait,
}

pub fn steps(test: &Test) -> Vec<Step> {
    let mut script = Script::default();
    let Some((last, others)) = test.accesses.split_last() else { return script.steps };
    others.iter().for_each(|&access| script.add(access, Part::Own));
    if test.repeats.is_some() {
        // The program repeats the last step against the clock.
        script.wait();
        script.add(*last, Part::Own);
        return script.steps;
    }
    script.add(*last, Part::Own);
    let read =
        |address, mask| Access { record: Record::new(Op::Read(Width::Word), address, 0), mask };
    for counter in COUNTERS {
        script.add(read(counter, 0xFF_FFFF), Part::Counters);
    }
    for (buffer, part) in [(Buffer::Back, Part::Color), (Buffer::Aux, Part::Aux)] {
        let record = write(LFB_MODE, LfbMode::empty().with_read_source(buffer).bits());
        script.add(Access { record, mask: 0 }, part);
        for pixel in (0..WINDOW[0] * WINDOW[1]).step_by(2) {
            script.add(read(lfb_address(pixel % WINDOW[0], pixel / WINDOW[0]), !0), part);
        }
    }
    script.steps
}

/// Each read of a test that is compared, in order.
pub fn reads(test: &Test) -> Vec<(Access, Part)> {
    let read = |step| if let Step::Read(access, part) = step { Some((access, part)) } else { None };
    steps(test).into_iter().filter_map(read).collect()
}

pub fn is_status(record: Record) -> bool {
    record.op() == Op::Read(Width::Word) && record.address() == STATUS
}

fn write(address: u32, value: u32) -> Record {
    Record::new(Op::Write(Width::Word), address, value)
}

#[derive(Default)]
struct Script {
    steps: Vec<Step>,
    /// Writes since the card was last seen idle. A command counts as all that may wait.
    queued: u32,
    chips: RegisterAddress,
}

impl Script {
    fn add(&mut self, access: Access, part: Part) {
        let record = access.record;
        if record.op() == Op::Time {
            return self.steps.push(Step::Do(record));
        }
        if access.is_read() {
            // Any other read would hold the bus for as long as the card is busy.
            if !is_status(record) {
                self.wait();
            }
            return self.steps.push(Step::Read(access, part));
        }
        if self.queued >= MAX_QUEUED {
            self.wait();
        }
        if Address::from(record.address()).space() != Space::Registers {
            return self.write(record);
        }
        let address = RegisterAddress::from(record.address());
        self.select(address);
        self.write(record);
        if [TRIANGLE_CMD, FTRIANGLE_CMD, FASTFILL_CMD, SWAPBUFFER_CMD].contains(&address.offset()) {
            self.queued = MAX_QUEUED;
        }
    }

    fn write(&mut self, record: Record) {
        self.steps.push(Step::Do(record));
        self.queued += 1;
    }

    /// The FBI can miss a change of chips, unless a download to the absent TMU 3 comes between.
    fn select(&mut self, address: RegisterAddress) {
        let chips =
            address & (RegisterAddress::FBI | RegisterAddress::TMU0 | RegisterAddress::TMU1);
        if std::mem::replace(&mut self.chips, chips) != chips {
            self.write(write(texture_address(3, 1, 0, 0), 0));
        }
    }

    fn wait(&mut self) {
        if self.queued > 0 {
            // The wait writes `nopCMD`, to all chips.
            self.select(RegisterAddress::empty());
            self.steps.push(Step::Wait);
            self.queued = 0;
        }
    }
}
