//! Finds the samples and the labels in IDX, NumPy and MATLAB files.

use std::path::Path;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::{listed, quoted};
use crate::data::apply::part::{Content, Part};
use crate::data::files::entry::Entry;
use crate::data::files::label_file;
use crate::data::files::variables::{LABEL_NAMES, SAMPLE_NAMES, contents, take_named, take_only};
use crate::data::formats::array::{Array, Variable};
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::values::Values;
use crate::data::formats::{array_file, picture};
use crate::data::log::{Fallible, Log};
use crate::data::rules::options::LabelColumn;
use crate::data::rules::value::Rules;
use crate::data::set::labels;
use crate::data::set::samples::Shape;

struct Reader<'a> {
    path: &'a Path,
    format: Format,
    rules: &'a Rules<'a>,
    log: &'a mut Log,
}

pub(super) fn read(
    entry: &Entry,
    opened: OpenFile,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Vec<Part>> {
    let (path, format) = (&entry.path, opened.format);
    if matches!(format, Format::Zip | Format::Matlab) {
        return Reader { path, format, rules, log }.bundle(array_file::variables(path, opened)?);
    }
    let (mut array, warning) =
        array_file::lone_array(opened, rules.are_recordings).in_file(path)?;
    log.warnings.extend(warning.map(|it| DataError::file(path, it).to_string()));
    let labels = label_file::in_order(path, &array.ends(), rules, log)?;
    // In a file that stands for one class, a vector is a row, and three channels make a picture.
    let is_one = matches!(array.sizes[..], [_] | [4..=usize::MAX, 4..=usize::MAX, 3]);
    if is_one && entry.label.is_some() && labels.is_none() && !rules.are_recordings {
        array.sizes.insert(0, 1);
    }
    Ok(vec![Reader { path, format, rules, log }.arrange(array, labels).in_file(path)?])
}

impl Reader<'_> {
    fn bundle(&mut self, mut variables: Vec<Variable>) -> Fallible<Vec<Part>> {
        let found = contents(&variables);
        let stated = match &self.rules.options.label_column {
            Some(LabelColumn::Named(name)) => take_only(&mut variables, |it| it.name == *name),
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
        let main =
            main.or_else(|| Some((take_only(&mut variables, |it| it.long_axes() > 1)?, None)));
        let remedy = "save the samples as a matrix named X and the labels as y";
        let (samples, labels) =
            main.ok_or(format!("found no data set among {found}; {remedy}")).in_file(self.path)?;
        let ends = [samples.sizes().first(), samples.sizes().last()];
        let fits = |it: &Variable| {
            it.long_axes() == 1 && ends.contains(&Some(&it.sizes().iter().product()))
        };
        let labels = (stated.or(labels))
            .or_else(|| take_named(&mut variables, &LABEL_NAMES, ""))
            .or_else(|| take_only(&mut variables, |_| true).filter(fits));
        if !variables.is_empty() {
            let unused = listed(variables.iter().map(|variable| quoted(&variable.name)));
            self.log.note(self.path, format!("left out {unused}"));
        }
        let mut parts = vec![self.pair(samples, labels)?];
        match test {
            Some((samples, None)) if parts[0].labels.is_some() => {
                let name = quoted(&samples.name);
                self.log.note(self.path, format!("left out {name}, which has no labels"));
            }
            Some((samples, labels)) => {
                parts.push(Part { is_test: true, ..self.pair(samples, labels)? })
            }
            None => {}
        }
        Ok(parts)
    }

    fn pair(&mut self, samples: Variable, labels: Option<Variable>) -> Fallible<Part> {
        let (path, name) = (self.path, quoted(&samples.name));
        let array = samples.into_array().in_file(path)?;
        let labels = labels.filter(|_| self.rules.labels_file.is_none());
        let and_labels =
            labels.as_ref().map(|it| format!(" and {} as the labels", quoted(&it.name)));
        self.log
            .note(path, format!("took {name} as the samples{}", and_labels.unwrap_or_default()));
        let labels = match labels.map(|labels| labels.into_array()?.labels(&array.ends())) {
            Some(Err(problem)) if !self.rules.needs_labels() => {
                self.log.note(path, format!("left out the labels: {problem}"));
                None
            }
            Some(labels) => Some(labels.in_file(path)?),
            None => label_file::in_order(path, &array.ends(), self.rules, self.log)?,
        };
        self.arrange(array, labels)
            .map_err(|problem| DataError::file(path, format!("{name}: {problem}")))
    }

    /// Finds along which axis the samples lie, and whether they are pictures.
    fn arrange(&mut self, mut array: Array, labels: Option<Vec<String>>) -> Parsed<Part> {
        let (widths, dimensions) = (&self.rules.widths, array.dimensions());
        if array.element.is_text() || array.len() == 0 || !(1..=4).contains(&array.sizes.len()) {
            let kind = if array.element.is_text() { "text" } else { "numbers" };
            return Err(format!(
                "an array of {kind} ({dimensions}) holds no samples; save rows or pictures"
            ));
        }
        let count = labels.as_ref().map(Vec::len);
        let is_one_sample = match array.sizes[..] {
            [values] => widths.contains(&values),
            [height, width] | [height, width, 3] => self.rules.flat_size == Some((width, height)),
            _ => false,
        };
        if is_one_sample && count.is_none_or(|count| count == 1) {
            array.sizes.insert(0, 1);
        }
        // MATLAB stacks pictures along the last axis.
        let last = array.sizes.len() - 1;
        let ends = if self.format == Format::Matlab && last >= 2 { [last, 0] } else { [0, last] };
        let mut ends =
            ends.into_iter().filter(|&it| count.is_none_or(|count| array.sizes[it] == count));
        let fitting =
            ends.clone().find(|&axis| widths.contains(&(array.len() / array.sizes[axis])));
        let axis = fitting.or(ends.next()).ok_or_else(|| {
            let count = count.unwrap_or_default();
            format!(
                "the array is {dimensions}, but there are {count} labels; give one label a sample"
            )
        })?;
        let mut axes =
            Vec::from_iter([axis].into_iter().chain((0..=last).filter(|&it| it != axis)));
        let sizes =
            |axes: &[usize]| Vec::from_iter(axes[1..].iter().map(|&axis| array.sizes[axis]));
        if matches!(sizes(&axes)[..], [1 | 3, _, last] if last != 1 && last != 3) {
            // Channels come first, as PyTorch has them.
            axes[1..].rotate_left(1);
        }
        let shape = match sizes(&axes)[..] {
            [height, width] => Shape { width, height, channels: 1 },
            [height, width, channels @ (1 | 3)] => Shape { width, height, channels },
            [_, _, _] => {
                return Err(format!(
                    "the array is {dimensions}, but pictures have 1 or 3 channels"
                ));
            }
            ref row => {
                if axis != 0 {
                    let note = format!("took each column of the {dimensions} array as a sample");
                    self.log.note(self.path, note);
                }
                return Ok(self.rows(row.iter().product(), array.into_values(&axes)?, labels));
            }
        };
        picture::check_size(shape.width, shape.height)?;
        let values = array.into_values(&axes)?;
        let is_idx = self.format == Format::Idx && matches!(values, Values::Bytes(_));
        Ok(Part { is_idx, ..Part::new(self.path, Content::Pictures(shape, values), labels) })
    }

    /// A matrix has a label column only if a flag, or the training file, says so.
    fn rows(&mut self, columns: usize, values: Values, labels: Option<Vec<String>>) -> Part {
        let Rules { widths, options, schema, .. } = self.rules;
        let position = match &options.label_column {
            _ if labels.is_some() || columns < 2 || widths.contains(&columns) => None,
            Some(LabelColumn::First) => Some(0),
            Some(LabelColumn::Last) => Some(columns - 1),
            Some(LabelColumn::Named(name)) if name.parse::<usize>().is_ok() => {
                (1..=columns).position(|it| name.parse() == Ok(it))
            }
            _ => {
                schema.label_position.filter(|&at| at < columns && widths.contains(&(columns - 1)))
            }
        };
        let Some(position) = position else {
            return Part::new(self.path, Content::Rows(columns, values), labels);
        };
        self.log.note(self.path, format!("took column {} as the label", position + 1));
        let mut values = values.into_floats();
        let column = values.iter().skip(position).step_by(columns);
        let labels = column.map(|value| labels::canonical(&value.to_string())).collect();
        let mut positions = (0..columns).cycle();
        values.retain(|_| positions.next() != Some(position));
        let mut part =
            Part::new(self.path, Content::Rows(columns - 1, Values::Floats(values)), Some(labels));
        part.schema.label_position = Some(position);
        part
    }
}
