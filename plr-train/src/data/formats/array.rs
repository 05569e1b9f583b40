//! An array as IDX, NumPy and MATLAB store it.

use std::io::Read;

use crate::base::data_error::Parsed;
use crate::data::formats::stream::{expect_end, read_announced};
use crate::data::formats::values::Values;
use crate::data::set::{labels, limits};

/// The type of an array's items, with their size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Unsigned(usize),
    Signed(usize),
    Float(usize),
    /// Text in UTF-8, padded with NUL.
    Utf8(usize),
    /// Text in UTF-32, padded with NUL.
    Utf32(usize),
}

impl Element {
    pub fn bytes(self) -> usize {
        let (Self::Unsigned(bytes)
        | Self::Signed(bytes)
        | Self::Float(bytes)
        | Self::Utf8(bytes)
        | Self::Utf32(bytes)) = self;
        bytes
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Utf8(_) | Self::Utf32(_))
    }
}

/// An array as its file stores it. `bytes` holds exactly the product of `sizes` items.
#[derive(Debug)]
pub(crate) struct Array {
    pub sizes: Vec<usize>,
    pub element: Element,
    pub big_endian: bool,
    /// Whether the first index changes fastest, as in Fortran and MATLAB.
    pub column_major: bool,
    pub bytes: Vec<u8>,
}

/// An array with the name that its file gives it.
pub(crate) struct Variable {
    pub name: String,
    /// A variable that cannot be read is an error only if it is needed.
    pub array: Parsed<Array>,
}

impl Array {
    /// With the bytes that its sizes announce, which must be all that is left of the stream.
    pub(super) fn filled(self, reader: &mut dyn Read, most_bytes: u64) -> Parsed<Self> {
        let count = limits::bytes_of(self.sizes.iter().copied().chain([self.element.bytes()]))?;
        let bytes = read_announced(reader, count, most_bytes)?;
        expect_end(reader).map(|()| Self { bytes, ..self })
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.element.bytes()
    }

    /// The first and the last size: either may be the number of samples.
    pub fn ends(&self) -> [usize; 2] {
        [self.sizes.first(), self.sizes.last()].map(|size| size.copied().unwrap_or(1))
    }

    /// The sizes, as in `60000 x 784`.
    pub fn dimensions(&self) -> String {
        let sizes: Vec<String> = self.sizes.iter().map(usize::to_string).collect();
        if sizes.is_empty() { "one value".into() } else { sizes.join(" x ") }
    }

