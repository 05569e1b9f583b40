//! The features of a sample that a learner is shown, from each way to classify one.

use crate::error::InputError;
use crate::front_end::picture::frame::Frame;
use crate::front_end::{FrontEnd, parts};
use crate::learn::error::LearnError;
use crate::model::frame_rows::FrameRows;
use crate::model::info::ModelInfo;
use crate::model::loaded::LoadedModel;
use crate::model::stream::Stream;

/// After this many doublings no fence is left.
pub(super) const MOST_WIDENING: u8 = 8;

pub(super) struct Shown<'w> {
    pub features: &'w [u8],
    /// How many times the sensor fences must double to take the sample in.
    pub widening: u8,
}

impl<'w> Shown<'w> {
    pub fn of_bytes(
        info: &ModelInfo<'_>,
        sample: &'w [u8],
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
        let widening =
            widening_for(info, |input| Ok(input.of_bytes::<{ parts::ALL }>(sample, work)?.1))?;
        Ok(Self { features: info.front_end.of_bytes::<{ parts::ALL }>(sample, work)?.0, widening })
    }

    pub fn of_row(
        info: &ModelInfo<'_>,
        row: &[f32],
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
        let widening =
            widening_for(info, |input| Ok(input.of_values::<{ parts::ALL }>(row, work)?.1))?;
        Ok(Self { features: info.front_end.of_values::<{ parts::ALL }>(row, work)?.0, widening })
    }

    pub fn of_frame(
        factory: &'w LoadedModel<'w>,
        frame: &Frame,
        bytes: &[u8],
        work: &'w mut [u32],
    ) -> Result<Self, LearnError> {
        let mut rows = factory.start_frame(frame, work)?;
        frame.rows(bytes)?.try_for_each(|row| rows.push(row))?;
        Self::of_rows(factory.info(), rows)
    }

    pub fn of_rows(info: &ModelInfo<'_>, mut rows: FrameRows<'w>) -> Result<Self, LearnError> {
        check_id(info, rows.model.info().id())?;
        Ok(Self { features: rows.features()?, widening: 0 })
    }

    pub fn of_stream(info: &ModelInfo<'_>, stream: &'w Stream<'_>) -> Result<Self, LearnError> {
        check_id(info, stream.info.id())?;
        let (features, out_of_range) = stream.window()?;
        Ok(Self { features, widening: if out_of_range { MOST_WIDENING } else { 0 } })
    }
}

pub(super) fn check_id(info: &ModelInfo<'_>, found: u32) -> Result<(), LearnError> {
    let expected = info.id();
    if found == expected { Ok(()) } else { Err(LearnError::OtherModel { expected, found }) }
}

/// The doublings of the fences after which a sample lies within half of them, or 0 if it
/// was never out of range.
fn widening_for(
    info: &ModelInfo<'_>,
    mut out_of_range: impl FnMut(&FrontEnd<'_>) -> Result<bool, InputError>,
) -> Result<u8, InputError> {
    let mut front_end = info.front_end;
    let mut widening = 0;
    while front_end.widen_fences(widening)
        && widening + 1 < MOST_WIDENING
        && out_of_range(&front_end)?
    {
        widening += 1;
    }
    Ok(widening + u8::from(widening > 0))
}
