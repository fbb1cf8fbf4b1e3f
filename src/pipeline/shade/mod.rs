//! The steps from iterated values to the write.

pub mod coarse;
pub mod color;
pub mod combine;
pub mod depth;
pub mod fog;
pub mod output;
pub mod reject;
