//! Turns `f32` and `i16` values into levels, in integers alone. Without an FPU, that is many times
//! faster than floating point, and links none of its code.

/// The bits after the point in a factor.
const FACTOR_BITS: i32 = 14;
/// A level that lies beyond any centre, and that no subtraction of one overflows.
const BEYOND: i32 = 1 << 30;
/// The fence of a channel that has none. Only what is no number lies beyond it.
const NO_FENCE: i32 = i32::MAX - 1;

/// A channel's scaling, combined with the scale of the values that are pushed.
#[derive(Clone, Copy)]
pub(super) struct Scaler {
    /// A value is multiplied by this, which has 15 bits and a sign, and shifted right by `shift`.
    factor: i16,
    shift: i16,
    offset: i32,
    gain: i32,
    /// The highest size of a level that does not stray.
    fence: i32,
}

/// A scaler as the workspace holds it.
pub(super) type Packed = [i32; 4];

impl Scaler {
    #[inline(always)]
    pub fn new(exponent: i8, gain: u8, centre: i16, fence: u8) -> Self {
        Self {
            factor: 1 << FACTOR_BITS,
            shift: FACTOR_BITS as i16 - i16::from(exponent),
            offset: 256 * i32::from(centre),
            gain: gain.into(),
            fence: if matches!(fence, 1..128) { 256 * i32::from(fence) } else { NO_FENCE },
        }
    }

    /// Whether [`scaled`](Self::scaled) takes this: it is finite, and neither zero nor subnormal.
    #[inline(always)]
    pub fn is_scale(scale: f32) -> bool {
        matches!((scale.to_bits() >> 23) as u8, 1..=254)
    }

    /// A new scaler for values that are first multiplied by `scale`, rounded to 15 bits.
    #[inline(always)]
    pub fn scaled(self, scale: f32) -> Self {
        // A carry out of the mantissa goes to the exponent, where it belongs.
        let bits = (scale.to_bits() & !(1 << 31)) + (1 << 8);
        let factor = ((bits >> 9) & 0x3FFF | 0x4000) as i16;
        Self {
            factor: if scale.is_sign_negative() { -factor } else { factor },
            shift: self.shift - ((bits >> 23) as i16 - 127),
            ..self
        }
    }

    #[inline(always)]
    pub fn pack(self) -> Packed {
        let both = bytemuck::cast([self.factor, self.shift]);
        [both, self.offset, self.gain, self.fence]
    }

    #[inline(always)]
    pub fn unpack(&[both, offset, gain, fence]: &Packed) -> Self {
        let [factor, shift] = bytemuck::cast(both);
        Self { factor, shift, offset, gain, fence }
    }

    /// The level, not yet saturated.
    #[inline(always)]
    pub fn of_integer(&self, value: i16) -> i32 {
        self.level(i32::from(value) * i32::from(self.factor), self.shift.into())
    }

    /// The level, not yet saturated. A whole number gets the same one as an `i16`.
    #[inline(always)]
    pub fn of_float(&self, value: f32) -> i32 {
        let bits = value.to_bits();
        let exponent = (bits >> 23) as u8;
        match exponent {
            0 => return -self.offset,
            u8::MAX => return i32::MAX,
            _ => {}
        }
        let factor = i32::from(self.factor);
        let factor = if value.is_sign_negative() { -factor } else { factor };
        // The mantissa is multiplied in two parts, since the product has 39 bits.
        let high = ((bits >> 8) & 0x7FFF | 0x8000) as i32;
        let low = (bits & 0xFF) as i32;
        let product = high * factor + ((low * factor) >> 8);
        self.level(product, i32::from(self.shift) + 142 - i32::from(exponent))
    }

    #[inline(always)]
    fn level(&self, product: i32, shift: i32) -> i32 {
        let rounded = match shift {
            1..=32 => ((product >> (shift - 1)) + 1) >> 1,
            _ => shifted_far(product, shift),
        };
        rounded - self.offset
    }

    #[inline(always)]
    pub fn strays(&self, level: i32) -> bool {
        level.wrapping_abs() > self.fence
    }

    #[inline(always)]
    pub fn saturated(level: i32) -> i16 {
        level.clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }

    #[inline(always)]
    pub fn byte(&self, level: i16) -> u8 {
        ((i32::from(level) * self.gain + (128 << 10) + (1 << 9)) >> 10).clamp(0, 255) as u8
    }
}

/// A shift that leaves nothing, or goes to the left and saturates.
#[cold]
#[inline(never)]
fn shifted_far(product: i32, shift: i32) -> i32 {
    if shift > 0 {
        return 0;
    }
    let left = shift.unsigned_abs().min(30);
    let most = BEYOND >> left;
    product.max(-most).min(most) << left
}
