//! Finds the largest scale whose samples fit into the host's memory. An allocation that fails ends
//! the process, and with it a game that may not have been saved.

use std::hint::black_box;

use crate::Warning;
use crate::enhancement::Enhancement;
use crate::render::Renderer;

/// For batches, textures and whatever the host does next.
const SPARE_BYTES: usize = 16 << 20;

/// Whether the system would give so many bytes, and some to spare.
pub(in crate::render) fn has_room(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes + SPARE_BYTES).is_ok();
    // Or the compiler would leave the allocation out, and assume that it succeeds.
    black_box(&mut trial);
    granted
}

impl Renderer {
    /// Lowers the scale until the samples of the bands as they are partitioned fit, with their picture.
    pub(super) fn fit(
        &mut self,
        wanted: Enhancement,
        triple_buffered: bool,
    ) -> Option<Enhancement> {
        let grid = self.memory.grid;
        let rows = (grid.rows[0] as usize).next_multiple_of(1 << self.memory.band_shift);
        let true_color_buffers =
            if wanted.true_color { 2 + usize::from(triple_buffered) } else { 0 };
        let bytes =
            rows * grid.layout.pitch as usize * (2 * (3 + true_color_buffers) + size_of::<u32>());
        let least = if wanted.true_color { 1 } else { 2 };
        let scale = (least..=wanted.scale).rfind(|scale| has_room(bytes * scale.pow(2) as usize));
        self.fall_back(Some(wanted), scale.map(|scale| Enhancement { scale, ..wanted }));
        self.enhancement
    }

    pub(in crate::render) fn fall_back(
        &mut self,
        wanted: Option<Enhancement>,
        taken: Option<Enhancement>,
    ) {
        self.enhancement = taken;
        if let Some(wanted) = wanted.filter(|&wanted| Some(wanted) != taken) {
            let warning = Warning::NoMemory { wanted: wanted.scale as u32, taken: self.scale() };
            self.warnings().give(warning);
        }
    }
}
