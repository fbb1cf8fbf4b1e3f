//! A TMU's memory.

/// Downloads are tracked by pages of this many bytes.
const PAGE: usize = 512;

/// Addresses wrap: drivers put base addresses "below zero", and size the memory that way.
#[derive(Clone)]
pub(crate) struct TextureRam {
    bytes: Box<[u8]>,
    /// How many downloads there have been, which serves as a clock.
    downloads: u64,
    /// When each page was last written.
    written: Box<[u64]>,
}

impl TextureRam {
    /// `size` is a power of two.
    pub fn new(size: usize) -> Self {
        Self { bytes: vec![0; size].into(), downloads: 0, written: vec![0; size / PAGE].into() }
    }

    #[inline]
    pub fn wrap(&self, address: u32) -> usize {
        address as usize & (self.bytes.len() - 1)
    }

    #[inline]
    pub fn load(&self, address: u32) -> u8 {
        self.bytes[self.wrap(address)]
    }

    /// The bytes from `address` on, unless they wrap.
    #[inline(always)]
    pub fn chunk<const N: usize>(&self, address: u32) -> Option<[u8; N]> {
        self.bytes.get(self.wrap(address)..)?.first_chunk().copied()
    }

    /// As many bytes as `scratch` has room for. They are copied there only if they wrap.
    #[inline]
    pub fn read<'a>(&'a self, address: u32, scratch: &'a mut [u8]) -> &'a [u8] {
        self.bytes[self.wrap(address)..].get(..scratch.len()).unwrap_or_else(|| {
            (address..).zip(&mut *scratch).for_each(|(address, byte)| *byte = self.load(address));
            scratch
        })
    }

    /// Stores the low `count` bytes of `value`, 1 to 4.
    #[inline]
    pub fn store(&mut self, address: u32, value: u32, count: u32) {
        let (first, last) = (self.wrap(address), self.wrap(address + count - 1));
        if last == first + 3 {
            self.bytes[first..first + 4].copy_from_slice(&value.to_le_bytes());
        } else {
            for (address, byte) in (address..address + count).zip(value.to_le_bytes()) {
                self.bytes[self.wrap(address)] = byte;
            }
        }
        self.downloads += 1;
        self.written[first / PAGE] = self.downloads;
        self.written[last / PAGE] = self.downloads;
    }

    /// The same for four bytes, if they start at a multiple of four. Says whether they do.
    #[inline(always)]
    pub fn store_word(&mut self, address: u32, value: u32) -> bool {
        let first = self.wrap(address);
        let word =
            self.bytes.as_chunks_mut().0.get_mut(first / 4).filter(|_| first.is_multiple_of(4));
        let Some((word, written)) = word.zip(self.written.get_mut(first / PAGE)) else {
            return false;
        };
        self.downloads += 1;
        (*word, *written) = (value.to_le_bytes(), self.downloads);
        true
    }

    /// Stores at least one byte, without wrapping.
    pub fn store_all(&mut self, first: usize, bytes: &[u8]) {
        self.bytes[first..][..bytes.len()].copy_from_slice(bytes);
        self.downloads += 1;
        self.written[first / PAGE..=(first + bytes.len() - 1) / PAGE].fill(self.downloads);
    }

    /// The present moment, for [`written_since`](Self::written_since).
    #[inline]
    pub fn now(&self) -> u64 {
        self.downloads
    }

    /// Whether any of `count` bytes, or one near them, was stored after `moment`.
    #[inline]
    pub fn written_since(&self, moment: u64, address: u32, count: u32) -> bool {
        let (first, last) = (self.wrap(address) / PAGE, self.wrap(address + count - 1) / PAGE);
        let any = |pages: &[u64]| pages.iter().any(|&written| written > moment);
        if first <= last {
            any(&self.written[first..=last])
        } else {
            any(&self.written[first..]) || any(&self.written[..=last])
        }
    }

    /// Makes a clone of `original` equal to it again.
    pub fn catch_up(&mut self, original: &Self) {
        let pages = self.bytes.chunks_mut(PAGE).zip(original.bytes.chunks(PAGE));
        for ((to, from), &written) in pages.zip(&original.written) {
            if written > self.downloads {
                to.copy_from_slice(from);
            }
        }
        self.downloads = original.downloads;
    }

    /// All of it, for saving and for loading into a new card.
    pub fn contents(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}
