//! From a data set to rows of feature bytes, by plr-infer's own front ends.

mod bank;
mod extractor;
mod jitter;
mod junk;
mod layout;
mod scaling;
mod worker;

pub(crate) use bank::Bank;
pub(crate) use extractor::Extractor;
pub(crate) use junk::{Junk, class_like_junk};
pub(crate) use layout::{Layout, PictureLayout};
pub(crate) use worker::Worker;

use crate::data::{Dataset, Samples, Shape};

/// One sample, borrowed.
#[derive(Clone, Copy)]
pub(crate) enum Sample<'a> {
    Picture(Shape, &'a [u8]),
    Row(&'a [f32]),
}

impl<'a> Sample<'a> {
    pub fn of(data: &'a Dataset, index: usize) -> Self {
        match data.samples() {
            Samples::Pictures { shape, pixels, .. } => {
                Self::Picture(*shape, &pixels[index * shape.values()..][..shape.values()])
            }
            Samples::Table { columns, values } => Self::Row(&values[index * columns..][..*columns]),
        }
    }
}

/// How plr-infer describes a picture of this shape.
pub(crate) fn frame_of(shape: Shape) -> plr_infer::Frame {
    use plr_infer::PixelFormat::{Grey, Rgb888};
    plr_infer::Frame::new(
        if shape.channels == 3 { Rgb888 } else { Grey },
        shape.width,
        shape.height,
    )
}

/// At most `most` of `items`, evenly spread.
pub(crate) fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|at| items[at * items.len() / count]).collect()
}
