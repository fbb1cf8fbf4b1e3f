//! The C ABI. `include/sst1.h` is its manual, and says what each pointer must point to.

mod calls;
mod growing;
mod handle;
mod memory;
mod options;
#[cfg(test)]
mod tests;
mod types;

use std::ffi::c_char;

use calls::*;
use handle::Handle;
use memory::{memory_size, read_memory, write_memory};
use options::{OptionEntry, option};
use types::{BusWrite, Config, DisplayState, Status, TargetBuffer};

const ABI_VERSION: u32 = 1;

/// `sst1_api`.
#[repr(C)]
pub struct Api {
    size: u32,
    abi_version: u32,
    /// The first byte of a NUL-terminated text.
    library_version: &'static u8,
    create: unsafe extern "C" fn(*const Config, *mut *mut Handle, *mut c_char, usize) -> Status,
    destroy: extern "C" fn(Option<Box<Handle>>),
    reset: extern "C" fn(Option<&mut Handle>) -> Status,
    health: extern "C" fn(Option<&mut Handle>) -> Status,
    next_message: extern "C" fn(Option<&mut Handle>) -> *const c_char,
    config_read: extern "C" fn(Option<&mut Handle>, u32) -> u8,
    config_write: extern "C" fn(Option<&mut Handle>, u32, u8),
    read: unsafe extern "C" fn(Option<&mut Handle>, u32, u32, *mut u64) -> u32,
    write: extern "C" fn(Option<&mut Handle>, u32, u32, u32) -> u64,
    advance: extern "C" fn(Option<&mut Handle>, u64),
    next_event: extern "C" fn(Option<&mut Handle>) -> u64,
    display: unsafe extern "C" fn(Option<&mut Handle>, *mut DisplayState) -> Status,
    scan_out: unsafe extern "C" fn(Option<&mut Handle>, *const TargetBuffer) -> Status,
    save_state: unsafe extern "C" fn(Option<&mut Handle>, *mut *const u8, *mut usize) -> Status,
    load_state: unsafe extern "C" fn(Option<&mut Handle>, *const u8, usize) -> Status,
    start_recording: unsafe extern "C" fn(Option<&mut Handle>, *const c_char) -> Status,
    stop_recording: extern "C" fn(Option<&mut Handle>) -> Status,
    is_recording: extern "C" fn(Option<&mut Handle>) -> i32,
    write_run: unsafe extern "C" fn(Option<&mut Handle>, *const BusWrite, usize) -> u64,
    max_state_size: extern "C" fn(Option<&mut Handle>) -> usize,
    option: extern "C" fn(u32) -> Option<&'static OptionEntry>,
    idle_time: extern "C" fn(Option<&mut Handle>) -> u64,
    set_largest_picture: extern "C" fn(Option<&mut Handle>, u32, u32),
    set_scale: extern "C" fn(Option<&mut Handle>, u32) -> Status,
    memory_size: extern "C" fn(Option<&mut Handle>, u32) -> usize,
    read_memory: unsafe extern "C" fn(Option<&mut Handle>, u32, usize, *mut u8, usize) -> Status,
    write_memory: unsafe extern "C" fn(Option<&mut Handle>, u32, usize, *const u8, usize) -> Status,
    recording_path: extern "C" fn(Option<&mut Handle>) -> *const c_char,
    set_options: unsafe extern "C" fn(Option<&mut Handle>, *const c_char) -> Status,
    set_screen_size: extern "C" fn(Option<&mut Handle>, u32, u32),
    set_fixed_speed: extern "C" fn(Option<&mut Handle>, i32),
}

static API: Api = Api {
    size: size_of::<Api>() as u32,
    abi_version: ABI_VERSION,
    library_version: &concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()[0],
    create,
    destroy,
    reset,
    health,
    next_message,
    config_read,
    config_write,
    read,
    write,
    advance,
    next_event,
    display,
    scan_out,
    save_state,
    load_state,
    start_recording,
    stop_recording,
    is_recording,
    write_run,
    max_state_size,
    option,
    idle_time,
    set_largest_picture,
    set_scale,
    memory_size,
    read_memory,
    write_memory,
    recording_path,
    set_options,
    set_screen_size,
    set_fixed_speed,
};

// SAFETY: the name carries the library's prefix, so no other symbol has it.
#[unsafe(no_mangle)]
extern "C" fn sst1_get_api(abi_version: u32) -> Option<&'static Api> {
    (abi_version == ABI_VERSION).then_some(&API)
}
