//! A sample's distances from a centre, in sixteenths of each feature's standard deviation.

/// With x a feature, the residual is ((x − centre) · scale) >> 4, clamped to ±`most`. A loop gives
/// the sum of their squares, and writes each plus 128, clamped to a byte.
///
/// All slices have one length, which is at least 1, and `most` is at most 511.
pub(crate) struct Residuals<'a> {
    pub(in crate::arch) features: &'a [u8],
    pub(in crate::arch) centre: &'a [u8],
    pub(in crate::arch) scales: &'a [u8],
    pub(in crate::arch) bytes: &'a mut [u8],
    pub(in crate::arch) most: i32,
}

impl<'a> Residuals<'a> {
    /// `None` unless there is a feature, and room for all. The last word of `bytes` gets residuals
    /// of 0 where the features do not fill it.
    #[inline(always)]
    pub fn new(
        features: &'a [u8],
        centre: &'a [u8],
        scales: &'a [u8],
        bytes: &'a mut [u8],
        most: u16,
    ) -> Option<Self> {
        let count = features.len();
        *bytes.last_chunk_mut()? = [128; 4];
        let (centre, scales) = (centre.get(..count)?, scales.get(..count)?);
        (count > 0).then_some(Self {
            features,
            centre,
            scales,
            bytes: bytes.get_mut(..count)?,
            most: most.min(511).into(),
        })
    }
}
