//! Every name in `sst1::regs`, with its value.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use sst1::regs::offset::Register;
use sst1::regs::*;

fn is_plain_value<T: Copy + Debug + Eq + Hash + Send + Sync>() {}

macro_rules! registers {
    ($($name:ident {
        $($flag:ident = $bit:literal)* ; $($field:ident: $type:ident $high:literal : $low:literal,)*
    })*) => {$(
        is_plain_value::<$name>();
        let _: (&[Field], u32) = ($name::FIELDS, $name::default().into());
        $(assert_eq!($name::$flag.bits(), 1 << $bit);)*
        $(
            let (ones, with): ($type, fn($name, $type) -> $name) =
                ($name::from(!0).$field(), pastey::paste!($name::[<with_ $field>]));
            let mask = u32::MAX >> (31 - ($high - $low)) << $low;
            assert_eq!($name::from(mask).$field(), ones);
            assert_eq!(with($name::all(), $name::empty().$field()).bits() | mask, !0);
        )*
    )*};
}

macro_rules! codes {
    ($($name:ident { $($variant:ident = $code:literal)* })*) => {$(
        is_plain_value::<$name>();
        // A program may match on them all.
        let _ = |code: $name| match code { $($name::$variant => ()),* };
        $(assert_eq!($name::$variant as u32, $code);)*
    )*};
}

macro_rules! constants {
    ($module:path: $($name:ident = $value:literal)*) => {{
        use $module as module;
        $(assert_eq!(module::$name, $value);)*
    }};
}

