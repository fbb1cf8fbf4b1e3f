//! The registers of a texture unit.

use super::Combiner;
use super::layout::{codes, register};

register! {
    /// `textureMode`.
    TextureMode {
        [0] PERSPECTIVE "Divide S and T by W."
        [1] MINIFY_BILINEAR "Filter where the LOD, before its limits, is above the minimum."
        [2] MAGNIFY_BILINEAR "Filter where it is not."
        [3] ZERO_NEGATIVE_W "A negative W zeroes both coordinates."
        [4] LOD_DITHER "Dither the LOD."
        [5] NCC_TABLE_1 "Decode YIQ with `nccTable1`; otherwise `nccTable0`."
        [6] CLAMP_S "Clamp columns; otherwise they wrap."
        [7] CLAMP_T "Clamp rows; otherwise they wrap."
        [30] TRILINEAR "Invert the combiners' factors at odd LODs."
        [31] PACKED_DOWNLOAD "8-bit downloads use every word. TMU 0's bit counts for all."
        ;
        [11:8] format: TexelFormat "What a texel holds."
        [20:12] color_combiner: Combiner "Combines red, green and blue."
        [29:21] alpha_combiner: Combiner "Combines alpha."
    }
}

register! {
    /// `tLOD`: the texture's shape and its levels of detail.
    TextureLod {
        [18] ODD "This unit serves the odd levels."
        [19] SPLIT "Only the even or the odd levels are stored."
        [20] S_IS_LONG "The texture is wider than high."
        [23] ZERO_FRACTION "The LOD fraction factor is 0."
        [24] MULTIBASE "Levels 1, 2 and 3 to 8 have base addresses of their own."
        [25] REVERSE_BYTES "Reverse the bytes of downloaded words."
        [26] SWAP_HALVES "Swap the halves of downloaded words."
        ;
        [5:0] minimum: u32 "The least LOD, in quarters."
        [11:6] maximum: u32 "The greatest LOD, in quarters."
        [17:12] bias: i32 "Added to the LOD, in quarters."
        [22:21] aspect: u32 "log₂ of the long side over the short one."
    }
}

register! {
    /// `tDetail`: the detail factor, which rises as the LOD falls below the bias.
    TextureDetail {
        ;
        [7:0] limit: u32 "The greatest factor."
        [13:8] bias: i32 "The LOD at which the factor is 0."
        [16:14] shift: u32 "log₂ of the rise per level."
    }
}

register! {
    /// `texBaseAddr` and its three multibase twins.
    TextureBase {
        ;
        [18:0] address: u32 "Where level 0 is or would be, in units of 8 bytes."
    }
}

register! {
    /// `trexInit1`.
    TrexInit1 {
        [18] REPORT "Textured pixels get the units' configuration as their texture."
        ;
    }
}

register! {
    /// Words 4 to 11 of an NCC table: what an I or Q code adds to the luminance.
    NccOffsets {
        ;
        [26:18] red: i32 "Added to red."
        [17:9] green: i32 "Added to green."
        [8:0] blue: i32 "Added to blue."
    }
}

register! {
    /// Words 4 to 11 of `nccTable0`, as the way to the palette.
    PaletteWrite {
        [31] PALETTE "Set a palette entry and leave the NCC word alone."
        ;
        [30:24] pair: u32 "The entry's index ÷ 2. Odd words set odd entries."
        [23:0] color: u32 "The entry's RGB."
    }
}

codes! {
    /// What a texel holds, from the high bit down. Codes below 8 take one byte, the others two.
    TexelFormat {
        0 Rgb332 "Red, green, blue."
        1 Yiq422 "Indices into an NCC table."
        2 Alpha8 "One value for all four channels."
        3 Intensity8 "Grey."
        4 AlphaIntensity44 "Alpha, grey."
        5 Palette8 "An index into the palette."
        6 Reserved8 "All channels 0, as with code 7."
        8 Argb8332 "Alpha, red, green, blue."
        9 Ayiq8422 "Alpha, indices into an NCC table."
        10 Rgb565 "Red, green, blue."
        11 Argb1555 "Alpha, red, green, blue."
        12 Argb4444 "Alpha, red, green, blue."
        13 AlphaIntensity88 "Alpha, grey."
        14 AlphaPalette88 "Alpha, an index into the palette."
        15 Reserved16 "All channels 0."
    } else Reserved8
}

impl TexelFormat {
    /// Bytes per texel.
    #[inline]
    pub const fn bytes(self) -> u32 {
        1 + self as u32 / 8
    }
}
