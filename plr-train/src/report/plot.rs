//! Plots as inline SVG. They hold numbers and fixed words, never a user's text.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::prelude::*;

use crate::base::html::count;

// The style sheet matches these colours, to replace them in the dark.
const INK: RGBColor = RGBColor(0x5B, 0x64, 0x72);
const GRID: RGBColor = RGBColor(0xE3, 0xE6, 0xEB);
pub(super) const MAIN: RGBColor = RGBColor(0x25, 0x63, 0xC9);
pub(super) const MARKED: RGBColor = RGBColor(0xD9, 0x48, 0x1F);
pub(super) const FAINT: RGBColor = RGBColor(0xA4, 0xAD, 0xBB);

pub(super) type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    /// Whole numbers.
    Count,
    /// Shares from 0 to 1.
    Percent,
    /// Values above 0.
    Log,
}

pub(super) enum Series {
    Line(Vec<Point>, RGBColor),
    /// Dots with this radius.
    Dots(Vec<Point>, RGBColor, u32),
}

impl Series {
    fn points(&self) -> &[Point] {
        let (Self::Line(points, _) | Self::Dots(points, ..)) = self;
        points
    }
}

pub(super) struct Plot<'a> {
    pub title: &'a str,
    pub caption: Markup,
    pub x: (&'a str, Scale),
    pub y: (&'a str, Scale),
    pub series: Vec<Series>,
}

/// An axis that starts and ends at round values.
#[derive(Clone)]
struct Axis {
    scale: Scale,
    ticks: Vec<f64>,
}

impl Scale {
    fn shows(self, value: f64) -> bool {
        value.is_finite() && (self != Self::Log || value > 0.0)
    }
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>, scale: Scale) -> Self {
        let span = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = span.unwrap_or((1.0, 1.0));
        let ticks = match scale {
            Scale::Log => log_ticks(low, high),
            Scale::Count => even_ticks(0.0, high.max(1.0), 1.0),
            Scale::Percent => even_ticks(low.min(high - 0.01).max(0.0), high.max(0.01), 0.001),
        };
        Self { scale, ticks }
    }
}

/// 1, 2 and 5 times each power of ten, from this one on.
fn round_values(power: i32) -> impl Iterator<Item = f64> {
    (power..300).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
}

fn even_ticks(low: f64, high: f64, least_step: f64) -> Vec<f64> {
    let mut steps = round_values(least_step.log10().round() as i32);
    let step = steps.find(|step| (high - low) / step <= 6.0).unwrap_or(high);
    let (first, last) = ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
    (first..=last).map(|tick| tick as f64 * step).collect()
}

fn log_ticks(low: f64, high: f64) -> Vec<f64> {
    let (first, last) = (low.log10().floor() as i32, high.log10().floor() as i32 + 1);
    if high / low > 200.0 {
        let stride = (last - first + 5) / 6;
        let steps = (last - first + stride - 1) / stride;
        return (0..=steps).map(|step| 10_f64.powi(first + step * stride)).collect();
    }
    let values: Vec<f64> = round_values(first).take(3 * (last - first) as usize + 2).collect();
    let start = values.iter().rposition(|&value| value <= low).unwrap_or(0);
    let end = values.iter().position(|&value| value >= high).unwrap_or(0).max(start + 1);
    values[start..=end].to_vec()
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let place = |value: f64| if self.scale == Scale::Log { value.ln() } else { value };
        let (start, end) = (place(self.range().start), place(self.range().end));
        from + (f64::from(to - from) * (place(*value) - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.ticks[0]..self.ticks[self.ticks.len() - 1]
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &value: &f64) -> String {
        match self.scale {
            Scale::Percent => format!("{}%", (value * 1000.0).round() / 10.0),
            Scale::Log if !(0.9e-3..1e6).contains(&value) => format!("{value:.0e}"),
            Scale::Log if value < 1.0 => format!("{}", value as f32),
            Scale::Count | Scale::Log => count(value.round() as usize),
        }
    }
}

impl Plot<'_> {
    pub fn figure(mut self) -> Markup {
        for Series::Line(points, _) | Series::Dots(points, ..) in &mut self.series {
            points.retain(|&(x, y)| self.x.1.shows(x) && self.y.1.shows(y));
        }
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string");
        html! {
            figure.plot {
                h3 { (self.title) }
                div role="img" aria-label={ (self.y.0) " against " (self.x.0) } { (PreEscaped(svg)) }
                figcaption { (self.caption) }
            }
        }
    }

    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let points = || self.series.iter().flat_map(Series::points);
        let x = Axis::around(points().map(|point| point.0), self.x.1);
        let y = Axis::around(points().map(|point| point.1), self.y.1);
        let area = SVGBackend::with_string(svg, (500, 300)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(10)
            .margin_right(24)
            .x_label_area_size(44)
            .y_label_area_size(66)
            .build_cartesian_2d(x, y)?;
        (chart.configure_mesh())
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(("sans-serif", 15).into_font().color(&INK))
            .x_desc(self.x.0)
            .y_desc(self.y.0)
            .draw()?;
        for series in &self.series {
            match series {
                Series::Line(points, colour) => chart
                    .draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?,
                Series::Dots(points, colour, radius) => chart.draw_series(
                    points.iter().map(|&at| Circle::new(at, *radius, colour.filled())),
                )?,
            };
        }
        area.present()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_holds_its_values_between_a_few_distinct_ticks() {
        let shares = [0.0, 1e-4, 0.001, 0.3, 0.9731, 0.999, 1.0];
        let sizes = [1e-12, 0.05, 0.1, 1.0, 7.0, 999.0, 1000.0, 2048.0, 1e9];
        for (scale, values) in
            [(Scale::Percent, &shares[..]), (Scale::Count, &sizes), (Scale::Log, &sizes)]
        {
            for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
                let axis = Axis::around([a, b].into_iter(), scale);
                let mut names: Vec<_> =
                    axis.ticks.iter().map(|tick| axis.format_ext(tick)).collect();
                names.dedup();
                assert!(
                    (2..=10).contains(&names.len()) && names.len() == axis.ticks.len(),
                    "{names:?}"
                );
                assert!([a, b].iter().all(|value| (0..=100).contains(&axis.map(value, (0, 100)))));
            }
        }
    }
}
