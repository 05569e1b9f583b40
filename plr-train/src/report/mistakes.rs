//! The mistakes that the model was surest of.

use std::cmp::Reverse;
use std::collections::HashMap;

use maud::{Markup, html};

use super::front_end::Viewer;
use super::picture::{png, profiles};
use super::text::{count, label, tail};
use crate::data::{Dataset, Samples, printable};
use crate::features::Sample;
use crate::{Answer, Evaluation, Model, Verdict};

const PICTURES: usize = 21;
const ROWS: usize = 12;
/// The mistakes between one pair of classes that are shown before the other pairs have theirs.
const PER_TURN: usize = 4;

/// How far the answer's score lies above the true class's, or above the next if it has none.
fn excess(answer: &Answer, truth: usize) -> u32 {
    let others = answer.scores.iter().enumerate().filter(|&(class, _)| class != answer.class);
    let rival = answer.scores.get(truth).or_else(|| others.map(|(_, score)| score).max());
    rival.map_or(0, |&rival| answer.scores[answer.class].abs_diff(rival))
}

pub(super) fn worst(model: &Model, data: &Dataset, evaluation: &Evaluation) -> Markup {
    let (answers, truths, labels) =
        (evaluation.answers(), evaluation.truths(), evaluation.labels());
    let mut wrong: Vec<usize> =
        (0..answers.len()).filter(|&at| answers[at].class != truths[at]).collect();
    wrong.sort_by_key(|&at| Reverse((answers[at].confidence, excess(&answers[at], truths[at]))));
    // Each pair of classes takes its turn, so that one common confusion cannot fill the page.
    let mut seen = HashMap::new();
    let mut turn = |at: usize| {
        *seen.entry((truths[at], answers[at].class)).and_modify(|turn| *turn += 1).or_insert(0)
    };
    let mut wrong: Vec<(usize, usize)> =
        wrong.into_iter().map(|at| (turn(at) / PER_TURN, at)).collect();
    wrong.sort_by_key(|&(turn, _)| turn);
    let is_table = matches!(data.samples(), Samples::Table { .. });
    let shown = &wrong[..wrong.len().min(if is_table { ROWS } else { PICTURES })];
    let viewer = Viewer::new(model);
    let drawing = |at: usize| match Sample::of(data, at) {
        Sample::Picture(shape, pixels) => png(shape, pixels, "A mistaken picture"),
        row => {
            let typical = viewer.typical(data, &labels[truths[at]]).unwrap_or_default();
            profiles(&[("right", &typical), ("wrong", &viewer.view(row).unwrap_or_default().1)])
        }
    };
    html! {
        p.note {
            @if wrong.is_empty() {
                "The model made no mistake on these samples."
            } @else {
                @if shown.len() < wrong.len() { (shown.len()) " of " (count(wrong.len())) " mistakes" } @else { "Every mistake" }
                ", the most confident of each kind first. A confident mistake often points to a wrong label."
                @if is_table {
                    " Scaled columns run across: " span.key.wrong { "the sample" } " and "
                    span.key.right { "the mean of its true class" } "."
                }
            }
        }
        div.cards.wide[is_table] {
            @for &(_, at) in shown {
                @let (answer, origin) = (&answers[at], data.origin(at));
                figure {
                    (drawing(at))
                    figcaption {
                        div { span.note { "is" } (label(&labels[truths[at]])) }
                        div.wrong { span.note { "got" } (label(&labels[answer.class])) }
                        div.note {
                            (answer.confidence) "%"
                            @if answer.verdict == Verdict::Class { " confident" } @else { ", " (answer.verdict.as_str()) }
                        }
                        div.origin title=(printable(&origin)) { bdi { (tail(&origin, if is_table { 34 } else { 20 })) } }
                    }
                }
            }
        }
    }
}
