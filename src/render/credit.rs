//! Keeps costly preparations in proportion to the guest's own work.
//!
//! Partitioning the memory into bands or decoding a texture makes later drawing fast, but a guest can
//! make either useless with every command. So they are paid from a credit that drawing and
//! downloading earn. Without it, the renderer does the next best thing.

#[derive(Clone, Copy)]
pub(super) struct Credit {
    left: usize,
    most: usize,
}

impl Credit {
    /// It starts full.
    pub const fn new(most: usize) -> Self {
        Self { left: most, most }
    }

    #[inline(always)]
    pub fn earn(&mut self, amount: usize) {
        self.left = self.left.saturating_add(amount).min(self.most);
    }

    /// Takes `amount`, if there is that much.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.left.checked_sub(amount).inspect(|&left| self.left = left).is_some()
    }
}
