//! Class names: their one spelling, their order and their numbers.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::iter::repeat_n;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::base::text::quoted;
use crate::data::set::limits;

/// Text without padding, and with composed accents: macOS stores them apart in file names.
pub(crate) fn tidy(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    if text.is_ascii() || is_nfc(text) { text.to_owned() } else { text.nfc().collect() }
}

/// Like [`tidy`], and `1`, `+1`, `1.0` and `1e0` are one name. Plain digits, such as `007`, stay.
pub(crate) fn canonical(text: &str) -> String {
    let text = tidy(text);
    let digits = text.strip_prefix('+').unwrap_or(&text);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.to_owned();
    }
    // Without a point or a sign, "3e7" is more likely a code than a number.
    match text.contains(['.', '+', '-']).then(|| text.parse::<f64>()) {
        Some(Ok(number)) if number.abs() < 1e15 => of_number(number),
        _ => text,
    }
}

pub(crate) fn of_number(number: f64) -> String {
    // Adding zero turns -0 into 0.
    (number + 0.0).to_string()
}

/// Orders numbers by value, and other names with each run of digits taken as a number.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| {
            if !run[0].is_ascii_digit() {
                return (usize::MAX, run);
            }
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (digits.len(), digits)
        })
    }
    let value = |text: &str| text.parse().ok().filter(|v: &f64| v.is_finite());
    let [x, y] = [a, b].map(|text| value(text).unwrap_or(f64::INFINITY));
    x.total_cmp(&y).then_with(|| runs(a).cmp(runs(b))).then_with(|| a.cmp(b))
}

/// Each sample's class number and the sorted class names, or the first sample at fault and why.
pub(crate) fn index(
    names: &[impl AsRef<str>],
) -> Result<(Vec<usize>, Vec<String>), (usize, String)> {
    let mut numbers = HashMap::new();
    // Most files keep a label for many samples, so each run of it is looked up once.
    let runs = || names.chunk_by(|a, b| a.as_ref() == b.as_ref());
    let mut sample = 0;
    for run in runs() {
        if numbers.insert(run[0].as_ref(), 0).is_none() {
            check(run[0].as_ref(), numbers.len()).map_err(|problem| (sample, problem))?;
        }
        sample += run.len();
    }
    let mut classes: Vec<&str> = numbers.keys().copied().collect();
    classes.sort_by(|a, b| natural_order(a, b));
    numbers.extend(classes.iter().copied().zip(0..));
    let labels = runs().flat_map(|run| repeat_n(numbers[run[0].as_ref()], run.len())).collect();
    Ok((labels, classes.into_iter().map(String::from).collect()))
}

fn check(name: &str, classes: usize) -> Result<(), String> {
    let problem = if name.is_empty() {
        return Err("the label is missing; fill it in or remove the sample".into());
    } else if name.contains('\0') {
        "holds a NUL character; rename it".to_owned()
    } else if name.len() > limits::LABEL_BYTES {
        format!("is longer than the limit of {} bytes; shorten it", limits::LABEL_BYTES)
    } else if classes > limits::CLASSES {
        format!(
            "is one more than the limit of {} classes; check that the right labels were read \
             (--label-column, --label-pattern)",
            limits::CLASSES
        )
    } else {
        return Ok(());
    };
    Err(format!("the label {} {problem}", quoted(name)))
}
