//! How often each loop of a picture's front end runs.

use plr_infer::format::{Extension, Fields, Order};

use crate::base::cores::{Architecture, Core};
use crate::front_end::traits::CostTerms;

type Size = (u64, u64);

pub(super) fn terms(core: Core, fields: &Fields<'_>, extension: &Extension) -> CostTerms {
    let mut terms = Vec::new();
    let size = |width: u32, height: u32| (u64::from(width), u64::from(height));
    let source = size(fields.source_width, fields.source_height);
    let picture = size(fields.width, fields.height);
    let grid = size(fields.mean_width, fields.mean_height);
    let cells = size(fields.edge_width, fields.edge_height);
    let channels = u64::from(fields.channels);
    let means = grid.0 * grid.1 * channels;
    let edges = cells.0 * cells.1 * u64::from(fields.directions);
    let normalize = fields.normalize != 0;

    let ratio = source.0 / picture.0.max(1);
    let has_contrast = extension.contrast > 0;
    let is_plain = edges == 0 && !normalize && !has_contrast && grid == picture;
    let is_halved = channels == 1 && source == (2 * picture.0, 2 * picture.1) && picture.0 % 2 == 0;
    if is_plain && is_halved && matches!(core.order(), Order::Dsp | Order::Helium) {
        let roots = if extension.gamma { means } else { 0 };
        return vec![("halved block", means), ("halved root", roots), ("halved row", picture.1)];
    }
    if channels == 1 && (2..=4).contains(&ratio) && source == (ratio * picture.0, ratio * picture.1)
    {
        terms.push(("block pixel", source.0 * source.1));
        terms.push(("block", picture.0 * picture.1));
        terms.push(("block row", picture.1));
    } else if source != picture {
        resizing(core, source, picture, channels, &mut terms);
    }
    if means > 0 && grid != picture {
        resizing(core, picture, grid, channels, &mut terms);
    } else if means > 0
        && (edges > 0 || has_contrast || (normalize || extension.gamma) && source == picture)
    {
        terms.push(("copied value", means));
    }
    let pixels = picture.0 * picture.1;
    if extension.gamma {
        terms.push(("rooted value", means));
    }
    if has_contrast {
        let rows = picture.1 + u64::from(extension.contrast / 2);
        terms.extend([("contrast pixel", pixels), ("contrast row", rows)]);
        terms.push(("contrast column", picture.0 * u64::from(extension.contrast)));
    }
    counts(picture, channels, extension, &mut terms);
    if edges > 0 {
        terms.push(("edge column", picture.0));
        terms.push(("pixel turned grey", if channels == 3 { pixels } else { 0 }));
        edge_plane(core, picture, cells, fields, &mut terms);
        half_planes(core, (picture.0 / 2, picture.1 / 2), cells, fields, extension, &mut terms);
    } else if normalize {
        terms.extend([("normalized picture", 1), ("normalized value", means)]);
    }
    terms
}

fn counts((width, height): Size, channels: u64, extension: &Extension, terms: &mut CostTerms) {
    if extension.count_features() > 0 {
        terms.extend([("count", extension.count_features() as u64), ("counted row", height)]);
    }
    if extension.counts_colours() {
        terms.push(("counted colour", width * height));
    }
    if extension.counts_patterns() {
        let inner = |width: u64, height: u64| width.saturating_sub(2) * height.saturating_sub(2);
        terms.push(("counted pattern", inner(width, height) + inner(width / 2, height / 2)));
        let kept = if channels == 3 { "kept colour pixel" } else { "kept grey pixel" };
        terms.push((kept, width * height));
    }
}

