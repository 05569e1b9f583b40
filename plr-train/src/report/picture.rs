//! Samples and features as pictures inside the page.

use std::f32::consts::FRAC_PI_4;
use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use maud::{Markup, html};

use crate::data::Shape;

/// The side of an edge cell in the drawing.
const CELL: usize = 20;
/// The shades in which edges are drawn.
const SHADES: usize = 8;
/// The most values that a profile draws.
const PROFILE_POINTS: usize = 256;

pub(super) fn png(shape: Shape, pixels: &[u8], description: &str) -> Markup {
    let colour = if shape.channels == 3 { ExtendedColorType::Rgb8 } else { ExtendedColorType::L8 };
    let mut file = Vec::new();
    (PngEncoder::new(&mut file).write_image(
        pixels,
        shape.width as u32,
        shape.height as u32,
        colour,
    ))
    .expect("as many pixels as the shape has");
    html! { img.sample alt=(description) src={ "data:image/png;base64," (BASE64_STANDARD.encode(file)) }; }
}

/// A stroke along each edge of each cell, as bright as its feature. `grid.channels` counts the
/// directions; where there are eight, a stroke lies towards the edge's brighter side.
pub(super) fn edges(grid: Shape, features: &[u8]) -> Markup {
    let mut paths = vec![String::new(); SHADES];
    for (at, &feature) in features.iter().enumerate() {
        let (cell, direction) = (at / grid.channels, at % grid.channels);
        let (down, right) = (direction as f32 * FRAC_PI_4).sin_cos();
        let (aside, reach) = if grid.channels == 8 { (4.0, 6.0) } else { (0.0, 8.0) };
        let centre = |place: usize| (place * CELL + CELL / 2) as f32;
        let x = centre(cell % grid.width) + aside * right + reach * down;
        let y = centre(cell / grid.width) + aside * down - reach * right;
        let path = &mut paths[usize::from(feature) * SHADES / 256];
        write!(path, "M{x:.0} {y:.0}l{:.0} {:.0}", -2.0 * reach * down, 2.0 * reach * right).ok();
    }
    html! {
        svg.sample.edges viewBox=(format!("0 0 {} {}", grid.width * CELL, grid.height * CELL))
            role="img" aria-label="Edge features" {
            // The features are square roots, so squaring shows the edges' own strength.
            @for (shade, path) in paths.iter().enumerate().skip(1).filter(|(_, path)| !path.is_empty()) {
                path d=(path) opacity=(format!("{:.2}", ((shade + 1) as f32 / SHADES as f32).powi(2))) {}
            }
        }
    }
}

/// Rows of scaled values as lines, each with its class of style. The middle is the training mean.
pub(super) fn profiles(rows: &[(&str, &[u8])]) -> Markup {
    let values = || rows.iter().flat_map(|row| row.1);
    let reach = values().map(|value| value.abs_diff(128)).max().unwrap_or(0).max(16);
    let reach = f32::from(reach) * 1.1;
    let points = |row: &[u8]| {
        let row = crate::features::thinned(row, PROFILE_POINTS);
        let width = 1000.0 / row.len() as f32;
        // Steps rather than slopes, as neighbouring columns need have nothing in common.
        let step = |(column, &value): (usize, &u8)| {
            let (x, y) = (column as f32 * width, (128.0 - f32::from(value)) * 100.0 / reach);
            format!("{x:.0},{y:.0} {:.0},{y:.0} ", x + width)
        };
        row.iter().enumerate().map(step).collect::<String>()
    };
    html! {
        svg.profile viewBox="0 -100 1000 200" preserveAspectRatio="none" role="img" aria-label="Scaled values" {
            path.zero d="M0 0H1000" {}
            @for (class, row) in rows { polyline.(class) points=(points(row)) {} }
        }
    }
}
