//! From a TMU's gradients to filtered texels.

pub mod coordinates;
pub mod filter;
pub mod image;
pub mod iterators;
pub mod lod;
pub mod perspective;
pub mod projection;
pub mod undecoded;
