//! How the solver converged, and what the search tried.

use maud::{Markup, html};

use super::plot::{FAINT, MAIN, MARKED, Plot, Point, Scale, Series};
use crate::base::html::{count, percent};
use crate::base::thinning::thinned;
use crate::solver::solution::Iteration;
use crate::train::progress::Trial;
use crate::train::trained::Trained;

/// More points than a plot has pixels across would only make the page larger.
const MOST_POINTS: usize = 400;
const LISTED_TRIALS: usize = 8;

/// A line through the points, with a dot on each unless they crowd.
fn course(points: &[Point]) -> Vec<Series> {
    let mut line = thinned(points, MOST_POINTS);
    line.extend(points.last());
    let dots = if points.len() <= 50 { points.to_vec() } else { Vec::new() };
    vec![Series::Line(line, MAIN), Series::Dots(dots, MAIN, 3)]
}

/// Each flag with its value, without the dashes.
fn each_flag(flags: &str) -> impl Iterator<Item = &str> {
    flags.split("--").map(str::trim).filter(|flag| !flag.is_empty())
}

/// The flags that are `wanted`, which break across lines only between each other.
fn flags(all: &str, wanted: impl Fn(&str) -> bool) -> Markup {
    html! { @for flag in each_flag(all).filter(|flag| wanted(flag)) { code { "--" (flag) } " " } }
}

pub(super) fn solver(trained: &Trained<'_>) -> Markup {
    let by_iteration = |title, y, caption, value: fn(&Iteration) -> f64| {
        let points: Vec<Point> =
            (0..).map(f64::from).zip(trained.history.iter().map(value)).collect();
        Plot { title, caption, x: ("iteration", Scale::Count), y, series: course(&points) }.figure()
    };
    let singular_values: Vec<Point> =
        (1..).map(f64::from).zip(trained.singular_values.iter().copied()).collect();
    // What lies further below the largest is rounding noise, and would flatten the rest.
    let least = trained.singular_values.first().map_or(0.0, |largest| largest * 1e-6);
    let kept = &singular_values[..singular_values.partition_point(|point| point.1 > least)];
    let spectrum = Plot {
        title: "Singular values of Z",
        caption: html! {
            "Z uses " (kept.len()) " of the " (trained.model.summary().hidden)
            " directions that the hidden units offer. A steep fall suggests that fewer units would do."
        },
        x: ("index", Scale::Count),
        y: ("singular value", Scale::Log),
        series: course(kept),
    };
    html! {
        div.plots {
            (by_iteration("Objective", ("objective / βn", Scale::Log),
                html! { "If it still falls at the end, more " code { "--iterations" } " may help." },
                |iteration| iteration.objective))
            @if trained.history.iter().any(|iteration| iteration.gap > 0.0) {
                (by_iteration("Gap between Z and F", ("‖Z − F‖ / ‖F‖", Scale::Log),
                    html! { "How far the low-rank code Z lies from the hidden values F that the device computes." },
                    |iteration| iteration.gap))
            }
            (by_iteration("Rank of Z", ("rank", Scale::Count),
                html! { "A rank below the number of classes costs accuracy; raise " code { "--alpha" } " then." },
                |iteration| iteration.rank as f64))
            (spectrum.figure())
        }
        p.note { "These flags give the same model: " (flags(&trained.flags, |_| true)) }
    }
}

pub(super) fn search(trained: &Trained<'_>) -> Markup {
    let mut trials: Vec<&Trial> = trained.trials.iter().collect();
    trials.sort_by(|a, b| b.accuracy.total_cmp(&a.accuracy).then(a.bytes.cmp(&b.bytes)));
    let point = |trial: &&Trial| (trial.bytes as f64, trial.accuracy);
    let mut frontier: Vec<Point> = Vec::new();
    for point in trials.iter().map(point) {
        if frontier.last().is_none_or(|last| point.0 < last.0) {
            frontier.push(point);
        }
    }
    let bytes = trained.model.bytes().len() as f64;
    let last = trained.test.iter().map(|test| (bytes, test.evaluation.accuracy()));
    let plot = Plot {
        title: "Accuracy against bytes",
        caption: html! {
            "Of " (count(trials.len())) " " span.key.other { "candidates" } ", trained briefly and judged on validation data, "
            span.key.right { "the line" } " joins those that beat all smaller ones."
            @if trained.test.is_some() { " The " span.key.wrong { "final model" } " is measured on the test samples." }
        },
        x: ("bytes", Scale::Count),
        y: ("accuracy", Scale::Percent),
        series: vec![
            Series::Dots(trials.iter().map(point).collect(), FAINT, 3),
            Series::Line(frontier.clone(), MAIN),
            Series::Dots(frontier, MAIN, 4),
            Series::Dots(last.collect(), MARKED, 5),
        ],
    };
    let listed = &trials[..trials.len().min(LISTED_TRIALS)];
    let is_shared =
        |flag: &str| listed.iter().all(|trial| each_flag(&trial.flags).any(|own| own == flag));
    html! {
        div.plots {
            (plot.figure())
            table.trials {
                caption { "The best candidates" }
                tr { th { "Accuracy" } th { "Bytes" } th.text { "Flags that differ" } }
                @for trial in listed {
                    tr { td { (percent(trial.accuracy)) } td { (count(trial.bytes)) } td.text { (flags(&trial.flags, |flag| !is_shared(flag))) } }
                }
            }
        }
    }
}
