//! The values that a stream takes.

/// Values of either type. Each reading has one for each channel, side by side.
#[derive(Clone, Copy, Debug)]
pub enum Readings<'a> {
    /// Values in floating point.
    Floats(&'a [f32]),
    /// A sensor's counts, or samples of sound.
    Integers(&'a [i16]),
}

/// A type in which a [`Stream`](crate::Stream) takes its values: `f32` or `i16`.
pub trait Value: sealed::Sealed {}

impl Value for f32 {}
impl Value for i16 {}

pub(crate) mod sealed {
    use crate::front_end::readings::Readings;

    pub trait Sealed: bytemuck::Pod {
        fn readings(values: &[Self]) -> Readings<'_>;
        fn is_number(self) -> bool;
    }

    impl Sealed for f32 {
        #[inline(always)]
        fn readings(values: &[Self]) -> Readings<'_> {
            Readings::Floats(values)
        }

        /// Looking at the exponent links no floating-point code.
        #[inline(always)]
        fn is_number(self) -> bool {
            (self.to_bits() >> 23) as u8 != u8::MAX
        }
    }

    impl Sealed for i16 {
        #[inline(always)]
        fn readings(values: &[Self]) -> Readings<'_> {
            Readings::Integers(values)
        }

        #[inline(always)]
        fn is_number(self) -> bool {
            true
        }
    }
}

impl Readings<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Floats(values) => values.len(),
            Self::Integers(values) => values.len(),
        }
    }
}
