//! The tests as `CARDTEST.EXE` holds them. `hw-tests/dos/cardtest/tests.h` has the layout.

use anyhow::{Result, ensure};
use sst1::trace::Op;

use super::model;
use super::script::{self, Step, is_status};
use super::suite::{MAX_NAME, Test};

const WRITE: u32 = 0;
const READ: u32 = 3;
const READ_STATUS: u32 = 6;
const READ_CONFIG: u32 = 7;
const PAUSE: u32 = 8;
const WAIT: u32 = 9;

pub fn checksum(values: &[u32]) -> u32 {
    crc32fast::hash(&bytes(values))
}

/// Changes with any of the test's accesses, but not with what they should give.
pub fn identity(test: &Test) -> u32 {
    checksum(&[encode(test), vec![test.repeats.unwrap_or(0), test.needs.bits()]].concat())
}

pub fn pack(tests: &[Test]) -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    for test in tests {
        let (steps, repeats) = (encode(test), test.repeats.unwrap_or(0));
        let values = if repeats == 0 { model::values(test)? } else { Vec::new() };
        let (name, found) = (&test.name, checksum(&values));
        ensure!(found == test.checksum, "{name} has the checksum {found:08x}, and names another");
        packed.extend(name.bytes().chain([0; MAX_NAME + 1]).take(MAX_NAME + 1));
        let counts = [steps.len() / 2, values.len()].map(|count| count as u32);
        let head = [identity(test), test.needs.bits(), repeats, counts[0], counts[1]];
        packed.extend(bytes(&[&head, &steps[..], &values].concat()));
    }
    // An empty name ends the list.
    packed.push(0);
    Ok(packed)
}

fn encode(test: &Test) -> Vec<u32> {
    let step = |step| match step {
        Step::Wait => [WAIT << 24, 0],
        Step::Do(record) => match record.op() {
            Op::Write(width) => [(WRITE + width as u32) << 24 | record.address(), record.value()],
            _ => [PAUSE << 24, record.value() / 1000],
        },
        Step::Read(access, part) => {
            let kind = match access.record.op() {
                _ if is_status(access.record) => READ_STATUS,
                Op::Read(width) => READ + width as u32,
                _ => READ_CONFIG,
            };
            [(part as u32) << 28 | kind << 24 | access.record.address(), access.mask]
        }
    };
    script::steps(test).into_iter().flat_map(step).collect()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
