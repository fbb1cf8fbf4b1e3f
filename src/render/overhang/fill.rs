//! Fast fills that overhang. They read nothing, so even the lines outside can be queued.

use crate::chip::{Chip, Place};
use crate::enhancement::Surface;
use crate::pipeline::Fill;
use crate::render::Renderer;
use crate::render::commands::FillTarget;
use crate::render::memory::Home;
use crate::simd::Lanes;
use crate::statistics::{Detour, Drain};

impl Renderer {
    /// Fills the clip rectangle of the colour and aux `targets` with their tiles, or says why it has
    /// done nothing.
    #[inline(never)]
    pub(in crate::render) fn overhanging_fill(
        &mut self,
        chip: &Chip,
        targets: [Option<FillTarget>; 2],
    ) -> Result<(), Detour> {
        let (columns, mut lines) = (chip.fbi.clip_columns.range(), chip.fbi.clip_rows.range());
        let pieces = self.pieces(chip, targets.map(|it| it.map(|(buffer, ..)| buffer)), &columns);
        let pieces = pieces.ok_or(Detour::Overhang)?;
        while let Some(slice) = pieces.slice(chip, &mut lines) {
            if !slice.is_inside {
                for row in slice.lines.map(|line| chip.row(line, pieces.flips)) {
                    for (buffer, tile, _) in targets.into_iter().flatten() {
                        let quad = tile.0.as_chunks().0[row as usize % 4];
                        self.fill_run(Place { buffer, x: columns.start, row }, columns.len(), quad);
                    }
                }
                continue;
            }
            for (buffer, tile, is_color) in targets.into_iter().flatten() {
                for lap in pieces.laps() {
                    let mut tile = tile;
                    tile.0.rotate_right(4 * (lap as usize % 4));
                    let rows = slice.rows.start + lap..slice.rows.end + lap;
                    self.queue_fill(
                        Surface::Pixels,
                        Fill {
                            buffer,
                            columns: pieces.columns(&columns, lap),
                            rows,
                            tile,
                            blue: None,
                            is_color,
                        },
                    );
                }
            }
        }
        Ok(())
    }

    /// Fills `count` pixels from `place` on, wherever they land.
    fn fill_run(&mut self, place: Place, count: usize, quad: [u16; 4]) {
        if self.is_enhanced() {
            self.finish(Drain::Overhang);
            self.touch_samples(!0);
            return self
                .memory
                .write(place, &[quad; 257].as_flattened()[place.x as usize % 4..][..count]);
        }
        for (home, part) in self.memory.stretches(self.memory.grid.layout.word(place), count) {
            match home {
                Home::Band(Place { buffer, x, row }) => {
                    let tile = Lanes(zerocopy::transmute!([quad; 4]));
                    self.queue_fill(
                        Surface::Pixels,
                        Fill {
                            buffer,
                            columns: x..x + part.len() as i32,
                            rows: row..row + 1,
                            tile,
                            blue: None,
                            is_color: false,
                        },
                    );
                }
                Home::Array(word) => {
                    let quad: [u16; 4] = std::array::from_fn(|i| quad[(word + i) % 4]);
                    let (quads, rest) = self.memory.array(word, part.len()).as_chunks_mut();
                    quads.fill(quad);
                    rest.copy_from_slice(&quad[..rest.len()]);
                    self.touched = !0;
                }
                Home::Nowhere => {}
            }
        }
    }
}
