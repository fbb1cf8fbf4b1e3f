//! A corridor as the Build engine draws: a thin triangle for each row of floor and each column of
//! wall, shaded by a palette of its own, and never a clear.

use super::*;

const FRAMES: u32 = 3;

pub fn corridor() -> Bus {
    let bus = &mut started();
    Texture::new(0, TexelFormat::Palette8).load(
        bus,
        |u, v| [masonry(u, v, 8.0)],
        |light| byte(light) / 32,
    );
    // Any hole would show this.
    [Buffer::Front, Buffer::Back].into_iter().for_each(|buffer| bus.wipe(buffer, 0xFF_00FF, 0));
    state(bus, PAINT, LIT_TEXTURE, None);
    let shade = |bus: &mut Bus, tint: [f32; 3], z: f32| {
        let light = (48.0 / (z + 2.0)).min(16.0).round() / 16.0;
        (0..8)
            .for_each(|i| bus.set_palette(0, i, argb(tint.map(|it| it * light * i as f32 / 7.0))));
    };
    for frame in 0..FRAMES {
        let ahead = 0.2 * frame as f32;
        // The point at a place of the screen, `z` away. The corridor is 2 wide and high.
        let at = |x: f32, y: f32, z: f32, is_wall: bool| {
            let [across, up] = [x - 320.0, 240.0 - y].map(|it| it * z / FOCUS);
            let place = if is_wall { [z + ahead, up] } else { [across, z + ahead] };
            project([across, up, z], !0, place)
        };
        for x in (0..640).map(|x| x as f32 + 0.5) {
            let reach = (x - 320.0).abs().max(20.0);
            let ([top, bottom], z) = (
                [-reach, reach].map(|it| (240.0 + it).clamp(0.0, 480.0).floor() + 0.5),
                FOCUS / reach,
            );
            shade(bus, [1.0, 0.7, 0.5], z);
            bus.triangle([
                at(x, top, z, true),
                at(x, bottom, z, true),
                Vertex { x: x + 1.0, ..at(x, top, z, true) },
            ]);
        }
        for y in (0..220).chain(260..480).map(|y| y as f32 + 0.5) {
            let reach = (y - 240.0).abs();
            let ([left, right], z) = ([319.5 - reach, 320.5 + reach], FOCUS / reach);
            shade(bus, [0.6, 0.8, 0.9], z);
            bus.triangle([
                at(left, y, z, false),
                at(right, y, z, false),
                Vertex { y: y + 1.0, ..at(left, y, z, false) },
            ]);
        }
        show(bus, 10);
    }
    std::mem::take(bus)
}
