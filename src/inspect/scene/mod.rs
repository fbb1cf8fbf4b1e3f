//! A frame as a scene of objects, in the terms of a modelling program.
//!
//! `corner` reads each triangle's corners back from its gradients. `layer` and `material`
//! turn a draw's textures and modes into one image and a colour for each corner. `depth` then
//! finds the distances, for the frame as a whole.

mod corner;
mod depth;
mod images;
mod layer;
mod loss;
mod material;
mod rip;

use std::collections::BTreeMap;

pub use images::Image;
pub use layer::Sampler;
pub use loss::Loss;
pub use material::{Alpha, Material};

pub struct Scene {
    /// The frame's.
    pub size: [u32; 2],
    /// In the order of their draws.
    pub objects: Vec<Object>,
    pub images: Vec<Image>,
    /// How many triangles each has befallen.
    pub losses: BTreeMap<Loss, u64>,
}

/// A draw, a second texture of one, or what earlier frames have left.
#[derive(Default)]
pub struct Object {
    /// Its number among the frame's [`Draws`](super::Draws).
    pub draw: Option<usize>,
    pub record: Option<u64>,
    /// What it is, in words.
    pub description: String,
    pub is_second_texture: bool,
    pub is_2d: bool,
    pub material: Material,
    pub triangles: Vec<[Vertex; 3]>,
}

/// Colours are linear, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    /// In pixels from the picture's top left corner.
    pub at: [f32; 2],
    /// Along the camera's axis.
    pub distance: f32,
    /// In widths and heights of the image, from its top left corner.
    pub uv: [f32; 2],
    pub color: [f32; 4],
    /// The fog colour's weight.
    pub fog_level: f32,
    pub fog_color: [f32; 3],
}

impl Scene {
    pub const MAX_TRIANGLES: usize = 500_000;
    /// Each decoding and each reworking of a texture counts.
    pub const MAX_TEXELS: usize = 1 << 28;
}
