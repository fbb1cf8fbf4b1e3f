//! How a card has gone about its work. None of it changes a pixel, and all of it costs time.
//!
//! With more than one thread, [`Drains`] and [`Evictions`] depend on how far the others have come.

/// Declares a struct of counts, and for the renderer an enum that names them.
macro_rules! counts {
    ($(#[$doc:meta])* $name:ident by $cause:ident { $($field:ident $field_doc:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc = $field_doc] pub $field: u64,)*
        }

        pastey::paste! {
            #[derive(Clone, Copy, Debug)]
            #[allow(dead_code, reason = "some are counted elsewhere")]
            pub(crate) enum $cause {
                $([<$field:camel>],)*
            }

            impl $name {
                /// Each count with its field's name.
                pub fn named(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
                    [$((stringify!($field), self.$field)),*].into_iter()
                }

                /// The sum of the counts.
                pub fn total(&self) -> u64 {
                    self.named().map(|(_, count)| count).sum()
                }

                #[inline(always)]
                pub(crate) fn count(&mut self, cause: $cause) {
                    match cause {
                        $($cause::[<$field:camel>] => self.$field += 1,)*
                    }
                }
            }
        }
    };
}

/// Counts since power-on, the last reset or the last loaded state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// What went into the queue for the vector renderer.
    pub queued: Queued,
    /// What left that fast path: but for a texture, for the caller's thread to draw at once.
    pub detours: Detours,
    /// What made the caller wait until the queue was empty.
    pub drains: Drains,
    /// What the cache of decoded textures dropped.
    pub evictions: Evictions,
}

counts! {
    /// Commands, by kind. One that plainly reaches no pixel is dropped, and counts nowhere.
    Queued by Work {
        triangles "Triangles."
        fills "Fast fills."
        lfb_pixels "Pixels written to the linear frame buffer through the pipeline."
    }
}

counts! {
    /// Commands, by cause.
    Detours by Detour {
        backend "The back end is the reference renderer."
        layout "The guest moves its buffers too often for the bands to follow."
        overhang "A pixel may leave its row or its buffer."
        texture "A new texture is too large to decode for so few pixels. Its triangles stay queued."
    }
}

counts! {
    /// Waits, by cause. One that finds the queue empty does not count.
    Drains by Drain {
        detour "A command is to take a detour."
        lfb_read "The guest reads the linear frame buffer."
        counters "The guest reads or zeroes the pixel counters."
        texture "A texture is to change or to make room, and queued triangles use it."
        layout "The guest has moved its buffers."
        overhang "A direct write or the picture leaves its row or its buffer."
        host "The host saves a state, looks into the memory or asks for the wait."
    }
}

counts! {
    /// Textures, by cause.
    Evictions by Eviction {
        number "There are too many."
        memory "They take too much memory."
    }
}
