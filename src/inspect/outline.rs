//! A command's shape in the picture.

use super::reach::{Span, for_each_span};
use crate::chip::Chip;
use crate::device::Command;
use crate::regs::FbzMode;

/// A command's shape, in pixels from the picture's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outline {
    /// With these corners, before clipping.
    Triangle([[f32; 2]; 3]),
    /// From the top left corner to the bottom right one.
    Rectangle([[f32; 2]; 2]),
}

impl Outline {
    /// `None` for an LFB pixel that is clipped, or an empty fill.
    pub(super) fn of(chip: &Chip, command: Command) -> Option<Self> {
        if let Command::Triangle { .. } = command {
            return Some(Self::Triangle(Self::corners_of_triangle(chip)));
        }
        let mut hull = None;
        for_each_span(chip, command, |Span { row, kept, .. }| {
            if !kept.is_empty() {
                let corners = [[kept.start, row], [kept.end, row + 1]];
                let span = Self::Rectangle(corners.map(|corner| corner.map(|at| at as f32)));
                hull = Some(span.around(hull.unwrap_or(span)));
            }
        });
        hull
    }

    pub(super) fn corners_of_triangle(chip: &Chip) -> [[f32; 2]; 3] {
        let flips = chip.fbi.mode.contains(FbzMode::FLIP_Y);
        chip.parameters.vertices.map(|vertex| {
            let [x, y] = vertex.map(|sixteenths| f32::from(sixteenths) / 16.0);
            [x, if flips { (chip.init3.flip_row() + 1) as f32 - y } else { y }]
        })
    }

    /// The least rectangle around both.
    pub(super) fn around(self, other: Self) -> Self {
        let corners = [self.corners(), other.corners()].concat();
        let extreme = |pick: fn(f32, f32) -> f32| {
            [0, 1].map(|axis| corners.iter().map(|it| it[axis]).fold(corners[0][axis], pick))
        };
        Self::Rectangle([extreme(f32::min), extreme(f32::max)])
    }

    /// Its corners, in their order along its edges.
    pub fn corners(self) -> Vec<[f32; 2]> {
        match self {
            Self::Triangle(corners) => corners.into(),
            Self::Rectangle([[left, top], [right, bottom]]) => {
                vec![[left, top], [right, top], [right, bottom], [left, bottom]]
            }
        }
    }
}
