//! The first two rules, on what real programs draw. Each trace is replayed with additions.

use std::convert::Infallible;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use sst1::Replay;
use sst1::trace::{Op, Reader, Record};

use crate::probe::*;

/// Only every so many frames are looked at.
const STRIDE: usize = 5;

/// The traces of games and scenes in a folder, each with a scale.
fn traces(folder: &str, least: usize) -> impl Iterator<Item = (PathBuf, u32)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.ends_with(".bus.zst") && !name.starts_with("random-") && !name.starts_with("sdk-")
    });
    paths.sort();
    assert!(paths.len() >= least, "{folder} has only {}", paths.len());
    paths.into_iter().zip([2, 3, 2, 4].into_iter().cycle())
}

/// Replays a trace on `N` cards. `perform` gets each write to a register with its offset, and `look`
/// some of the frames.
fn replay<const N: usize>(
    (path, scale): (PathBuf, u32),
    mut perform: impl FnMut(usize, &mut Card, u32, Record),
    mut look: impl FnMut(&str, [&mut Card; N]),
) {
    let reader = Reader::new(BufReader::new(File::open(&path).unwrap())).unwrap();
    let options = format!("scale={scale} color=24").parse().unwrap();
    let mut replays = [(); N].map(|()| Replay::new(reader.start(), &options).unwrap());
    for replay in &mut replays {
        replay.card().set_largest_picture(4096, 4096);
        while let Ok(Some(_)) = replay.next_event(&mut std::iter::empty::<Result<_, Infallible>>())
        {
        }
    }
    let mut frames = 0;
    for record in reader.map(Result::unwrap) {
        let is_register = record.op() == Op::Write(Width::Word) && record.address() < LFB_BASE;
        let offset = 4 * RegisterAddress::from(record.address()).word();
        for (number, replay) in replays.iter_mut().enumerate() {
            if is_register {
                perform(number, replay.card(), offset, record);
            } else {
                replay.card().access(record);
            }
        }
        if is_register && offset == SWAPBUFFER_CMD {
            if frames % STRIDE == 0 {
                let name = format!("{}, frame {frames}, scale {scale}", path.display());
                look(&name, replays.each_mut().map(Replay::card));
            }
            frames += 1;
        }
    }
}

/// Puts back the registers that `change` may write.
fn aside(card: &mut Card, change: impl FnOnce(&mut Card)) {
    let registers = [
        FBZ_MODE,
        FBZ_COLOR_PATH,
        ALPHA_MODE,
        FOG_MODE,
        COLOR1,
        CLIP_LEFT_RIGHT,
        CLIP_LOW_Y_HIGH_Y,
    ];
    let values = registers.map(|register| (register, card.get(register)));
    change(card);
    values.into_iter().for_each(|(register, value)| card.set(register, value));
}

fn clear_back(card: &mut Card, color: u32) {
    let display = card.display();
    aside(card, |card| {
        card.clip(0..display.width.min(1023), 0..display.height);
        card.mode(FbzMode::WRITE_COLOR.with_target(Buffer::Back));
        card.set(COLOR1, color);
        card.set(FASTFILL_CMD, 0);
    });
}

