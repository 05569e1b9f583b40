//! Sound files, brought to one channel at one rate.

mod mix;
mod packets;
mod resampler;
mod wav;

use std::fs::File;
use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use symphonia::core::errors::Error;
use symphonia::core::io::{MediaSource, ReadOnlySource};

use crate::base::data_error::Parsed;
use crate::data::formats::json;
use crate::data::set::limits;
use mix::Mix;
use packets::Packets;
use resampler::{Resampler, to_16_bits};

/// A lossy format's stated length may be off by a few of its frames.
const LOSSY_SLACK: u64 = 2 * 1152;

/// A file with one of these endings is meant as sound, so it is named if it cannot be read.
const SOUND_ENDINGS: &str = "aac aif aifc aiff caf flac m4a mp3 oga ogg opus wav wave weba webm";

pub(crate) fn has_sound_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    SOUND_ENDINGS.split(' ').any(|known| ending == known)
}

/// Whether a file starts as one of sound does.
pub(crate) fn is_sound(head: &[u8]) -> bool {
    let starts: [&[u8]; 4] = [b"fLaC", b"OggS\0", b"caff\0", b"\x1a\x45\xdf\xa3"];
    // HEIC and AVIF pictures have the same container as MP4, under other brands.
    let is_mp4 = head.get(4..8) == Some(b"ftyp")
        && matches!(head.get(8..11), Some(b"M4A" | b"mp4" | b"iso" | b"3gp"));
    let is_aiff = head.starts_with(b"FORM") && head.get(8..11) == Some(b"AIF");
    is_wav(head)
        || is_mp3(head)
        || is_mp4
        || is_aiff
        || starts.iter().any(|it| head.starts_with(it))
}

fn is_wav(head: &[u8]) -> bool {
    head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE")
}

/// A tag, or the header of a frame of layer 3. UTF-16's mark, ff fe, would be layer 1.
fn is_mp3(head: &[u8]) -> bool {
    matches!(head, [b'I', b'D', b'3', 2..=4, ..])
        || matches!(head, [0xff, second, ..] if second & 0xe6 == 0xe2)
}

/// A sound file whose header has been read.
pub(crate) struct SoundFile {
    path: PathBuf,
    /// There are none if the file is Edge Impulse's JSON or CBOR, which gives `counts`.
    packets: Option<Packets>,
    counts: Vec<f32>,
    pub rate: u32,
    /// The bytes of samples that a WAV header states, and those that the file holds.
    lengths: Option<[u64; 2]>,
    bytes: u64,
}

/// The samples of a file.
pub(crate) struct Decoded {
    pub samples: Vec<i16>,
    /// Whether the file is whole. If not, the samples are those before the damage.
    pub is_whole: bool,
    /// What was done about a file that is not as it should be.
    pub note: Option<&'static str>,
}

impl SoundFile {
    pub fn open(path: &Path) -> Parsed<Self> {
        let failed = |cause: std::io::Error| cause_of(cause.into());
        let mut file = File::open(path).map_err(failed)?;
        let bytes = file.metadata().map_err(failed)?.len();
        let mut head = Vec::with_capacity(512);
        file.by_ref()
            .take(512)
            .read_to_end(&mut head)
            .and_then(|_| file.rewind())
            .map_err(failed)?;
        let (packets, counts, lengths) = (None, Vec::new(), None);
        let mut sound = Self { path: path.to_owned(), packets, counts, rate: 0, lengths, bytes };
        if bytes == 0 {
            return Err("empty".into());
        } else if json::is_cbor(&head) || json::is_json(&String::from_utf8_lossy(&head)) {
            let mut signals = json::read(&json::text(std::fs::read(path).map_err(failed)?)?)?;
            sound.rate = signals.rate.filter(|_| signals.is_sound).unwrap_or(0.0).round() as u32;
            sound.counts = signals.recordings.swap_remove(0);
        } else {
            let source: Box<dyn MediaSource> = if is_wav(&head) {
                let (mended, lengths) = wav::mended(file).map_err(failed)?;
                sound.lengths = lengths;
                Box::new(ReadOnlySource::new(mended))
            } else if is_mp3(&head) {
                // If it can seek, symphonia guesses a length from the first frames and stops there.
                Box::new(ReadOnlySource::new(file))
            } else {
                Box::new(file)
            };
            sound.rate = sound.packets.insert(Packets::open(source).map_err(cause_of)?).track.rate;
        }
        let rates = limits::SOUND_RATES;
        rates.contains(&sound.rate).then_some(sound).ok_or_else(|| {
            format!("its rate is outside the limits of {} to {} Hz", rates.start(), rates.end())
        })
    }

