//! The header's structs and constants.

use std::ffi::c_char;

use zerocopy::FromZeros;

use super::growing::Growing;
use crate::{Error, MemoryError, OptionError, StateError, TargetError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Ok,
    BadArgument,
    BadOption,
    BadState,
    IoError,
    Failed,
}

pub const HOST_CANNOT_STALL: u32 = 1;
pub const DISPLAY_ACTIVE: u32 = 1;
pub const DISPLAY_BLANK: u32 = 2;
pub const FORMAT_XRGB8888: u32 = 0;
pub const FORMAT_RGB565: u32 = 1;
pub const NEVER: u64 = u64::MAX;

/// `sst1_config`.
#[derive(FromZeros)]
#[repr(C)]
pub struct Config {
    pub size: u32,
    pub flags: u32,
    pub options: *const c_char,
    pub defaults: *const c_char,
}

impl Growing for Config {
    const NAME: &str = "sst1_config";
    const SIZES: &[usize] = &[8 + size_of::<usize>(), 8 + 2 * size_of::<usize>()];
}

/// `sst1_write`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BusWrite {
    pub offset: u32,
    pub width: u32,
    pub value: u32,
}

/// `sst1_display`.
#[derive(Default, FromZeros)]
#[repr(C)]
pub struct DisplayState {
    pub size: u32,
    pub flags: u32,
    pub width: u32,
    pub height: u32,
    pub refresh_numerator: u64,
    pub refresh_denominator: u64,
    pub changes: u64,
    pub swaps: u64,
    pub picture_width: u32,
    pub picture_height: u32,
    pub scale: u32,
    pub reserved: u32,
    pub guest_changes: u64,
}

impl Growing for DisplayState {
    const NAME: &str = "sst1_display";
    const SIZES: &[usize] = &[48, 64, 72];
}

/// `sst1_target`.
#[derive(FromZeros)]
#[repr(C)]
pub struct TargetBuffer {
    pub size: u32,
    pub format: u32,
    pub first_line: u32,
    pub line_count: u32,
    pub pixels: *mut u8,
    pub pitch: usize,
    pub capacity: usize,
}

impl Growing for TargetBuffer {
    const NAME: &str = "sst1_target";
    const SIZES: &[usize] = &[16 + 3 * size_of::<usize>()];
}

/// A call's status other than success, with its cause.
pub struct Refusal(pub Status, pub String);

impl Refusal {
    pub fn argument(cause: impl Into<String>) -> Self {
        Self(Status::BadArgument, cause.into())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Option(_) => Status::BadOption,
            Error::State(_) => Status::BadState,
            Error::Recording { .. } => Status::IoError,
        };
        Self(status, error.to_string())
    }
}

impl From<OptionError> for Refusal {
    fn from(error: OptionError) -> Self {
        Error::from(error).into()
    }
}

impl From<StateError> for Refusal {
    fn from(error: StateError) -> Self {
        Error::from(error).into()
    }
}

impl From<TargetError> for Refusal {
    fn from(error: TargetError) -> Self {
        Self::argument(error.to_string())
    }
}

impl From<MemoryError> for Refusal {
    fn from(error: MemoryError) -> Self {
        Self::argument(error.to_string())
    }
}