    fn item(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.element.bytes()..][..self.element.bytes()]
    }

    fn word(&self, bytes: &[u8]) -> u64 {
        let push = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    fn signed(&self, index: usize) -> i64 {
        let unused = 64 - 8 * self.element.bytes();
        (self.word(self.item(index)) << unused) as i64 >> unused
    }

    /// The item at a position in storage. Text is not a number.
    pub fn number(&self, index: usize) -> f64 {
        let word = || self.word(self.item(index));
        match self.element {
            Element::Unsigned(_) => word() as f64,
            Element::Signed(_) => self.signed(index) as f64,
            Element::Float(2) => half::f16::from_bits(word() as u16).into(),
            Element::Float(4) => f32::from_bits(word() as u32).into(),
            Element::Float(_) => f64::from_bits(word()),
            Element::Utf8(_) | Element::Utf32(_) => f64::NAN,
        }
    }

    /// The item at a position in storage, as a class name.
    fn label(&self, index: usize) -> Parsed<String> {
        let item = self.item(index);
        Ok(match self.element {
            Element::Unsigned(_) => self.word(item).to_string(),
            Element::Signed(_) => self.signed(index).to_string(),
            Element::Float(bytes) => match self.number(index) {
                number if !number.is_finite() => {
                    return Err(format!(
                        "label {} is {number}; fill it in or remove the sample",
                        index + 1
                    ));
                }
                number if bytes < 8 => (number as f32 + 0.0).to_string(),
                number => labels::of_number(number),
            },
            Element::Utf8(_) => labels::canonical(&String::from_utf8_lossy(item)),
            Element::Utf32(_) => {
                let letter = |unit| char::from_u32(self.word(unit) as u32).unwrap_or('\u{fffd}');
                labels::canonical(&item.chunks(4).map(letter).collect::<String>())
            }
        })
    }

    /// How far apart in storage the neighbours along each axis lie.
    fn strides(&self) -> Vec<usize> {
        let stride = |axis| match self.column_major {
            true => self.sizes[..axis].iter().product(),
            false => self.sizes[axis + 1..].iter().product(),
        };
        (0..self.sizes.len()).map(stride).collect()
    }

    /// The labels in a vector, or in a one-hot matrix with a sample in each row or each column.
    /// `counts` are the numbers of samples that would fit.
    pub fn labels(&self, counts: &[usize]) -> Parsed<Vec<String>> {
        if self.len() == 0 {
            return Err("there are no labels in it".into());
        }
        let long: Vec<usize> = (0..self.sizes.len()).filter(|&axis| self.sizes[axis] > 1).collect();
        let problem = || {
            format!(
                "the labels are {}, which is neither one label a sample nor one-hot; save one \
                 class number a sample",
                self.dimensions()
            )
        };
        match long[..] {
            [] | [_] => {
                let mut labels = limits::reserved(self.len())?;
                for index in 0..self.len() {
                    labels.push(self.label(index)?);
                }
                Ok(labels)
            }
            [a, b] => [(a, b), (b, a)]
                .into_iter()
                .filter(|&(samples, _)| counts.contains(&self.sizes[samples]))
                .find_map(|(samples, classes)| self.one_hot(samples, classes))
                .ok_or_else(problem),
            _ => Err(problem()),
        }
    }

    fn one_hot(&self, samples: usize, classes: usize) -> Option<Vec<String>> {
        let strides = self.strides();
        let label = |sample: usize| {
            let value = |class| self.number(sample * strides[samples] + class * strides[classes]);
            let mut set =
                (0..self.sizes[classes]).filter(|&class| ![0.0, -1.0].contains(&value(class)));
            let class = set.next().filter(|&class| value(class) == 1.0)?;
            set.next().is_none().then(|| class.to_string())
        };
        (0..self.sizes[samples]).map(label).collect()
    }

    /// All numbers, with `axes[0]` changing slowest. That axis counts the samples.
    pub fn into_values(self, axes: &[usize]) -> Parsed<Values> {
        let strides = self.strides();
        let count = self.sizes[axes[0]];
        let step = strides[axes[0]];
        let width = self.len() / count;
        let mut offsets = limits::reserved(width)?;
        offsets.extend((0..width).map(|mut position| {
            axes[1..].iter().rev().fold(0, |offset, &axis| {
                let index = position % self.sizes[axis];
                position /= self.sizes[axis];
                offset + index * strides[axis]
            })
        }));
        let positions =
            (0..count).flat_map(|sample| offsets.iter().map(move |at| sample * step + at));
        if self.element == Element::Unsigned(1) {
            if step == width && offsets.iter().copied().eq(0..width) {
                return Ok(Values::Bytes(self.bytes));
            }
            let mut bytes = limits::reserved(self.len())?;
            positions.for_each(|at| bytes.push(self.bytes[at]));
            return Ok(Values::Bytes(bytes));
        }
        let mut values = limits::reserved(self.len())?;
        positions.for_each(|at| values.push(self.number(at) as f32 + 0.0));
        match values.iter().position(|value| !value.is_finite()) {
            None => Ok(Values::Floats(values)),
            Some(at) => Err(format!(
                "sample {}, value {} is {:e}, which is not a finite 32-bit number; fill it in or \
                 remove the sample",
                at / width + 1,
                at % width + 1,
                self.number(at / width * step + offsets[at % width])
            )),
        }
    }
}
