//! How far from the camera each corner is.
//!
//! A corner can move along its ray without changing the picture. That makes up for the order of
//! drawing, which a scene lacks: skies go behind, 2D behind or in front, and a later pass comes
//! a little closer than the one beneath.

use std::collections::HashMap;

use super::corner::Corner;
use super::layer::Layer;
use super::rip::Piece;
use super::{Alpha, Loss};
use crate::chip::Fbi;
use crate::regs::{Comparison, FbzMode, FogMode};

/// Corners at one place of the picture are one if their distances differ by less than this share.
const SAME: f32 = 0.005;
/// Each pass comes closer by this share, up to so many.
const LIFT: f32 = 0.002;
const MOST_LIFTS: u8 = 16;
const FARTHEST: f32 = 65536.0;

/// What a draw says about depth. Registers that it does not use may be stale.
#[derive(Clone, Copy, Default)]
pub(super) struct Clues {
    /// The FBI's 1/w is in use, or else that of this TMU.
    w: Option<Option<usize>>,
    uses_z: bool,
    /// A greater Z is nearer.
    z_is_reversed: bool,
    is_tested: bool,
    is_written: bool,
    /// It is meant to lie on something.
    is_decal: bool,
}

impl Clues {
    pub fn of(fbi: &Fbi, layer: Option<&Layer>) -> Self {
        let (mode, function) = (fbi.mode, fbi.mode.depth_function());
        let is_tested = mode.contains(FbzMode::DEPTH_TEST) && function != Comparison::Always;
        let is_written = mode & (FbzMode::WRITE_AUX | FbzMode::AUX_IS_ALPHA) == FbzMode::WRITE_AUX;
        let buffers =
            |w: bool| (is_tested || is_written) && mode.contains(FbzMode::DEPTH_FROM_W) == w;
        let sources = FogMode::ENABLE | FogMode::CONSTANT | FogMode::FROM_ALPHA | FogMode::FROM_Z;
        let fog = fbi.fog_mode & sources;
        let is_biased = mode.contains(FbzMode::DEPTH_BIAS) && fbi.za_color.depth() != 0;
        Self {
            w: if buffers(true) || fog == FogMode::ENABLE {
                Some(None)
            } else {
                layer.filter(|it| it.has_perspective).map(|it| Some(it.unit))
            },
            uses_z: buffers(false) || fog.contains(FogMode::ENABLE | FogMode::FROM_Z),
            z_is_reversed: matches!(function, Comparison::Greater | Comparison::GreaterOrEqual),
            is_tested,
            is_written,
            is_decal: is_tested && (is_biased || function == Comparison::Equal),
        }
    }

