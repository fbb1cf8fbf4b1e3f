//! The register that steers the linear frame buffer.

use super::Buffer;
use super::layout::{codes, register};

register! {
    /// `lfbMode`.
    LfbMode {
        [8] PIPELINE "Writes pass through the pixel pipeline."
        [11] WRITE_SWAP_HALVES "Swap the halves of written words, except 32-bit colours."
        [12] WRITE_REVERSE_BYTES "Reverse the bytes of written words."
        [13] FLIP_Y "Y counts up from the flip row, for reads and direct writes."
        [14] W_FROM_ZA_COLOR "Table fog goes by `zaColor`'s depth; otherwise by the pixel's."
        [15] READ_SWAP_HALVES "Swap the halves of read words."
        [16] READ_REVERSE_BYTES "Reverse the bytes of read words."
        ;
        [3:0] format: LfbFormat "What a written word holds."
        [5:4] write_target: Buffer "Where colour goes: back, or else front."
        [7:6] read_source: Buffer "What reads return."
        [10:9] channel_order: ChannelOrder "The order of a pixel's fields."
    }
}

codes! {
    /// What a word written to the linear frame buffer holds.
    LfbFormat {
        0 Rgb565 "Two pixels."
        1 Xrgb1555 "Two pixels."
        2 Argb1555 "Two pixels."
        3 Reserved "Nothing: the write is dropped."
        4 Xrgb8888 "One pixel."
        5 Argb8888 "One pixel."
        12 DepthRgb565 "One pixel, its depth in the high half."
        13 DepthXrgb1555 "One pixel, its depth in the high half."
        14 DepthArgb1555 "One pixel, its depth in the high half."
        15 Depth "Two depths."
    } else Reserved
}

codes! {
    /// The order of a pixel's fields, from the high bit down.
    ChannelOrder {
        0 Argb "Alpha, red, green, blue."
        1 Abgr "Alpha, blue, green, red."
        2 Rgba "Red, green, blue, alpha."
        3 Bgra "Blue, green, red, alpha."
    } else Bgra
}
