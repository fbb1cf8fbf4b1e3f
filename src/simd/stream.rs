//! Copies past the caches. A plain store first reads the line that it replaces.

use std::mem::MaybeUninit;

/// `to` and `from` have one length.
#[inline]
pub(crate) fn stream(to: &mut [u8], from: &[u8]) {
    // SAFETY: the layouts are the same, and only initialised bytes are stored.
    stream_to_uninit(unsafe { &mut *(std::ptr::from_mut(to) as *mut [MaybeUninit<u8>]) }, from);
}

#[cfg(target_arch = "x86_64")]
pub(crate) fn stream_to_uninit(to: &mut [MaybeUninit<u8>], from: &[u8]) {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_sfence, _mm_stream_si128};

    assert_eq!(to.len(), from.len());
    let (head, rest) = to.split_at_mut((to.as_ptr().addr().wrapping_neg() % 64).min(to.len()));
    head.write_copy_of_slice(&from[..head.len()]);
    let ((lines, tail), (sources, end)) =
        (rest.as_chunks_mut::<64>(), from[head.len()..].as_chunks::<64>());
    tail.write_copy_of_slice(end);
    // SAFETY: SSE2 is part of x86-64, each line is aligned and has room for four blocks, and the
    // fence comes before any other access.
    unsafe {
        for (line, source) in lines.iter_mut().zip(sources) {
            for at in [0, 16, 32, 48] {
                let block = _mm_loadu_si128(source.as_ptr().add(at).cast());
                _mm_stream_si128(line.as_mut_ptr().add(at).cast(), block);
            }
        }
        _mm_sfence();
    }
}

/// Arm's CPUs see for themselves when whole lines are replaced.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn stream_to_uninit(to: &mut [MaybeUninit<u8>], from: &[u8]) {
    to.write_copy_of_slice(from);
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_copies_just_its_bytes_at_any_alignment() {
        let from: Vec<u8> = (1..=200).collect();
        for (start, length) in
            (0..70).flat_map(|start| [0, 1, 63, 64, 130, 200].map(|it| (start, it)))
        {
            let (mut ours, mut expected) = ([0; 300], [0; 300]);
            super::stream(&mut ours[start..][..length], &from[..length]);
            expected[start..][..length].copy_from_slice(&from[..length]);
            assert_eq!(ours, expected);
        }
    }
}
