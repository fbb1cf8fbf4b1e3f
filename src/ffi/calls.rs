//! The functions of `sst1_api`. Each `unsafe` one asks of its pointers what the header asks.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{ptr, slice};

use super::growing::Shared;
use super::handle::{Handle, failure};
use super::types::*;
use crate::simd::with_default_rounding;
use crate::{Board, Card, Options, PixelFormat, Width};

/// Runs `work` on a card that is neither null nor dead.
#[inline(always)]
pub fn with_card<T>(handle: Option<&mut Handle>, work: impl FnOnce(&mut Card) -> T) -> Option<T> {
    handle?.guard(work)
}

pub fn status(
    handle: Option<&mut Handle>,
    work: impl FnOnce(&mut Card) -> Result<(), Refusal>,
) -> Status {
    handle.map_or(Status::BadArgument, |handle| handle.status(work))
}

/// # Safety
/// `pointer` is null or points to a NUL-terminated text that outlives the result.
unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>, Refusal> {
    // SAFETY: the caller vouches for the text.
    let text =
        (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str()).transpose();
    text.map_err(|_| Refusal::argument(format!("{name} must be UTF-8")))
}

/// # Safety
/// As the header asks of `create`'s `config`.
unsafe fn new_card(config: *const Config) -> Result<Card, Refusal> {
    if config.is_null() {
        return Ok(Card::new(&Options::default())?);
    }
    // SAFETY: the caller vouches for the struct.
    let config = unsafe { Shared::new(config) }?.read();
    if config.flags & !HOST_CANNOT_STALL != 0 {
        return Err(Refusal::argument(format!(
            "unknown flags {:#x}",
            config.flags & !HOST_CANNOT_STALL
        )));
    }
    // SAFETY: the caller vouches for the texts, which are only used here.
    let (defaults, users) =
        unsafe { (text(config.defaults, "the defaults")?, text(config.options, "the options")?) };
    let defaults: Options = defaults
        .unwrap_or_default()
        .parse()
        .map_err(|cause| Refusal(Status::BadOption, format!("in the host's defaults: {cause}")))?;
    let mut options = defaults.with_text(users.unwrap_or_default())?;
    options.host_can_stall = config.flags & HOST_CANNOT_STALL == 0;
    Ok(Card::new(&options)?)
}

pub unsafe extern "C" fn create(
    config: *const Config,
    card: *mut *mut Handle,
    error: *mut c_char,
    room: usize,
) -> Status {
    let result = if card.is_null() {
        Err(Refusal::argument("the place for the card is null"))
    } else {
        // SAFETY: the host vouches for `config`.
        let new = || with_default_rounding(|| unsafe { new_card(config) });
        catch_unwind(new).unwrap_or_else(|panic| Err(failure(&*panic)))
    };
    let (handle, Refusal(status, cause)) = match result {
        Ok(card) => {
            (Box::into_raw(Box::new(Handle::new(card))), Refusal(Status::Ok, String::new()))
        }
        Err(refusal) => (ptr::null_mut(), refusal),
    };
    if !card.is_null() {
        // SAFETY: the host vouches for a place that is not null.
        unsafe { card.write_unaligned(handle) };
    }
    if !error.is_null() && room > 0 {
        let length = cause.floor_char_boundary(room - 1);
        // SAFETY: the host vouches for `room` bytes, and `length` + 1 is no more.
        unsafe {
            error.copy_from(cause.as_ptr().cast(), length);
            error.add(length).write(0);
        }
    }
    status
}

pub extern "C" fn destroy(handle: Option<Box<Handle>>) {
    // There is nobody left to tell of a failure.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(handle)));
}

pub extern "C" fn reset(handle: Option<&mut Handle>) -> Status {
    status(handle, |card| {
        card.reset();
        Ok(())
    })
}

pub extern "C" fn health(handle: Option<&mut Handle>) -> Status {
    status(handle, |card| {
        card.check_threads();
        Ok(())
    })
}

pub extern "C" fn next_message(handle: Option<&mut Handle>) -> *const c_char {
    handle.and_then(Handle::next_message).map_or(ptr::null(), |message| message.as_ptr())
}

pub extern "C" fn config_read(handle: Option<&mut Handle>, offset: u32) -> u8 {
    with_card(handle, |card| card.config_read(offset)).unwrap_or(0xFF)
}

pub extern "C" fn config_write(handle: Option<&mut Handle>, offset: u32, value: u8) {
    with_card(handle, |card| card.config_write(offset, value));
}

