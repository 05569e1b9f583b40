//! Saves and restores what the learner was shown.

use crate::learn::envelope::{self, ENVELOPE_BYTES, State, Version};
use crate::learn::error::LearnError;
use crate::learn::learner::Learner;
use crate::learn::sums::{MAX_LEARNED_SAMPLES, class_start, samples_in};

impl<const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize>
    Learner<'_, HIDDEN, CLASSES, LABEL_BYTES>
{
    /// A buffer of this length holds any state of this type of learner.
    pub const STATE_BYTES: usize = ENVELOPE_BYTES + LABEL_BYTES + 4 * class_start(HIDDEN, CLASSES);

    /// Writes the samples' sums and the added labels at the start of `out`, and returns that part.
    /// The bytes are the same on every core and for every capacity.
    pub fn save<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8], LearnError> {
        let info = self.factory.info();
        // Until a class is added, the learner holds no labels at all.
        let added = self.labels.as_bytes().get(info.labels.len()..).unwrap_or_default();
        let sum_bytes = 4 * class_start(info.hidden(), self.classes);
        let sums = self.sums.words(info.hidden(), self.classes).flat_map(u32::to_le_bytes);
        let state = State { widening: self.widening, first: added, second: sums };
        state.save(Version::Sums, info, sum_bytes, out)
    }

    /// Replaces what the learner was shown with a saved state, and refits. Bytes after the state
    /// are ignored, so `saved` may be a whole page of flash.
    ///
    /// A state that is refused changes nothing. If it is accepted and the refit then fails, the
    /// learner has the state's samples and the factory's D.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), LearnError> {
        let info = self.factory.info();
        let State { widening, first, second: sums } = envelope::open(saved, Version::Sums, info)?;
        let added = str::from_utf8(first).map_err(|_| LearnError::DamagedState)?;
        let classes = info.classes() + added.bytes().filter(|&byte| byte == 0).count();
        let start = if added.is_empty() { "" } else { info.labels };
        Self::check_room(classes, start.len() + added.len())?;
        let earlier = self.record.learned_samples(info.hidden());
        let is_whole = added.bytes().next().unwrap_or(0) == 0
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
        self.widening = widening;
        self.refit()
    }
}
