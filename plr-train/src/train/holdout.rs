//! Sets the test samples aside, and says how and what that is worth.

use std::borrow::Cow;

use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::base::text::{counted, listed, quoted};
use crate::data::set::dataset::Dataset;
use crate::data::split::units::{Grouping, Unit};

/// How the test samples were kept from training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Split {
    /// They were given as a set of their own.
    Test,
    /// Whole groups, files or sets of copies were held out.
    Groups,
    /// Whole runs of a log were held out, or their ends.
    Blocks,
    /// They were drawn at random from each class.
    Random,
}

/// The samples to train on, and those to test on.
pub(super) struct Holdout<'a> {
    /// Sorted indices.
    pub training: Vec<usize>,
    pub test: Option<TestSet<'a>>,
    pub warnings: Vec<String>,
}

pub(super) struct TestSet<'a> {
    pub data: Cow<'a, Dataset>,
    pub split: Split,
    pub description: String,
    /// How many independent samples it is worth.
    pub independent: f64,
}

impl<'a> TestSet<'a> {
    pub fn given(test: &'a Dataset) -> Self {
        Self {
            data: Cow::Borrowed(test),
            split: Split::Test,
            description: "a test set of its own".into(),
            independent: test.independent_samples(),
        }
    }
}

impl<'a> Holdout<'a> {
    pub fn of(
        data: &'a Dataset,
        given: Option<&'a Dataset>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let all: Vec<usize> = (0..data.len()).collect();
        let is_wanted = given.is_none() && settings.holdout > 0.0;
        let (training, held_out) = match settings.train_per_class {
            Some(count) => data.take_per_class(count, settings.seed)?,
            None if is_wanted => data.split(&all, settings.holdout, settings.seed),
            None => (all.clone(), Vec::new()),
        };
        let mut warnings = Vec::new();
        let test = if let Some(test) = given {
            Some(TestSet::given(test))
        } else if held_out.is_empty() {
            warnings.extend(is_wanted.then(|| no_honest_split(data)));
            None
        } else {
            let mut units = data.units(&all, Grouping::Group);
            units.retain(|unit| unit.samples.iter().any(|at| held_out.binary_search(at).is_ok()));
            let is_drawn = settings.train_per_class.is_some() && data.ties().groups.is_none();
            let (split, description) = if is_drawn {
                warnings.extend(related(&units, &training, &held_out));
                (Split::Random, "at random within each class".into())
            } else {
                warnings.extend(only_runs(data, &units));
                describe(data, &units)
            };
            warnings.extend(untested_classes(data, &held_out));
            Some(TestSet {
                data: Cow::Owned(data.subset(&held_out)),
                split,
                description,
                independent: data.independent(&held_out),
            })
        };
        if test.is_some()
            && data.grouping_for_validation(&training, settings.seed) < Grouping::Group
        {
            warnings.push(
                "no group can be spared from training to validate on, so the confidence and any \
                 search were tuned within groups, and are too hopeful; record more groups"
                    .into(),
            );
        }
        Ok(Self { training, test, warnings })
    }
}

/// The kind of split that held out these units, and a few words on it.
fn describe(data: &Dataset, units: &[Unit]) -> (Split, String) {
    let count = |grouping: Grouping| units.iter().filter(|unit| unit.grouping == grouping).count();
    let samples: usize = units.iter().map(|unit| unit.samples.len()).sum();
    if count(Grouping::Group) > 0 {
        let names = units.iter().map(|unit| quoted(&data.provenance.groups[unit.samples[0]]));
        let groups = counted(units.len(), "whole group");
        return (Split::Groups, format!("held out {groups}: {}", listed(names)));
    }
    if count(Grouping::Copies) > 0 {
        let copies = samples - units.len();
        return if 2 * copies >= units.len() {
            let sets = counted(units.len(), "set");
            (Split::Groups, format!("held out {sets} of duplicates or near copies, each whole"))
        } else if copies > 0 {
            (Split::Random, "at random within each class, with copies kept together".into())
        } else {
            (Split::Random, "at random within each class".into())
        };
    }
    let sources = &data.ties().sources;
    let noun = if data.provenance.places.is_empty() { "whole file" } else { "whole recording" };
    let noun = if sources.is_empty() { noun } else { "whole source" };
    let parts = [
        (Grouping::File, "", noun),
        (Grouping::Run, "", "whole run"),
        (Grouping::OnlyRun, "the end of ", "run"),
    ];
    let parts = parts.into_iter().filter(|part| count(part.0) > 0);
    let parts: Vec<String> = parts
        .map(|(grouping, start, noun)| format!("{start}{}", counted(count(grouping), noun)))
        .collect();
    let held_out = format!("held out {}", parts.join(" and "));
    if count(Grouping::File) == units.len() {
        let names = listed(units.iter().filter_map(|it| Some(quoted(sources.get(it.samples[0])?))));
        let names =
            if names.is_empty() { names } else { format!(", by the files' names: {names}") };
        return (Split::Groups, held_out + &names);
    }
    let reason = if data.ties().is_log { ", as neighbouring samples are alike" } else { "" };
    (Split::Blocks, held_out + reason)
}

/// Says so if a draw at random has put many units on both sides.
fn related(units: &[Unit], training: &[usize], held_out: &[usize]) -> Option<String> {
    let is_in = |side: &[usize], sample: &usize| side.binary_search(sample).is_ok();
    let shared = units.iter().filter(|unit| unit.samples.iter().any(|at| is_in(training, at)));
    let count = shared.flat_map(|unit| &unit.samples).filter(|at| is_in(held_out, at)).count();
    (20 * count >= held_out.len()).then(|| {
        format!(
            "--train-per-class draws at random, so {count} of the {} test samples share a run, a \
             file or a source with training samples, which flatters the accuracy; leave the flag \
             out, or name groups with --group-pattern or --group-column",
            held_out.len()
        )
    })
}

fn only_runs(data: &Dataset, units: &[Unit]) -> Option<String> {
    let cut = units.iter().filter(|unit| unit.grouping == Grouping::OnlyRun);
    let classes = listed(cut.map(|unit| quoted(data.label_name(unit.samples[0]))));
    (!classes.is_empty()).then(|| {
        format!(
            "there is just one run of {classes}, so its end was held out. One recording a class \
             proves little, and the next may score far lower; record each class again on another \
             occasion, and add that or pass it with --test"
        )
    })
}

fn untested_classes(data: &Dataset, held_out: &[usize]) -> Option<String> {
    let sizes = data.class_sizes().into_iter().zip(data.sizes_among(held_out));
    let untested =
        data.classes().iter().zip(sizes).filter(|(_, (all, held))| *all > 0 && *held == 0);
    let names = listed(untested.map(|(name, _)| quoted(name)));
    let remedy = if data.ties().groups.is_some() {
        "record them in more groups"
    } else {
        "add distinct samples"
    };
    (!names.is_empty()).then(|| {
        format!(
            "the accuracy leaves out classes that have nothing unrelated to spare for testing: \
             {names}; {remedy}"
        )
    })
}

fn no_honest_split(data: &Dataset) -> String {
    if data.ties().groups.is_some() {
        "no honest split exists: every group holds all there is of some class, so none can be \
         held out; record each class in at least two groups, or give other groups with --test"
    } else {
        "no class has distinct samples to spare for testing; give some with --test"
    }
    .into()
}
