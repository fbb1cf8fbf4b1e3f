//! What a host asks of scan-out.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::simd::{stream, stream_to_uninit};

/// The form of the pixels that scan-out gives, in the host's byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// 32-bit words `0x00RRGGBB`: what the monitor shows, after blanking, filter and gamma.
    Xrgb8888,
    /// 16-bit words as stored, regardless of blanking.
    Rgb565,
}

/// Where scan-out puts lines of the picture.
#[derive(Debug)]
pub struct Target<'a> {
    /// The form of the pixels.
    pub format: PixelFormat,
    /// Which lines; 0 is the top.
    pub lines: Range<u32>,
    /// Receives the first of them. The last needs no padding.
    pub pixels: &'a mut [u8],
    /// Bytes from one line to the next.
    pub pitch: usize,
}

/// A [`Target`] does not fit the picture.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TargetError(String);

impl PixelFormat {
    /// The bytes in a line of a picture of this size, if that has the lines and `capacity` bytes can
    /// take them at `pitch`.
    pub(crate) fn line_bytes(
        self,
        lines: &Range<u32>,
        [width, height]: [u32; 2],
        pitch: usize,
        capacity: usize,
    ) -> Result<usize, TargetError> {
        let last = lines.len().checked_sub(1);
        let line_bytes = width as usize * if self == PixelFormat::Rgb565 { 2 } else { 4 };
        let needed = last.map_or(0, |last| pitch.saturating_mul(last).saturating_add(line_bytes));
        Err(TargetError(if lines.start > lines.end || lines.end > height {
            format!("lines {lines:?} are not within the picture's 0..{height}")
        } else if pitch < line_bytes {
            format!("a pitch of {pitch} bytes is less than a line's {line_bytes}")
        } else if capacity < needed {
            format!("a buffer of {capacity} bytes is less than the {needed} needed")
        } else {
            return Ok(line_bytes);
        }))
    }
}

/// A byte of the host's memory. A C host's may be uninitialised.
pub(crate) trait Byte: Sized + 'static {
    fn copy(to: &mut [Self], from: &[u8]);
    /// The same past the caches.
    fn stream(to: &mut [Self], from: &[u8]);
}

impl Byte for u8 {
    #[inline(always)]
    fn copy(to: &mut [Self], from: &[u8]) {
        to.copy_from_slice(from);
    }

    fn stream(to: &mut [Self], from: &[u8]) {
        stream(to, from);
    }
}

impl Byte for MaybeUninit<u8> {
    #[inline(always)]
    fn copy(to: &mut [Self], from: &[u8]) {
        to.write_copy_of_slice(from);
    }

    fn stream(to: &mut [Self], from: &[u8]) {
        stream_to_uninit(to, from);
    }
}
