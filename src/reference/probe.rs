//! Lets someone watch the reference renderer at work. Without a watcher, it all compiles to nothing.

use crate::chip::Color;
use crate::regs::Comparison;

/// A value in the pixel pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A test's verdict, or a switch.
    Flag(bool),
    /// A count, an index or one channel.
    Number(i64),
    /// A fixed-point number, exactly.
    Fixed(f64),
    /// Sixteen bits as in memory: a pixel, a depth or a texel.
    Word(u16),
    /// Red, green, blue and alpha.
    Color([u8; 4]),
    /// A test's function, with the new value on the left.
    Comparison(Comparison),
    /// What a missing aux buffer holds.
    Absent,
}

macro_rules! values {
    ($($value:ident: $type:ty => $result:expr,)*) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $result
            }
        }
    )*};
}
values! {
    flag: bool => Self::Flag(flag),
    number: u8 => Self::Number(number.into()),
    number: u32 => Self::Number(number.into()),
    number: i32 => Self::Number(number.into()),
    number: f64 => Self::Fixed(number),
    word: u16 => Self::Word(word),
    word: Option<u16> => word.map_or(Self::Absent, Self::Word),
    color: Color => Self::Color([color.r, color.g, color.b, color.a]),
    function: Comparison => Self::Comparison(function),
}

/// The number that `value` stands for with `bits` fraction bits.
pub(crate) fn fraction(value: i32, bits: u32) -> f64 {
    f64::from(value) / f64::from(1 << bits)
}

/// Is told what the painter does with each pixel.
pub(crate) trait Probe {
    /// A pixel starts on its way to these words of memory.
    fn begin(&mut self, _color: Option<i32>, _aux: Option<i32>) {}

    /// Whether the current pixel is of interest.
    fn is_on(&self) -> bool {
        false
    }

    /// A stage's values. A test has one named `passed`.
    fn note(&mut self, _stage: &'static str, _values: &[(&'static str, Value)]) {}

    /// A word of memory has been written, and now reads as `value`.
    fn stored(&mut self, _word: i32, _value: u16) {}

    /// The same in memory that keeps 8 bits a channel.
    fn stored_color(&mut self, _word: i32, _color: Color) {}

    /// Whether nothing in this row of samples is of interest. No sample depends on another.
    fn skips(&self, _row: i32) -> bool {
        false
    }
}

impl Probe for () {}

/// Tells `probe` a stage's values, each as `variable` or `name = value`.
macro_rules! note {
    ($probe:expr, $stage:literal $(, $name:ident $(= $value:expr)?)*) => {
        if $probe.is_on() {
            $probe.note($stage, &[$((stringify!($name), note!(@value $name $($value)?).into())),*]);
        }
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}
pub(crate) use note;
