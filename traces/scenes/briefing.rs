//! A briefing in the front buffer, with no swap until its end: a map with a 3D inset, a menu by LFB, a
//! cursor that saves what it covers, and a part that is read and dimmed.

use super::yard::*;
use super::*;

pub fn briefing() -> Bus {
    let bus = &mut started();
    let yard = Yard::load(bus);
    bus.wipe(Buffer::Back, 0x10_1828, 0xFFFF);
    yard.draw(bus, PAINT_NEAREST, [140.5, 120.5, 500.5, 340.5], 0.0);
    show(bus, 30);

    let front = LfbMode::empty().with_write_target(Buffer::Front);
    bus.set(FBZ_MODE, 0);
    blit(bus, front, [140, 350, 268, 366], |x, y| {
        let letter = "BEGIN CAMP".chars().nth((x - 140) as usize / 8).unwrap_or(' ');
        Some(if has_ink(letter, (x - 140) % 8, (y - 350) / 2) { 0xFFFF } else { 0x2196 })
    });
    let dimmed = [380, 200, 480, 280];
    let picture = grab(bus, Buffer::Front, dimmed);
    blit(bus, front, dimmed, |x, y| picture(x, y).map(|word| word >> 1 & 0x7BEF));
    for step in 0..24 {
        let [left, top] = [150 + 6 * step, 190 + 4 * step];
        let under = [left, top, left + 12, top + 12];
        let saved = grab(bus, Buffer::Front, under);
        blit(bus, front, under, |x, y| (x - left <= y - top).then_some(0xFFFF));
        bus.wait(2 * RETRACE_NS);
        if step < 23 {
            blit(bus, front, under, saved);
        }
    }
    // Two swaps bring it round again, as a frame with a checksum.
    (0..2).for_each(|_| show(bus, 1));
    std::mem::take(bus)
}