    fn codec(&self) -> &'static str {
        self.packets.as_ref().map_or("pcm", |packets| packets.track.codec)
    }

    fn announced(&self) -> Option<u64> {
        self.packets.as_ref().map_or(Some(self.counts.len() as u64), |it| it.track.announced)
    }

    /// How long the sound is likely to last. A recorder that was stopped leaves a header that
    /// announces hours.
    pub fn likely_seconds(&self) -> f64 {
        let most = if self.codec().starts_with("pcm") { self.bytes } else { u64::MAX };
        self.announced().unwrap_or(0).min(most) as f64 / f64::from(self.rate)
    }

    /// The sound in one channel at `rate`. Decoding stops when `has_room` refuses more samples.
    pub fn decode(mut self, rate: u32, has_room: impl Fn(usize) -> bool) -> Parsed<Decoded> {
        let mut mix = Mix::default();
        let decoded = self.mixed(rate, &mut mix, &has_room)?;
        let Some((mut mix, note)) = mix.better(self.codec().starts_with("pcm_f"))? else {
            return Ok(decoded);
        };
        drop(decoded);
        let again = Self::open(&self.path)?.mixed(rate, &mut mix, &|_| has_room(0))?;
        Ok(Decoded { note: Some(note), ..again })
    }

    fn mixed(
        &mut self,
        rate: u32,
        mix: &mut Mix,
        has_room: &dyn Fn(usize) -> bool,
    ) -> Parsed<Decoded> {
        let mut samples = limits::reserved((self.likely_seconds() * f64::from(rate)) as usize)?;
        let mut resampler =
            (self.rate != rate).then(|| Resampler::new(self.rate, rate)).transpose()?;
        let mut block: Vec<f32> = self.counts.iter().map(|count| count / 32_768.0).collect();
        let mut decoded = 0;
        let is_clean = loop {
            decoded += block.len() as u64;
            let before = samples.len();
            match &mut resampler {
                Some(resampler) => resampler.push(&block, &mut samples)?,
                None => samples.extend(block.iter().copied().map(to_16_bits)),
            }
            if !has_room(samples.len() - before) {
                break false;
            }
            let Some(packets) = &mut self.packets else { break true };
            match packets.next(&mut block) {
                Ok(Some(_)) if packets.track.rate != self.rate => {
                    return Err("its streams differ in rate; save each as a file".into());
                }
                Ok(Some(channels)) => mix.apply(&mut block, channels),
                end => break end.is_ok(),
            }
        };
        resampler.map_or(Ok(()), |resampler| resampler.finish(&mut samples))?;
        samples.shrink_to_fit();
        let is_lossless = self.codec().starts_with("pcm") || self.codec() == "flac";
        let slack = if is_lossless { 0 } else { LOSSY_SLACK };
        let is_whole = self.announced().map_or(is_clean, |announced| decoded + slack >= announced);
        // A recorder's loop often stops a block short of the length that it wrote first.
        let [stated, held] = self.lengths.unwrap_or_default();
        let is_nearly_all = 5 * held >= 4 * stated;
        let note = (stated != held && is_nearly_all)
            .then_some("read all the sound there is, though the header states another length");
        Ok(Decoded { samples, is_whole: is_whole && is_nearly_all, note })
    }
}

fn cause_of(error: Error) -> String {
    match error {
        Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => "cut short".into(),
        Error::IoError(cause) => cause.to_string(),
        Error::Unsupported(_) => "damaged, or in a codec that is not read; save it as WAV".into(),
        other => format!("damaged: {other}"),
    }
}
