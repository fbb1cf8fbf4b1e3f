//! Remembers which of a frame's vertices have moved to a pixel's corner.
//!
//! 2D moves its vertices, to cover just the card's pixels. The first triangle at a vertex decides for
//! all, so neighbours and later passes share their samples whatever they are taken for.

use rustc_hash::FxHashMap;

use crate::pipeline::first_pixel;

type Vertex = [i16; 2];

/// After so many vertices without a swap, it starts again.
const MOST: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Corners {
    has_moved: FxHashMap<Vertex, bool>,
    /// Those that stay, and are not in the map yet. Most frames never need them there.
    unsorted: Vec<Vertex>,
}

/// The corner that has the same pixel centres before and after it.
#[inline]
pub(super) fn corner(vertex: Vertex) -> Vertex {
    vertex.map(|at| (16 * first_pixel(at.into())).min(0x7FF0) as i16)
}

impl Corners {
    pub fn clear(&mut self) {
        self.has_moved.clear();
        self.unsorted.clear();
    }

    /// Where a triangle's vertices lie among the samples.
    #[inline]
    pub(super) fn place(&mut self, vertices: [Vertex; 3], is_2d: bool) -> [Vertex; 3] {
        if self.has_moved.len() + self.unsorted.len() + vertices.len() > MOST {
            self.clear();
        }
        if !is_2d && self.has_moved.is_empty() {
            self.unsorted.extend(vertices);
            return vertices;
        }
        if vertices == vertices.map(corner) {
            return vertices;
        }
        if is_2d {
            let strays = self.unsorted.drain(..).filter(|&vertex| vertex != corner(vertex));
            self.has_moved.extend(strays.map(|vertex| (vertex, false)));
        }
        let known = vertices.map(|vertex| self.has_moved.get(&vertex).copied());
        let moves = is_2d && !known.contains(&Some(false));
        std::array::from_fn(|i| {
            match known[i] {
                None if moves => _ = self.has_moved.insert(vertices[i], true),
                None => self.unsorted.push(vertices[i]),
                Some(_) => {}
            }
            if known[i].unwrap_or(moves) { corner(vertices[i]) } else { vertices[i] }
        })
    }
}
