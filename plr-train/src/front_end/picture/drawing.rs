//! Pictures and their features as the report draws them.

use std::f32::consts::FRAC_PI_4;
use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use maud::{Markup, html};
use plr_infer::format::{COLOUR_COUNTS, Extension, Fields, PATTERN_COUNTS};

use super::extractor::{PictureExtractor, shape};
use crate::base::html::label;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::{Samples, Shape};
use crate::front_end::sample::Sample;

/// The side of an edge cell in the drawing.
const CELL: usize = 20;
/// The shades in which edges are drawn.
const SHADES: usize = 8;

const HALF_PLANES: [&str; 3] =
    ["Edges at half size", "Edges of red − green", "Edges of blue − yellow"];

/// The picture at `index`, as the data set holds it.
pub(super) fn sample(data: &Dataset, index: usize, description: &str) -> Markup {
    match Sample::of(data, index) {
        Sample::Picture(shape, pixels) => png(shape, pixels, description),
        _ => Markup::default(),
    }
}

/// The pictures at the indices `shown`, above each stage of the front end that `fields` describe.
pub(super) fn stages(
    fields: Fields<'_>,
    extension: &Extension,
    data: &Dataset,
    shown: &[usize],
) -> Option<Markup> {
    let &Samples::Pictures { shape: held, .. } = data.samples() else {
        return None;
    };
    let mut extractor = PictureExtractor::new(fields);
    let view =
        |&index: &usize| Some(extractor.stages(Sample::of(data, index)).ok()?.map(<[u8]>::to_vec));
    let views = shown.iter().map(view).collect::<Option<Vec<_>>>()?;
    let size = shape(fields.width, fields.height, fields.channels);
    let means = shape(fields.mean_width, fields.mean_height, fields.channels);
    let cells = shape(fields.edge_width, fields.edge_height, fields.directions);
    let heading = |name: &str, shape: Shape| {
        html! { th scope="row" { (name) br; span.note { (shape.width) " × " (shape.height) } } }
    };
    let means_name = match extension {
        Extension { gamma: true, .. } => "Square roots of means",
        Extension { contrast: 1.., .. } if cells.values() == 0 => "Local contrast",
        _ => "Means",
    };
    let halves = HALF_PLANES.into_iter().zip(extension.half_gains).filter(|&(_, gain)| gain != 0);
    let planes = ["Edges"].into_iter().chain(halves.map(|(name, _)| name));
    // The counts come last. Each is drawn as a pixel.
    let first_count = views.first()?[1].len() - extension.count_features();
    let colours = usize::from(extension.counts_colours()) * COLOUR_COUNTS;
    let patterns = usize::from(extension.counts_patterns()) * PATTERN_COUNTS;
    let counts = [
        ("Counts of colours", first_count, colours, 12),
        ("Counts of patterns", first_count + colours, patterns, 12),
    ];
    let counts = counts.map(|(name, start, length, width)| {
        (name, start, Shape { width, height: length / width, channels: 1 })
    });
    Some(html! {
        p.note {
            "The model knows a picture only by the features on these grids."
            @if cells.values() > 0 { " Each stroke is one feature: how strongly edges run that way through that cell." }
            @if extension.count_features() > 0 { " Each dot of the counts is a colour or a pattern: the brighter, the more of the picture has it." }
            @if extension.contrast > 0 && cells.values() > 0 { " The first edges are those of the local contrast." }
            @if extension.cells_alone { " Each cell is normalized by itself." }
            @else if fields.normalize == 1 { " Contrast is normalized." }
        }
        div.scroll {
            table.stages {
                tr { td {} @for &index in shown { th scope="col" { (label(&data.classes()[data.labels()[index]])) } } }
                tr {
                    (heading("Picture", held))
                    @for &index in shown {
                        td { (sample(data, index, "Picture")) }
                    }
                }
                @if size != held {
                    tr { (heading("Resized", size)) @for view in &views { td { (png(size, &view[0], "Resized")) } } }
                }
                @if means.values() > 0 {
                    tr {
                        (heading(means_name, means))
                        @for view in &views { td { (png(means, &view[1][..means.values()], means_name)) } }
                    }
                }
                @if cells.values() > 0 {
                    @for (plane, name) in planes.enumerate() {
                        @let start = means.values() + plane * cells.values();
                        tr { (heading(name, cells)) @for view in &views { td { (edges(cells, &view[1][start..][..cells.values()])) } } }
                    }
                }
                @for (name, start, dots) in counts.into_iter().filter(|count| count.2.values() > 0) {
                    tr { th scope="row" { (name) } @for view in &views { td { (png(dots, &view[1][start..][..dots.values()], name)) } } }
                }
            }
        }
    })
}

fn png(shape: Shape, pixels: &[u8], description: &str) -> Markup {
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
fn edges(grid: Shape, features: &[u8]) -> Markup {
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
