//! The TMU's table-driven reciprocal and logarithm.

/// `Q[i] = ⌊2³¹ / (512 + i)⌋`.
pub(crate) const RECIPROCALS: [u32; 513] = {
    let mut table = [0; 513];
    let mut i = 0;
    while i <= 512 {
        table[i] = (1 << 31) / (512 + i as u32);
        i += 1;
    }
    table
};

/// `L[i] = ⌊2²² · log₂(1 + i/512)⌋`, a bit at a time by repeated squaring, so that no maths
/// library has a say in a pixel.
pub(crate) const LOGARITHMS: [u32; 513] = {
    let mut table = [1 << 22; 513];
    let mut i = 0;
    while i < 512 {
        let mut x = (512 + i as u128) << (62 - 9);
        let (mut log, mut bit) = (0, 0);
        while bit < 22 {
            x = (x * x) >> 62;
            let carry = x >> 63;
            x >>= carry;
            log = 2 * log + carry as u32;
            bit += 1;
        }
        table[i] = log;
        i += 1;
    }
    table
};

/// The point `fraction`/256 of the way from entry `index` of `table` to the next.
#[inline(always)]
pub(crate) const fn interpolate(table: &[u32; 513], index: usize, fraction: u32) -> u32 {
    (table[index] * (256 - fraction) + table[index + 1] * fraction) >> 8
}

/// What the TMU makes of a value x with 32 fraction bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reciprocal {
    /// 2^`up` / x, with 15 fraction bits.
    pub value: i64,
    /// −log₂|x|, with 8 fraction bits.
    pub log: i32,
    /// 0 unless |x| is 2 or more, where 1/x would lose a bit for each doubling.
    pub up: u32,
}

impl Reciprocal {
    #[inline(always)]
    pub fn of(x: i64) -> Self {
        let magnitude = x.unsigned_abs();
        let (n, k) = if (magnitude >> 32) as u16 != 0 {
            ((magnitude >> 16) as u32, -16)
        } else {
            (magnitude as u32, 0)
        };
        if n == 0 {
            return Self {
                value: if x < 0 { 0xFFFF_FFFF } else { 0x7FFF_FFFF },
                log: 256_000,
                up: 0,
            };
        }
        let (n, k) = (n << n.leading_zeros(), k + n.leading_zeros() as i32);
        let (index, fraction) = (n as usize >> 22 & 511, n >> 14 & 255);
        let q = i64::from(interpolate(&RECIPROCALS, index, fraction));
        let l = interpolate(&LOGARITHMS, index, fraction) as i32;
        let up = (-1 - k).max(0);
        let value = if k >= 6 { q << (k - 6) } else { q >> (6 - k - up) };
        Self {
            value: if x < 0 { -value } else { value },
            log: 256 * (k + 1) - ((l + 8192) >> 14),
            up: up as u32,
        }
    }

    /// `dividend`, with 32 fraction bits, over x. The result has 18.
    #[inline]
    pub fn times(self, dividend: i64) -> i32 {
        (self.value.wrapping_mul(dividend >> self.up) >> 29) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_have_the_known_sums() {
        assert_eq!(RECIPROCALS.iter().sum::<u32>(), 1_491_668_238);
        assert_eq!(LOGARITHMS.iter().sum::<u32>(), 1_198_899_692);
    }

    #[test]
    fn known_values() {
        for (x, value, log, up) in [
            (1 << 32, 32768, 0, 0),
            (0x5555_5555, 98304, 406, 0),
            (0x12_3456, 117_965_504, 3024, 0),
            (3 << 32, 21845, -406, 1),
        ] {
            assert_eq!(Reciprocal::of(x), Reciprocal { value, log, up });
        }
    }
}