/// One card's frames start black and are cleared so, and the other's white. Where that makes no
/// difference to a pixel or its neighbours, it may make none to its samples.
fn have_no_holes(folder: &str, least: usize) {
    let mut checked = 0;
    for trace @ (_, scale) in traces(folder, least) {
        let perform = |number: usize, card: &mut Card, offset, record| {
            let poison = [0, 0xFF_FFFF][number];
            match offset {
                FASTFILL_CMD => aside(card, |card| {
                    card.set(COLOR1, poison);
                    card.access(record);
                }),
                _ => card.access(record),
            }
            if offset == SWAPBUFFER_CMD {
                clear_back(card, poison);
            }
        };
        replay(trace, perform, |name, mut cards: [_; 2]| {
            let [black, white] = cards.each_mut().map(|card| card.frame());
            let (width, height, scale) =
                (black.width as usize, black.height as usize, scale as usize);
            let differs = |at: usize| black.pixels[at] != white.pixels[at];
            let [dark, light] = cards.map(|card| card.picture().pixels);
            for (at, (&dark, &light)) in dark.iter().zip(&light).enumerate() {
                // Up to half is glass, of which the card may have more layers.
                if dark != light
                    && (1..4).any(|i| channels(dark)[i].abs_diff(channels(light)[i]) > 128)
                {
                    let [x, y] = [at % (scale * width), at / (scale * width)].map(|it| it / scale);
                    let around = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
                    let is_shown =
                        around(y, height).any(|y| around(x, width).any(|x| differs(y * width + x)));
                    assert!(is_shown, "{name}: a hole in pixel {x}, {y}");
                }
            }
            checked += (0..width * height).filter(|&at| !differs(at)).count();
        });
    }
    assert!(checked > 0);
}

/// Each triangle adds a little red as its program set it up, and as much green without its texture,
/// where the depth is equal.
fn agree_between_passes(folder: &str, least: usize) {
    let mut covered = 0;
    for trace in traces(folder, least) {
        let perform = |_, card: &mut Card, offset, record| match offset {
            TRIANGLE_CMD | FTRIANGLE_CMD => aside(card, |card| {
                let kept = FbzMode::CLIP | FbzMode::FLIP_Y | FbzMode::DEPTH_FROM_W;
                let mode = FbzMode::from(card.get(FBZ_MODE)) & kept | FbzMode::WRITE_COLOR;
                let mode =
                    (mode | FbzMode::DEPTH_TEST | FbzMode::WRITE_AUX).with_target(Buffer::Back);
                let path = FbzColorPath::from(card.get(FBZ_COLOR_PATH));
                let adds = AlphaMode::BLEND.with_source_color(BlendFactor::One);
                card.set(ALPHA_MODE, adds.with_destination_color(BlendFactor::One).bits());
                card.set(FOG_MODE, 0);
                for (path, color, test) in [
                    (
                        path & (FbzColorPath::TEXTURE | FbzColorPath::SUBPIXEL),
                        0x01_0000,
                        Comparison::Always,
                    ),
                    (FbzColorPath::empty(), 0x00_0100, Comparison::Equal),
                ] {
                    card.set(FBZ_COLOR_PATH, path.with_other_color(OtherSource::Color1).bits());
                    card.set(COLOR1, color);
                    card.mode(mode.with_depth_function(test));
                    card.access(record);
                }
            }),
            SWAPBUFFER_CMD => {
                card.access(record);
                clear_back(card, 0);
            }
            FASTFILL_CMD => {}
            // The LFB's pixels go where they do not count.
            LFB_MODE => card.set(LFB_MODE, LfbMode::empty().with_format(LfbFormat::Depth).bits()),
            _ => card.access(record),
        };
        replay(trace, perform, |name, [card]| {
            let picture = card.picture();
            // The first frame has what came before the trace's triangles.
            if !name.contains("frame 0,") {
                let wrong = picture.pixels.iter().position(|&it| it >> 16 != it >> 8 & 255);
                assert_eq!(
                    wrong.map(|at| at as u32).map(|at| (at % picture.width, at / picture.width)),
                    None,
                    "{name}"
                );
                covered += picture.pixels.iter().filter(|&&it| it != 0).count();
            }
        });
    }
    assert!(covered > 0);
}

#[test]
fn the_samples_have_no_holes() {
    have_no_holes("traces", 9);
}

#[test]
fn the_samples_passes_agree() {
    agree_between_passes("traces", 9);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_programs_have_no_holes() {
    have_no_holes("../shared/traces", 16);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_programs_passes_agree() {
    agree_between_passes("../shared/traces", 16);
}
