//! An object's triangles in camera space, with their shared vertices joined.

use std::collections::HashMap;

use sst1::inspect::scene::{Object, Vertex};

/// At the origin. It looks along −Z, and Y is up.
pub struct Camera {
    pub size: [f32; 2],
    /// In pixels.
    focal_length: f32,
}

impl Camera {
    pub fn new(size: [u32; 2], degrees: f32) -> Self {
        let size = size.map(|side| side as f32);
        Self { size, focal_length: size[0] / 2.0 / (degrees.to_radians() / 2.0).tan() }
    }

    /// From top to bottom, in radians.
    pub fn angle(&self) -> f32 {
        2.0 * (self.size[1] / 2.0 / self.focal_length).atan()
    }

    pub fn position(&self, &Vertex { at: [x, y], distance, .. }: &Vertex) -> [f32; 3] {
        let scale = distance / self.focal_length;
        [(x - self.size[0] / 2.0) * scale, (self.size[1] / 2.0 - y) * scale, -distance]
    }
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Each triangle faces the camera.
    pub indices: Vec<u32>,
}

impl Mesh {
    pub fn of(object: &Object) -> Self {
        let (mut mesh, mut by_place) = (Self::default(), HashMap::<_, Vec<u32>>::new());
        for &[a, b, c] in &object.triangles {
            let [ab, ac] = [b, c].map(|it| [it.at[0] - a.at[0], it.at[1] - a.at[1]]);
            for vertex in if ab[0] * ac[1] < ab[1] * ac[0] { [a, b, c] } else { [a, c, b] } {
                let there = by_place
                    .entry([vertex.at[0], vertex.at[1], vertex.distance].map(f32::to_bits))
                    .or_default();
                // Few meet at a place, unless a guest draws one triangle over and over.
                let mut last = there.iter().rev().take(16).copied();
                let index = last
                    .find(|&it| is_same(&mesh.vertices[it as usize], &vertex))
                    .unwrap_or_else(|| {
                        there.push(mesh.vertices.len() as u32);
                        mesh.vertices.push(vertex);
                        mesh.vertices.len() as u32 - 1
                    });
                mesh.indices.push(index);
            }
        }
        mesh
    }
}

/// Each triangle's gradients give a vertex's values with errors of their own.
fn is_same(a: &Vertex, b: &Vertex) -> bool {
    let are_within =
        |a: &[f32], b: &[f32], most: f32| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= most);
    are_within(&a.uv, &b.uv, 0.001)
        && are_within(&a.color, &b.color, 0.01)
        && are_within(&[a.fog_level], &[b.fog_level], 0.005)
}
