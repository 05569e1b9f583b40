//! What the model's front end makes of some samples.

use maud::{Markup, html};

use crate::base::html::count;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::model::file::Model;

/// The most classes of which a sample is shown.
const SHOWN: usize = 10;

pub(super) fn section(model: &Model, data: &Dataset) -> Option<Markup> {
    let first_of = |class| data.labels().iter().position(|&label| label == class);
    let firsts: Vec<usize> = (0..data.classes().len()).filter_map(first_of).collect();
    let shown = thinned(&firsts, SHOWN);
    Some(html! {
        (model.section().draw_features(data, &shown)?)
        @if shown.len() < firsts.len() {
            p.note { (shown.len()) " of " (count(firsts.len())) " classes are shown." }
        }
    })
}
