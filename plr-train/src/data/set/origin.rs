//! Where each sample came from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::shown;
use crate::data::set::samples::Shape;
use crate::data::set::view::View;

/// A file that gave one or more samples.
#[derive(Debug, Default)]
pub(crate) struct Source {
    /// Empty for samples that were made in memory.
    pub path: PathBuf,
    /// Each sample's line, if the file is text.
    pub lines: Vec<usize>,
    pub full_size: FullSize,
}

/// Gives the shape and the pixels of a picture file. The set itself knows no format.
type Decode = fn(&Path, View) -> Parsed<(Shape, Vec<u8>)>;

/// Where a sample can be had as it was before resizing.
#[derive(Debug, Default)]
pub(crate) enum FullSize {
    /// The data set holds it unchanged.
    #[default]
    Held,
    /// The source is one picture, which this function can decode again.
    PictureFile(Decode, View),
    /// The source is an array or a table, whose pictures are kept here.
    Kept(Shape, Vec<u8>),
}

impl Source {
    pub fn origins(self, count: usize) -> impl Iterator<Item = Origin> {
        let source = Arc::new(self);
        (0..count).map(move |index| Origin { source: Arc::clone(&source), index })
    }
}

/// A sample's file, and its place among the samples of that file.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    source: Arc<Source>,
    index: usize,
}

impl Origin {
    /// A number that the samples of one file share.
    pub fn file(&self) -> usize {
        Arc::as_ptr(&self.source).addr()
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn is_picture_file(&self) -> bool {
        matches!(self.source.full_size, FullSize::PictureFile(..))
    }

    /// The picture at its full size, unless the data set holds it so.
    pub fn original(&self) -> Option<Result<(Shape, Vec<u8>), DataError>> {
        let path = &self.source.path;
        match &self.source.full_size {
            FullSize::Held => None,
            FullSize::PictureFile(decode, view) => Some(decode(path, *view).in_file(path)),
            FullSize::Kept(shape, pixels) => {
                let picture = &pixels[self.index * shape.values()..][..shape.values()];
                Some(Ok((*shape, picture.to_vec())))
            }
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = shown(&self.source.path);
        match (&self.source.full_size, self.source.lines.get(self.index)) {
            (FullSize::PictureFile(..), _) => write!(f, "{path}"),
            (_, Some(line)) => write!(f, "{path}:{line}"),
            _ if path.is_empty() => write!(f, "sample {}", self.index + 1),
            _ => write!(f, "{path}#{}", self.index + 1),
        }
    }
}
