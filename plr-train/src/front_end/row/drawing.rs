//! Rows as the report draws them.

use maud::{Markup, html};

use crate::base::html::label;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::front_end::sample::Sample;
use crate::front_end::traits::Section;

/// The most values that a profile draws.
const PROFILE_POINTS: usize = 256;

/// The features of the sample at `index`, and the mean features of its class.
fn beside_class(section: &dyn Section, data: &Dataset, index: usize) -> Option<[Vec<u8>; 2]> {
    let own = section.extractor().features(Sample::of(data, index)).ok()?.to_vec();
    Some([own, section.class_mean(data, index)?])
}

pub(super) fn features(section: &dyn Section, data: &Dataset, shown: &[usize]) -> Option<Markup> {
    let card = |&index: &usize| {
        let [own, typical] = beside_class(section, data, index)?;
        Some(html! {
            figure {
                (profiles(&[("other", &own), ("right", &typical)]))
                figcaption { (label(&data.classes()[data.labels()[index]])) }
            }
        })
    };
    let cards = shown.iter().map(card).collect::<Option<Vec<_>>>()?;
    Some(html! {
        p.note {
            "Each column is scaled to a byte around its mean in training, the middle line. Columns run across: "
            span.key.right { "the class's mean" } " and " span.key.other { "one sample" } "."
        }
        div.cards.wide { @for card in cards { (card) } }
    })
}

pub(super) fn mistake(section: &dyn Section, data: &Dataset, index: usize) -> Option<Markup> {
    let [own, typical] = beside_class(section, data, index)?;
    Some(profiles(&[("right", &typical), ("wrong", &own)]))
}

pub(super) fn legend() -> Markup {
    html! {
        " Scaled columns run across: " span.key.wrong { "the sample" } " and "
        span.key.right { "the mean of its true class" } "."
    }
}

/// Rows of scaled values as lines, each with its class of style. The middle is the training mean.
fn profiles(rows: &[(&str, &[u8])]) -> Markup {
    let values = || rows.iter().flat_map(|row| row.1);
    let reach = values().map(|value| value.abs_diff(128)).max().unwrap_or(0).max(16);
    let reach = f32::from(reach) * 1.1;
    let points = |row: &[u8]| {
        let row = thinned(row, PROFILE_POINTS);
        let width = 1000.0 / row.len() as f32;
        // Steps rather than slopes, as neighbouring columns need have nothing in common.
        let step = |(column, &value): (usize, &u8)| {
            let (x, y) = (column as f32 * width, (128.0 - f32::from(value)) * 100.0 / reach);
            format!("{x:.0},{y:.0} {:.0},{y:.0} ", x + width)
        };
        row.iter().enumerate().map(step).collect::<String>()
    };
    html! {
        svg.profile viewBox="0 -100 1000 200" preserveAspectRatio="none" role="img" aria-label="Scaled values" {
            path.zero d="M0 0H1000" {}
            @for (class, row) in rows { polyline.(class) points=(points(row)) {} }
        }
    }
}
