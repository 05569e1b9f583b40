//! What the host and a board say to each other.
//!
//! A change of any message raises [`VERSION`], so that the host asks for the board to be flashed again.

use serde::{Deserialize, Serialize};

use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::pixel_format::PixelFormat;
use crate::model::prediction::Verdict;

/// The line's speed. It has 8 data bits, no parity, one stop bit and no flow control.
pub const BAUD: u32 = 115_200;
/// The version of the protocol.
pub const VERSION: u8 = 2;
/// The most bytes of a sample, a model or scores in one message.
pub const CHUNK: usize = 256;

/// What the host asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request<'a> {
    /// Asks for the [`Status`], and abandons whatever was under way.
    Hello,
    /// Announces a sample of this many bytes.
    Classify(SampleKind, u32),
    /// Announces a model of this many bytes.
    Update(u32),
    /// The next bytes of what was announced.
    Data(&'a [u8]),
    /// Asks for the scores that did not fit the last [`Reply::Answer`].
    MoreScores,
}

/// What the board replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The reply to [`Request::Hello`].
    #[serde(borrow)]
    Status(Status<'a>),
    /// The board waits for more data.
    Ready,
    /// The reply to the last data of a sample, with the next scores as little-endian i32.
    Answer(Summary, &'a [u8]),
    /// The reply to the last data of a model, with its id.
    Updated(u32),
    /// The request failed, and nothing is under way.
    Refused(Refusal),
}

/// What a board is and holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status<'a> {
    /// The board's [`VERSION`].
    pub version: u8,
    /// The board's name.
    pub board: &'a str,
    /// The code of the weight order that the board's kernels read.
    pub order: u8,
    /// The id of the model in use.
    pub model_id: u32,
    /// The largest model that can be pushed, or 0.
    pub slot_bytes: u32,
    /// The RAM that the workspace and a sample, or a frame's row, share.
    pub memory_bytes: u32,
    /// Bit t is set if the board reads sections with tag t.
    pub sections: u32,
}

/// The kind of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SampleKind {
    /// A raw picture, or a row of bytes.
    Bytes,
    /// A sensor row of little-endian f32.
    Values,
    /// A camera frame, which is classified row by row.
    Frame(Layout),
    /// A stream of little-endian f32. Each message of data gets `Ready`, or the answer if it
    /// completes a window. The stream lasts until another request comes.
    StreamFloats,
    /// The same in i16.
    StreamIntegers,
}

/// The pixel formats, by their number on the wire.
pub const FORMATS: [PixelFormat; 7] = {
    use PixelFormat::{Bgr888, Grey, Rgb565, Rgb565BigEndian, Rgb888, Uyvy, Yuv422};
    [Grey, Rgb565, Rgb565BigEndian, Rgb888, Yuv422, Uyvy, Bgr888]
};

/// The verdicts, by their number on the wire.
pub const VERDICTS: [Verdict; 3] = [Verdict::Class, Verdict::Unsure, Verdict::Unknown];

/// The number of `item` in [`FORMATS`] or [`VERDICTS`].
pub fn code<T: PartialEq>(all: &[T], item: &T) -> u8 {
    all.iter().take_while(|&other| other != item).count() as u8
}

/// A [`Frame`] on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// An index into [`FORMATS`].
    pub format: u8,
    /// The width, the height and the stride.
    pub size: [u32; 3],
    /// The crop's left, top, width and height.
    pub crop: [u32; 4],
}

impl Layout {
    /// The frame, if its format is known.
    pub fn frame(&self) -> Option<Frame> {
        let [width, height, stride] = self.size.map(|n| n as usize);
        let [left, top, across, down] = self.crop.map(|n| n as usize);
        let frame = Frame::new(*FORMATS.get(usize::from(self.format))?, width, height);
        Some(frame.with_stride(stride).with_crop(left, top, across, down))
    }
}

/// A prediction without its scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// The number of scores.
    pub classes: u32,
    /// The best class.
    pub class: u32,
    /// The confidence, in percent.
    pub confidence: u8,
    /// The novelty, from 0 to 255.
    pub novelty: u8,
    /// An index into [`VERDICTS`].
    pub verdict: u8,
    /// The time from the raw sample to the best class, without transfers.
    pub micros: u32,
}

/// Why a board did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refusal {
    /// The request is unknown, or continues something that a reset has ended.
    Unexpected,
    /// The model does not take this sample.
    BadSample,
    /// The bytes are not a whole, valid model.
    BadModel,
    /// The sample or the model's workspace does not fit the board's RAM.
    NoRam,
    /// The model does not fit a slot.
    NoSlot,
    /// Erasing or writing the flash failed.
    FlashFailed,
}

impl core::fmt::Display for Refusal {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(match self {
            Self::Unexpected => "it has restarted, or does not know the request",
            Self::BadSample => "its model does not take this sample",
            Self::BadModel => "the model did not pass its checks",
            Self::NoRam => "it has too little RAM",
            Self::NoSlot => "it has too little spare flash",
            Self::FlashFailed => "writing to its flash failed",
        })
    }
}

impl core::error::Error for Refusal {}