fn resizing(core: Core, from: Size, to: Size, channels: u64, terms: &mut CostTerms) {
    // A source row is read once for each target row that it touches.
    let (mut divisor, mut other) = (from.1, to.1);
    while other > 0 {
        (divisor, other) = (other, divisor % other);
    }
    let rows = from.1 + to.1 - divisor;
    let ratio = from.0 / to.0.max(1);
    let in_blocks = channels == 1 && ratio * to.0 == from.0 && (2..=4).contains(&ratio);
    terms.push(("resized value", to.0 * to.1 * channels));
    if core.order() == Order::Helium && ratio > 0 && !in_blocks {
        // Eight targets gather their runs side by side.
        let groups = rows * to.0.div_ceil(8);
        return terms.extend([
            ("gathered row", rows),
            ("gathered group", groups),
            ("gathered channel", groups * channels),
            ("gathered step", groups * (ratio + 1) * (2 * channels + 2)),
            ("gathered sum", rows * to.0 * channels),
        ]);
    }
    let has_dsp = core.order() == Order::Dsp;
    // In plain Rust, the compiler drops the carry between runs of one length.
    let is_even = core.spec().architecture == Architecture::RiscV && ratio * to.0 == from.0;
    let (pixel, run, pixels) = match ratio {
        0 if channels == 3 => ("stretched pixel", "stretched colour run", 0),
        0 => ("stretched pixel", "stretched run", from.0),
        _ if channels == 3 && is_even => ("colour pixel", "even colour run", from.0),
        _ if channels == 3 => ("colour pixel", "colour run", from.0),
        // Few shapes come this way, so it has one weight: a pixel is two steps, and a run six.
        _ if in_blocks => ("whole step", "whole step", 2 * from.0 + 5 * to.0),
        _ if is_even => ("grey pixel", "even grey run", from.0),
        _ if ratio >= 4 && has_dsp => ("grey word", "grey word run", ratio / 4 * to.0),
        _ => ("grey pixel", "grey run", from.0),
    };
    terms.extend([(pixel, rows * pixels), (run, rows * to.0), ("resized row", rows)]);
    terms.push(("colour row", if channels == 3 { rows } else { 0 }));
}

fn half_planes(
    core: Core,
    half: Size,
    cells: Size,
    fields: &Fields<'_>,
    extension: &Extension,
    terms: &mut CostTerms,
) {
    let planes = extension.half_planes() as u64;
    if planes == 0 {
        return;
    }
    let (pixels, channels) = (half.0 * half.1, u64::from(fields.channels));
    let plane_pixel = if channels == 3 { "colour plane pixel" } else { "copied value" };
    terms.extend([
        ("edge column", half.0),
        ("half value", pixels * channels),
        (plane_pixel, pixels * planes),
        ("half plane row", half.1 * planes),
        ("copied value", planes * cells.0 * cells.1 * u64::from(fields.directions)),
    ]);
    for _ in 0..planes {
        edge_plane(core, half, cells, fields, terms);
    }
}

fn edge_plane(core: Core, picture: Size, cells: Size, fields: &Fields<'_>, terms: &mut CostTerms) {
    let ((width, height), directions) = (picture, u64::from(fields.directions));
    let features = cells.0 * cells.1 * directions;
    let passes =
        if core.order() == Order::Helium { helium_passes(width, cells.0) } else { cells.0 };
    terms.extend([
        ("edge row", height),
        ("edge pixel", width * height),
        ("edge pass", height * passes),
        ("edge pass direction", height * passes * directions),
        ("edge feature", features),
    ]);
    if fields.normalize != 0 {
        terms.extend([("normalized cell", cells.0 * cells.1), ("normalized edge", features)]);
    }
}

/// Helium takes up to 16 columns at once, of those between a cell's two neighbours' centres.
fn helium_passes(width: u64, cells: u64) -> u64 {
    let before_centre = |cell: u64| match cell {
        0 => 0,
        _ if cell >= cells => width,
        _ => ((2 * cell + 1) * width + cells) / (2 * cells),
    };
    let columns = |cell: u64| before_centre(cell + 1) - before_centre(cell.saturating_sub(1));
    (0..cells).map(|cell| columns(cell).div_ceil(16)).sum()
}
