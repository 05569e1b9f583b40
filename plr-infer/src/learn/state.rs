//! Saves and restores what the learner was shown.

use serde::{Deserialize, Serialize};

use crate::format::crc::crc32;
use crate::learn::error::LearnError;
use crate::learn::learner::Learner;
use crate::learn::samples::MOST_WIDENING;
use crate::learn::sums::{MAX_LEARNED_SAMPLES, class_start, samples_in};

const MAGIC: [u8; 4] = *b"PLRS";
/// The version of a saved state, which does not change with that of model files.
const VERSION: u8 = 1;
const CRC_BYTES: usize = 4;
const HEAD_BYTES: usize = size_of::<Head>();

/// What precedes the added labels and the sums. Its numbers are arrays, because postcard's writer
/// of varints links a panic when it is optimized for size.
#[derive(Serialize, Deserialize)]
struct Head {
    magic: [u8; 4],
    version: u8,
    length: [u8; 4],
    model: [u8; 4],
    widening: u8,
    added_bytes: [u8; 4],
}

impl<const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize>
    Learner<'_, HIDDEN, CLASSES, LABEL_BYTES>
{
    /// A buffer of this length holds any state of this type of learner.
    pub const STATE_BYTES: usize =
        HEAD_BYTES + LABEL_BYTES + 4 * class_start(HIDDEN, CLASSES) + CRC_BYTES;

    /// Writes the samples' sums and the added labels at the start of `out`, and returns that part.
    /// The bytes are the same on every core and for every capacity.
    pub fn save<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8], LearnError> {
        let info = self.factory.info();
        // Until a class is added, the learner holds no labels at all.
        let added = self.labels.as_bytes().get(info.labels.len()..).unwrap_or_default();
        let sum_bytes = 4 * class_start(info.hidden(), self.classes);
        let expected = HEAD_BYTES + added.len() + sum_bytes + CRC_BYTES;
        let found = out.len();
        let head = Head {
            magic: MAGIC,
            version: VERSION,
            length: (expected as u32).to_le_bytes(),
            model: info.id().to_le_bytes(),
            widening: self.widening,
            added_bytes: (added.len() as u32).to_le_bytes(),
        };
        let write = |out: &'o mut [u8]| {
            let state = out.get_mut(..expected)?;
            let (covered, crc) = state.split_last_chunk_mut()?;
            postcard::to_slice(&head, covered).ok()?;
            let sums = self.sums.words(info.hidden(), self.classes).flat_map(u32::to_le_bytes);
            let body = added.iter().copied().chain(sums);
            covered.iter_mut().skip(HEAD_BYTES).zip(body).for_each(|(place, byte)| *place = byte);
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
        let (head, added, sums) = open(saved)?;
        self.check_id(u32::from_le_bytes(head.model))?;
        let info = self.factory.info();
        let classes = info.classes() + added.bytes().filter(|&byte| byte == 0).count();
        let start = if added.is_empty() { "" } else { info.labels };
        Self::check_room(classes, start.len() + added.len())?;
        let earlier = self.record.learned_samples(info.hidden());
        let is_whole = added.bytes().next().unwrap_or(0) == 0
            && head.widening <= MOST_WIDENING
            && sums.len() == 4 * class_start(info.hidden(), classes)
            && samples_in(sums, info.hidden()).saturating_add(earlier)
                <= MAX_LEARNED_SAMPLES as u32;
        if !is_whole {
            return Err(LearnError::DamagedState);
        }
        self.reset();
        self.append_labels(&[start, added]);
        self.sums.load(info.hidden(), sums);
        self.classes = classes;
        self.widening = head.widening;
        self.refit()
    }
}

/// Checks the envelope, and gives the head, the added labels and the sums.
fn open(saved: &[u8]) -> Result<(Head, &str, &[u8]), LearnError> {
    let length = match *saved.strip_prefix(&MAGIC).ok_or(LearnError::NoState)? {
        [VERSION, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) as usize,
        [VERSION, ..] | [] => return Err(LearnError::DamagedState),
        [found, ..] => return Err(LearnError::UnknownVersion { found }),
    };
    let read = || {
        let (covered, &crc) = saved.get(..length)?.split_last_chunk()?;
        let (head, body) = postcard::take_from_bytes::<Head>(covered).ok()?;
        let (added, sums) = body.split_at_checked(u32::from_le_bytes(head.added_bytes) as usize)?;
        let added = str::from_utf8(added).ok()?;
        (u32::from_le_bytes(crc) == crc32(covered)).then_some((head, added, sums))
    };
    read().ok_or(LearnError::DamagedState)
}
