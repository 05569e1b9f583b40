//! Lists the files below a folder, and tells pictures from the rest.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::set::labels;

/// A file with one of these endings is meant as a picture, so it is named if it cannot be read.
const PICTURE_ENDINGS: [&str; 16] = [
    "avif", "bmp", "gif", "heic", "heif", "jpeg", "jpg", "jxl", "pam", "pbm", "pgm", "png", "ppm",
    "tif", "tiff", "webp",
];

/// The files below a folder, in natural order, without hidden ones and the litter of desktops.
#[derive(Default)]
pub(super) struct Listing {
    pub pictures: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

impl Listing {
    pub fn of(root: &Path) -> Result<Self, DataError> {
        let mut listing = Self::default();
        listing.walk(root, &mut Vec::new())?;
        Ok(listing)
    }

    fn walk(&mut self, folder: &Path, above: &mut Vec<PathBuf>) -> Result<(), DataError> {
        let failed = |cause| DataError::io(folder, cause);
        let real = folder.canonicalize().map_err(failed)?;
        if above.contains(&real) {
            // A link leads back to a folder that is being read.
            return Ok(());
        }
        above.push(real);
        let entries = fs::read_dir(folder).map_err(failed)?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = entries.collect::<Result<_, _>>().map_err(failed)?;
        paths.retain(|path| !is_litter(&lower_name(path)));
        paths.sort_by(|a, b| labels::natural_order(&file_name(a), &file_name(b)));
        for path in paths {
            if path.is_dir() {
                self.walk(&path, above)?;
            } else if is_picture(&path) {
                self.pictures.push(path);
            } else {
                self.others.push(path);
            }
        }
        above.pop();
        Ok(())
    }
}

pub(super) fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn lower_name(path: &Path) -> String {
    file_name(path).to_lowercase()
}

fn is_litter(name: &str) -> bool {
    let stem = name.strip_suffix(".txt").or(name.strip_suffix(".md")).unwrap_or(name);
    name.starts_with('.')
        || ["__macosx", "@eadir", "thumbs.db", "desktop.ini"].contains(&name)
        || ["readme", "license", "licence", "copyright"].contains(&stem)
}

pub(super) fn has_picture_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    PICTURE_ENDINGS.iter().any(|known| ending == *known)
}

fn is_picture(path: &Path) -> bool {
    // Opening a named pipe would wait for ever.
    let is_special = path.exists() && !path.is_file();
    !is_special
        && (has_picture_ending(path)
            || OpenFile::open(path).is_ok_and(|opened| opened.format == Format::Picture))
}
