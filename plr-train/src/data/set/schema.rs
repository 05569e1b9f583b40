//! What a model remembers about its training file, and the bytes that it takes.

use std::collections::HashSet;

use serde::Serialize;

use crate::base::data_error::DataError;
use crate::base::text::quoted;
use crate::data::set::layout::{LabelSource, Layout};
use crate::data::set::view::{Crop, RangeScope};

/// What it takes to read a later file as the training file was read: the scale of its values,
/// their order, the place of the label and the names of the columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    /// The values that stand for black and white.
    pub(crate) range: Option<(f32, f32)>,
    pub(crate) column_major: bool,
    /// How many measurements come before the label in a row.
    pub(crate) label_position: Option<usize>,
    /// The number of the first column in a LIBSVM file.
    pub(crate) first_index: Option<u8>,
    pub(crate) label_name: Option<String>,
    pub(crate) columns: Columns,
    /// Only for a table that was more than its inputs in their order, and its label.
    pub(crate) layout: Option<Layout>,
    pub(crate) label_source: LabelSource,
    pub(crate) scope: RangeScope,
    pub(crate) crop: Option<Crop>,
    /// The size of the pictures in flat rows, before the crop.
    pub(crate) uncropped: Option<(usize, usize)>,
    pub(crate) skips_bad_rows: bool,
    /// Whether the lines had to be rewritten, as those of a serial monitor do.
    pub(crate) is_capture: bool,
    pub(crate) group_name: Option<String>,
    pub(crate) group_pattern: Option<String>,
    /// If rest was left out between gestures: the [`short_hash`] of each class that kept all.
    pub(crate) steady_classes: Option<Vec<[u8; 2]>>,
    /// The readings in a row, if each row was a recording of one channel.
    pub(crate) row_length: Option<usize>,
    /// The seconds in a tick of the clock, if `--rate` gave it a length of its own.
    pub(crate) tick: Option<f64>,
    /// Whether the axes are those of CreateAI, whose y is the reverse of the chip's.
    pub(crate) has_microbit_axes: bool,
}

/// The names of the measurements, or as much of them as there was room for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Columns {
    #[default]
    Unnamed,
    Names(Vec<String>),
    /// Each name's [`short_hash`], with a salt under which no two names collide.
    Hashes(u8, Vec<[u8; 2]>),
    /// The [`digest`] of all names, which can only tell that their order has changed.
    Digest([u8; 4]),
}

// The tags of the entries. They are part of the model format: never reuse one.
const FULL_SCALE: u8 = 1;
const RANGE: u8 = 2;
const COLUMN_MAJOR: u8 = 3;
const LABEL_POSITION: u8 = 4;
const FIRST_INDEX: u8 = 5;
const LABEL_NAME: u8 = 6;
const NAMES: u8 = 7;
const HASHES: u8 = 8;
const DIGEST: u8 = 9;
const NUMBERED: u8 = 10;
const LAYOUT: u8 = 11;
const LABEL_SOURCE: u8 = 12;
const SCOPE: u8 = 13;
const CROP: u8 = 14;
const UNCROPPED: u8 = 15;
const SKIPS_BAD_ROWS: u8 = 16;
const CAPTURE: u8 = 17;
const GROUP_NAME: u8 = 18;
const GROUP_PATTERN: u8 = 19;
const STEADY_CLASSES: u8 = 20;
const ROW_LENGTH: u8 = 21;
const TICK: u8 = 22;
const MICROBIT_AXES: u8 = plr_infer::format::extra::MICROBIT_AXES;

/// The names of pixels say little, so they get no more room than this.
const MOST_BYTES_FOR_PICTURES: usize = 64;

impl Schema {
    /// The names of the measurements, if the file had a header and the names were stored.
    pub fn column_names(&self) -> Option<&[String]> {
        match &self.columns {
            Columns::Names(names) => Some(names),
            _ => None,
        }
    }

    /// The values that were black and white, unless they were the ends of a picture file's scale.
    pub fn range(&self) -> Option<(f32, f32)> {
        self.range
    }

    /// The part of each picture that was used: its left, top, width and height, as
    /// [`plr_infer::Frame::with_crop`] takes them.
    pub fn crop(&self) -> Option<[usize; 4]> {
        self.crop.map(|crop| [crop.left, crop.top, crop.width, crop.height])
    }

    /// A line for each thing that firmware must do to a picture as the reader did.
    pub(crate) fn view_lines(&self) -> Vec<(&'static str, String)> {
        let range = self.range.filter(|&range| range != (0.0, 255.0));
        let range =
            range.map(|(black, white)| ("range", format!("{black} is black and {white} is white")));
        range.into_iter().chain(self.crop.map(|crop| ("crop", crop.to_string()))).collect()
    }

