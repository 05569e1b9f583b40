//! The windows that training adds to the recorded ones.
//!
//! A stream slides over every gesture, so it sees many windows that hold only its start or its end,
//! beside rest. Untrained, those look like whichever class is gentlest, and fire as that. So such
//! windows are made here: with a large part of a gesture they keep its class, and with a small part
//! they are junk.

use std::ops::Range;

use rand::Rng;

use super::jitter::Jitter;
use super::junk::Junk;
use super::spread::Spread;
use crate::data::set::windows::Window;

/// The share of jittered copies that are partly rest, and the parts of a window that they keep.
const PARTIAL_COPIES: f64 = 0.2;
const LARGE_PART: Range<f32> = 0.45..1.0;
/// The same for junk.
const PARTIAL_JUNK: f64 = 0.6;
const SMALL_PART: Range<f32> = 0.02..0.35;

#[derive(Clone, Debug)]
pub(super) struct Copies {
    pub jitter: Jitter,
    pub junk: Junk,
}

impl Copies {
    /// Writes a copy of `window` that still shows its class.
    pub fn jittered(
        &self,
        window: Window<'_, f32>,
        strength: f32,
        rng: &mut impl Rng,
        out: &mut [f32],
    ) {
        self.jitter.apply(window, strength, rng, out);
        if strength > 0.0 && rng.random_bool(PARTIAL_COPIES) && self.junk.moves(window) {
            self.keep_part(window, rng.random_range(LARGE_PART), rng, out);
        }
    }

    /// Writes a window that shows no class. Only a model with jitter is taught `partial` ones.
    pub fn junk(&self, like: Window<'_, f32>, partial: bool, rng: &mut impl Rng, out: &mut [f32]) {
        if partial && rng.random_bool(PARTIAL_JUNK) && self.junk.moves(like) {
            self.jitter.apply(like, 0.5, rng, out);
            self.keep_part(like, rng.random_range(SMALL_PART), rng, out);
        } else {
            self.junk.draw(like, &self.jitter, rng, out);
        }
    }

    /// Keeps the start or the end of `out`, moved to the other end, as a stream would meet it. The
    /// rest is a still class's, or faint noise near the mean of `window`.
    fn keep_part(&self, window: Window<'_, f32>, part: f32, rng: &mut impl Rng, out: &mut [f32]) {
        let kept = (part * window.len as f32).ceil() as usize * window.channels;
        let resting = out.len() - kept;
        let rest = if rng.random() {
            out.rotate_right(resting);
            &mut out[..resting]
        } else {
            out.rotate_left(resting);
            &mut out[kept..]
        };
        if let Some(recorded) = self.junk.still_window(rng) {
            return rest.copy_from_slice(&recorded[..resting]);
        }
        let mut means: Vec<f32> =
            Spread::of_channels(&[window]).iter().map(|one| one.mean).collect();
        self.jitter.turn(
            &mut means,
            window.channels,
            [(); 3].map(|()| rng.random_range(-0.5..0.5)),
        );
        self.junk.noise(&means, libm::exp2f(rng.random_range(-9.0..-4.0)), false, rng, rest);
    }
}
