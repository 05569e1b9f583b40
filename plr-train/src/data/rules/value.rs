//! The one value that holds all rules.

use std::path::Path;

use crate::base::data_error::DataError;
use crate::data::formats::spreadsheet::SHEET_COLUMN;
use crate::data::log::Fallible;
use crate::data::rules::options::{Labels, ReadOptions};
use crate::data::rules::timing::Length;
use crate::data::set::expected::{Expected, Form};
use crate::data::set::schema::Schema;
use crate::data::set::view::RangeScope;
use crate::data::set::windows::Cut;

/// What the samples are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Training or measuring, which need a label for each.
    Labelled,
    /// A look at them, with or without labels.
    Inspection,
    /// A model's answers. Every row and window counts, as it would on a device.
    Answers,
}

/// How a label from outside a table ranks against the table's own columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OuterLabel {
    Absent,
    /// Its folder or name has one, in case it has none.
    Fallback,
    /// A file of labels lies beside it, so no column of numbers holds them.
    Beside,
    /// Its folder, name or a list has one. Only a column that is named as a label overrules that.
    Implied,
    /// A flag gives it, or the table's own labels were never set.
    Stated,
}

pub(crate) struct Rules<'a> {
    pub options: &'a ReadOptions,
    pub purpose: Purpose,
    /// The part that a model stores.
    pub schema: Schema,
    /// The classes, if they are known.
    pub classes: &'a [String],
    pub outer_label: OuterLabel,
    /// The file with one label a sample.
    pub labels_file: Option<&'a Path>,
    /// The numbers of values that a row may have. With none, any number will do.
    pub widths: Vec<usize>,
    /// The columns to take, in place of those that the schema names.
    pub columns: Option<&'a [String]>,
    /// Whether a table must have the columns that `--label-column` and `--ignore-column` name.
    pub checks_columns: bool,
    /// Whether the flags were given for these files, and not for the training files before them.
    pub owns_flags: bool,
    /// The width and the height of the pictures that flat rows hold, if they are pictures.
    pub flat_size: Option<(usize, usize)>,
    pub are_recordings: bool,
    /// Whether sound in JSON counts as a sensor's readings, as it did for released models.
    pub sound_is_sensor: bool,
    /// The seconds in a tick of a clock that names no unit.
    pub tick: Option<f64>,
    /// Whether recordings at another rate are resampled, and not refused.
    pub resamples: bool,
}

/// A front end may round a window or a step by this share, and its flag still applies.
const ROUNDING: f64 = 0.1;

impl<'a> Rules<'a> {
    /// What the flags say. `guess` fills in the rest.
    pub fn of_flags(options: &'a ReadOptions, labels: Labels) -> Self {
        let schema = Schema {
            column_major: options.column_major,
            crop: options.crop,
            skips_bad_rows: options.skip_bad_rows,
            group_pattern: options.group_pattern.as_ref().map(|it| it.text().to_owned()),
            ..Schema::default()
        };
        let is_required = labels == Labels::Required;
        Self {
            options,
            purpose: if is_required { Purpose::Labelled } else { Purpose::Inspection },
            schema,
            classes: &[],
            outer_label: OuterLabel::Absent,
            labels_file: options.labels.as_deref(),
            widths: picture_widths(options.shape),
            columns: options.columns.as_deref(),
            checks_columns: true,
            owns_flags: true,
            flat_size: options.shape,
            are_recordings: options.timing.flag().is_some(),
            sound_is_sensor: false,
            tick: None,
            resamples: true,
        }
    }