    /// A line for each other rule that later files are read by.
    pub(crate) fn source_lines(&self) -> Vec<(&'static str, String)> {
        let column = |name: &String| format!("from the column {}", quoted(name));
        let pattern = |text: &String| format!("from the pattern {}", quoted(text));
        let labels = match &self.label_source {
            LabelSource::Within => self.label_name.as_ref().map(column),
            LabelSource::Folder => Some("from the folders".into()),
            LabelSource::FileName => Some("from the files' names, or a list of them".into()),
            LabelSource::Pattern(text) => Some(pattern(text)),
        };
        let groups =
            self.group_name.as_ref().map(column).or(self.group_pattern.as_ref().map(pattern));
        let clock = self.tick.map(|tick| format!("{:.0} ticks a second", 1.0 / tick));
        let rest = self.steady_classes.as_ref().map(|_| "left out between gestures".into());
        let lines = [("labels", labels), ("groups", groups), ("clock", clock), ("rest", rest)];
        lines.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }

    /// Where the `inputs` stood in the training file.
    pub(crate) fn layout(&self, inputs: usize) -> Layout {
        self.layout.clone().unwrap_or_else(|| Layout::plain(inputs, self.label_position))
    }

    /// Forgets the inputs that are not kept.
    pub(crate) fn keep_inputs(&mut self, is_kept: &[bool]) {
        fn keep<T>(items: &mut Vec<T>, is_kept: &[bool]) {
            let mut is_kept = is_kept.iter();
            items.retain(|_| is_kept.next() == Some(&true));
        }
        let mut layout = self.layout(is_kept.len());
        keep(&mut layout.inputs, is_kept);
        if let Columns::Names(names) = &mut self.columns {
            keep(names, is_kept);
        }
        self.label_position = layout.label_position();
        self.layout = Some(layout);
    }

