//! What a device is given, and what it should answer.

use std::borrow::Cow;

use plr_infer::{Frame, InputError, LoadedModel, PixelFormat, Prediction};

use super::stream_block::StreamBlock;
use crate::model::answer::Answer;

/// One input for a device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Sample<'a> {
    /// A picture of the model's own size, or a sensor row whose values are bytes.
    Bytes(Cow<'a, [u8]>),
    /// A sensor row.
    Values(Cow<'a, [f32]>),
    /// A camera frame. A large one is sent row by row.
    Frame(Picture<'a>),
    /// A piece of a stream.
    #[doc(hidden)]
    Stream(StreamBlock<'a>),
}

impl<'a> From<&'a [u8]> for Sample<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl<'a> From<&'a [f32]> for Sample<'a> {
    fn from(values: &'a [f32]) -> Self {
        Self::Values(values.into())
    }
}

impl<'a> From<Picture<'a>> for Sample<'a> {
    fn from(picture: Picture<'a>) -> Self {
        Self::Frame(picture)
    }
}

impl Sample<'_> {
    /// Whether it is a further step of a stream.
    pub(super) fn continues(&self) -> bool {
        matches!(self, Self::Stream(piece) if piece.continues)
    }

    /// The bytes that travel to the device.
    pub(super) fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Bytes(bytes) => Cow::Borrowed(bytes),
            Self::Values(values) => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            Self::Frame(picture) => Cow::Borrowed(&picture.bytes),
            Self::Stream(piece) => piece.bytes().into(),
        }
    }
}

/// A camera frame with its pixels.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    pub(super) format: PixelFormat,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) stride: usize,
    pub(super) crop: [usize; 4],
    bytes: Cow<'a, [u8]>,
}

impl<'a> Picture<'a> {
    /// A frame whose `bytes` are in `format` already.
    pub fn new(
        format: PixelFormat,
        width: usize,
        height: usize,
        bytes: impl Into<Cow<'a, [u8]>>,
    ) -> Self {
        let (stride, crop) = (format.row_bytes(width), [0, 0, width, height]);
        Self { format, width, height, stride, crop, bytes: bytes.into() }
    }

    /// The frame that a camera would give for `pixels`, which have 1 or 3 `channels`.
    pub fn encode(
        format: PixelFormat,
        width: usize,
        height: usize,
        channels: usize,
        pixels: &[u8],
    ) -> Self {
        let mut bytes = Vec::with_capacity(format.row_bytes(width) * height);
        let mut colours = Vec::with_capacity(width);
        for row in pixels.chunks((width * channels).max(1)) {
            colours.clear();
            let pixels = row.chunks(channels.max(1));
            colours.extend(pixels.map(|pixel| pixel.try_into().unwrap_or([pixel[0]; 3])));
            encode_row(format, &colours, &mut bytes);
        }
        Self::new(format, width, height, bytes)
    }

    /// As [`Frame::with_stride`].
    #[must_use]
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// As [`Frame::with_crop`].
    #[must_use]
    pub fn with_crop(self, left: usize, top: usize, width: usize, height: usize) -> Self {
        Self { crop: [left, top, width, height], ..self }
    }

    /// The layout.
    pub fn frame(&self) -> Frame {
        let [left, top, width, height] = self.crop;
        let frame = Frame::new(self.format, self.width, self.height);
        frame.with_stride(self.stride).with_crop(left, top, width, height)
    }

    /// The pixels.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

fn encode_row(format: PixelFormat, colours: &[[u8; 3]], out: &mut Vec<u8>) {
    let luma = plr_infer::format::luma;
    let packed = colours.iter().map(|&[red, green, blue]| {
        u16::from(red >> 3) << 11 | u16::from(green >> 2) << 5 | u16::from(blue >> 3)
    });
    match format {
        PixelFormat::Grey => out.extend(colours.iter().copied().map(luma)),
        PixelFormat::Rgb565 => out.extend(packed.flat_map(u16::to_le_bytes)),
        PixelFormat::Rgb565BigEndian => out.extend(packed.flat_map(u16::to_be_bytes)),
        PixelFormat::Bgr888 => out.extend(colours.iter().flat_map(|&[r, g, b]| [b, g, r])),
        PixelFormat::Yuv422 | PixelFormat::Uyvy => {
            for pair in colours.chunks(2) {
                let (even, odd) = (pair[0], pair[pair.len() - 1]);
                // Full-range BT.601, averaged over the two pixels.
                let chroma = |channel: usize, gain: f32| {
                    let excess = |c: [u8; 3]| f32::from(c[channel]) - f32::from(luma(c));
                    (128.0 + gain * (excess(even) + excess(odd)) / 2.0).round() as u8
                };
                let (u, v) = (chroma(2, 0.564), chroma(0, 0.713));
                out.extend(match format {
                    PixelFormat::Uyvy => [u, luma(even), v, luma(odd)],
                    _ => [luma(even), u, luma(odd), v],
                });
            }
        }
        _ => out.extend(colours.as_flattened()),
    }
}

impl Answer {
    /// What plr-infer answers on this machine for a sample that a device is given.
    pub fn on_host(model: &LoadedModel<'_>, sample: &Sample<'_>) -> Result<Self, InputError> {
        let work = &mut vec![0; model.workspace_words()];
        let prediction: Prediction<'_, &[i32]> = match sample {
            Sample::Bytes(bytes) => model.classify(bytes, work),
            Sample::Values(values) => model.classify_row(values, work),
            Sample::Frame(picture) => model.classify_frame(&picture.frame(), &picture.bytes, work),
            Sample::Stream(piece) => piece.classify(model, work),
        }?;
        Ok(Self::of(&prediction, prediction.verdict()))
    }
}
