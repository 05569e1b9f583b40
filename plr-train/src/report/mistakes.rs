//! The mistakes that the model was surest of.

use std::cmp::Reverse;
use std::collections::HashMap;

use maud::{Markup, html};
use plr_infer::Verdict;

use crate::base::html::{count, label};
use crate::data::set::dataset::Dataset;
use crate::model::answer::Answer;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;

const PICTURES: usize = 21;
const PLOTS: usize = 12;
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
    let section = model.section();
    let legend = section.plot_legend();
    let is_wide = legend.is_some();
    let shown = &wrong[..wrong.len().min(if is_wide { PLOTS } else { PICTURES })];
    html! {
        p.note {
            @if wrong.is_empty() {
                "The model made no mistake on these samples."
            } @else {
                @if shown.len() < wrong.len() { (shown.len()) " of " (count(wrong.len())) " mistakes" } @else { "Every mistake" }
                ", the most confident of each kind first. A confident mistake often points to a wrong label."
                (legend.unwrap_or_default())
            }
        }
        div.cards.wide[is_wide] {
            @for &(_, at) in shown {
                @let (answer, origin) = (&answers[at], data.origin(at));
                figure {
                    (section.draw_mistake(data, at))
                    figcaption {
                        div { span.note { "is" } (label(&labels[truths[at]])) }
                        div.wrong { span.note { "got" } (label(&labels[answer.class])) }
                        div.note {
                            (answer.confidence) "%"
                            @if answer.verdict == Verdict::Class { " confident" } @else { ", " (answer.verdict.as_str()) }
                        }
                        div.origin { bdi { (origin) } }
                    }
                }
            }
        }
    }
}
