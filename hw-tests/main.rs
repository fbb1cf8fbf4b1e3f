//! Tests that drive the card through its bus, as a guest does.
//!
//! Those under `bus`, `video`, `fbi` and `tmu` take one part of the card each, on every back end,
//! and expect values worked out from the chip's rules. `enhanced` does so for the enhanced picture.
//! `random` holds the back ends equal.

mod bus {
    mod bytes;
    mod detection;
    mod fifo;
    mod lfb;
    mod memories;
    mod pci;
    mod registers;
}
mod enhanced {
    mod coarse;
    mod detail;
    mod lfb;
    mod monitor;
    mod overhang;
    mod programs;
    mod rescale;
}
mod fbi {
    mod blend;
    mod combiner;
    mod counters;
    mod coverage;
    mod depth;
    mod dither;
    mod fill;
    mod fog;
    mod iterators;
    mod rejection;
}
mod tmu {
    mod formats;
    mod layout;
    mod lod;
    mod sampling;
}
mod video {
    mod card_filter;
    mod dac;
    mod gamma;
    mod idle;
    mod max_fps;
    mod pacing;
    mod swaps;
    mod timing;
}

mod fast_path;
mod faults;
mod probe;
mod random;
