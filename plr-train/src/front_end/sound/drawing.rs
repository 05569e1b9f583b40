//! Spectrograms and players, for the report.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use maud::{Markup, html};
use plr_infer::format::sound::SoundFields;

use super::spectrogram::DECIBEL;
use super::spectrograms::spectrogram;
use crate::base::html::label;
use crate::data::set::dataset::Dataset;
use crate::front_end::sample::Sample;

/// The decibels from white to black.
const SHOWN_RANGE: f32 = 60.0;
/// A player holds no more samples than this, so that the page stays small.
const MOST_PLAYED: usize = 160_000;

pub(super) fn legend() -> Markup {
    html! {
        " Time runs to the right and pitch upwards. Black lies " (SHOWN_RANGE)
        " dB below each clip's loudest band, which is white."
    }
}

/// The clips at the indices `shown`, each under the name of its class.
pub(super) fn classes(fields: &SoundFields<'_>, data: &Dataset, shown: &[usize]) -> Option<Markup> {
    let clips: Option<Vec<_>> = shown.iter().map(|&index| clip(fields, data, index)).collect();
    Some(html! {
        p.note { "The model knows a sound only by these bands." (legend()) }
        div.cards.wide {
            @for (clip, &index) in clips?.iter().zip(shown) {
                figure {
                    (clip)
                    figcaption { div { (label(&data.classes()[data.labels()[index]])) } }
                }
            }
        }
    })
}

/// The bands of the window at `index`, and a player for its sound.
pub(super) fn clip(fields: &SoundFields<'_>, data: &Dataset, index: usize) -> Option<Markup> {
    let Sample::Sound(window) = Sample::of(data, index) else { return None };
    let samples = window.values();
    if fields.analysis.frames(samples.len()) == 0 {
        return None;
    }
    let sound = wav(&samples[..samples.len().min(MOST_PLAYED)], fields.timing.rate.round() as u32);
    let picture = BASE64_STANDARD.encode(png(fields, samples));
    Some(html! {
        img.spectrogram alt="Spectrogram" src={ "data:image/png;base64," (picture) };
        audio controls preload="none" src={ "data:audio/wav;base64," (BASE64_STANDARD.encode(sound)) } {}
    })
}

fn png(fields: &SoundFields<'_>, samples: &[i16]) -> Vec<u8> {
    let clip = spectrogram(&fields.analysis, samples);
    // Silence stays black.
    let loudest = clip.bytes.iter().copied().map(f32::from).fold(SHOWN_RANGE * DECIBEL, f32::max);
    let shade =
        |&byte: &u8| (255.0 * (1.0 - (loudest - f32::from(byte)) / (SHOWN_RANGE * DECIBEL))) as u8;
    let rows = (0..clip.bands).rev().map(|band| clip.bytes[band..].iter().step_by(clip.bands));
    let pixels: Vec<u8> = rows.flatten().map(shade).collect();
    let (width, height) = (clip.frames() as u32, clip.bands as u32);
    let mut file = Vec::new();
    (PngEncoder::new(&mut file).write_image(&pixels, width, height, ExtendedColorType::L8))
        .expect("a pixel for each band of each frame");
    file
}

/// A WAV file of one channel of 16 bits.
fn wav(samples: &[i16], rate: u32) -> Vec<u8> {
    const ONE_CHANNEL_OF_PCM: u32 = 1 << 16 | 1;
    const TWO_BYTES_OF_16_BITS: u32 = 16 << 16 | 2;
    let bytes = 2 * samples.len() as u32;
    let format = [16, ONE_CHANNEL_OF_PCM, rate, 2 * rate, TWO_BYTES_OF_16_BITS];
    let mut file = b"RIFF".to_vec();
    file.extend((36 + bytes).to_le_bytes());
    file.extend(b"WAVEfmt ");
    file.extend(format.map(u32::to_le_bytes).as_flattened());
    file.extend(b"data");
    file.extend(bytes.to_le_bytes());
    file.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    file
}
