//! Finds the samples and the labels among the named arrays of an .npz or a MATLAB file.

use std::path::Path;

use super::arrange::{Habit, arrange};
use super::array::Array;
use super::error::{InFile, Parsed, listed, quoted};
use super::part::{Part, Reading};
use super::{DataError, LabelColumn, Labels, label_file};

pub(super) struct Variable {
    pub name: String,
    /// A variable that cannot be read is an error only if it is needed.
    pub array: Parsed<Array>,
}

/// The usual names, without case, underscores and "train" or "test"; the surest first.
const SAMPLE_NAMES: [&str; 11] =
    ["x", "fea", "images", "data", "features", "samples", "inputs", "image", "imgs", "img", "arr0"];
const LABEL_NAMES: [&str; 11] =
    ["y", "gnd", "labels", "label", "target", "targets", "lbl", "lbls", "class", "classes", "arr1"];

impl Variable {
    /// How far down `names` this variable's name is, once `split` is taken out of it.
    fn rank(&self, names: &[&str], split: &str) -> Option<usize> {
        let name = self
            .name
            .to_lowercase()
            .replace('_', "")
            .replace("training", "train")
            .replace("testing", "test");
        let (owner, field) = name.rsplit_once('.').unwrap_or(("", &name));
        let bare = field.strip_prefix(split).or(field.strip_suffix(split));
        let bare = bare.or((owner == split).then_some(field))?;
        let is_other_split = split.is_empty() && ["train", "test"].contains(&owner);
        names.iter().position(|known| *known == bare).filter(|_| !is_other_split)
    }

    fn sizes(&self) -> &[usize] {
        self.array.as_ref().map_or(&[], |array| &array.sizes)
    }

    /// The number of axes that are longer than one.
    fn long_axes(&self) -> usize {
        self.sizes().iter().filter(|&&size| size > 1).count()
    }

    fn describe(&self) -> String {
        let content = self.array.as_ref().map_or_else(String::clone, Array::dimensions);
        format!("{} ({content})", quoted(&self.name))
    }

    fn into_array(self) -> Parsed<Array> {
        self.array.map_err(|problem| format!("{}: {problem}", quoted(&self.name)))
    }
}

fn take_named(variables: &mut Vec<Variable>, names: &[&str], split: &str) -> Option<Variable> {
    let ranks = (variables.iter().zip(0..))
        .filter_map(|(variable, at)| Some((variable.rank(names, split)?, at)));
    ranks.min().map(|(_, at)| variables.remove(at))
}

fn take_only(variables: &mut Vec<Variable>, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
    let is_only = variables.iter().filter(|variable| fits(variable)).count() == 1;
    let at = variables.iter().position(fits).filter(|_| is_only)?;
    Some(variables.remove(at))
}

/// The array in a file of labels: the one with a usual name, or the only one.
pub(super) fn label_array(mut variables: Vec<Variable>) -> Parsed<Array> {
    let found = take_named(&mut variables, &LABEL_NAMES, "")
        .or_else(|| take_only(&mut variables, |_| true));
    found
        .ok_or_else(|| {
            format!("cannot tell the labels among {}; name them y", contents(&variables))
        })?
        .into_array()
}

fn contents(variables: &[Variable]) -> String {
    Some(listed(variables.iter().map(Variable::describe)))
        .filter(|list| !list.is_empty())
        .unwrap_or("no arrays".into())
}

/// One part, or two if the file sets samples aside for testing.
pub(super) fn read(
    path: &Path,
    mut variables: Vec<Variable>,
    habit: Habit,
    reading: &mut Reading,
) -> Result<Vec<Part>, DataError> {
    let found = contents(&variables);
    let stated = match &reading.options.label_column {
        Some(LabelColumn::Named(name)) => {
            take_only(&mut variables, |variable| variable.name == *name)
        }
        _ => None,
    };
    let mut pair = |split| {
        let samples = take_named(&mut variables, &SAMPLE_NAMES, split)?;
        Some((samples, take_named(&mut variables, &LABEL_NAMES, split)))
    };
    let (main, test) = match (pair("train").or_else(|| pair("")), pair("test")) {
        (None, test) => (test, None),
        both => both,
    };
    let (samples, labels) = main
        .or_else(|| Some((take_only(&mut variables, |variable| variable.long_axes() > 1)?, None)))
        .ok_or_else(|| DataError::file(path, format!(
            "found no data set among {found}; save the samples as a matrix named X and the labels as y"
        )))?;
    let fits = |labels: &Variable| {
        let count: usize = labels.sizes().iter().product();
        labels.long_axes() == 1
            && [samples.sizes().first(), samples.sizes().last()].contains(&Some(&count))
    };
    let labels = (stated.or(labels))
        .or_else(|| take_named(&mut variables, &LABEL_NAMES, ""))
        .or_else(|| take_only(&mut variables, |_| true).filter(fits));
    if !variables.is_empty() {
        let unused = listed(variables.iter().map(|variable| quoted(&variable.name)));
        reading.note(path, format!("left out {unused}"));
    }
    let mut parts = vec![part(path, samples, labels, habit, reading)?];
    match test {
        Some((samples, None)) if parts[0].labels.is_some() => {
            reading.note(path, format!("left out {}, which has no labels", quoted(&samples.name)));
        }
        Some((samples, labels)) => {
            parts.push(Part { is_test: true, ..part(path, samples, labels, habit, reading)? })
        }
        None => {}
    }
    Ok(parts)
}

fn part(
    path: &Path,
    samples: Variable,
    labels: Option<Variable>,
    habit: Habit,
    reading: &mut Reading,
) -> Result<Part, DataError> {
    let name = quoted(&samples.name);
    let array = samples.into_array().in_file(path)?;
    let labels = match labels.filter(|_| reading.labels_file().is_none()) {
        Some(labels) => {
            reading.note(
                path,
                format!("took {name} as the samples and {} as the labels", quoted(&labels.name)),
            );
            match labels.into_array().and_then(|labels| labels.labels(&array.ends())) {
                Err(problem) if reading.labels == Labels::Ignored => {
                    reading.note(path, format!("left out the labels: {problem}"));
                    None
                }
                labels => Some(labels.in_file(path)?),
            }
        }
        None => {
            reading.note(path, format!("took {name} as the samples"));
            label_file::in_order(path, &array.ends(), reading)?
        }
    };
    arrange(path, array, labels, habit, reading)
        .map_err(|problem| DataError::file(path, format!("{name}: {problem}")))
}
