//! One self-contained HTML page about a model. It has no scripts and loads nothing.

mod classes;
mod events;
mod footprint;
mod front_end;
mod mistakes;
mod novelty;
mod plot;
mod training;
mod verdicts;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plr_infer::Verdict;

use crate::base::error::Error;
use crate::base::html::{count, label, percent};
use crate::base::output::{FileKind, REPORT_TITLE};
use crate::base::text::{counted, printable};
use crate::data::set::dataset::Dataset;
use crate::model::detection::Detection;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;
use crate::model::strangers::Strangers;
use crate::train::trained::Trained;

const POLICY: &str =
    "default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'";

/// A page that shows how well a model does, where it fails, and what it costs.
///
/// ```
/// # let (digits, model) = plr_train::unstable::trained()?;
/// let report = plr_train::Report::of_model(&model, &digits)?;
/// assert!(report.to_html().contains("<h1>PLR model</h1>"));
/// # Ok::<(), plr_train::Error>(())
/// ```
#[derive(Debug)]
pub struct Report<'a> {
    title: String,
    model: &'a Model,
    /// The samples that were evaluated, or else those that were trained on.
    data: &'a Dataset,
    evaluation: Option<Evaluation>,
    detection: Option<Detection>,
    trained: Option<&'a Trained<'a>>,
    strangers: Option<&'a Strangers<'a>>,
}

/// A part of the page, with its entry in the list of contents.
struct Section {
    id: &'static str,
    title: &'static str,
    body: Markup,
}

impl<'a> Report<'a> {
    /// Evaluates a model on labelled data, and reports on that.
    pub fn of_model(model: &'a Model, data: &'a Dataset) -> Result<Self, Error> {
        let evaluation = Some(model.evaluate(data)?);
        let detection = model.detection(data, false)?;
        Ok(Self {
            title: "PLR model".into(),
            model,
            data,
            evaluation,
            detection,
            trained: None,
            strangers: None,
        })
    }

    /// Reports on a training run, with its solver and its search. `data` is what it was given.
    pub fn of_training(trained: &'a Trained<'a>, data: &'a Dataset) -> Self {
        let test = trained.test.as_ref();
        Self {
            title: "PLR model".into(),
            model: &trained.model,
            data: test.map_or(data, |test| &test.data),
            evaluation: test.map(|test| test.evaluation.clone()),
            detection: trained.detection.clone(),
            trained: Some(trained),
            strangers: None,
        }
    }

    /// Shows these beside the familiar samples.
    pub(crate) fn with_strangers(self, strangers: Option<&'a Strangers<'a>>) -> Self {
        Self { strangers, ..self }
    }

    /// Sets the page's heading.
    #[must_use]
    #[doc(hidden)]
    pub fn titled(self, title: &str) -> Self {
        Self { title: printable(title), ..self }
    }

