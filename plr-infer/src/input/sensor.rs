//! Scales each column of a sensor row to a byte.

use crate::format::{Fields, require};
use crate::{InputError, LoadError};

#[derive(Clone, Copy, Debug)]
pub(super) struct Scaling<'a> {
    columns: &'a [[u8; 8]],
    fences: &'a [u8],
    /// How many times learning has doubled the fences.
    pub widening: u8,
}

/// A fence that is doubled `times`. One that outgrows its byte becomes 0, which is no fence.
#[inline(always)]
pub fn widened(fence: u8, times: u8) -> u8 {
    u8::try_from(u32::from(fence) << (times & 15)).unwrap_or(0)
}

impl<'a> Scaling<'a> {
    pub const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        let count = if fields.channels == 0 { fields.source_width as usize } else { 0 };
        let (columns, rest) = fields.columns.as_chunks();
        require!(columns.len() == count && rest.is_empty(), "columns");
        require!(fields.fences.is_empty() || fields.fences.len() == count, "fences");
        Ok(Self { columns, fences: fields.fences, widening: 0 })
    }

    /// Fills `features`, and says whether any value lies beyond its fence.
    #[inline(always)]
    pub fn apply(
        &self,
        row: impl Iterator<Item = f32>,
        features: &mut [u8],
    ) -> Result<bool, InputError> {
        let mut strays = false;
        for (column, ((value, feature), scaling)) in row.zip(features).zip(self.columns).enumerate()
        {
            if !value.is_finite() {
                return Err(InputError::NotFinite { column });
            }
            let &[a, b, c, d, e, f, g, h] = scaling;
            let (centre, scale) =
                (f32::from_le_bytes([a, b, c, d]), f32::from_le_bytes([e, f, g, h]));
            let steps = libm::roundf((value - centre) * scale) as i32;
            *feature = (steps.clamp(-128, 127) + 128) as u8;
            let fence = self
                .fences
                .get(column)
                .map_or(0, |&fence| u32::from(widened(fence, self.widening)) * 128);
            strays |= fence != 0 && steps.unsigned_abs() > fence;
        }
        Ok(strays)
    }
}