#[test]
fn flags_and_fields_keep_their_bits() {
    registers! {
        Combiner {
            ZERO_OTHER=0 SUBTRACT_LOCAL=1 KEEP_FACTOR=5 INVERT=8 ; factor: Factor 4:2,
            addend: Addend 7:6,
        }
        FbzMode {
            CLIP=0 CHROMA_KEY=1 STIPPLE=2 DEPTH_FROM_W=3 DEPTH_TEST=4 DITHER=8 WRITE_COLOR=9
            WRITE_AUX=10 DITHER_2X2=11 STIPPLE_PATTERN=12 ALPHA_MASK=13 DEPTH_BIAS=16 FLIP_Y=17
            AUX_IS_ALPHA=18 DITHER_SUBTRACT=19 COMPARE_ZA_COLOR=20 ;
            depth_function: Comparison 7:5, target: Buffer 15:14,
        }
        FbzColorPath {
            LOCAL_IS_COLOR0=4 TEXTURE_PICKS_LOCAL=7 SUBPIXEL=26 TEXTURE=27 ;
            other_color: OtherSource 1:0, other_alpha: OtherSource 3:2,
            local_alpha: LocalAlpha 6:5, color_combiner: Combiner 16:8,
            alpha_combiner: Combiner 25:17,
        }
        AlphaMode {
            TEST=0 BLEND=4 ; function: Comparison 3:1, source_color: BlendFactor 11:8,
            destination_color: BlendFactor 15:12, source_alpha: BlendFactor 19:16,
            destination_alpha: BlendFactor 23:20, reference: u32 31:24,
        }
        FogMode { ENABLE=0 ZERO_FOG_COLOR=1 ZERO_PIXEL_COLOR=2 FROM_ALPHA=3 FROM_Z=4 CONSTANT=5 ; }
        Clip { ; start: u32 25:16, end: u32 9:0, }
        ZaColor { ; depth: u32 15:0, alpha: u32 31:24, }
        FogPair {
            ; even_step: u32 7:0, even_density: u32 15:8, odd_step: u32 23:16,
            odd_density: u32 31:24,
        }
        SwapCommand { WAIT=0 ; interval: u32 8:1, }
        NopCommand { CLEAR_COUNTERS=0 ; }
        Status {
            OUTSIDE_RETRACE=6 FBI_BUSY=7 TMU_BUSY=8 BUSY=9 ; pci_fifo_free: u32 5:0,
            displayed_buffer: u32 11:10, memory_fifo_free: u32 27:12, pending_swaps: u32 30:28,
        }
        InitEnable { INIT_WRITES=0 FIFO_WRITES=1 DAC_READS=2 ; snooping: u32 11:4, }
        FbiInit0 { TAKE_MONITOR=0 GRAPHICS_RESET=1 FIFO_RESET=2 REVERSE_BYTES=3 MEMORY_FIFO=13 ; }
        FbiInit1 {
            DEVICE_NUMBER=0 SLI_STRAP=2 LFB_READS=3 VIDEO_RESET=8 BLANK=12 ; pitch: u32 7:4,
            clock_select: u32 21:20,
        }
        FbiInit2 { TRIPLE_BUFFER=4 ; buffer_pages: u32 19:11, }
        FbiInit3 { ALTERNATE_MAP=0 TEXTURING_OFF=6 ; straps: u32 12:8, flip_row: u32 31:22, }
        VideoDimensions { ; width: u32 9:0, height: u32 25:16, }
        HSync { ; sync: u32 7:0, other: u32 25:16, }
        VSync { ; sync: u32 11:0, other: u32 27:16, }
        BackPorch { ; clocks: u32 7:0, lines: u32 23:16, }
        ClutData { ; index: u32 29:24, color: u32 23:0, }
        DacData { READ=11 ; data: u32 7:0, register: u32 10:8, }
        LfbMode {
            PIPELINE=8 WRITE_SWAP_HALVES=11 WRITE_REVERSE_BYTES=12 FLIP_Y=13 W_FROM_ZA_COLOR=14
            READ_SWAP_HALVES=15 READ_REVERSE_BYTES=16 ; format: LfbFormat 3:0,
            write_target: Buffer 5:4, read_source: Buffer 7:6, channel_order: ChannelOrder 10:9,
        }
        TextureMode {
            PERSPECTIVE=0 MINIFY_BILINEAR=1 MAGNIFY_BILINEAR=2 ZERO_NEGATIVE_W=3 LOD_DITHER=4
            NCC_TABLE_1=5 CLAMP_S=6 CLAMP_T=7 TRILINEAR=30 PACKED_DOWNLOAD=31 ;
            format: TexelFormat 11:8, color_combiner: Combiner 20:12,
            alpha_combiner: Combiner 29:21,
        }
        TextureLod {
            ODD=18 SPLIT=19 S_IS_LONG=20 ZERO_FRACTION=23 MULTIBASE=24 REVERSE_BYTES=25
            SWAP_HALVES=26 ; minimum: u32 5:0, maximum: u32 11:6, bias: i32 17:12,
            aspect: u32 22:21,
        }
        TextureDetail { ; limit: u32 7:0, bias: i32 13:8, shift: u32 16:14, }
        TextureBase { ; address: u32 18:0, }
        TrexInit1 { REPORT=18 ; }
        NccOffsets { ; red: i32 26:18, green: i32 17:9, blue: i32 8:0, }
        PaletteWrite { PALETTE=31 ; pair: u32 30:24, color: u32 23:0, }
        Address { ; space: Space 23:22, }
        RegisterAddress { FBI=10 TMU0=11 TMU1=12 TMU2=13 REMAP=21 ; word: u32 9:2, }
        LfbAddress16 { ; pair: u32 10:2, y: u32 20:11, }
        LfbAddress32 { ; x: u32 11:2, y: u32 21:12, }
        TextureAddress { ; word: u32 8:2, row: u32 16:9, level: u32 20:17, tmu: u32 22:21, }
    }
}

#[test]
fn codes_keep_their_numbers() {
    codes! {
        Factor {
            Zero=0 Local=1 OtherAlpha=2 LocalAlpha=3 DetailOrTextureAlpha=4 LodOrTextureColor=5
        }
        Addend { Zero=0 Local=1 LocalAlpha=2 Reserved=3 }
        Comparison {
            Never=0 Less=1 Equal=2 LessOrEqual=3 Greater=4 NotEqual=5 GreaterOrEqual=6 Always=7
        }
        Buffer { Front=0 Back=1 Aux=2 Reserved=3 }
        OtherSource { Iterated=0 Texture=1 Color1=2 Zero=3 }
        LocalAlpha { Iterated=0 Color0=1 Z=2 W=3 }
        BlendFactor {
            Zero=0 SourceAlpha=1 Color=2 DestinationAlpha=3 One=4 InverseSourceAlpha=5
            InverseColor=6 InverseDestinationAlpha=7 SaturateOrUnfogged=15
        }
        LfbFormat {
            Rgb565=0 Xrgb1555=1 Argb1555=2 Reserved=3 Xrgb8888=4 Argb8888=5 DepthRgb565=12
            DepthXrgb1555=13 DepthArgb1555=14 Depth=15
        }
        ChannelOrder { Argb=0 Abgr=1 Rgba=2 Bgra=3 }
        TexelFormat {
            Rgb332=0 Yiq422=1 Alpha8=2 Intensity8=3 AlphaIntensity44=4 Palette8=5 Reserved8=6
            Argb8332=8 Ayiq8422=9 Rgb565=10 Argb1555=11 Argb4444=12 AlphaIntensity88=13
            AlphaPalette88=14 Reserved16=15
        }
        Space { Registers=0 Lfb=1 Texture=2 }
        Width { Word=0 Half=1 Byte=2 }
    }
}

