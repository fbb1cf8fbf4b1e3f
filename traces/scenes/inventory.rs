//! Redguard's 2D, by public accounts: a picture of six textures, text with a shadow at several sizes,
//! and an inventory that copies the frame out and writes it back many swaps later.

use super::yard::*;
use super::*;

/// What the inventory covers.
const WINDOW: [u32; 4] = [160, 160, 400, 280];

pub fn inventory() -> Bus {
    let bus = &mut started();
    let (format, lod) = (TexelFormat::Palette8, TextureLod::empty());
    for i in 0..32 {
        bus.set_palette(0, i, argb([i as f32 / 31.0, 0.15 + i as f32 / 64.0, 0.3]));
    }
    state(bus, PAINT, LIT_TEXTURE, None);
    for (i, [left, top]) in
        (0..).zip([0, 256].into_iter().flat_map(|y| [0, 256, 512].map(|x| [x, y])))
    {
        Texture::new(i, format).bind(bus);
        bus.set(T_LOD, lod.bits());
        bus.download(0, (lod, format), 0, |s, t| {
            ((left + s).abs_diff(320) + (top + t).abs_diff(240)) / 4 % 32
        });
        let [width, height] = [640 - left, 480 - top].map(|rest| rest.min(256) as f32);
        quad(bus, |u, v| {
            let (x, y) = (width * u, height * v);
            flat(left as f32 + x, top as f32 + y, !0, [x / 256.0, y / 256.0])
        });
    }
    let yard = Yard::load(bus);
    for (size, top) in [(16.0, 200.0), (10.0, 230.5), (8.0, 250.375), (6.0, 270.0)] {
        yard.write(bus, "LOADING 640 480", [200.0 + top % 1.0, top], size);
    }
    show(bus, 60);

    let mut saved = None;
    for frame in 0..8 {
        if frame < 2 {
            bus.wipe(Buffer::Back, 0, 0xFFFF);
            yard.draw(bus, PAINT_NEAREST, WHOLE, 0.0);
        } else if frame < 7 {
            saved.get_or_insert_with(|| grab(bus, Buffer::Front, WINDOW));
            let [left, top, right, bottom] = WINDOW.map(|at| at as f32);
            state(bus, PAINT, GOURAUD, None);
            quad(bus, |u, v| {
                flat(left + (right - left) * u, top + (bottom - top) * v, 0xFF40_2818, [0.0; 2])
            });
            yard.write(bus, &format!("GOLD {frame}"), [200.0, 200.0], 16.0);
        } else if let Some(saved) = saved.take() {
            blit(bus, LfbMode::empty().with_write_target(Buffer::Back), WINDOW, saved);
        }
        show(bus, 15);
    }
    std::mem::take(bus)
}
