//! Ground with cracks of its own, drawn without a depth buffer in several passes: vertices on whole
//! pixels, T-junctions, and from the second frame on a textured line over each seam. The third adds a
//! keyed and filtered sign, and a bar of lines.

use super::yard::*;
use super::*;

pub fn seams() -> Bus {
    let bus = &mut started();
    let yard = Yard::load(bus);
    let glow = |u: f32, v: f32| [1.0 - 1.1 * (u - 0.5).hypot(v - 0.5)];
    let lightmap = Texture::new(2, TexelFormat::Intensity8).load(bus, glow, byte);
    let ring = |u: f32, v: f32| [f32::from(((u - 0.5).hypot(v - 0.5) - 0.35).abs() < 0.1)];
    let sign = Texture::new(3, TexelFormat::Rgb565)
        .load(bus, ring, |[it]| if it > 0.5 { 0xF9E0 } else { 0x07FF });
    let undithered = PAINT - FbzMode::DITHER;

    for frame in 0..3 {
        bus.wipe(Buffer::Back, 0x60_A0FF, 0xFFFF);
        // Each row of tiles is shifted against the last.
        let tiles = (0..60).map(|i| {
            let (column, row) =
                ((i % 10) as f32 - 5.0 + 0.37 * (i / 10 % 2) as f32, (i / 10) as f32);
            move |u: f32, v: f32| {
                let (x, z) = (1.5 * (column + u), 3.0 + 1.5 * (row + v));
                let vertex = project([x, 0.15 * x - 1.6, z], 0xFFD0_C090, [u, v]);
                Vertex { x: vertex.x.round(), y: vertex.y.round(), ..vertex }
            }
        });
        yard.stone.bind(bus);
        state(bus, undithered, LIT_TEXTURE, None);
        for tile in tiles.clone() {
            quad(bus, tile);
            if frame > 0 {
                line(bus, [tile(0.0, 0.0), tile(1.0, 0.0)]);
                line(bus, [tile(0.0, 0.0), tile(0.0, 1.0)]);
            }
        }
        lightmap.bind(bus);
        bus.set(ALPHA_MODE, AlphaMode::BLEND.with_source_color(BlendFactor::Color).bits());
        tiles.for_each(|tile| quad(bus, tile));

        if frame == 2 {
            sign.bind(bus);
            bus.set(CHROMA_KEY, 0x00_FFFF);
            state(bus, undithered | FbzMode::CHROMA_KEY, LIT_TEXTURE, None);
            quad(bus, |u, v| project([1.4 * u - 0.9, 0.3 - 1.4 * v, 4.0 + 0.5 * u], !0, [u, v]));
            state(bus, undithered, GOURAUD, None);
            for (y, color) in
                (8..).zip([0xFF60_0000, 0xFFC0_0000, 0xFFFF_4040, 0xFFC0_0000, 0xFF60_0000])
            {
                line(bus, [8.0, 108.0].map(|x| flat(x, y as f32, color, [0.0; 2])));
            }
        }
        show(bus, 60);
    }
    std::mem::take(bus)
}
