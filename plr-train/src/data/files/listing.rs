//! Lists the files below a folder, and sorts them by what they seem to be.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::data_error::DataError;
use crate::base::text::file_name;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::json;
use crate::data::formats::sound::has_sound_ending;
use crate::data::formats::table::names::is_in;
use crate::data::log::Fallible;
use crate::data::set::labels::natural_order;

/// A file with one of these endings is meant as a picture, so it is named if it cannot be read.
const PICTURE_ENDINGS: &str =
    "avif bmp gif heic heif jpeg jpg jxl pam pbm pgm png ppm tif tiff webp";
/// Notes, programs and models, which often lie beside data.
const OTHER_ENDINGS: &str = "md names pdf html htm py ipynb plr sh rst yaml yml toml xml doc docx \
    ino c cpp h rs labels zip tar mp4 mov";

/// What a file seems to be.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    pub fn of(root: &Path) -> Fallible<Self> {
        let mut listing = Self::default();
        let walk = WalkDir::new(root).follow_links(true).min_depth(1);
        let walk = walk.sort_by(|a, b| natural_order(&file_name(a.path()), &file_name(b.path())));
        for found in walk.into_iter().filter_entry(|it| !is_litter(it.path())) {
            let path = match found {
                Ok(found) => found.into_path(),
                Err(cause) => match cause.path().unwrap_or(root).to_owned() {
                    path if cause.loop_ancestor().is_some() || is_litter(&path) => continue,
                    // A broken link is named when it is read.
                    path if !path.exists() => path,
                    path => return Err(DataError::io(&path, cause.into())),
                },
            };
            // A packed file beside its unpacked twin would count twice.
            let is_twin =
                path.extension().is_some_and(|it| it == "gz") && path.with_extension("").is_file();
            if path.is_dir() {
                listing.folders.push(path);
            } else if !is_twin {
                let sort = Sort::of(&path);
                listing.files.push((path, sort));
            }
        }
        Ok(listing)
    }

    /// The sort that the samples are. Pictures and sounds often have a file of notes each, so they
    /// count double. A few pictures in one folder beside tables are the figures of a README.
    pub fn main_sort(&self) -> Option<Sort> {
        let of =
            |sort: Sort| self.files.iter().filter(move |file| file.1 == sort).map(|file| &file.0);
        let (pictures, tables) =
            (of(Sort::Picture), of(Sort::Json).chain(of(Sort::Numbers)).count());
        let notes: HashSet<_> = of(Sort::Numbers)
            .filter(|it| it.extension().is_some_and(|it| it == "txt"))
            .map(|it| it.file_stem())
            .collect();
        let are_figures = tables > 2
            && pictures.clone().count() < tables.max(12)
            && pictures.clone().map(|it| it.parent()).collect::<HashSet<_>>().len() == 1
            && !pictures.clone().any(|it| notes.contains(&it.file_stem()));
        let weight = |&sort: &Sort| match sort {
            Sort::Picture if are_figures => 0,
            Sort::Picture | Sort::Sound => 4 * of(sort).count(),
            Sort::Numbers => 2 * of(sort).count(),
            _ => of(sort).count(),
        };
        let sorts = [Sort::Json, Sort::Numbers, Sort::Sound, Sort::Picture];
        sorts.into_iter().max_by_key(weight).filter(|sort| weight(sort) > 0)
    }
}

impl Sort {
    fn of(path: &Path) -> Self {
        let name = file_name(path).to_lowercase();
        let ending = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, ending)| ending);
        let text = || OpenFile::open(path).and_then(|opened| opened.into_text(path));
        match path.metadata() {
            // Opening a named pipe would wait for ever.
            Ok(found) if !found.is_file() => Self::Other,
            _ if is_in(ending, OTHER_ENDINGS) => Self::Other,
            _ if is_in(ending, PICTURE_ENDINGS) || is_picture(path) => Self::Picture,
            _ if has_sound_ending(path) => Self::Sound,
            Ok(found) if found.len() == 0 => Self::Other,
            _ if !is_in(ending, "json cbor") => Self::Numbers,
            _ if text().is_ok_and(|(text, _)| !json::has_recordings(&text)) => Self::Other,
            _ => Self::Json,
        }
    }
}

fn is_litter(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let stem = name.strip_suffix(".txt").or(name.strip_suffix(".md")).unwrap_or(&name);
    [".", "~$", "readme."].iter().any(|start| name.starts_with(start))
        || is_in(&name, "__macosx @eadir thumbs.db desktop.ini")
        || is_in(stem, "readme license licence copyright")
}

pub(super) fn is_picture(path: &Path) -> bool {
    path.is_file() && OpenFile::glance(path).is_ok_and(|opened| opened.format == Format::Picture)
}
