//! Events caught against false alarms, and the false alarms themselves.

use maud::{Markup, html};

use super::plot::{MAIN, MARKED, Plot, Scale, Series};
use crate::base::html::{count, label, percent};
use crate::base::text::duration;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::model::detection::{Counts, Detection, rounded};
use crate::model::file::Model;

const SHOWN_ALARMS: usize = 12;

/// The name, the value and the note of each figure for the page's heading.
pub(super) fn headlines(detection: &Detection) -> Vec<(&'static str, String, String)> {
    let caught = detection.caught().map(|(share, (low, high))| {
        let note = format!(
            "of {}; 95% interval {} to {}",
            count(detection.occurrences),
            percent(low),
            percent(high)
        );
        ("Events caught", percent(share), note)
    });
    let rate = detection.rate().filter(|_| detection.supports_a_rate());
    let rate = rate.map_or("not known".into(), |rate| format!("{} an hour", rounded(rate)));
    caught.into_iter().chain([("False alarms", rate, detection.describe_alarms())]).collect()
}

pub(super) fn section(model: &Model, data: &Dataset, detection: &Detection) -> Markup {
    let (section, labels) = (model.section(), model.labels());
    let shown = thinned(&detection.alarms, SHOWN_ALARMS);
    html! {
        @if detection.occurrences > 0 && detection.seconds > 0.0 {
            div.plots { (curve(detection).figure()) }
        }
        p.note {
            "False alarms: " (detection.describe_alarms()) "."
            @if shown.len() < detection.alarms.len() { " Here are " (shown.len()) " of them." }
        }
        div.cards.wide {
            @for (index, class) in shown {
                figure {
                    (section.draw_mistake(data, index))
                    figcaption {
                        div.wrong { span.note { "fired" } (label(&labels[class])) }
                        div.origin { bdi { (data.origin(index)) } }
                    }
                }
            }
        }
    }
}

fn curve(detection: &Detection) -> Plot<'static> {
    let is_rate = detection.supports_a_rate();
    let point = |counts: &Counts| {
        let alarms = counts.false_alarms as f64;
        let caught = counts.caught as f64 / detection.occurrences as f64;
        (if is_rate { detection.per_hour(alarms) } else { alarms }, caught)
    };
    Plot {
        title: "Events caught against false alarms",
        caption: html! {
            "Each threshold gives a point, counted on " (duration(detection.seconds))
            " of background. The one in use is " span.key.wrong { (detection.counts.threshold) "%" } "."
        },
        x: (if is_rate { "false alarms an hour" } else { "false alarms" }, Scale::Count),
        y: ("caught", Scale::Percent),
        series: vec![
            Series::Line(detection.curve.iter().map(point).collect(), MAIN),
            Series::Dots(vec![point(&detection.counts)], MARKED, 5),
        ],
    }
}
