//! Lists the files below a folder, and sorts them by what they seem to be.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::file_name;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::json;
use crate::data::formats::sound::has_sound_ending;
use crate::data::formats::table::names::is_in;
use crate::data::set::labels;

/// A file with one of these endings is meant as a picture, so it is named if it cannot be read.
const PICTURE_ENDINGS: [&str; 16] = [
    "avif", "bmp", "gif", "heic", "heif", "jpeg", "jpg", "jxl", "pam", "pbm", "pgm", "png", "ppm",
    "tif", "tiff", "webp",
];

/// Notes, programs and models, which often lie beside data.
const OTHER_ENDINGS: &str = "md names pdf html htm py ipynb plr sh rst yaml yml toml xml doc docx \
    ino c cpp h rs labels zip tar mp4 mov";

/// What a file in a folder seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Picture,
    Sound,
    Json,
    /// A table or an array.
    Numbers,
    Other,
}

/// What lies below a folder, in natural order, without hidden files and the litter of desktops.
#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<(PathBuf, Sort)>,
    pub folders: Vec<PathBuf>,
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
        paths.retain(|path| !is_litter(&file_name(path).to_lowercase()));
        paths.sort_by(|a, b| labels::natural_order(&file_name(a), &file_name(b)));
        for path in paths {
            if path.is_dir() {
                self.folders.push(path.clone());
                self.walk(&path, above)?;
            } else if path.extension().is_none_or(|ending| ending != "gz")
                || !path.with_extension("").is_file()
            {
                // A packed file beside its unpacked twin would count twice.
                let sort = Sort::of(&path);
                self.files.push((path, sort));
            }
        }
        above.pop();
        Ok(())
    }

    /// The sort that the samples are. A picture often has a file of notes, so pictures count double.
    pub fn main_sort(&self) -> Option<Sort> {
        let weight = |sort: &Sort| {
            let count = self.files.iter().filter(|(_, found)| found == sort).count();
            match sort {
                Sort::Picture | Sort::Sound => 4 * count,
                Sort::Numbers => 2 * count,
                _ => count,
            }
        };
        let sorts = [Sort::Json, Sort::Numbers, Sort::Sound, Sort::Picture];
        sorts.into_iter().max_by_key(weight).filter(|sort| weight(sort) > 0)
    }
}

impl Sort {
    fn of(path: &Path) -> Self {
        let name = file_name(path).to_lowercase();
        let ending = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, ending)| ending);
        // Opening a named pipe would wait for ever.
        let is_void = path.metadata().is_ok_and(|found| !found.is_file());
        if is_void || is_in(ending, OTHER_ENDINGS) {
            Self::Other
        } else if PICTURE_ENDINGS.contains(&ending) || is_picture(path) {
            Self::Picture
        } else if has_sound_ending(path) {
            Self::Sound
        } else if path.metadata().is_ok_and(|found| found.len() == 0) {
            Self::Other
        } else if ending == "json" || ending == "cbor" {
            let text = OpenFile::open(path).and_then(|opened| opened.into_text(path));
            if text.is_ok_and(|(text, _)| !json::has_recordings(&text)) {
                Self::Other
            } else {
                Self::Json
            }
        } else {
            Self::Numbers
        }
    }
}

fn is_litter(name: &str) -> bool {
    let stem = name.strip_suffix(".txt").or(name.strip_suffix(".md")).unwrap_or(name);
    name.starts_with('.')
        || name.starts_with("~$")
        || name.starts_with("readme.")
        || ["__macosx", "@eadir", "thumbs.db", "desktop.ini"].contains(&name)
        || ["readme", "license", "licence", "copyright"].contains(&stem)
}

pub(super) fn is_picture(path: &Path) -> bool {
    path.is_file() && OpenFile::glance(path).is_ok_and(|opened| opened.format == Format::Picture)
}
