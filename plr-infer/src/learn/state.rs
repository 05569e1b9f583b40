//! Saves and restores what the learner was shown.

use serde::{Deserialize, Serialize};

use super::samples::MOST_WIDENING;
use super::sums::{class_start, samples_in};
use super::{LearnError, Learner, MAX_LEARNED_SAMPLES};
use crate::format::{HEADER_BYTES, VERSION, crc32};

const MAGIC: [u8; 4] = *b"PLRS";
const CRC_BYTES: usize = 4;
/// The longest that the head can be without its labels: two of its numbers vary in length.
const MOST_HEAD_BYTES: usize = HEADER_BYTES + 4 + 1 + 5 + 5;

/// All that precedes the sums, down to their length.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    magic: [u8; 4],
    version: u8,
    length: [u8; 4],
    model: [u8; 4],
    widening: u8,
    /// A zero byte and a label for each added class.
    added: &'a str,
    sum_bytes: u32,
}

impl<const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize>
    Learner<'_, HIDDEN, CLASSES, LABEL_BYTES>
{
    /// A buffer of this length holds any state of this type of learner.
    pub const STATE_BYTES: usize =
        MOST_HEAD_BYTES + LABEL_BYTES + 4 * class_start(HIDDEN, CLASSES) + CRC_BYTES;

    /// Writes the samples' sums and the added labels at the start of `out`, and returns that part.
    /// The bytes are the same on every core and for every capacity.
    pub fn save<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8], LearnError> {
        let info = self.factory.info();
        let sum_bytes = 4 * class_start(info.hidden(), self.classes);
        let mut head = Head {
            magic: MAGIC,
            version: VERSION,
            length: [0; 4],
            model: info.id().to_le_bytes(),
            widening: self.widening,
            added: self.labels.get(info.labels.len()..).unwrap_or_default(),
            sum_bytes: sum_bytes as u32,
        };
        // Counting cannot fail: it writes nothing.
        let head_bytes =
            postcard::serialize_with_flavor(&head, postcard::ser_flavors::Size::default())
                .unwrap_or(0);
        let (expected, found) = (head_bytes + sum_bytes + CRC_BYTES, out.len());
        head.length = (expected as u32).to_le_bytes();
        let write = |out: &'o mut [u8]| {
            let state = out.get_mut(..expected)?;
            let (covered, crc) = state.split_last_chunk_mut()?;
            postcard::to_slice(&head, covered).ok()?;
            let places = covered.get_mut(head_bytes..)?.as_chunks_mut().0;
            for (place, word) in places.iter_mut().zip(self.sums.words(info.hidden(), self.classes))
            {
                *place = word.to_le_bytes();
            }
            *crc = crc32(covered).to_le_bytes();
            Some(state)
        };
        write(out).ok_or(LearnError::BufferTooSmall { expected, found })
    }

    /// Replaces what the learner was shown with a saved state, and refits. Bytes after the state
    /// are ignored, so `saved` may be a whole page of flash.
    ///
    /// A state that is refused changes nothing. If it is accepted and the refit then fails, the
    /// learner has the state's samples and the factory's D.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), LearnError> {
        let (head, sums) = open(saved)?;
        self.check_id(u32::from_le_bytes(head.model))?;
        let info = self.factory.info();
        let classes = info.classes() + head.added.bytes().filter(|&byte| byte == 0).count();
        let start = if head.added.is_empty() { "" } else { info.labels };
        Self::check_room(classes, start.len() + head.added.len())?;
        let earlier = self.record.learned_samples(info.hidden());
        let is_whole = head.added.bytes().next().unwrap_or(0) == 0
            && head.widening <= MOST_WIDENING
            && sums.len() == head.sum_bytes as usize
            && sums.len() == 4 * class_start(info.hidden(), classes)
            && samples_in(sums, info.hidden()).saturating_add(earlier)
                <= MAX_LEARNED_SAMPLES as u32;
        if !is_whole {
            return Err(LearnError::DamagedState);
        }
        self.reset();
        self.append_labels(&[start, head.added]);
        self.sums.load(info.hidden(), sums);
        (self.classes, self.widening) = (classes, head.widening);
        self.refit()
    }
}

/// Checks the envelope, and gives the head and the sums.
fn open(saved: &[u8]) -> Result<(Head<'_>, &[u8]), LearnError> {
    let length = match *saved.strip_prefix(&MAGIC).ok_or(LearnError::NoState)? {
        [VERSION, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) as usize,
        [VERSION, ..] | [] => return Err(LearnError::DamagedState),
        [found, ..] => return Err(LearnError::UnknownVersion { found }),
    };
    match saved.get(..length).and_then(<[u8]>::split_last_chunk) {
        Some((covered, &crc)) if u32::from_le_bytes(crc) == crc32(covered) => {
            postcard::take_from_bytes(covered).map_err(|_| LearnError::DamagedState)
        }
        _ => Err(LearnError::DamagedState),
    }
}
