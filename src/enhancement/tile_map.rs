//! Something for each of a few of a buffer's tiles, or for all. Guests go through tiles in reading
//! order, which a hash map would scatter over the cache.

/// A tile's column and row among the tiles.
pub(crate) type TileAt = [u16; 2];

pub(super) struct TileMap<T> {
    /// By row and column, as far as they are in use: an index into `items`, or beyond them.
    indices: Vec<Vec<u32>>,
    items: Vec<(TileAt, T)>,
}

impl<T> Default for TileMap<T> {
    fn default() -> Self {
        Self { indices: Vec::new(), items: Vec::new() }
    }
}

impl<T> TileMap<T> {
    /// In the order of their coming.
    pub fn items(&self) -> &[(TileAt, T)] {
        &self.items
    }

    #[inline]
    fn index(&self, [x, y]: TileAt) -> usize {
        let index = self.indices.get(usize::from(y)).and_then(|row| row.get(usize::from(x)));
        index.map_or(usize::MAX, |&index| index as usize)
    }

    #[inline]
    pub fn get(&self, tile: TileAt) -> Option<&T> {
        self.items.get(self.index(tile)).map(|(_, item)| item)
    }

    #[inline]
    pub fn get_mut(&mut self, tile: TileAt) -> Option<&mut T> {
        let index = self.index(tile);
        self.items.get_mut(index).map(|(_, item)| item)
    }

    /// For a tile that it lacks.
    pub fn insert(&mut self, tile: TileAt, item: T) -> &mut T {
        let [x, y] = tile.map(usize::from);
        self.indices.resize_with(self.indices.len().max(y + 1), Vec::new);
        let (row, index) = (&mut self.indices[y], self.items.len());
        row.resize(row.len().max(x + 1), u32::MAX);
        row[x] = index as u32;
        self.items.push((tile, item));
        &mut self.items[index].1
    }

    pub fn clear(&mut self) {
        for ([x, y], _) in self.items.drain(..) {
            self.indices[usize::from(y)][usize::from(x)] = u32::MAX;
        }
    }
}
