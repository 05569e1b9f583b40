//! What withholding unsure answers gains, and whether confidence can be believed.

use maud::{Markup, html};
use plr_infer::Verdict;

use super::plot::{FAINT, MAIN, MARKED, Plot, Point, Scale, Series};
use crate::base::html::percent;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;

/// Neighbouring confidences are pooled until a dot has this many samples, and a hundredth of all.
const LEAST_POOLED: usize = 20;

pub(super) fn section(model: &Model, evaluation: &Evaluation) -> Markup {
    let threshold = model.unsure_below();
    let point = |threshold| {
        let coverage = evaluation.coverage(threshold);
        coverage.accuracy.map(|accuracy| (coverage.answered, accuracy))
    };
    let coverage = Plot {
        title: "Accuracy against the share answered",
        caption: html! {
            "A higher threshold answers less and is right more often. At " span.key.wrong { (threshold) "%" } ", "
            (percent(evaluation.share_of(Verdict::Unsure))) " of the samples are unsure and "
            (percent(evaluation.share_of(Verdict::Unknown))) " unknown."
        },
        x: ("answered", Scale::Percent),
        y: ("accuracy", Scale::Percent),
        series: vec![
            Series::Line((0..=100).filter_map(point).collect(), MAIN),
            Series::Dots(point(0).into_iter().collect(), MAIN, 3),
            Series::Dots(point(threshold).into_iter().collect(), MARKED, 5),
        ],
    };
    let pools = pools(evaluation);
    let lowest = pools.iter().map(|pool| pool.0).fold(0.9, f64::min);
    let calibration = Plot {
        title: "Accuracy against confidence",
        caption: html! {
            "Dots below the diagonal are overconfident. The expected calibration error is "
            (format!("{:.3}", evaluation.calibration_error())) "."
        },
        x: ("confidence", Scale::Percent),
        y: ("accuracy", Scale::Percent),
        series: vec![
            Series::Line(vec![(lowest, lowest), (1.0, 1.0)], FAINT),
            Series::Dots(pools, MAIN, 4),
        ],
    };
    html! { div.plots { (coverage.figure()) (calibration.figure()) } }
}

/// The mean confidence and the accuracy of groups of samples with like confidence.
fn pools(evaluation: &Evaluation) -> Vec<Point> {
    let mut tallies = [(0, 0); 101];
    for (answer, &truth) in evaluation.answers().iter().zip(evaluation.truths()) {
        let (samples, right) = &mut tallies[usize::from(answer.confidence)];
        (*samples, *right) = (*samples + 1, *right + usize::from(answer.class == truth));
    }
    let least = LEAST_POOLED.max(evaluation.samples() / 100);
    let (mut pools, mut left) = (Vec::new(), evaluation.samples());
    let (mut samples, mut right, mut percents) = (0, 0, 0);
    for (confidence, tally) in tallies.into_iter().enumerate().filter(|(_, tally)| tally.0 > 0) {
        (samples, right, percents) =
            (samples + tally.0, right + tally.1, percents + confidence * tally.0);
        left -= tally.0;
        if left == 0 || samples.min(left) >= least {
            pools.push((percents as f64 / 100.0 / samples as f64, right as f64 / samples as f64));
            (samples, right, percents) = (0, 0, 0);
        }
    }
    pools
}