#[test]
fn offsets_stay() {
    constants! { offset:
        STATUS=0x000 VERTEX_AX=0x008 VERTEX_AY=0x00C VERTEX_BX=0x010 VERTEX_BY=0x014
        VERTEX_CX=0x018 VERTEX_CY=0x01C START_R=0x020 START_G=0x024 START_B=0x028 START_Z=0x02C
        START_A=0x030 START_S=0x034 START_T=0x038 START_W=0x03C DR_DX=0x040 DG_DX=0x044 DB_DX=0x048
        DZ_DX=0x04C DA_DX=0x050 DS_DX=0x054 DT_DX=0x058 DW_DX=0x05C DR_DY=0x060 DG_DY=0x064
        DB_DY=0x068 DZ_DY=0x06C DA_DY=0x070 DS_DY=0x074 DT_DY=0x078 DW_DY=0x07C TRIANGLE_CMD=0x080
        FTRIANGLE_CMD=0x100 FBZ_COLOR_PATH=0x104 FOG_MODE=0x108 ALPHA_MODE=0x10C FBZ_MODE=0x110
        LFB_MODE=0x114 CLIP_LEFT_RIGHT=0x118 CLIP_LOW_Y_HIGH_Y=0x11C NOP_CMD=0x120
        FASTFILL_CMD=0x124 SWAPBUFFER_CMD=0x128 FOG_COLOR=0x12C ZA_COLOR=0x130 CHROMA_KEY=0x134
        STIPPLE=0x140 COLOR0=0x144 COLOR1=0x148 FBI_PIXELS_IN=0x14C FBI_CHROMA_FAIL=0x150
        FBI_ZFUNC_FAIL=0x154 FBI_AFUNC_FAIL=0x158 FBI_PIXELS_OUT=0x15C FOG_TABLE=0x160
        FBI_INIT4=0x200 V_RETRACE=0x204 BACK_PORCH=0x208 VIDEO_DIMENSIONS=0x20C FBI_INIT0=0x210
        FBI_INIT1=0x214 FBI_INIT2=0x218 FBI_INIT3=0x21C H_SYNC=0x220 V_SYNC=0x224 CLUT_DATA=0x228
        DAC_DATA=0x22C MAX_RGB_DELTA=0x230 TEXTURE_MODE=0x300 T_LOD=0x304 T_DETAIL=0x308
        TEX_BASE_ADDR=0x30C TEX_BASE_ADDR_1=0x310 TEX_BASE_ADDR_2=0x314 TEX_BASE_ADDR_3_8=0x318
        TREX_INIT0=0x31C TREX_INIT1=0x320 NCC_TABLE0=0x324 NCC_TABLE1=0x354 FLOAT=0x080
    }
    constants! { offset::config:
        IDENTITY=0x00 COMMAND=0x04 CLASS=0x08 BASE_ADDRESS=0x10 INTERRUPT=0x3C INIT_ENABLE=0x40
        STATUS=0x4C START_VIDEO_CLOCK=0xC0 STOP_VIDEO_CLOCK=0xE0
    }
    constants! { sst1::regs: LFB_BASE=0x40_0000 TEXTURE_BASE=0x80_0000 WINDOW_SIZE=0x100_0000 }
}

#[test]
fn the_rest_keeps_its_shape() {
    let Register { name, offset, words, fields } = offset::ALL[0];
    assert_eq!((name, offset, words), ("status", 0, 1));
    let Field { name, high, low, .. } = fields[0];
    let _: (&str, u32, u32, String) = (name, high, low, fields[0].describe(fields[0].bits(0)));
    const _: [u32; 4] = [
        offset::from_alternate_map(0),
        Width::Half.bytes(),
        Width::Half.mask(),
        TexelFormat::Rgb565.bytes(),
    ];
    let _: fn(Clip) -> Range<i32> = Clip::range;
    let _: fn(RegisterAddress) -> u32 = RegisterAddress::offset;
    let _: fn(RegisterAddress, RegisterAddress) -> bool = RegisterAddress::selects;
}