    /// Writes the page, atomically. It replaces no file but a report.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        FileKind::Report.write(path.as_ref(), self.to_html().as_bytes())
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let sections = self.sections();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.title) (REPORT_TITLE) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    header {
                        (self.heading())
                        (self.headlines())
                        (self.warnings())
                    }
                    nav { @for section in &sections { a href={ "#" (section.id) } { (section.title) } } }
                    main {
                        @for Section { id, title, body } in &sections {
                            section #(id) { h2 { (title) } (body) }
                        }
                    }
                    footer {
                        "Written by plr-train " (env!("CARGO_PKG_VERSION"))
                        ". The answers come from plr-infer, so a device gives the same ones."
                    }
                }
            }
        };
        page.into_string()
    }

    fn sections(&self) -> Vec<Section> {
        let Self { model, data, trained, .. } = *self;
        let tested = self.evaluation.as_ref().map(|evaluation| (data, evaluation.answers()));
        let has_novelty =
            tested.is_some() && !model.fields().novelty.is_empty() || self.strangers.is_some();
        // A model of normal data has neither classes nor a solver to show.
        let evaluation = self.evaluation.as_ref().filter(|_| !model.finds_anomalies());
        let trained = trained.filter(|_| !model.finds_anomalies());
        let searched = trained.filter(|trained| !trained.trials.is_empty());
        let sections = [
            (
                "events",
                "Events",
                self.detection.as_ref().map(|it| events::section(model, data, it)),
            ),
            ("confusion", "Confusion", evaluation.map(classes::confusion)),
            ("classes", "Classes", evaluation.map(classes::figures)),
            ("mistakes", "Worst mistakes", evaluation.map(|e| mistakes::worst(model, data, e))),
            ("verdicts", "Confidence", evaluation.map(|e| verdicts::section(model, e))),
            (
                "novelty",
                "Novelty",
                has_novelty.then(|| novelty::section(model, tested, self.strangers)),
            ),
            ("front-end", "What the front end sees", front_end::section(model, data)),
            ("solver", "Solver", trained.map(training::solver)),
            ("search", "Search", searched.map(training::search)),
            ("footprint", "Footprint", Some(footprint::section(model))),
        ];
        let present =
            |(id, title, body): (_, _, Option<_>)| Some(Section { id, title, body: body? });
        sections.into_iter().filter_map(present).collect()
    }

    fn heading(&self) -> Markup {
        let summary = self.model.summary();
        html! {
            p.kicker { "PLR " (if self.trained.is_some() { "training" } else { "evaluation" }) " report" }
            h1 { (self.title) }
            p.note {
                (summary.headline())
                @if self.model.finds_anomalies() {
                    " → " (counted(summary.modes, "mode")) " of normal data"
                } @else {
                    " → " (summary.hidden) " " (summary.activation) " units with " (summary.bits)
                    "-bit weights → " (count(summary.labels.len())) " classes"
                }
            }
        }
    }

    fn headlines(&self) -> Markup {
        let tile = |name: &str, value: &str, detail: &str| {
            html! { div { dt { (name) } dd.value { (value) } dd.note { (detail) } } }
        };
        let trained_on =
            self.trained.map(|trained| format!("{} more trained it", count(trained.samples)));
        html! {
            dl.tiles {
                @for (name, value, note) in self.detection.iter().flat_map(events::headlines) {
                    (tile(name, &value, &note))
                }
                @if self.model.finds_anomalies() {
                    @if let Some(evaluation) = &self.evaluation {
                        (tile("Flagged", &percent(1.0 - evaluation.accuracy()),
                            &format!("of {} normal samples", count(evaluation.samples()))))
                    }
                } @else if let Some(evaluation) = &self.evaluation {
                    @let (low, high) = evaluation.interval();
                    @let coverage = evaluation.coverage(self.model.unsure_below());
                    (tile("Accuracy", &percent(evaluation.accuracy()),
                        &format!("95% interval {}–{}", percent(low).trim_end_matches('%'), percent(high))))
                    @let (worst, recall) = evaluation.worst_class();
                    (tile("Balanced accuracy", &percent(evaluation.balanced_accuracy()),
                        &format!("the worst class is {}, at {}", printable(worst), percent(recall))))
                    (tile("Answered", &percent(coverage.answered),
                        &coverage.accuracy.map_or("all are unsure or unknown".into(),
                            |right| format!("{} of those are right", percent(right)))))
                    (tile("Test samples", &count(evaluation.samples()),
                        trained_on.as_deref().unwrap_or("as given to eval")))
                } @else {
                    (tile("Accuracy", "not measured", "no samples were kept for testing"))
                }
                @if let Some(strangers) = self.strangers {
                    (tile("Caught", &percent(strangers.share_of(Verdict::Unknown)),
                        &format!("of {} samples of --test-unknown", count(strangers.answers.len()))))
                }
                (tile("Model file", &format!("{} B", count(self.model.bytes().len())),
                    &format!("id {}", self.model.summary().id)))
            }
            @if let Some(test) = self.trained.and_then(|trained| trained.test.as_ref()) {
                p.note { "Split: " (test.split_description) "." }
            }
            @if let Some(evaluation) = self.evaluation.as_ref().filter(|e| e.independent_samples() < e.samples()) {
                p.note { "For the interval, the test samples count as " (count(evaluation.independent_samples())) " independent." }
            }
        }
    }

    fn warnings(&self) -> Markup {
        let foreign = self.evaluation.as_ref().map_or(&[][..], Evaluation::foreign_labels);
        let warnings = match self.trained {
            Some(trained) => trained.warnings.clone(),
            None => self.evaluation.iter().flat_map(Evaluation::warnings).collect(),
        };
        html! {
            @for warning in &warnings {
                p.warning { (printable(warning)) }
            }
            @if !foreign.is_empty() {
                p.warning {
                    "The model lacks " (count(foreign.len())) " of the data's labels, such as "
                    (label(&foreign[0])) ". Their samples count as mistakes."
                }
            }
        }
    }
}
