//! The parts of files' names that may tell where the files came from.

use std::collections::HashSet;
use std::path::Path;

/// Words are counted this far from either end of a name.
const MOST_WORDS: usize = 6;
/// With a number behind it, such a word names a person or a device.
const PEOPLE: &str =
    "person participant patient volunteer subject subj sub user speaker spk device board p";

/// One part of each file's name, such as its second word, if it has that part.
pub(super) type Parts<'a> = Vec<Option<&'a str>>;

pub(super) struct Name<'a> {
    path: &'a Path,
    stem: &'a str,
    /// Where each word starts and ends in the stem.
    words: Vec<(usize, usize)>,
}

impl<'a> Name<'a> {
    pub fn of(path: &'a Path) -> Self {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let name = name.strip_suffix(".gz").unwrap_or(name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let words = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let start = |word: &str| word.as_ptr().addr() - stem.as_ptr().addr();
        Self { path, stem, words: words.map(|it| (start(it), start(it) + it.len())).collect() }
    }

    fn word(&self, at: usize) -> Option<&'a str> {
        self.words.get(at).map(|&(start, end)| &self.stem[start..end])
    }

    fn up_to(&self, at: usize) -> Option<&'a str> {
        self.words.get(at).map(|&(_, end)| &self.stem[..end])
    }

    fn folder(&self, above: usize) -> Option<&'a str> {
        self.path.ancestors().nth(above)?.file_name()?.to_str()
    }

    /// What stands before the digits that end it, and those.
    fn numbered(&self) -> (&'a str, &'a str) {
        self.stem.split_at(self.stem.trim_end_matches(|c: char| c.is_ascii_digit()).len())
    }

    /// The `ben` of `benWalk3`.
    fn before_capital(&self) -> Option<&'a str> {
        let mut letters = self.stem.char_indices().zip(self.stem.chars().skip(1));
        let ((at, last), _) = letters.find(|it| it.0.1.is_lowercase() && it.1.is_uppercase())?;
        Some(&self.stem[..at + last.len_utf8()])
    }

    /// `user_12` or `P03`, wherever it stands.
    fn person(&self) -> Option<&'a str> {
        let pairs = self.words.windows(2).map(|pair| (pair[0].0, pair[1].1));
        let parts = self.words.iter().copied().chain(pairs);
        parts.map(|(start, end)| &self.stem[start..end]).find(|part| is_numbered_person(part))
    }

    /// The file that this one was made from: by the marks of Roboflow, Speech Commands and Edge
    /// Impulse, or because it adds words to one of these `stems`, as `clip3_quiet` does.
    pub fn original(&self, stems: &HashSet<&str>) -> Option<&'a str> {
        let is_slice = |&at: &usize| {
            let number = self.word(at).and_then(|word| word.strip_prefix('s'));
            self.stem[..self.words[at].0].ends_with('.')
                && number.is_some_and(|number| number.parse::<u16>().is_ok())
        };
        let marked = (self.stem.split_once(".rf.").map(|(original, _)| original))
            .or_else(|| self.stem.split_once("_nohash_")?.0.rsplit('_').next())
            .or_else(|| self.up_to((1..self.words.len()).find(is_slice)? - 1));
        let cuts = self.words.windows(2).flat_map(|pair| {
            let (before, after) = (&self.stem[..pair[0].1], &self.stem[pair[1].0..]);
            [(before, after), (after, before)]
        });
        let extended = cuts
            .filter(|(kept, added)| added.contains(char::is_alphabetic) && stems.contains(kept));
        let shortest = || extended.map(|(kept, _)| kept).min_by_key(|kept| kept.len());
        marked.or_else(shortest)
    }

    pub fn stem(&self) -> &'a str {
        self.stem
    }
}

/// Every way to take a part of these names, the likeliest to name a person first.
pub(super) fn parts<'a>(names: &[Name<'a>]) -> Vec<Parts<'a>> {
    let each = |part: &dyn Fn(&Name<'a>) -> Option<&'a str>| names.iter().map(part).collect();
    let first_number = |name: &Name<'a>| {
        let rest = &name.stem[name.stem.find(|c: char| c.is_ascii_digit())?..];
        name.stem.strip_suffix(rest.trim_start_matches(|c: char| c.is_ascii_digit()))
    };
    let mut parts: Vec<Parts> = vec![each(&Name::person)];
    parts.extend([1, 2].map(|above| each(&|name| name.folder(above))));
    for at in 0..names.iter().map(|name| name.words.len()).max().unwrap_or(0).min(MOST_WORDS) {
        let from_end = |name: &Name| name.words.len().checked_sub(at + 1);
        parts.extend([
            each(&|name| name.word(at)),
            each(&|name| Some(name.word(at)?.trim_end_matches(|c: char| c.is_ascii_digit()))),
            each(&|name| name.word(from_end(name)?)),
            each(&|name| name.up_to(at)),
            each(&|name| name.up_to(from_end(name)?)),
        ]);
    }
    parts.extend([each(&first_number), each(&|name| Some(name.numbered().1))]);
    parts.extend([each(&Name::before_capital), series(names)]);
    parts
}

/// For each name, the first of those in its folder that count up to it one by one. A tool may
/// number the slices of all takes in one go.
fn series<'a>(names: &[Name<'a>]) -> Parts<'a> {
    let follows = |a: &Name, b: &Name| {
        let [(start, one), (other, next)] = [a.numbered(), b.numbered()];
        let numbers = one.parse::<u32>().ok().zip(next.parse::<u32>().ok());
        (a.path.parent(), start) == (b.path.parent(), other)
            && numbers.is_some_and(|(one, next)| next.checked_sub(one) == Some(1))
    };
    names.chunk_by(follows).flat_map(|run| run.iter().map(|_| Some(run[0].stem))).collect()
}

fn is_numbered_person(part: &str) -> bool {
    let word = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_known = |known: &str| word.trim_end_matches(['_', '-', ' ']).eq_ignore_ascii_case(known);
    word.len() < part.len() && PEOPLE.split(' ').any(is_known)
}

/// Whether this is the name of somebody or something, and no serial number such as `take3`.
pub(super) fn is_proper(part: &str) -> bool {
    let is_hash = part.len() == 8 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_numbered_person(part)
        || is_hash && part.contains(char::is_alphabetic)
        || part.len() > 1 && part.chars().all(char::is_alphabetic)
}
