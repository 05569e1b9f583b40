//! Windows and their features as the report draws them.

use maud::{Markup, html};
use plr_infer::format::signal::Channel;

use crate::base::html::label;
use crate::data::set::dataset::Dataset;
use crate::front_end::sample::Sample;
use crate::front_end::traits::Section;

/// The most points in a line. A longer one shows the lowest and the highest value of each stretch.
const POINTS: usize = 256;
/// Channels take these styles in turn, so the axes of each sensor differ.
const STYLES: [&str; 3] = ["wrong", "right", "other"];

/// Each channel of the window at `index`, on the scale that the model gives it.
pub(super) fn readings(channels: &[Channel], data: &Dataset, index: usize) -> Option<Markup> {
    let Sample::Signal(window) = Sample::of(data, index) else {
        return None;
    };
    let line = |(at, channel): (usize, &Channel)| {
        let values = window.values().iter().skip(at).step_by(window.channels);
        (STYLES[at % STYLES.len()], values.map(|&value| channel.byte_of(value)).collect())
    };
    let lines: Vec<_> = channels.iter().enumerate().map(line).collect();
    // Three channels to a plot, as more could not be told apart.
    Some(html! { @for sensor in lines.chunks(STYLES.len()).take(4) { (plot(sensor, "Readings")) } })
}

pub(super) fn legend() -> Markup {
    html! {
        " Time runs across. A plot holds three channels: the " span.key.wrong { "first" } ", "
        span.key.right { "second" } " and " span.key.other { "third" }
        ", each around its mean in training."
    }
}

/// A window of each class in `shown`, above each of the `groups` of its features.
pub(super) fn features(
    section: &dyn Section,
    groups: &[(&str, usize)],
    channels: &[Channel],
    data: &Dataset,
    shown: &[usize],
) -> Option<Markup> {
    let card = |&index: &usize| {
        let own = section.extractor().features(Sample::of(data, index)).ok()?.to_vec();
        let typical = section.class_mean(data, index)?;
        let (mut own, mut typical) = (own.into_iter(), typical.into_iter());
        Some(html! {
            figure {
                figcaption { (label(&data.classes()[data.labels()[index]])) }
                (readings(channels, data, index)?)
                @for &(name, count) in groups {
                    div.note { (count) " features: " (name) }
                    (plot(&[
                        ("other", own.by_ref().take(count).collect()),
                        ("right", typical.by_ref().take(count).collect()),
                    ], name))
                }
            }
        })
    };
    let cards = shown.iter().map(card).collect::<Option<Vec<_>>>()?;
    Some(html! {
        p.note {
            "One window of each class." (legend())
            " The model knows it only by the features below: " span.key.other { "this window's" }
            " beside " span.key.right { "the class's mean" } "."
        }
        div.cards.wide { @for card in cards { (card) } }
    })
}

/// Lines of bytes, each with its class of style.
fn plot(lines: &[(&str, Vec<u8>)], description: &str) -> Markup {
    let points = |bytes: &[u8]| {
        let stretch = if bytes.len() > POINTS { bytes.len().div_ceil(POINTS / 2) } else { 1 };
        let point = |(at, part): (usize, &[u8])| {
            let x = (at * stretch * 1000) / (bytes.len() - 1).max(1);
            let mut ends = vec![part.iter().min(), part.iter().max()];
            ends.dedup();
            ends.into_iter()
                .flatten()
                .map(move |byte| format!("{x},{} ", 255 - byte))
                .collect::<String>()
        };
        bytes.chunks(stretch).enumerate().map(point).collect::<String>()
    };
    html! {
        svg.profile.low viewBox="0 -4 1000 263" preserveAspectRatio="none" role="img" aria-label=(description) {
            path.zero d="M0 127H1000" {}
            @for (class, bytes) in lines { polyline.(class) points=(points(bytes)) {} }
        }
    }
}
