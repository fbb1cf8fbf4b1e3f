//! Why a question about a trace has no answer.

use super::scene::Scene;
use super::{Draws, History};

/// The trace lacks what was asked for, or that is beyond a limit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfRange {
    /// The trace ends before that frame.
    #[error("there is no frame {wanted}: {}", match frames {
        0 => "the trace has no frames".into(),
        _ => format!("the frames are 0 to {}", frames - 1),
    })]
    Frame {
        /// The frame asked for.
        wanted: u64,
        /// How many there are.
        frames: u64,
    },
    /// The frame is too small.
    #[error("there is no pixel {} {}: the frame is {width}x{height}{}", wanted[0], wanted[1], match (width, height) {
        (0, _) | (_, 0) => String::new(),
        _ => format!(", so X is 0 to {} and Y is 0 to {}", width - 1, height - 1),
    })]
    Pixel {
        /// The pixel asked for.
        wanted: [i64; 2],
        /// The frame's width.
        width: u32,
        /// The frame's height.
        height: u32,
    },
    /// More than [`History::MAX_PIXELS`] were asked for.
    #[error("too many pixels: the limit is {} in one run", History::MAX_PIXELS)]
    TooManyPixels,
    /// The frame has more than [`Draws::MAX`].
    #[error("the frame has too many draws: the limit is {}", Draws::MAX)]
    TooManyDraws,
    /// The frame is too large for a scene.
    #[error("the frame has too many triangles: the limit is {}", Scene::MAX_TRIANGLES)]
    TooManyTriangles,
    /// So are its textures.
    #[error("the frame has too many textures: the limit is {} texels", Scene::MAX_TEXELS)]
    TooManyTexels,
}