    /// What a model remembers, unless a flag overrules it, and the form of its samples.
    pub fn of_model(
        options: &'a ReadOptions,
        expected: &'a Expected,
        labels: Labels,
    ) -> Fallible<(Self, Option<Form>)> {
        let flags = Self::of_flags(options, labels);
        let mut schema = expected.schema.clone();
        schema.column_major |= options.column_major;
        schema.skips_bad_rows |= options.skip_bad_rows;
        schema.crop = options.crop.or(schema.crop);
        schema.group_pattern = flags.schema.group_pattern.clone().or(schema.group_pattern);
        if options.range.is_some() {
            // Pictures of 8 bits have been scaled already, if the model's range is for deeper ones.
            let is_for_deep = schema.scope == RangeScope::DeepFiles;
            schema.scope = if is_for_deep { RangeScope::DeepFiles } else { RangeScope::All };
            schema.range = options.range;
        }
        let purpose = if labels == Labels::Required { Purpose::Labelled } else { Purpose::Answers };
        let mut rules = Self {
            purpose,
            classes: &expected.classes,
            labels_file: flags
                .labels_file
                .filter(|&it| Some(it) != expected.labels_file.as_deref()),
            checks_columns: false,
            owns_flags: !expected.shares_flags,
            flat_size: None,
            are_recordings: matches!(expected.form, Form::Signals(_) | Form::Sounds(_)),
            sound_is_sensor: matches!(expected.form, Form::Signals(_)),
            tick: schema.tick,
            resamples: options.timing.rate.is_some(),
            schema,
            ..flags
        };
        if let Some(flag) = options.timing.flag().filter(|_| !rules.are_recordings) {
            return Err(DataError::Samples(format!(
                "{flag} is about recordings, but the training data is pictures or single rows; \
                 leave the flag out"
            )));
        }
        let mut form = expected.form;
        rules.widths = match &mut form {
            Form::Table { columns } => vec![*columns],
            Form::Pictures { source, .. } => {
                let size = options.shape.or(rules.schema.uncropped);
                rules.flat_size = size.or(Some((source.width, source.height)));
                picture_widths(rules.flat_size)
            }
            Form::Signals(cut) | Form::Sounds(cut) => {
                *cut = rules.cut_like(*cut)?;
                vec![rules.schema.row_length.unwrap_or(cut.channels)]
            }
        };
        Ok((rules, Some(form)))
    }

    /// Only the step may differ from the model's, and not in a stream.
    fn cut_like(&self, trained: Cut) -> Fallible<Cut> {
        let timing = &self.options.timing;
        let rate = trained.rate.or(timing.rate);
        let kept = |flag: &str, given: Option<Length>, own: usize| {
            let given = given.map_or(Ok(own), |it| it.readings(flag, rate))?;
            let problem = format!("{flag} is {given} readings, but the model takes {own}");
            let fits = given.abs_diff(own) as f64 <= ROUNDING * given as f64;
            fits.then_some(own).ok_or(DataError::Samples(problem + "; leave the flag out"))
        };
        let step = match timing.step {
            Some(step) if !self.is_for_answers() => step.readings("--step", rate)?,
            step => kept("--step", step, trained.step)?,
        };
        let window = kept("--window", timing.window, trained.window)?;
        Cut::new(trained.channels, rate, window, step).checked()
    }

    pub fn needs_labels(&self) -> bool {
        self.purpose == Purpose::Labelled
    }

    pub fn is_for_answers(&self) -> bool {
        self.purpose == Purpose::Answers
    }

    /// Whether the name of a workbook's sheet may be its label: nothing else gives one, or it is known.
    pub fn may_be_class(&self, sheet: &str) -> bool {
        let has_no_other = matches!(self.outer_label, OuterLabel::Absent | OuterLabel::Fallback);
        has_no_other && self.classes.is_empty() && self.labels_file.is_none()
            || self.schema.label_name.as_deref() == Some(SHEET_COLUMN)
            || self.classes.iter().any(|class| class == sheet)
    }

    /// Says that rows of `found` values have none of the widths.
    pub fn wrong_width(&self, found: usize) -> String {
        let wanted = self.widths.first().copied().unwrap_or_default();
        let rest = match self.flat_size {
            Some((width, height)) => {
                format!(
                    "a picture of {width}x{height} has {wanted}; give their size with --shape WxH"
                )
            }
            None => format!("the training data has {wanted}; give every file the same columns"),
        };
        format!("the rows have {found} values, but {rest}")
    }
}

fn picture_widths(size: Option<(usize, usize)>) -> Vec<usize> {
    let pixels = size.map(|(width, height)| width.saturating_mul(height));
    pixels.map_or(Vec::new(), |pixels| vec![pixels, pixels.saturating_mul(3)])
}
