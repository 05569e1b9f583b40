//! The largest inputs that the readers accept.

use std::ops::RangeInclusive;

use crate::base::data_error::Parsed;

/// Classes in a data set.
pub const CLASSES: usize = 1024;
/// Bytes in a class name.
pub const LABEL_BYTES: usize = 255;
/// Measurements in a row of a table.
pub const COLUMNS: usize = 32_768;
/// The width and the height at which pictures are held.
pub const HELD_SIDE: usize = 256;
/// The width and the height of a picture in a file.
pub const PICTURE_SIDE: usize = 16_384;
/// Bytes in one decoded picture.
pub const PICTURE_BYTES: usize = 400 << 20;
/// Bytes in one file or array after decompression, and in one data set in memory.
pub const BYTES: u64 = 4 << 30;

/// Channels in a reading.
pub const CHANNELS: usize = 32;
/// Readings in a window, or in a step.
pub const WINDOW: usize = 1 << 20;
/// Windows in a data set.
pub const WINDOWS: usize = 2_000_000;
/// Values in all recordings of sensors, after resampling: 1 GB.
pub const SIGNAL_VALUES: usize = 250_000_000;
/// Readings a second.
pub const RATE: f32 = 1e7;
/// Samples a second in a sound file.
pub const SOUND_RATES: RangeInclusive<u32> = 1000..=768_000;
/// Samples of sound in one data set, at the model's rate: 12 hours at 16 kHz, in 1.4 GB.
pub const SOUND_SAMPLES: u64 = 12 * 3600 * 16_000;

/// Cells in a line of a table, which may hold a picture.
pub const CELLS: usize = 1 << 20;

/// The most bytes that a compressed file of this length may unpack to. Real data shrinks far less.
pub(crate) fn unpacked(length: u64) -> u64 {
    length.saturating_mul(200).clamp(16 << 20, BYTES)
}

pub(crate) const UNPACKS_TOO_FAR: &str = "the file unpacks to more than the limit of 200 times its \
    size or 4 GiB; if it is sound, save it without compression";

/// Deflate cannot expand its input further than this.
pub(crate) const DEFLATE_RATIO: u64 = 1032;

/// The product of `sizes`, if that many bytes are within the limit.
pub(crate) fn bytes_of(sizes: impl IntoIterator<Item = usize>) -> Parsed<usize> {
    (sizes.into_iter().try_fold(1, usize::checked_mul))
        .filter(|&bytes| bytes as u64 <= BYTES)
        .ok_or_else(too_large)
}

fn too_large() -> String {
    format!(
        "the data is larger than the limit of {} GiB; if the file is not damaged, use a part of it",
        BYTES >> 30
    )
}

/// An empty vector with room for `count` items. A lack of memory is an error, not an abort.
pub(crate) fn reserved<T>(count: usize) -> Parsed<Vec<T>> {
    let bytes = bytes_of([count, size_of::<T>()])?;
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| {
        format!("there is not enough memory for {} MiB of data; use a part of it", bytes >> 20)
    })?;
    Ok(items)
}

/// Room for `rows` by `columns` values, all zero.
pub(crate) fn zeroed<T: Clone + Default>(rows: usize, columns: usize) -> Parsed<Vec<T>> {
    let count = bytes_of([rows, columns])?;
    let mut items = reserved(count)?;
    items.resize(count, T::default());
    Ok(items)
}

/// Refuses a sparse matrix whose few entries would be blown up into a huge dense one.
pub(crate) fn check_density(rows: usize, columns: usize, entries: usize) -> Parsed<()> {
    let values = rows.saturating_mul(columns);
    if values > 1 << 24 && values / 1000 > entries {
        return Err(format!(
            "only {entries} of {rows} x {columns} values are set, and the limit for a matrix of \
             this size is one in a thousand; leave out the unused columns"
        ));
    }
    Ok(())
}