    fn w(&self, corner: &Corner) -> f32 {
        self.w.flatten().map_or(corner.w, |unit| corner.tmus[unit][2])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    W,
    Z,
    /// It is 2D.
    None,
}

fn varies(piece: &Piece, value: impl Fn(&Corner) -> f32) -> bool {
    piece.corners.iter().any(|[a, b, c]| value(a) != value(b) || value(a) != value(c))
}

/// `has_depth` says whether a depth that is the same all over takes part in the frame's tests.
fn source(piece: &Piece, has_depth: bool) -> Source {
    let (clues, corners) = (&piece.clues, || piece.corners.as_flattened().iter());
    let has_w = clues.w.is_some() && corners().any(|it| clues.w(it) > 0.0);
    let is_nearest = |it: &Corner| if clues.z_is_reversed { it.z >= 65534.0 } else { it.z <= 1.0 };
    if has_w && varies(piece, |it| clues.w(it)) {
        Source::W
    } else if clues.uses_z && varies(piece, |it| it.z) {
        Source::Z
    } else if has_w && has_depth && corners().any(|it| clues.w(it) != 1.0) {
        Source::W
    } else if clues.uses_z && clues.is_tested && !corners().all(is_nearest) {
        Source::Z
    } else {
        Source::None
    }
}

/// In a perspective, Z is a + b/w. These are the medians of the triangles that have both.
fn z_of_w(pieces: &[Piece]) -> Option<[f32; 2]> {
    let both = pieces.iter().filter(|it| it.clues.uses_z && it.clues.w.is_some());
    let lines = both.flat_map(|piece| {
        piece.corners.iter().filter_map(|corners| {
            let mut ends = corners.map(|it| (piece.clues.w(&it), it.z));
            ends.sort_by(|a, b| a.0.total_cmp(&b.0));
            let [(far, far_z), _, (near, near_z)] = ends;
            let slope = (near_z - far_z) / (near - far);
            (far > 0.0 && near > 1.02 * far && slope != 0.0).then_some([far_z - slope * far, slope])
        })
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by(|a, b| a[1].total_cmp(&b[1]));
    lines.get(lines.len() / 2).copied()
}

/// Gives each vertex its distance, and drops the triangles that have none.
pub(super) fn place(pieces: &mut [Piece]) {
    let (last_test, line) = (pieces.iter().rposition(|it| it.clues.is_tested), z_of_w(pieces));
    for (index, piece) in pieces.iter_mut().enumerate() {
        let clues = piece.clues;
        let has_depth =
            last_test.is_none_or(|last| clues.is_tested || clues.is_written && index < last);
        let source = source(piece, has_depth);
        // Without a W to go by, Z is taken to reach from 1 to the horizon.
        let [a, b] =
            line.unwrap_or(if clues.z_is_reversed { [0.0, 65535.0] } else { [65535.0, -65535.0] });
        piece.object.is_2d = source == Source::None;
        for (vertex, corner) in piece.vertices() {
            vertex.distance = match source {
                Source::W => clues.w(corner).recip(),
                Source::Z => ((corner.z - a) / b).max(FARTHEST.recip()).recip(),
                Source::None => 1.0,
            };
        }
        piece.retain(Loss::NoPlace, |vertex| vertex.distance.is_normal() && vertex.distance > 0.0);
        if piece.has_other_mapping() {
            piece.losses.insert(Loss::Mapping);
        }
    }
    weld(pieces);
    lift(pieces);
    order(pieces, last_test.is_some());
}

/// Gives corners that are one the distance of the most trusted.
fn weld(pieces: &mut [Piece]) {
    let mut all: Vec<_> =
        pieces.iter_mut().filter(|it| !it.object.is_2d).flat_map(Piece::vertices).collect();
    all.sort_by_key(|(vertex, _)| (vertex.at.map(f32::to_bits), vertex.distance.to_bits()));
    let mut rest = all.as_mut_slice();
    while let Some((first, _)) = rest.first() {
        let (at, most) = (first.at, first.distance * (1.0 + SAME));
        let count = rest.iter().take_while(|(it, _)| it.at == at && it.distance <= most).count();
        let one = rest.split_off_mut(..count).expect("they were counted there");
        let best =
            one.iter().max_by(|a, b| a.1.trust.total_cmp(&b.1.trust)).map(|it| it.0.distance);
        one.iter_mut().for_each(|(vertex, _)| vertex.distance = best.unwrap_or(vertex.distance));
    }
}

fn lift(pieces: &mut [Piece]) {
    // How often the last pass over each triangle was lifted.
    let mut beneath = HashMap::new();
    for Piece { object, clues, .. } in pieces.iter_mut().filter(|it| !it.object.is_2d) {
        let keys = object.triangles.iter().map(|triangle| {
            let mut key = triangle.map(|it| [it.at[0], it.at[1], it.distance].map(f32::to_bits));
            key.sort_unstable();
            key
        });
        let least = u8::from(clues.is_decal || object.material.alpha == Alpha::Blend);
        let above = keys.clone().filter_map(|key| beneath.get(&key)).map(|lifts| lifts + 1);
        let lifts = above.fold(least, u8::max).min(MOST_LIFTS);
        beneath.extend(keys.map(|key| (key, lifts)));
        for vertex in object.triangles.as_flattened_mut() {
            vertex.distance *= 1.0 - LIFT * f32::from(lifts);
        }
    }
}

/// Moves what has no depth test behind the rest if most of that is drawn later, and 2D otherwise in front.
fn order(pieces: &mut [Piece], is_tested: bool) {
    let is_loose = |Piece { object, clues, .. }: &Piece| {
        object.is_2d || is_tested && !clues.is_tested && !clues.is_written
    };
    let pixels = |piece: &Piece| if is_loose(piece) { 0 } else { piece.written };
    let (all, mut before) = (pieces.iter().map(pixels).sum::<u64>(), 0);
    let middle = pieces.iter().position(|piece| {
        before += pixels(piece);
        2 * before >= all
    });
    let middle = middle.unwrap_or(0);
    let fixed =
        (0..).zip(&*pieces).filter(|&(i, it)| !it.object.is_2d && (i >= middle || !is_loose(it)));
    let [near, mut far] = extremes(fixed.map(|(_, piece)| piece)).unwrap_or([1.0; 2]);
    let (behind, ahead) = pieces.split_at_mut(middle);

    let mut behind: Vec<_> = behind.iter_mut().filter(|it| is_loose(it)).collect();
    for run in behind.chunk_by_mut(|a, b| a.object.is_2d == b.object.is_2d).rev() {
        if run[0].object.is_2d {
            stack(run, [1.2 * far, 1.05 * far]);
            far *= 1.2;
        } else if let Some([least, most]) = extremes(run.iter().map(|it| &**it)) {
            let factor = (1.05 * far / least).max(1.0);
            for piece in run.iter_mut().filter(|_| factor > 1.0) {
                piece.losses.insert(Loss::MovedBack);
                piece.vertices().for_each(|(vertex, _)| vertex.distance *= factor);
            }
            far = most * factor;
        }
        // However often they alternate, the distances stay numbers.
        far = far.min(FARTHEST.powi(3));
    }
    let mut ahead: Vec<_> = ahead.iter_mut().filter(|it| it.object.is_2d).collect();
    stack(&mut ahead, [0.95 * near, 0.75 * near]);
}

/// The least distance and the greatest.
fn extremes<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Option<[f32; 2]> {
    let vertices = pieces.flat_map(|piece| piece.object.triangles.as_flattened());
    vertices.map(|it| [it.distance; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Lays 2D out from `back` to `front`. A triangle stays level with the last if they share an edge.
fn stack(pieces: &mut [&mut Piece], [back, front]: [f32; 2]) {
    let mut level = 0.0;
    for piece in &mut *pieces {
        let mut last = [[f32::NAN; 2]; 3];
        for triangle in &mut piece.object.triangles {
            let shared = triangle.iter().filter(|vertex| last.contains(&vertex.at)).count();
            (level, last) = (level + f32::from(shared != 2), triangle.map(|it| it.at));
            triangle.iter_mut().for_each(|vertex| vertex.distance = level);
        }
    }
    for (vertex, _) in pieces.iter_mut().flat_map(|piece| piece.vertices()) {
        vertex.distance = back + (front - back) * vertex.distance / level;
    }
}
