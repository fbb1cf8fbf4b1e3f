//! Structs that start with their size, so that a later release can add fields at the end.

use zerocopy::FromZeros;

use super::types::Refusal;

/// A field that the host's struct lacks reads as zeros, which must mean what the card did before.
pub trait Growing: FromZeros {
    const NAME: &str;
    /// Each size that a header has given it, from the first release's to today's.
    const SIZES: &[usize];
}

/// A host's struct, and how much of it both sides know.
pub struct Shared<T> {
    pointer: *mut T,
    known: usize,
}

impl<T: Growing> Shared<T> {
    /// # Safety
    /// `pointer` is null, or has as many bytes as its first field says while the result is in use.
    pub unsafe fn new(pointer: *const T) -> Result<Self, Refusal> {
        const { assert!(T::SIZES[T::SIZES.len() - 1] == size_of::<T>(), "list the new size") };
        if pointer.is_null() {
            return Err(Refusal::argument(format!("the {} is null", T::NAME)));
        }
        // SAFETY: the caller vouches for the first field, and nothing more is read.
        let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
        // Part of a field is none of it.
        match T::SIZES.iter().rfind(|&&known| known <= size) {
            Some(&known) => Ok(Self { pointer: pointer.cast_mut(), known }),
            None => Err(Refusal::argument(format!(
                "the {} has size {size}, less than {}",
                T::NAME,
                T::SIZES[0]
            ))),
        }
    }

    pub fn read(&self) -> T {
        let mut value = T::new_zeroed();
        // SAFETY: both have the known bytes, and any bits make one of the header's structs.
        unsafe { (&raw mut value).cast::<u8>().copy_from(self.pointer.cast(), self.known) };
        value
    }

    /// Fills in the known fields, but for the size.
    ///
    /// # Safety
    /// The host has passed the struct to be written.
    pub unsafe fn write(&self, value: &T) {
        const SIZE: usize = size_of::<u32>();
        let from = std::ptr::from_ref(value).cast::<u8>();
        // SAFETY: both have the known bytes.
        unsafe { self.pointer.cast::<u8>().add(SIZE).copy_from(from.add(SIZE), self.known - SIZE) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, FromZeros)]
    #[repr(C)]
    struct Grown([u32; 4]);

    impl Growing for Grown {
        const NAME: &str = "grown";
        const SIZES: &[usize] = &[8, 16];
    }

    #[test]
    fn a_host_shares_the_fields_of_its_own_release() {
        for (size, read, written) in [
            (8, [7, 0, 0], [1, 7, 7, 7]),
            (15, [7, 0, 0], [1, 7, 7, 7]),
            (20, [7; 3], [1, 1, 1, 7]),
        ] {
            let mut host = [size, 7, 7, 7, 7];
            // SAFETY: it has as many bytes as it says, to be read and written.
            unsafe {
                let shared = Shared::<Grown>::new(host.as_mut_ptr().cast()).ok().unwrap();
                assert_eq!(shared.read().0[1..], read);
                shared.write(&Grown([1; 4]));
            }
            assert_eq!((host[0], &host[1..]), (size, &written[..]));
        }
    }
}
