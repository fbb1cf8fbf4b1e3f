//! Three ways to a cockpit, a frame each, with no clear: a frame written round the view, a depth mask
//! under the struts, and a keyed picture sent through the pipeline.

use sst1::driver::lfb_address;

use super::yard::*;
use super::*;

const PANEL: [u32; 4] = [160, 140, 480, 340];
const KEY: u32 = 0xF81F;

fn metal(x: u32, y: u32) -> u32 {
    if x % 32 < 2 || y % 32 < 2 { 0x2124 } else { 0x52AA }
}

fn is_strut(x: u32, y: u32) -> bool {
    (x.abs_diff(320) + y / 2).abs_diff(190) < 7
}

pub fn cockpit() -> Bus {
    let bus = &mut started();
    let yard = Yard::load(bus);
    let back = LfbMode::empty().with_write_target(Buffer::Back);
    [Buffer::Front, Buffer::Back].into_iter().for_each(|buffer| bus.wipe(buffer, 0, 0));
    for frame in 0..3 {
        // Only the depth is cleared.
        bus.set(FBZ_MODE, FbzMode::WRITE_AUX.bits());
        bus.set(ZA_COLOR, 0xFFFF);
        bus.set(FASTFILL_CMD, 0);
        state(bus, PAINT - FbzMode::DITHER, GOURAUD, None);
        let outside = |x, y| !((180..460).contains(&x) && (160..310).contains(&y));
        blit(bus, back, PANEL, |x, y| outside(x, y).then(|| metal(x, y)));
        let view = [180.5, 160.5, 460.5, 310.5];
        yard.draw(bus, PAINT_NEAREST, view, 0.05 * frame as f32);

        if frame == 1 {
            // A flash that the mask keeps off the struts.
            blit(bus, back, PANEL, |x, y| is_strut(x, y).then(|| metal(x, y)));
            let depth = back.with_format(LfbFormat::Depth);
            blit(bus, depth, PANEL, |x, y| Some(if is_strut(x & !1, y) { 0 } else { 0xFFFF }));
            let masked = PAINT | FbzMode::DEPTH_TEST | FbzMode::COMPARE_ZA_COLOR;
            bus.set(ZA_COLOR, 0);
            state(
                bus,
                masked.with_depth_function(Comparison::NotEqual),
                GOURAUD,
                Some(BlendFactor::One),
            );
            let corners = [
                (150.0, 330.0, 0x90FF_6000),
                (330.0, 170.0, 0xFF_0000),
                (490.0, 300.0, 0x9000_FF60),
            ];
            polygon(bus, view, &corners.map(|(x, y, color)| flat(x, y, color, [0.0; 2])));
        } else if frame == 2 {
            bus.set(CHROMA_KEY, 0xFF_00FF);
            state(bus, PAINT | FbzMode::CHROMA_KEY, GOURAUD, None);
            let wheel =
                |x: u32, y: u32| (x as f32 - 320.0).hypot(y as f32 - 320.0) as u32 / 10 == 5;
            let word = |x, y| Some(if wheel(x, y) { 0x4100 } else { KEY });
            blit(bus, back | LfbMode::PIPELINE, [256, 256, 384, 330], word);
        }

        // The range under the sight is read from the depth buffer, and shown by 16-bit writes.
        let range = grab(bus, Buffer::Aux, [320, 250, 322, 251])(320, 250).unwrap_or_default();
        bus.set(LFB_MODE, back.bits());
        for (digit, left) in format!("{range:04x}").chars().zip((301..).step_by(8)) {
            for (x, y) in (0..64).map(|i| (i % 8, i / 8)).filter(|&(x, y)| has_ink(digit, x, y)) {
                bus.access(Record::new(
                    Op::Write(Width::Half),
                    lfb_address(left + x, 170 + y),
                    0x07E0,
                ));
            }
        }
        show(bus, 60);
    }
    std::mem::take(bus)
}
