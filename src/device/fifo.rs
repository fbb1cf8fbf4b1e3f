//! The writes that wait behind a swap. Drawing takes no emulated time, so nothing else waits.

use crate::regs::offset::{FBI_INIT4, MAX_RGB_DELTA, NOP_CMD, SWAPBUFFER_CMD};
use crate::regs::{Address, FbiInit0, RegisterAddress, Space, Status, WINDOW_SIZE};
use crate::simd::prefetch;

const PCI_ENTRIES: usize = 64;
/// With the memory FIFO.
pub(super) const MOST_ENTRIES: usize = 65_536;

bitflags::bitflags! {
    /// The halves of a word that an access supplied.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Halves: u8 {
        const LOW = 1;
        const HIGH = 2;
    }
}

/// A write to one word of the window. A half that was not supplied is zero.
///
/// With neither half, it is a write of one byte of the linear frame buffer, at its own address.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Write {
    pub address: u32,
    pub halves: Halves,
    pub value: u32,
}

impl Write {
    /// The register's offset before any remapping, if the write is to one.
    #[inline]
    fn register(self) -> Option<u32> {
        (Address::from(self.address).space() == Space::Registers)
            .then(|| RegisterAddress::from(self.address).offset())
    }

    #[inline]
    pub fn bypasses_fifo(self) -> bool {
        matches!(self.register(), Some(FBI_INIT4..=MAX_RGB_DELTA))
    }

    /// Whether the bus can have put it into the FIFO.
    pub fn can_wait(self) -> bool {
        if self.halves.is_empty() { is_lfb(self.address) } else { !self.bypasses_fifo() }
    }

    #[inline]
    fn is_swap(self) -> bool {
        self.register() == Some(SWAPBUFFER_CMD)
    }
}

#[inline]
pub(super) fn is_lfb(address: u32) -> bool {
    Address::from(address).space() == Space::Lfb
}

/// A write in one store: its value, then its address, and its halves in the top byte.
#[derive(Clone, Copy)]
struct Entry(u64);

impl From<Write> for Entry {
    #[inline(always)]
    fn from(Write { address, halves, value }: Write) -> Self {
        let place = (address % WINDOW_SIZE) | (u32::from(halves.bits()) << 24);
        Self(u64::from(place) << 32 | u64::from(value))
    }
}

impl From<Entry> for Write {
    #[inline(always)]
    fn from(Entry(bits): Entry) -> Self {
        let (address, halves) = ((bits >> 32) as u32 % WINDOW_SIZE, (bits >> 56) as u8);
        Self { address, halves: Halves::from_bits_retain(halves), value: bits as u32 }
    }
}

/// It empties in almost every frame, so it is a list and not a ring.
#[derive(Default)]
pub(super) struct Fifo {
    writes: Vec<Entry>,
    /// How many of them have left.
    gone: usize,
    swaps: u32,
}

impl Fifo {
    #[inline]
    pub fn push(&mut self, write: Write) {
        if self.gone > self.len() {
            self.writes.drain(..std::mem::take(&mut self.gone));
        }
        self.swaps += u32::from(write.is_swap());
        self.writes.push(write.into());
    }

    /// The same, unless it is a swap, does not wait, or would allocate. Says whether it was taken.
    #[inline(always)]
    pub fn try_push(&mut self, write: Write) -> bool {
        let takes = !(write.is_swap() | write.bypasses_fifo())
            && self.writes.len() != self.writes.capacity();
        if takes {
            self.writes.push(write.into());
            // A frame later, the list is no longer in the cache.
            prefetch(self.writes.as_ptr_range().end.wrapping_add(128));
        }
        takes
    }

    /// The first write that `take` does not take. It takes no swap.
    #[inline(always)]
    pub fn pop_past(&mut self, mut take: impl FnMut(Write) -> bool) -> Option<Write> {
        self.gone += self.writes().take_while(|&write| take(write)).count();
        let Some(write) = self.writes().next() else {
            self.writes.clear();
            self.gone = 0;
            return None;
        };
        (self.gone, self.swaps) = (self.gone + 1, self.swaps - u32::from(write.is_swap()));
        Some(write)
    }

    pub fn pop(&mut self) -> Option<Write> {
        self.pop_past(|_| false)
    }

    #[inline(always)]
    pub fn writes(&self) -> impl Iterator<Item = Write> {
        self.writes[self.gone..].iter().map(|&entry| entry.into())
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.writes.len() - self.gone
    }

    /// Whether the last write is a nop that leaves the counters alone.
    pub fn ends_with_plain_nop(&self) -> bool {
        let last = self.writes[self.gone..].last().map(|&entry| Write::from(entry));
        last.is_some_and(|write| write.register() == Some(NOP_CMD) && write.value == 0)
    }

    /// How many of the writes are swap commands.
    pub fn swaps(&self) -> u32 {
        self.swaps
    }

    #[inline]
    pub fn is_full(&self, init0: FbiInit0) -> bool {
        self.len() >= memory_entries(init0) + PCI_ENTRIES
    }

    #[inline(always)]
    pub fn all_free() -> Status {
        Status::empty().with_pci_fifo_free(!0).with_memory_fifo_free(!0)
    }

    /// The free counts of the status register. The memory FIFO fills first.
    #[inline]
    pub fn free(&self, init0: FbiInit0) -> Status {
        let in_memory = self.len().min(memory_entries(init0));
        let in_pci = self.len() - in_memory;
        let memory_is_full = in_memory == MOST_ENTRIES - PCI_ENTRIES;
        Status::empty()
            .with_pci_fifo_free(0x3F_u32.saturating_sub(in_pci as u32))
            .with_memory_fifo_free(if memory_is_full { 0 } else { 0xFFFF - in_memory as u32 })
    }
}

#[inline]
fn memory_entries(init0: FbiInit0) -> usize {
    if init0.contains(FbiInit0::MEMORY_FIFO) { MOST_ENTRIES - PCI_ENTRIES } else { 0 }
}