#[inline]
fn width(bytes: u32) -> Option<Width> {
    [Width::Word, Width::Half, Width::Byte].into_iter().find(|width| width.bytes() == bytes)
}

#[cold]
#[inline(never)]
fn guarded_read(handle: Option<&mut Handle>, offset: u32, bytes: u32) -> (u32, u64) {
    let Some(width) = width(bytes) else { return (!0, 0) };
    with_card(handle, |card| card.read(offset, width)).unwrap_or((width.mask(), 0))
}

pub unsafe extern "C" fn read(
    mut handle: Option<&mut Handle>,
    offset: u32,
    bytes: u32,
    stall_ns: *mut u64,
) -> u32 {
    let card = handle.as_deref_mut().and_then(Handle::unguarded).filter(|_| bytes == 4);
    let (value, stall) = match card.and_then(|card| card.read_the_short_way(offset)) {
        Some(status) => (status, 0),
        None => guarded_read(handle, offset, bytes),
    };
    if !stall_ns.is_null() {
        // SAFETY: the host vouches for a place that is not null.
        unsafe { stall_ns.write_unaligned(stall) };
    }
    value
}

pub extern "C" fn write(
    mut handle: Option<&mut Handle>,
    offset: u32,
    bytes: u32,
    value: u32,
) -> u64 {
    let card = handle.as_deref_mut().and_then(Handle::unguarded);
    if bytes == 4 && card.is_some_and(|card| card.write_the_short_way(offset, value)) {
        0
    } else {
        guarded_write(handle, offset, bytes, value)
    }
}

#[inline(never)]
extern "C" fn guarded_write(
    handle: Option<&mut Handle>,
    offset: u32,
    bytes: u32,
    value: u32,
) -> u64 {
    width(bytes)
        .and_then(|width| with_card(handle, |card| card.write(offset, width, value)))
        .unwrap_or(0)
}

pub unsafe extern "C" fn write_run(
    handle: Option<&mut Handle>,
    writes: *const BusWrite,
    count: usize,
) -> u64 {
    let run = |card: &mut Card| {
        let mut stall = 0u64;
        for index in 0..if writes.is_null() { 0 } else { count } {
            // SAFETY: the host vouches for `count` of them.
            let BusWrite { offset, width: bytes, value } =
                unsafe { writes.add(index).read_unaligned() };
            if let Some(width) = width(bytes) {
                stall = stall.saturating_add(card.write(offset, width, value));
            }
        }
        stall
    };
    with_card(handle, run).unwrap_or(0)
}

pub extern "C" fn advance(handle: Option<&mut Handle>, ns: u64) {
    with_card(handle, |card| card.advance(ns));
}

pub extern "C" fn next_event(handle: Option<&mut Handle>) -> u64 {
    with_card(handle, |card| card.next_event()).flatten().unwrap_or(NEVER)
}

pub extern "C" fn idle_time(handle: Option<&mut Handle>) -> u64 {
    with_card(handle, |card| card.idle_time()).unwrap_or(0)
}

pub unsafe extern "C" fn display(handle: Option<&mut Handle>, out: *mut DisplayState) -> Status {
    // SAFETY: the host vouches for the struct.
    let out = match unsafe { Shared::new(out) } {
        Ok(out) => out,
        Err(refusal) => return status(handle, |_| Err(refusal)),
    };
    // A null or dead card leaves the monitor to VGA.
    let mut state =
        DisplayState { refresh_numerator: 60, refresh_denominator: 1, ..DisplayState::default() };
    let status = status(handle, |card| {
        let display = card.display();
        state.flags = if display.active { DISPLAY_ACTIVE } else { 0 }
            | if display.blank { DISPLAY_BLANK } else { 0 };
        (state.width, state.height) = (display.width, display.height);
        (state.refresh_numerator, state.refresh_denominator) = display.refresh;
        (state.changes, state.swaps) = (display.changes, display.swaps);
        (state.picture_width, state.picture_height) =
            (display.picture_width, display.picture_height);
        (state.scale, state.guest_changes) = (display.scale, display.guest_changes);
        Ok(())
    });
    // SAFETY: the host passes the struct to be filled in.
    unsafe { out.write(&state) };
    status
}

pub extern "C" fn set_largest_picture(handle: Option<&mut Handle>, width: u32, height: u32) {
    with_card(handle, |card| with_default_rounding(|| card.set_largest_picture(width, height)));
}

pub extern "C" fn set_screen_size(handle: Option<&mut Handle>, width: u32, height: u32) {
    with_card(handle, |card| with_default_rounding(|| card.set_screen_size(width, height)));
}

