//! The front end for sensor rows, which scales each column to a byte.

use crate::dsp::workspace::{Workspace, words_for};
use crate::error::{InputError, LoadError, require};
use crate::format::fields::Fields;
use crate::format::limits::MAX_FEATURES;
use crate::front_end::parts::{self, Parts};

/// How each column of a sensor row becomes a feature.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Each column's centre and scale, as two f32.
    columns: &'a [[u8; 8]],
    /// How far each column may lie out, or nothing if none has a limit.
    fences: &'a [u8],
    /// How many times learning has doubled the fences.
    pub(super) widening: u8,
}

/// A fence that is doubled `times`. One that outgrows its byte becomes 0, which is no fence.
#[inline(always)]
pub fn widened(fence: u8, times: u8) -> u8 {
    u8::try_from(u32::from(fence) << (times & 15)).unwrap_or(0)
}

impl<'a> Row<'a> {
    pub(super) const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        let count = fields.source_width as usize;
        require!(count >= 1 && count <= MAX_FEATURES && fields.source_height == 1, "source_width");
        require!(fields.width == 0 && fields.height == 0, "width");
        require!(fields.mean_width == 0 && fields.mean_height == 0, "mean_width");
        require!(fields.edge_width == 0 && fields.edge_height == 0, "edge_width");
        let (columns, rest) = fields.columns.as_chunks();
        require!(columns.len() == count && rest.is_empty(), "columns");
        require!(fields.fences.is_empty() || fields.fences.len() == count, "fences");
        Ok(Self { columns, fences: fields.fences, widening: 0 })
    }

    pub(super) const fn inputs(&self) -> usize {
        self.columns.len()
    }

    pub(super) const fn features(&self) -> usize {
        self.columns.len()
    }

    pub(super) const fn parts(&self) -> Parts {
        parts::ROW
    }

    pub(super) const fn sample_words(&self) -> usize {
        words_for(self.features())
    }

    pub(super) const fn workspace_words(&self) -> usize {
        self.sample_words()
    }

    /// The features of a row whose length has been checked, and whether any value lies beyond its
    /// fence.
    #[inline(always)]
    pub(super) fn scale<'w>(
        &self,
        row: impl Iterator<Item = f32>,
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        let features = Workspace::new(work, self.sample_words())?.bytes(self.features());
        let out_of_range = self.fill(row, features)?;
        Ok((features, out_of_range))
    }

    #[inline(always)]
    fn fill(
        &self,
        row: impl Iterator<Item = f32>,
        features: &mut [u8],
    ) -> Result<bool, InputError> {
        let mut out_of_range = false;
        for (column, ((value, feature), scaling)) in row.zip(features).zip(self.columns).enumerate()
        {
            if !value.is_finite() {
                return Err(InputError::NotFinite { column });
            }
            let &[a, b, c, d, e, f, g, h] = scaling;
            let centre = f32::from_le_bytes([a, b, c, d]);
            let scale = f32::from_le_bytes([e, f, g, h]);
            let steps = libm::roundf((value - centre) * scale) as i32;
            *feature = (steps.clamp(-128, 127) + 128) as u8;
            // A model need have no fences, and 0 stands for none.
            let fence = self
                .fences
                .get(column)
                .map_or(0, |&fence| u32::from(widened(fence, self.widening)) * 128);
            out_of_range |= fence != 0 && steps.unsigned_abs() > fence;
        }
        Ok(out_of_range)
    }
}
