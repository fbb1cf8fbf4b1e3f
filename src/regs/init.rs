//! The registers that a driver sets up once: memory layout, video timing, DAC and gamma.

use super::layout::register;

register! {
    /// `initEnable`, at 0x40 in PCI configuration space.
    InitEnable {
        [0] INIT_WRITES "`fbiInit0` to `fbiInit4` can be written."
        [1] FIFO_WRITES "Admits writes to the FIFO. Not enforced."
        [2] DAC_READS "`fbiInit2` reads as the DAC's latch."
        ;
        [11:4] snooping: u32 "Snooping and SLI, stored only."
    }
}

register! {
    /// `fbiInit0`.
    FbiInit0 {
        [0] TAKE_MONITOR "The card's picture replaces VGA's."
        [1] GRAPHICS_RESET "Zeroes the counters."
        [2] FIFO_RESET "Discards nothing here."
        [3] REVERSE_BYTES "Register writes with address bit 20 have their bytes reversed."
        [13] MEMORY_FIFO "The FIFO spills into memory."
        ;
    }
}

register! {
    /// `fbiInit1`.
    FbiInit1 {
        [0] DEVICE_NUMBER "A strap: reads 0."
        [2] SLI_STRAP "A strap: reads 0."
        [3] LFB_READS "Allows LFB reads. Not enforced."
        [8] VIDEO_RESET "The video is stopped and black."
        [12] BLANK "The picture is black."
        ;
        [7:4] pitch: u32 "Words from one row to the next, ÷ 64."
        [21:20] clock_select: u32 "1 halves the video clock."
    }
}

register! {
    /// `fbiInit2`.
    FbiInit2 {
        [4] TRIPLE_BUFFER "Three colour buffers and no aux."
        ;
        [19:11] buffer_pages: u32 "The size of a buffer, in pages of 4 KiB."
    }
}

register! {
    /// `fbiInit3`.
    FbiInit3 {
        [0] ALTERNATE_MAP "Register writes with address bit 21 use the alternate map."
        [6] TEXTURING_OFF "No triangle is textured."
        ;
        [12:8] straps: u32 "Read 0."
        [31:22] flip_row: u32 "The row of y = 0 when Y is flipped."
    }
}

register! {
    /// `videoDimensions`. Each side is rounded down to an even number after adding 1.
    VideoDimensions {
        ;
        [9:0] width: u32 "The width − 1."
        [25:16] height: u32 "The height."
    }
}

register! {
    /// `hSync`.
    HSync {
        ;
        [7:0] sync: u32 "Clocks of sync − 1."
        [25:16] other: u32 "The line's other clocks − 1."
    }
}

register! {
    /// `vSync`.
    VSync {
        ;
        [11:0] sync: u32 "Lines of retrace."
        [27:16] other: u32 "The frame's other lines."
    }
}

register! {
    /// `backPorch`.
    BackPorch {
        ;
        [7:0] clocks: u32 "Clocks before a line's picture − 2."
        [23:16] lines: u32 "Lines before the picture."
    }
}

register! {
    /// `clutData`: one entry of the gamma table.
    ClutData {
        ;
        [29:24] index: u32 "Which entry, 0 to 32."
        [23:0] color: u32 "Its RGB."
    }
}

register! {
    /// `dacData`: one access to the DAC.
    DacData {
        [11] READ "Read the DAC register into the latch; otherwise write it."
        ;
        [7:0] data: u32 "The byte to write."
        [10:8] register: u32 "The DAC register."
    }
}
