//! A triangle's corners, read back from its gradients.

use crate::chip::{Chip, Color, Gradient};
use crate::inspect::Outline;
use crate::reference::iterators::Inputs;
use crate::regs::FbzColorPath;

#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    /// In pixels from the picture's top left corner.
    pub at: [f32; 2],
    pub color: Color,
    pub z: f32,
    /// The FBI's 1/w.
    pub w: f32,
    /// Each TMU's s/w, t/w and 1/w.
    pub tmus: [[f32; 3]; 2],
    /// Vertex A's values are the driver's own. The others' are less exact, the thinner the triangle.
    pub trust: f32,
}

impl Corner {
    /// Those of the triangle that has just been drawn, unless it has no area.
    pub fn all_of(chip: &Chip) -> Option<[Self; 3]> {
        let (parameters, places) = (&chip.parameters, Outline::corners_of_triangle(chip));
        let vertices = parameters.vertices.map(|vertex| vertex.map(|at| f64::from(at) / 16.0));
        let edges =
            [0, 1, 2].map(|i| [0, 1].map(|axis| vertices[(i + 1) % 3][axis] - vertices[i][axis]));
        let area = (edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0]).abs();
        let longest = edges.iter().map(|&[x, y]| x.hypot(y)).fold(0.0, f64::max);
        let start = if chip.fbi.color_path.contains(FbzColorPath::SUBPIXEL) {
            parameters.origin().map(|pixel| f64::from(pixel) + 0.5)
        } else {
            vertices[0]
        };
        let corner = |i: usize| {
            let [dx, dy] = [0, 1].map(|axis| vertices[i][axis] - start[axis]);
            let at = |[start, across, down]: [f64; 3], fraction_bits| {
                ((start + dx * across + dy * down) / f64::powi(2.0, fraction_bits)) as f32
            };
            let narrow = |Gradient(terms): Gradient<i32>| at(terms.map(f64::from), 12);
            let wide = |Gradient(terms): Gradient<i64>| at(terms.map(|it| it as f64), 32);
            let [r, g, b, a] = parameters.color.map(|channel| narrow(channel).round() as u8);
            Self {
                at: places[i],
                color: Color { r, g, b, a },
                z: narrow(parameters.z),
                w: wide(parameters.w),
                tmus: parameters.tmus.map(|tmu| [tmu.s, tmu.t, tmu.w].map(wide)),
                trust: if i == 0 { f32::MAX } else { (area / longest) as f32 },
            }
        };
        (area > 0.0).then(|| [0, 1, 2].map(corner))
    }

    /// The two triangles between a top left and a bottom right corner.
    pub fn rectangle([[left, top], [right, bottom]]: [[f32; 2]; 2]) -> [[Self; 3]; 2] {
        [
            [[left, top], [left, bottom], [right, bottom]],
            [[left, top], [right, bottom], [right, top]],
        ]
        .map(|triangle| triangle.map(|at| Self { at, ..Self::default() }))
    }

    /// What a pixel there would bring to the pipeline.
    pub fn inputs(&self) -> Inputs {
        Inputs::of_values(self.color, self.z as u16, (f64::from(self.w) * 2f64.powi(32)) as i64)
    }
}
