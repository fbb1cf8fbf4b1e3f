//! What keeps a real card from harm and from hanging.

use sst1::regs::offset::{FASTFILL_CMD, TRIANGLE_CMD};
use sst1::regs::{Address, RegisterAddress, Space};
use sst1::trace::Op;

use super::super::script::{self, Step, is_status};
use super::super::suite::{self, FILES};

fn refusal(lines: &str) -> Option<String> {
    let text = format!("#: test new 0 A test\n{lines}");
    suite::parse(&[FILES[0], ("new.txt", &text)]).err().map(|error| format!("{error:#}"))
}

#[test]
fn a_harmful_test_is_refused() {
    for (lines, cause) in [
        ("write fbiInit1 0", "the overlay's"),
        ("write dacData 0", "the overlay's"),
        ("write clutData 0", "the overlay's"),
        ("write tmu0.trexInit1 0", "the overlay's"),
        ("write 0x4210 0", "the overlay's"),
        ("config_write initEnable 0", "only read"),
        ("write16 color0 0", "only the LFB"),
        ("write triangleCMD", "has not been written"),
        ("#: use quad\nwrite triangleCMD", "not the sign"),
        ("#: use quad\nwrite fvertexBx 20\nwrite ftriangleCMD 0x80000000", "not the sign"),
        ("#: use quad\nwrite vertexBy 9\nwrite triangleCMD", "in order of y"),
        ("#: use quad\nwrite vertexBx 16\nwrite triangleCMD", "no area"),
        ("#: use quad\nwrite vertexCy 481\nwrite triangleCMD", "off the screen"),
        ("write clipLowYHighY end=481", "off the screen"),
        ("write lfb[0,480] 0", "off the screen"),
        ("write swapbufferCMD WAIT interval=200", "too long"),
        ("write textureMode format=7", "reserved"),
        ("write fbzColorPath local_alpha=W", "reserved"),
        ("write lfbMode write_target=Aux", "reserved"),
        ("write8 lfb[0,0] 0", "reserved"),
        ("write colour0 0", "new.txt, line 2: unknown"),
        ("#: use nothing", "no part"),
    ] {
        let error = refusal(lines).unwrap_or_default();
        assert!(error.contains(cause), "{lines}: {error}");
    }
    assert_eq!(refusal("#: needs RESERVED\nwrite textureMode format=7\nwrite8 lfb[0,0] 0"), None);
}

#[test]
fn no_access_can_stall_the_bus_or_lose_its_chip() {
    for test in suite::built_in().unwrap() {
        // A command counts as a full FIFO.
        let (mut queued, mut chips, mut is_after_dummy) = (0, 0, false);
        for step in script::steps(&test) {
            let address = match step {
                Step::Read(read, _) => {
                    assert!(queued == 0 || is_status(read.record), "{}: {read:?}", test.name);
                    continue;
                }
                Step::Do(record) if record.op() == Op::Time => continue,
                Step::Do(record) => record.address(),
                Step::Wait => 0,
            };
            let is_dummy = address >> 21 == 7;
            if Address::from(address).space() == Space::Registers {
                let selected = address >> 10 & 15;
                assert!(selected == chips || is_after_dummy, "{}: {step:?}", test.name);
                assert!(queued < 64 || address == 0, "{}: {step:?}", test.name);
                let is_command =
                    [TRIANGLE_CMD, FASTFILL_CMD].contains(&RegisterAddress::from(address).offset());
                (chips, queued) = (selected, if is_command { 64 } else { queued });
            }
            (queued, is_after_dummy) = (if address == 0 { 0 } else { queued + 1 }, is_dummy);
        }
    }
}
