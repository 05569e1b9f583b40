//! The confusion matrix, and each class's figures.

use std::cmp::Reverse;

use maud::{Markup, html};

use crate::base::html::{count, label, percent, tail};
use crate::base::text::printable;
use crate::model::evaluation::{ClassFigures, Evaluation};

/// Up to this many classes, every cell has room for its number.
const TABLE_CLASSES: usize = 20;
/// The most labels along a side of the map.
const MAP_LABELS: usize = 50;
/// The side of the map's square, and the room for labels beside it.
const MAP_SIDE: f64 = 600.0;
const MAP_MARGIN: f64 = 80.0;
const PAIRS: usize = 15;
/// The classes that the list shows before it is opened.
const LISTED: usize = 12;

/// A cell of the confusion matrix that is not empty.
struct Cell {
    truth: usize,
    answer: usize,
    samples: usize,
    /// Of the true class's samples.
    share: f64,
}

impl Cell {
    fn kind(&self) -> &'static str {
        if self.truth == self.answer { "right" } else { "wrong" }
    }

    /// Mistakes are rare, so their shade rises faster.
    fn shade(&self) -> f64 {
        if self.truth == self.answer { self.share } else { self.share.sqrt() }
    }

    fn describe(&self, labels: &[String]) -> String {
        let (truth, answer) = (printable(&labels[self.truth]), printable(&labels[self.answer]));
        format!("{truth} → {answer}: {} ({})", count(self.samples), percent(self.share))
    }
}

pub(super) fn confusion(evaluation: &Evaluation) -> Markup {
    let (labels, mut cells) = (evaluation.labels(), Vec::new());
    let answers = &labels[..labels.len() - evaluation.foreign_labels().len()];
    for (truth, row) in evaluation.confusion().into_iter().enumerate() {
        let total = row.iter().sum::<usize>() as f64;
        for (answer, samples) in row.into_iter().enumerate().filter(|&(_, samples)| samples > 0) {
            cells.push(Cell { truth, answer, samples, share: samples as f64 / total });
        }
    }
    let mut wrong: Vec<&Cell> = cells.iter().filter(|cell| cell.truth != cell.answer).collect();
    wrong.sort_by_key(|cell| Reverse(cell.samples));
    html! {
        p.note { "True classes run down and answers across. A cell's shade is its share of the row." }
        div.beside {
            @if labels.len() <= TABLE_CLASSES {
                div.scroll { (table(labels, answers, &cells)) }
            } @else {
                (map(labels, answers, &cells))
            }
            @if !wrong.is_empty() {
                table.pairs {
                    caption { "Most common confusions" }
                    tr { th.text { "True class" } th.text { "Taken for" } th { "Samples" } th { "Of class" } }
                    @for cell in wrong.iter().take(PAIRS.min(labels.len())) {
                        tr {
                            td.text { (label(&labels[cell.truth])) }
                            td.text { (label(&labels[cell.answer])) }
                            td { (count(cell.samples)) }
                            td { (percent(cell.share)) }
                        }
                    }
                }
            }
        }
    }
}

fn table(labels: &[String], answers: &[String], cells: &[Cell]) -> Markup {
    let is_roomy = answers.len() <= 4;
    let is_upright = !is_roomy && answers.iter().any(|name| name.chars().count() > 3);
    html! {
        table.matrix.roomy[is_roomy].upright[is_upright] {
            tr { td {} @for name in answers { th scope="col" { (label(name)) } } }
            @for (truth, name) in labels.iter().enumerate() {
                tr {
                    th scope="row" { (label(name)) }
                    @for answer in 0..answers.len() {
                        @match cells.iter().find(|cell| (cell.truth, cell.answer) == (truth, answer)) {
                            Some(cell) => td.(cell.kind()).strong[cell.shade() > 0.6] title=(cell.describe(labels))
                                style=(format!("--shade:{:.0}%", 100.0 * cell.shade())) { (count(cell.samples)) },
                            None => td.empty {},
                        }
                    }
                }
            }
        }
    }
}

fn map(labels: &[String], answers: &[String], cells: &[Cell]) -> Markup {
    let step = MAP_SIDE / labels.len() as f64;
    let stride = labels.len().div_ceil(MAP_LABELS);
    let at = |place: f64| format!("{:.1}", place * step);
    let (margin, whole) = (-MAP_MARGIN, MAP_MARGIN + MAP_SIDE + 2.0);
    html! {
        svg.map viewBox=(format!("{margin} {margin} {whole} {whole}")) role="img" aria-label="Confusion matrix" {
            rect.ground width=(at(answers.len() as f64)) height=(MAP_SIDE) {}
            @for (place, name) in labels.iter().enumerate().step_by(stride) {
                @let middle = at(place as f64 + 0.5);
                text x="-5" y=(middle) text-anchor="end" { (tail(name, 12)) }
                @if place < answers.len() {
                    text x="5" y=(middle) transform="rotate(-90)" { (tail(name, 12)) }
                }
            }
            @for cell in cells {
                // Among very many classes a cell would be too small to see.
                @let side = format!("{:.1}", step.max(2.0));
                rect.(cell.kind()) x=(at(cell.answer as f64)) y=(at(cell.truth as f64)) width=(side) height=(side)
                    opacity=(format!("{:.2}", 0.2 + 0.8 * cell.shade())) { title { (cell.describe(labels)) } }
            }
        }
    }
}

pub(super) fn figures(evaluation: &Evaluation) -> Markup {
    let mut classes: Vec<_> = evaluation.labels().iter().zip(evaluation.classes()).collect();
    let is_long = classes.len() > TABLE_CLASSES;
    if is_long {
        classes.sort_by(|a, b| a.1.recall.unwrap_or(2.0).total_cmp(&b.1.recall.unwrap_or(2.0)));
    }
    let (shown, folded) = classes.split_at(if is_long { LISTED } else { classes.len() });
    let list = |classes: &[(&String, ClassFigures)]| {
        html! {
            table.classes {
                tr { th.text { "Class" } th { "Samples" } th.text { "Recall" } th.text { "Precision" } }
                @for (name, class) in classes {
                    tr {
                        td.text { (label(name)) }
                        td { (count(class.samples)) }
                        td { (bar(class.recall)) }
                        td { (bar(class.precision)) }
                    }
                }
            }
        }
    };
    html! {
        p.note {
            "Recall is the share of a class's samples that got its label. Precision is the share of "
            "the answers with that label that are right." @if is_long { " The lowest recall comes first." }
        }
        (list(shown))
        @if is_long { details { summary { "The other " (count(folded.len())) " classes" } (list(folded)) } }
    }
}

fn bar(share: Option<f64>) -> Markup {
    html! {
        div.meter {
            span { (share.map_or("–".into(), percent)) }
            div { div style=(format!("width:{}", percent(share.unwrap_or(0.0)))) {} }
        }
    }
}
