//! The sound in a container, packet by packet: symphonia's work, but for the Opus codec.

use std::io::ErrorKind;

use opus_rs::OpusDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::units::Duration;

/// Opus decodes at this rate, and a packet of it lasts at most 120 ms.
const OPUS_RATE: u32 = 48_000;
const OPUS_PACKET: usize = 5760;
const MOST_MP3_PADDING: u64 = 3 * 1152;

pub(super) struct Packets {
    reader: Box<dyn FormatReader>,
    pub track: Track,
}

pub(super) struct Track {
    id: u32,
    decoder: Decoder,
    pub rate: u32,
    /// The samples of one channel that the headers so far announce.
    pub announced: Option<u64>,
    /// Such as `pcm_f32le` or `flac`.
    pub codec: &'static str,
}

enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<OpusDecoder>),
}

impl Track {
    fn of(reader: &dyn FormatReader) -> Result<Self, Error> {
        let track = reader.default_track(TrackType::Audio);
        let found = track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = found.ok_or(Error::Unsupported("no sound"))?;
        let (id, announced) = (track.id, track.num_frames);
        if codec.codec == CODEC_ID_OPUS {
            let decoder =
                OpusDecoder::new(OPUS_RATE as i32, 1).map_err(|_| Error::Unsupported("opus"))?;
            let decoder = Decoder::Opus(decoder.into());
            return Ok(Self { id, decoder, rate: OPUS_RATE, announced, codec: "opus" });
        }
        let options = AudioDecoderOptions::default();
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &options)?;
        let rate = decoder.codec_params().sample_rate.or(codec.sample_rate).unwrap_or(0);
        let codec = decoder.codec_info().short_name;
        Ok(Self { id, decoder: Decoder::Symphonia(decoder), rate, announced, codec })
    }
}

impl Packets {
    pub fn open(source: Box<dyn MediaSource>) -> Result<Self, Error> {
        let stream = MediaSourceStream::new(source, MediaSourceStreamOptions::default());
        let (format, metadata) = (FormatOptions::default(), MetadataOptions::default());
        let reader =
            symphonia::default::get_probe().probe(&Hint::new(), stream, format, metadata)?;
        Ok(Self { track: Track::of(&*reader)?, reader })
    }

    /// Puts the next packet into `block`, and gives its channels, unless none is left.
    pub fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<usize>, Error> {
        let mut packet = loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track.id => break packet,
                Ok(Some(_)) => {}
                Ok(None) => return Ok(None),
                // Another Ogg stream follows.
                Err(Error::ResetRequired) => {
                    let next = Track::of(&*self.reader)?;
                    let both = next.announced.zip(self.track.announced);
                    let announced = both.map(|(next, last)| next.saturating_add(last));
                    self.track = Track { announced, ..next };
                }
                // A browser's WebM states no length, and just stops.
                Err(Error::IoError(cause))
                    if cause.kind() == ErrorKind::UnexpectedEof
                        && (self.track.codec, self.track.announced) == ("opus", None) =>
                {
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        };
        // MP3 files that were joined end to end state the length of the first.
        if self.track.codec == "mp3" && packet.trim_end.get() > MOST_MP3_PADDING {
            packet.trim_end = Duration::ZERO;
        }
        match &mut self.track.decoder {
            Decoder::Symphonia(decoder) => {
                let sound = decoder.decode(&packet)?;
                sound.copy_to_vec_interleaved(block);
                Ok(Some(sound.num_planes().max(1)))
            }
            Decoder::Opus(decoder) => {
                block.resize(OPUS_PACKET, 0.0);
                let length = decoder.decode(&packet.data, OPUS_PACKET, block);
                let length = length.map_err(|_| Error::DecodeError("opus: bad packet"))?;
                block.truncate(length.saturating_sub(packet.trim_end.get() as usize));
                block.drain(..block.len().min(packet.trim_start.get() as usize));
                Ok(Some(1))
            }
        }
    }
}
