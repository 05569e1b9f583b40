//! Sound files, decoded by symphonia and brought to one channel at one rate.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;

use crate::base::data_error::Parsed;
use crate::data::formats::resampler::Resampler;
use crate::data::set::limits;

/// A lossy format's stated length may be off by a few of its frames.
const LOSSY_SLACK: u64 = 2 * 1152;

/// A file with one of these endings is meant as sound, so it is named if it cannot be read.
const SOUND_ENDINGS: [&str; 6] = ["flac", "mp3", "oga", "ogg", "wav", "wave"];

pub(crate) fn has_sound_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    SOUND_ENDINGS.iter().any(|known| ending == *known)
}

/// Whether a file starts as WAV, FLAC, Ogg or MP3 does.
pub(crate) fn is_sound(head: &[u8]) -> bool {
    match head {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => true,
        [b'f', b'L', b'a', b'C', ..] | [b'O', b'g', b'g', b'S', 0, ..] => true,
        [b'I', b'D', b'3', 2..=4, ..] => true,
        // The header of a frame of layer 3. UTF-16's mark, ff fe, would be layer 1.
        [0xff, second, ..] => second & 0xe6 == 0xe2,
        _ => false,
    }
}

/// A sound file whose header has been read.
pub(crate) struct SoundFile {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    pub rate: u32,
    /// The samples of one channel that the header announces.
    announced: Option<u64>,
    /// Whether the file stores its samples as they are, so that its size bounds their number.
    plain_bytes: Option<u64>,
    is_lossless: bool,
}

/// The samples of a file.
pub(crate) struct Decoded {
    pub samples: Vec<i16>,
    /// Whether the file is whole. If not, the samples are those before the damage.
    pub is_whole: bool,
}

impl SoundFile {
    pub fn open(path: &Path) -> Parsed<Self> {
        let file = File::open(path).map_err(|cause| cause.to_string())?;
        let bytes = file.metadata().map_err(|cause| cause.to_string())?.len();
        if bytes == 0 {
            return Err("empty".into());
        }
        let stream = MediaSourceStream::new(Box::new(file), MediaSourceStreamOptions::default());
        let reader = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(cause_of)?;
        let track = reader.default_track(TrackType::Audio).ok_or("no sound in it")?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.ok_or("no sound in it")?;
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &AudioDecoderOptions::default())
            .map_err(cause_of)?;
        let rate = codec.sample_rate.filter(|rate| limits::SOUND_RATES.contains(rate));
        let rate = rate.ok_or_else(|| {
            let rates = limits::SOUND_RATES;
            format!("its rate is outside the limits of {} to {} Hz", rates.start(), rates.end())
        })?;
        let is_plain = decoder.codec_info().short_name.starts_with("pcm");
        Ok(Self {
            track: track.id,
            rate,
            announced: track.num_frames,
            plain_bytes: is_plain.then_some(bytes),
            is_lossless: is_plain || decoder.codec_info().short_name == "flac",
            decoder,
            reader,
        })
    }

    /// How long the sound is likely to last. A recorder that was stopped leaves a header that
    /// announces hours.
    pub fn likely_seconds(&self) -> f64 {
        let samples = self.announced.unwrap_or(0).min(self.plain_bytes.unwrap_or(u64::MAX));
        samples as f64 / f64::from(self.rate)
    }

    /// The mean of the channels at `rate`. Decoding stops when `has_room` refuses more samples.
    pub fn decode(mut self, rate: u32, has_room: impl Fn(usize) -> bool) -> Parsed<Decoded> {
        let mut samples = limits::reserved((self.likely_seconds() * f64::from(rate)) as usize)?;
        let mut resampler = Resampler::new(self.rate, rate)?;
        let mut block: Vec<f32> = Vec::new();
        let mut decoded = 0;
        let is_clean = loop {
            match self.next_block(&mut block) {
                Ok(true) => {}
                Ok(false) => break true,
                Err(_) => break false,
            }
            decoded += block.len() as u64;
            let before = samples.len();
            resampler.push(&block, &mut samples)?;
            if !has_room(samples.len() - before) {
                break false;
            }
        };
        resampler.finish(&mut samples)?;
        samples.shrink_to_fit();
        let slack = if self.is_lossless { 0 } else { LOSSY_SLACK };
        let is_whole = self.announced.map_or(is_clean, |announced| decoded + slack >= announced);
        Ok(Decoded { samples, is_whole })
    }

    /// Puts the mean of the next packet's channels into `block`, or says that none is left.
    fn next_block(&mut self, block: &mut Vec<f32>) -> Result<bool, Error> {
        let packet = loop {
            match self.reader.next_packet()? {
                Some(packet) if packet.track_id == self.track => break packet,
                Some(_) => {}
                None => return Ok(false),
            }
        };
        let sound = self.decoder.decode(&packet)?;
        let channels = sound.num_planes().max(1);
        sound.copy_to_vec_interleaved(block);
        let length = block.len() / channels;
        for at in 0..length {
            let mean = block[at * channels..][..channels].iter().sum::<f32>() / channels as f32;
            block[at] = if mean.is_finite() { mean } else { 0.0 };
        }
        block.truncate(length);
        Ok(true)
    }
}

fn cause_of(error: Error) -> String {
    match error {
        Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => "cut short".into(),
        Error::Unsupported(_) => "damaged, or not PCM WAV, FLAC, Ogg Vorbis or MP3".into(),
        other => format!("damaged: {other}"),
    }
}
