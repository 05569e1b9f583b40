//! The novelty of familiar samples and of strangers, and the samples at either extreme.

use std::cmp::Reverse;

use maud::{Markup, html};
use plr_infer::{UNKNOWN_FROM, Verdict};

use super::plot::{FAINT, MAIN, MARKED, Plot, Point, Scale, Series};
use crate::base::html::{count, label, percent};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::front_end::sample::Sample;
use crate::model::anomalies::all_normal;
use crate::model::answer::Answer;
use crate::model::file::Model;
use crate::model::strangers::{Strangers, histogram};

/// The novelties in one step of a histogram.
const BIN: usize = 8;
const PICTURES: usize = 7;
const PLOTS: usize = 6;

/// `tested` are familiar samples with their answers.
pub(super) fn section(
    model: &Model,
    tested: Option<(&Dataset, &[Answer])>,
    strangers: Option<&Strangers<'_>>,
) -> Markup {
    let (usual, other) =
        if model.finds_anomalies() { ("normal", "faults") } else { ("familiar", "strangers") };
    let novelties = |answers: &[Answer]| answers.iter().map(|answer| answer.novelty).collect();
    let familiar: Vec<u8> = match strangers {
        Some(strangers) => strangers.familiar.clone(),
        None => tested.map_or(Vec::new(), |(_, answers)| novelties(answers)),
    };
    let strange: Vec<u8> = strangers.map_or(Vec::new(), |strangers| novelties(&strangers.answers));
    let (own, others) = (outline(&familiar), outline(&strange));
    let top = own.iter().chain(&others).map(|point| point.1).fold(0.01, f64::max);
    let threshold = [0.0, top].map(|share| (f64::from(UNKNOWN_FROM), share)).to_vec();
    let flagged = familiar.iter().filter(|&&novelty| novelty >= UNKNOWN_FROM).count();
    let plot = Plot {
        title: "Novelty",
        caption: html! {
            "From the grey line on, the verdict is unknown. That is "
            (percent(flagged as f64 / familiar.len().max(1) as f64)) " of " (count(familiar.len())) " "
            span.key.right { (usual) " samples" }
            @if let Some(strangers) = strangers {
                ", and " (percent(strangers.share_of(Verdict::Unknown))) " of " (count(strange.len())) " "
                span.key.wrong { (other) } "."
                @if let Some(auc) = strangers.auc() { " The AUC is " (format!("{auc:.3}")) "." }
            } @else {
                ". Pass " code { "--test-unknown" } " to see " (other) " beside them."
            }
        },
        x: ("novelty", Scale::Count),
        y: ("samples", Scale::Percent),
        series: vec![
            Series::Line(threshold, FAINT),
            Series::Line(own, MAIN),
            Series::Line(others, MARKED),
        ],
    };
    html! {
        div.plots { (plot.figure()) }
        @if let Some((data, answers)) = tested {
            h3 { "The strangest " (usual) " samples" }
            (cards(model, data, answers, |answer| Reverse(answer.novelty)))
        }
        @if let Some(Strangers { data, answers, .. }) = strangers {
            @let data = all_normal(data);
            h3 { "The strangest " (other) }
            (cards(model, &data, answers, |answer| Reverse(answer.novelty)))
            h3 { "The " (other) " that look most " (usual) }
            (cards(model, &data, answers, |answer| answer.novelty))
        }
    }
}

/// The outline of a histogram, as shares of all samples.
fn outline(novelties: &[u8]) -> Vec<Point> {
    if novelties.is_empty() {
        return Vec::new();
    }
    let step = |(bin, counts): (usize, &[usize])| {
        let share = counts.iter().sum::<usize>() as f64 / novelties.len() as f64;
        [bin, bin + 1].map(|edge| ((edge * BIN) as f64, share))
    };
    histogram(novelties.iter().copied()).chunks(BIN).enumerate().flat_map(step).collect()
}

/// The first few samples in the order of `key`.
fn cards<K: Ord>(
    model: &Model,
    data: &Dataset,
    answers: &[Answer],
    key: impl Fn(&Answer) -> K,
) -> Markup {
    let (section, departures, labels) = (model.section(), model.departures(data), model.labels());
    let is_wide = section.plot_legend().is_some();
    // A row is drawn beside the mean of its class, which a stranger does not have.
    let is_drawn = !matches!(data.samples(), Samples::Table { .. });
    let mut shown: Vec<usize> = (0..answers.len()).collect();
    shown.sort_by_key(|&at| key(&answers[at]));
    shown.truncate(if is_wide { PLOTS } else { PICTURES });
    let mut extractor = section.extractor();
    html! {
        div.cards.wide[is_wide] {
            @for at in shown {
                @let answer = &answers[at];
                figure {
                    @if is_drawn { (section.draw_mistake(data, at)) }
                    figcaption {
                        div { span.note { "got" } (label(&labels[answer.class])) }
                        div.note { "novelty " (answer.novelty) ", " (answer.verdict.as_str()) }
                        @if let Some(departures) = departures.as_ref().filter(|_| answer.verdict == Verdict::Unknown) {
                            @let features = extractor.features(Sample::of(data, at));
                            @for departure in features.map_or(Vec::new(), |features| departures.of(features)) {
                                div.wrong { (label(&departure.to_string())) }
                            }
                        }
                        div.origin { bdi { (data.origin(at)) } }
                    }
                }
            }
        }
    }
}
