//! How `f32` and `i16` values become levels, in integers alone. Without an FPU, that is many times
//! faster than floating point, and links none of its code.

/// The bits after the point in a factor.
const FACTOR_BITS: i32 = 14;
/// The fence of a channel that has none. NaN and infinity still lie beyond it.
const NO_FENCE: i32 = 1 << 26;
/// The largest size of an exponent. Within it, the shift of a float's product turns zero into 0
/// and what is no number into a level beyond any fence, with no test for either.
pub(crate) const MAX_EXPONENT: i32 = 96;
/// What a float's exponent is taken from, to give its share of the shift.
const FLOAT_SHIFT: i32 = 141;

/// A channel's scaling as the workspace holds it: the fields of a [`Scaler`], in their order.
pub(crate) type Packed = [i32; 5];

/// A channel's scaling, combined with the scale of the values that are pushed.
#[derive(Clone, Copy)]
pub(crate) struct Scaler {
    /// The top half is what a value is multiplied by: 15 bits and a sign.
    factor: i32,
    /// The right shift that turns the product into half levels.
    shift: i32,
    /// The half levels that centre and round the result.
    bias: i32,
    gain: i32,
    /// The highest size of a level that is in range.
    fence: i32,
}

impl Scaler {
    /// The scaler for values that are first multiplied by `scale`, rounded to 15 bits. `None` if
    /// that is too large or too small, as are zero and what is no number.
    #[inline(always)]
    pub fn new(exponent: i8, gain: u8, centre: i16, fence: u8, scale: f32) -> Option<Self> {
        // A carry out of the mantissa goes to the exponent, where it belongs.
        let bits = (scale.to_bits() & !(1 << 31)) + (1 << 8);
        let factor = ((bits >> 9) & 0x3FFF | 0x4000) as i32;
        let own_exponent = (bits >> 23) as i32 - 127;
        let exponent = i32::from(exponent) + own_exponent;
        (own_exponent.abs() < 127 && exponent.abs() <= MAX_EXPONENT).then(|| Self {
            factor: if scale.is_sign_negative() { -factor } else { factor } << 16,
            shift: FACTOR_BITS - 1 - exponent,
            bias: 1 - 512 * i32::from(centre),
            gain: gain.into(),
            fence: if matches!(fence, 1..128) { 256 * i32::from(fence) } else { NO_FENCE },
        })
    }

    #[inline(always)]
    pub fn pack(self) -> Packed {
        [self.factor, self.shift, self.bias, self.gain, self.fence]
    }

    #[inline(always)]
    pub fn unpack(&[factor, shift, bias, gain, fence]: &Packed) -> Self {
        Self { factor, shift, bias, gain, fence }
    }

    /// Whether a value of 1 is few enough levels for [`of_integer`](Self::of_integer).
    #[inline(always)]
    pub fn takes_integers(&self) -> bool {
        self.shift >= 0
    }

    /// The level, not yet saturated.
    #[inline(always)]
    pub fn of_integer(&self, value: i16) -> i32 {
        self.level(i32::from(value) * (self.factor >> 16), self.shift)
    }

    /// The level, not yet saturated. A whole number gets the same one as an `i16`.
    #[inline(always)]
    pub fn of_float(&self, value: f32) -> i32 {
        let bits = value.to_bits();
        let factor = if value.is_sign_negative() { -self.factor } else { self.factor } >> 16;
        // The mantissa is multiplied in two parts, since the product has 39 bits.
        let high = ((bits >> 9) & 0x3FFF | 0x4000) as i32;
        let low = (bits & 0x1FF) as i32;
        let product = high * factor + ((low * factor) >> 9);
        // A product has at least 28 bits, so it is beyond every fence with no shift to the left.
        self.level(product, self.shift + FLOAT_SHIFT - i32::from((bits >> 23) as u8))
    }

    #[inline(always)]
    fn level(&self, product: i32, shift: i32) -> i32 {
        ((product >> limited(shift, 0, 31)) + self.bias) >> 1
    }

    #[inline(always)]
    pub fn is_out_of_range(&self, level: i32) -> bool {
        (level + self.fence) as u32 > 2 * self.fence as u32
    }

    #[inline(always)]
    pub fn saturated(level: i32) -> i16 {
        limited(level, i16::MIN.into(), i16::MAX.into()) as i16
    }

    #[inline(always)]
    pub fn byte(&self, level: i16) -> u8 {
        limited((i32::from(level) * self.gain + (128 << 10) + (1 << 9)) >> 10, 0, 255) as u8
    }
}

/// `clamp`, with one comparison for a value that is within the limits.
#[inline(always)]
fn limited(value: i32, low: i32, high: i32) -> i32 {
    if value.wrapping_sub(low) as u32 <= high.abs_diff(low) {
        return value;
    }
    core::hint::cold_path();
    if value < low { low } else { high }
}

/// Some values of one channel, `stride` apart, and the place for their levels. There is at least one
/// level, and a value for each.
pub(crate) struct Run<'a, T> {
    pub(in crate::arch) values: &'a [T],
    pub(in crate::arch) stride: usize,
    pub(in crate::arch) scaler: &'a Packed,
    pub(in crate::arch) levels: &'a mut [i16],
}

impl<'a, T> Run<'a, T> {
    /// `None` unless there is a level, and a value for each.
    #[inline(always)]
    pub fn new(
        values: &'a [T],
        stride: u8,
        scaler: &'a Packed,
        levels: &'a mut [i16],
    ) -> Option<Self> {
        let last = u16::try_from(levels.len().wrapping_sub(1)).ok().map(usize::from)?;
        let stride = usize::from(stride);
        (last * stride < values.len()).then_some(Self { values, stride, scaler, levels })
    }
}
