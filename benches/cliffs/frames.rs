//! Frames for the enhanced picture. At scale N none should cost more than N² times its native cost,
//! and the monitor's picture.

use sst1::driver::{Driver, lfb_address};
use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Record};
use sst1::{Board, Card, PixelFormat, Target, Width};

use crate::workloads::{
    Make, SMALL, Scene, Workload, largest_triangle, lfb, screen, triangles, unclipped, vertex,
};

pub const ALL: &[(&str, Make)] = &[
    ("picture alone", || frame(Scene::new(), |bus| bus.triangle([vertex(0.0, 0.0, 1.0); 3]))),
    ("ordinary scene", || frame(Scene::new(), |bus| screen(bus, [640, 480], 1.0))),
    ("fade by the LFB", || {
        lfb(LfbMode::empty(), &[Op::Read(Width::Word), Op::Write(Width::Word)], 2)
    }),
    ("picture by the LFB", || lfb(LfbMode::empty(), &[Op::Write(Width::Word)], 2)),
    ("picture read and put back", || {
        frame(Scene::new(), |bus| {
            for op in [Op::Read(Width::Word), Op::Write(Width::Word)] {
                bus.extend(
                    (0..320 * 480).map(|i| Record::new(op, lfb_address(i % 320 * 2, i / 320), 0)),
                );
            }
        })
    }),
    ("clear of 1023x1023", || {
        frame(Scene::new(), |bus| {
            bus.clip(0..1023, 0..1023);
            bus.set(FASTFILL_CMD, 0);
        })
    }),
    ("new base addresses", || {
        triangles(Scene::new(), SMALL, |bus, i| bus.set(TEX_BASE_ADDR, 61 * i))
    }),
    ("800x600 with depth on 4 MB", || {
        frame(Scene::on(Board::FourMegabytes, [800, 600]), |bus| {
            bus.set(FBZ_MODE, unclipped().with_depth_function(Comparison::LessOrEqual).bits());
            screen(bus, [800, 560], 1.0);
        })
    }),
    ("tall flipped triangle", || {
        frame(Scene::new(), |bus| {
            bus.set(FBZ_MODE, (unclipped() | FbzMode::FLIP_Y).bits());
            bus.triangle([
                vertex(0.0, 0.0, 1.0),
                vertex(600.0, 0.0, 1.0),
                vertex(0.0, 1030.0, 1.0),
            ]);
        })
    }),
    ("largest flipped triangle", || largest_triangle(Scene::new(), FbzMode::FLIP_Y)),
    ("20 layouts", || {
        frame(Scene::new(), |bus| {
            for i in 1..=20 {
                bus.lay_out(10, 150 + i % 2, FbiInit2::empty());
                bus.triangle([
                    vertex(0.0, 0.0, 1.0),
                    vertex(SMALL, 0.0, 1.0),
                    vertex(0.0, SMALL, 1.0),
                ]);
            }
        })
    }),
    ("front buffer, line by line", || {
        frame(Scene::new(), |bus| {
            for y in (0..480).map(|y| y as f32) {
                bus.triangle([
                    vertex(y, y, 1.0),
                    vertex(y + SMALL, y, 1.0),
                    vertex(y, y + SMALL, 1.0),
                ]);
                bus.wait(LINE_NS);
            }
        })
    }),
];

/// After this time the host takes the next of the card's rows.
const LINE_NS: u32 = 31_777;

fn frame(scene: Scene, draw: impl FnOnce(&mut Vec<Record>)) -> Workload {
    let mut bus = Vec::new();
    draw(&mut bus);
    scene.workload(bus, 1)
}

/// Draws a frame, and takes the monitor's picture of it into `pixels`.
pub fn play(card: &mut Card, records: &[Record], pixels: &mut Vec<u8>) {
    let display = card.display();
    let (pitch, scale) =
        (4 * display.picture_width as usize, display.picture_height / display.height);
    pixels.resize(pitch * display.picture_height as usize, 0);
    let mut scan_out = |card: &mut Card, rows: std::ops::Range<u32>| {
        let (format, lines) = (PixelFormat::Xrgb8888, scale * rows.start..scale * rows.end);
        let pixels = &mut pixels[pitch * lines.start as usize..];
        card.scan_out(Target { format, lines, pixels, pitch }).expect("the lines fit");
    };
    let mut row = 0;
    for &record in records {
        std::hint::black_box(card.perform(record));
        if record.op() == Op::Time {
            scan_out(card, row..row + 1);
            row += 1;
        }
    }
    card.set(SWAPBUFFER_CMD, 0);
    if row == 0 {
        scan_out(card, 0..display.height);
    }
    card.finish();
}