pub extern "C" fn set_fixed_speed(handle: Option<&mut Handle>, fixed: i32) {
    with_card(handle, |card| card.set_fixed_speed(fixed != 0));
}

pub unsafe extern "C" fn set_options(
    handle: Option<&mut Handle>,
    options: *const c_char,
) -> Status {
    status(handle, |card| {
        // SAFETY: the host vouches for the text, which is only used here.
        let options = unsafe { text(options, "the options") }?
            .ok_or_else(|| Refusal::argument("the options are null"))?;
        Ok(card.set_options(options)?)
    })
}

pub extern "C" fn set_scale(handle: Option<&mut Handle>, scale: u32) -> Status {
    status(handle, |card| Ok(card.set_scale(scale)?))
}

pub unsafe extern "C" fn scan_out(
    handle: Option<&mut Handle>,
    target: *const TargetBuffer,
) -> Status {
    status(handle, |card| {
        // SAFETY: the host vouches for the struct.
        let target = unsafe { Shared::new(target) }?.read();
        let format = match target.format {
            FORMAT_XRGB8888 => PixelFormat::Xrgb8888,
            FORMAT_RGB565 => PixelFormat::Rgb565,
            format => return Err(Refusal::argument(format!("unknown pixel format {format}"))),
        };
        if target.pixels.is_null() || isize::try_from(target.capacity).is_err() {
            return Err(Refusal::argument(
                "the target's pixels are null, or their capacity is impossible",
            ));
        }
        let lines = target.first_line..target.first_line.saturating_add(target.line_count);
        let line_bytes = card.line_bytes(format, lines.clone(), target.pitch, target.capacity)?;
        // The memory may be uninitialised, and the host's other threads may be using the rest.
        let outputs = (0..lines.len()).map(|index| {
            // SAFETY: the host vouches for `capacity` bytes. The lines lie within them, and apart.
            unsafe {
                let start = target.pixels.add(index * target.pitch).cast::<MaybeUninit<u8>>();
                slice::from_raw_parts_mut(start, line_bytes)
            }
        });
        card.scan_lines(format, lines, outputs);
        Ok(())
    })
}

pub unsafe extern "C" fn save_state(
    handle: Option<&mut Handle>,
    data: *mut *const u8,
    size: *mut usize,
) -> Status {
    let Some(handle) = handle else { return Status::BadArgument };
    let mut state = Vec::new();
    let status = handle.status(|card| {
        if data.is_null() || size.is_null() {
            return Err(Refusal::argument("the place for the state or for its size is null"));
        }
        state = card.save_state();
        Ok(())
    });
    if status == Status::Ok {
        handle.lent_state = state;
        // SAFETY: the host vouches for both places, and neither is null.
        unsafe {
            data.write_unaligned(handle.lent_state.as_ptr());
            size.write_unaligned(handle.lent_state.len());
        }
    }
    status
}

pub extern "C" fn max_state_size(handle: Option<&mut Handle>) -> usize {
    with_card(handle, |card| card.board()).unwrap_or(Board::TwelveMegabytes).max_state_bytes()
}

pub unsafe extern "C" fn load_state(
    handle: Option<&mut Handle>,
    data: *const u8,
    size: usize,
) -> Status {
    status(handle, |card| {
        if data.is_null() {
            return Err(Refusal::argument("the state is null"));
        }
        if size > crate::MAX_STATE_BYTES {
            return Err(crate::StateError::TooLarge.into());
        }
        // SAFETY: the host vouches for `size` bytes.
        Ok(card.load_state(unsafe { slice::from_raw_parts(data, size) })?)
    })
}

pub unsafe extern "C" fn start_recording(
    handle: Option<&mut Handle>,
    path: *const c_char,
) -> Status {
    status(handle, |card| {
        // SAFETY: the host vouches for the text, which is only used here.
        let path = unsafe { text(path, "the path") }?
            .ok_or_else(|| Refusal::argument("the path is null"))?;
        Ok(card.start_recording(Path::new(path))?)
    })
}

pub extern "C" fn stop_recording(handle: Option<&mut Handle>) -> Status {
    status(handle, |card| Ok(card.stop_recording()?))
}

pub extern "C" fn is_recording(handle: Option<&mut Handle>) -> i32 {
    with_card(handle, |card| card.is_recording().into()).unwrap_or(0)
}

pub extern "C" fn recording_path(handle: Option<&mut Handle>) -> *const c_char {
    handle.and_then(Handle::recording_path).map_or(ptr::null(), |path| path.as_ptr())
}