    /// The bytes to store in a model. To stay within `most_bytes`, column names give way to short
    /// hashes, and those to nothing. What no later file can be read without is always stored.
    #[doc(hidden)]
    pub fn to_bytes(&self, most_bytes: usize) -> Vec<u8> {
        let most_bytes = self.range.map_or(most_bytes, |_| most_bytes.min(MOST_BYTES_FOR_PICTURES));
        let essentials = [
            self.range.map(|(low, high)| {
                if low == 0.0 && f32::from(high as u16) == high {
                    entry(FULL_SCALE, high as u16)
                } else {
                    entry(RANGE, (low, high))
                }
            }),
            self.column_major.then(|| entry(COLUMN_MAJOR, ())),
            self.label_position.map(|position| entry(LABEL_POSITION, position)),
            self.first_index.map(|index| entry(FIRST_INDEX, index)),
            self.layout.as_ref().map(|layout| entry(LAYOUT, layout.stored())),
            (self.label_source != LabelSource::Within)
                .then(|| entry(LABEL_SOURCE, &self.label_source)),
            (self.scope != RangeScope::Numbers).then(|| entry(SCOPE, self.scope)),
            self.crop.map(|crop| entry(CROP, crop)),
            self.uncropped.map(|size| entry(UNCROPPED, size)),
            self.skips_bad_rows.then(|| entry(SKIPS_BAD_ROWS, ())),
            self.is_capture.then(|| entry(CAPTURE, ())),
            self.steady_classes.as_ref().map(|classes| entry(STEADY_CLASSES, classes)),
            self.row_length.map(|length| entry(ROW_LENGTH, length)),
            self.tick.map(|tick| entry(TICK, tick)),
            self.has_microbit_axes.then(|| entry(MICROBIT_AXES, ())),
        ];
        let mut bytes: Vec<u8> = essentials.into_iter().flatten().flatten().collect();
        let columns = match &self.columns {
            Columns::Unnamed => vec![],
            Columns::Names(names) => vec![
                numbering(names).map(|numbering| entry(NUMBERED, numbering)),
                Some(entry(NAMES, names)),
                hashes(names).map(|hashes| entry(HASHES, hashes)),
                Some(entry(DIGEST, digest(names))),
            ],
            Columns::Hashes(salt, hashes) => vec![Some(entry(HASHES, (salt, hashes)))],
            Columns::Digest(digest) => vec![Some(entry(DIGEST, digest))],
        };
        let label = vec![self.label_name.as_ref().map(|name| entry(LABEL_NAME, name))];
        let group = vec![self.group_name.as_ref().map(|name| entry(GROUP_NAME, name))];
        let pattern = vec![self.group_pattern.as_ref().map(|text| entry(GROUP_PATTERN, text))];
        for forms in [columns, label, group, pattern] {
            let room = most_bytes.saturating_sub(bytes.len());
            let best = forms.into_iter().flatten().find(|form| form.len() <= room);
            bytes.extend(best.unwrap_or_default());
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Entries from later versions are skipped.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        let is_valid = |schema: &Self| {
            (schema.range)
                .is_none_or(|(low, high)| low < high && low.is_finite() && high.is_finite())
        };
        Self::parse(bytes).ok().filter(is_valid).ok_or_else(|| {
            DataError::Samples(
                "the model's description of its training file is damaged; train it again".into(),
            )
        })
    }

    fn parse(mut bytes: &[u8]) -> postcard::Result<Self> {
        use postcard::from_bytes as value;
        let mut schema = Self::default();
        while !bytes.is_empty() {
            let ((tag, body), rest): ((u8, &[u8]), _) = postcard::take_from_bytes(bytes)?;
            match tag {
                FULL_SCALE => schema.range = Some((0.0, value::<u16>(body)?.into())),
                RANGE => schema.range = Some(value(body)?),
                COLUMN_MAJOR => schema.column_major = true,
                LABEL_POSITION => schema.label_position = Some(value(body)?),
                FIRST_INDEX => schema.first_index = Some(value(body)?),
                LAYOUT => {
                    let layout = Layout::from_stored(value(body)?);
                    schema.layout = Some(layout.ok_or(postcard::Error::DeserializeBadEncoding)?);
                }
                LABEL_SOURCE => schema.label_source = value(body)?,
                SCOPE => schema.scope = value(body)?,
                CROP => schema.crop = Some(value(body)?),
                UNCROPPED => schema.uncropped = Some(value(body)?),
                SKIPS_BAD_ROWS => schema.skips_bad_rows = true,
                CAPTURE => schema.is_capture = true,
                GROUP_NAME => schema.group_name = Some(value(body)?),
                GROUP_PATTERN => schema.group_pattern = Some(value(body)?),
                STEADY_CLASSES => schema.steady_classes = Some(value(body)?),
                ROW_LENGTH => schema.row_length = Some(value(body)?),
                TICK => schema.tick = Some(value(body)?),
                MICROBIT_AXES => schema.has_microbit_axes = true,
                LABEL_NAME => schema.label_name = Some(value(body)?),
                NAMES => schema.columns = Columns::Names(value(body)?),
                HASHES => {
                    let (salt, hashes) = value(body)?;
                    schema.columns = Columns::Hashes(salt, hashes);
                }
                DIGEST => schema.columns = Columns::Digest(value(body)?),
                NUMBERED => {
                    let names =
                        numbered(value(body)?).ok_or(postcard::Error::DeserializeBadEncoding)?;
                    schema.columns = Columns::Names(names);
                }
                _ => {}
            }
            bytes = rest;
        }
        Ok(schema)
    }
}

fn entry(tag: u8, body: impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(&body)
        .and_then(|body| postcard::to_allocvec(&(tag, body)))
        .expect("numbers, strings and lists always serialize")
}

/// The stem, the first number and the count of names such as `pixel0` to `pixel783`.
type Numbering<'a> = (&'a str, u8, u16);

fn numbered((stem, first, count): Numbering) -> Option<Vec<String>> {
    let name = |number| format!("{stem}{}", u32::from(first) + u32::from(number));
    (stem.len() <= 64).then(|| (0..count).map(name).collect())
}

fn numbering(names: &[String]) -> Option<Numbering<'_>> {
    let name = names.first()?;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbering = (stem, name[stem.len()..].parse().ok()?, names.len().try_into().ok()?);
    (numbered(numbering)? == names).then_some(numbering)
}

/// FNV-1a of the salt and the name in lower case, folded to 16 bits.
pub(crate) fn short_hash(salt: u8, name: &str) -> [u8; 2] {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = name.to_lowercase().bytes().fold(step(0x811c_9dc5, salt), step);
    ((hash >> 16) as u16 ^ hash as u16).to_le_bytes()
}

fn hashes(names: &[String]) -> Option<(u8, Vec<[u8; 2]>)> {
    let distinct: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let is_perfect = |&salt: &u8| {
        let mut seen = HashSet::new();
        distinct.iter().all(|name| seen.insert(short_hash(salt, name)))
    };
    let salt = (0..=u8::MAX).find(is_perfect)?;
    Some((salt, names.iter().map(|name| short_hash(salt, name)).collect()))
}

/// The hash of the names in sorted order, then their hash in the given order.
pub(crate) fn digest(names: &[String]) -> [u8; 4] {
    let mut names: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let [c, d] = short_hash(0, &names.join("\n"));
    names.sort();
    let [a, b] = short_hash(0, &names.join("\n"));
    [a, b, c, d]
}
