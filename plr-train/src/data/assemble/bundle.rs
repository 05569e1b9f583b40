//! Finds the samples and the labels among the named arrays of an .npz or a MATLAB file.

use std::path::Path;

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{listed, quoted};
use crate::data::assemble::arrange::{Stacking, arrange};
use crate::data::assemble::context::Context;
use crate::data::assemble::label_file;
use crate::data::assemble::options::{LabelColumn, Labels};
use crate::data::assemble::part::Part;
use crate::data::assemble::variables::{
    LABEL_NAMES, SAMPLE_NAMES, contents, take_named, take_only,
};
use crate::data::formats::array::Variable;

/// One part, or two if the file sets samples aside for testing.
pub(super) fn read(
    path: &Path,
    mut variables: Vec<Variable>,
    stacking: Stacking,
    context: &mut Context,
) -> Result<Vec<Part>, DataError> {
    let found = contents(&variables);
    let stated = match &context.options.label_column {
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
        .ok_or_else(|| {
            DataError::file(
                path,
                format!(
                    "found no data set among {found}; save the samples as a matrix named X and the \
             labels as y"
                ),
            )
        })?;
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
        context.note(path, format!("left out {unused}"));
    }
    let mut parts = vec![part(path, samples, labels, stacking, context)?];
    match test {
        Some((samples, None)) if parts[0].labels.is_some() => {
            context.note(path, format!("left out {}, which has no labels", quoted(&samples.name)));
        }
        Some((samples, labels)) => {
            parts.push(Part { is_test: true, ..part(path, samples, labels, stacking, context)? })
        }
        None => {}
    }
    Ok(parts)
}

fn part(
    path: &Path,
    samples: Variable,
    labels: Option<Variable>,
    stacking: Stacking,
    context: &mut Context,
) -> Result<Part, DataError> {
    let name = quoted(&samples.name);
    let array = samples.into_array().in_file(path)?;
    let labels = match labels.filter(|_| context.labels_file().is_none()) {
        Some(labels) => {
            context.note(
                path,
                format!("took {name} as the samples and {} as the labels", quoted(&labels.name)),
            );
            match labels.into_array().and_then(|labels| labels.labels(&array.ends())) {
                Err(problem) if context.labels == Labels::Ignored => {
                    context.note(path, format!("left out the labels: {problem}"));
                    None
                }
                labels => Some(labels.in_file(path)?),
            }
        }
        None => {
            context.note(path, format!("took {name} as the samples"));
            label_file::in_order(path, &array.ends(), context)?
        }
    };
    arrange(path, array, labels, stacking, context)
        .map_err(|problem| DataError::file(path, format!("{name}: {problem}")))
}
