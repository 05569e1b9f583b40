//! Shows a data set as text.

use std::fmt::{self, Write as _};

use crate::base::statistics::extremes_of;
use crate::base::text::{counted, listed, printable, quoted};
use crate::data::set::dataset::Dataset;
use crate::data::set::resize::resize;
use crate::data::set::samples::{Samples, Shape};

/// A drawing is at most this many characters wide.
const DRAWING_WIDTH: usize = 36;
const LINE_WIDTH: usize = 80;

impl Dataset {
    /// The smallest and the largest value, unless the set is empty.
    pub(crate) fn value_range(&self) -> Option<(f32, f32)> {
        match &self.samples {
            Samples::Pictures { pixels, .. } => {
                let low = pixels.iter().copied().reduce(u8::min)?;
                Some((low.into(), pixels.iter().copied().fold(low, u8::max).into()))
            }
            Samples::Table { values, .. } => {
                (!values.is_empty()).then(|| extremes_of(values.iter().copied()))
            }
            Samples::Signals(windows) => windows.value_range(),
            Samples::Sounds(windows) => windows.value_range(),
        }
    }

    /// The first sample of each of the first classes, then other samples.
    fn examples(&self, count: usize) -> Vec<usize> {
        let first = |class| self.labels.iter().position(|&label| label == class);
        let mut examples: Vec<usize> =
            (0..self.classes.len()).filter_map(first).take(count).collect();
        let others: Vec<usize> = (0..self.len())
            .filter(|index| !examples.contains(index))
            .take(count - examples.len())
            .collect();
        examples.extend(others);
        examples
    }

    fn write_drawings(&self, f: &mut fmt::Formatter<'_>, shape: Shape) -> fmt::Result {
        // A character is about twice as high as it is wide.
        let width = (2 * shape.width).min(DRAWING_WIDTH);
        let height = (shape.height * width).div_ceil(2 * shape.width).min(DRAWING_WIDTH);
        let size = Shape { width, height, channels: 1 };
        let across = (LINE_WIDTH / (width + 2)).min(4);
        for examples in self.examples(4).chunks(across) {
            let mut lines = vec![String::new(); height + 1];
            for &index in examples {
                let mut small = vec![0; size.values()];
                resize(shape, self.samples.bytes(index), size, &mut small)
                    .map_err(|_| fmt::Error)?;
                write!(lines[0], "{:width$.width$}  ", printable(self.label_name(index)))?;
                for (line, row) in lines[1..].iter_mut().zip(small.chunks(width)) {
                    line.extend(
                        row.iter()
                            .map(|&grey| char::from(b" .:-=+*#%@"[usize::from(grey) * 10 / 256])),
                    );
                    line.push_str("  ");
                }
            }
            writeln!(f)?;
            lines.iter().try_for_each(|line| writeln!(f, "{}", line.trim_end()))?;
        }
        Ok(())
    }

    fn write_rows(
        &self,
        f: &mut fmt::Formatter<'_>,
        columns: usize,
        values: &[f32],
    ) -> fmt::Result {
        writeln!(f)?;
        self.examples(4).into_iter().try_for_each(|index| {
            let row = listed(values[index * columns..][..columns].iter().map(f32::to_string));
            writeln!(f, "{}: {row}", printable(self.label_name(index)))
        })
    }
}

/// A summary over several lines: the shape, the range of the values, the size of each class and a
/// few samples, drawn if they are pictures.
impl fmt::Display for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "samples  {}", self.len())?;
        match self.samples {
            Samples::Pictures { shape, source, .. } if shape == source => {
                writeln!(f, "shape    {shape}")?
            }
            Samples::Pictures { shape, source, .. } => {
                writeln!(
                    f,
                    "shape    {source}, shrunk to {}x{} for training",
                    shape.width, shape.height
                )?;
            }
            Samples::Table { columns, .. } => {
                writeln!(f, "shape    {}", counted(columns, "column"))?
            }
            Samples::Signals(ref windows) => write!(f, "{windows}")?,
            Samples::Sounds(ref windows) => write!(f, "{windows}")?,
        }
        if let Some(names) = self.schema().column_names() {
            writeln!(f, "columns  {}", listed(names.iter().map(|name| quoted(name))))?;
        }
        for (name, text) in [self.schema().view_lines(), self.schema().source_lines()].concat() {
            writeln!(f, "{name:9}{text}")?;
        }
        if let Some((low, high)) = self.value_range() {
            writeln!(f, "values   {low} to {high}")?;
        }
        match self.classes.len() {
            0 => writeln!(f, "classes  none: the samples have no labels")?,
            classes => writeln!(f, "classes  {classes}")?,
        }
        for (name, size) in self.classes.iter().zip(self.class_sizes()) {
            writeln!(f, "{size:>8} {}", printable(name))?;
        }
        match &self.samples {
            Samples::Pictures { shape, .. } => self.write_drawings(f, *shape),
            Samples::Table { columns, values } => self.write_rows(f, *columns, values),
            Samples::Signals(_) | Samples::Sounds(_) => Ok(()),
        }
    }
}
