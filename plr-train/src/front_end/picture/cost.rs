//! How often each loop of a picture's front end runs.

use plr_infer::format::{Fields, Order};

use crate::base::cores::Core;
use crate::front_end::seam::CostTerms;

type Size = (u64, u64);

pub(super) fn terms(core: Core, fields: &Fields<'_>) -> CostTerms {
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
    } else if means > 0 && (edges > 0 || normalize && source == picture) {
        terms.push(("copied value", means));
    }
    if edges > 0 {
        edge_front_end(core, picture, cells, fields, &mut terms);
    } else if normalize {
        terms.extend([("normalized picture", 1), ("normalized value", means)]);
    }
    terms
}

fn resizing(core: Core, from: Size, to: Size, channels: u64, terms: &mut CostTerms) {
    // A source row is read once for each target row that it touches.
    let (mut divisor, mut other) = (from.1, to.1);
    while other > 0 {
        (divisor, other) = (other, divisor % other);
    }
    let rows = from.1 + to.1 - divisor;
    let ratio = from.0 / to.0.max(1);
    let is_whole = ratio * to.0 == from.0;
    let has_dsp = core.order() != Order::Pairs;
    let (pixel, run, pixels) = match ratio {
        0 if channels == 3 => ("stretched pixel", "stretched colour run", 0),
        0 => ("stretched pixel", "stretched run", from.0),
        _ if channels == 3 => ("colour pixel", "colour run", from.0),
        // Few shapes come this way, so it has one weight: a pixel is two steps, and a run six.
        2..=4 if is_whole => ("whole step", "whole step", 2 * from.0 + 5 * to.0),
        _ if ratio >= 4 && has_dsp => ("grey word", "grey word run", ratio / 4 * to.0),
        _ => ("grey pixel", "grey run", from.0),
    };
    terms.extend([(pixel, rows * pixels), (run, rows * to.0), ("resized row", rows)]);
    terms.push(("colour row", if channels == 3 { rows } else { 0 }));
    terms.push(("resized value", to.0 * to.1 * channels));
}

fn edge_front_end(
    core: Core,
    picture: Size,
    cells: Size,
    fields: &Fields<'_>,
    terms: &mut CostTerms,
) {
    let ((width, height), directions) = (picture, u64::from(fields.directions));
    let features = cells.0 * cells.1 * directions;
    let passes =
        if core.order() == Order::Helium { helium_passes(width, cells.0) } else { cells.0 };
    terms.extend([
        ("edge column", width),
        ("edge row", height),
        ("edge pixel", width * height),
        ("edge pass", height * passes),
        ("edge pass direction", height * passes * directions),
        ("edge feature", features),
    ]);
    if fields.channels == 3 {
        terms.push(("pixel turned grey", width * height));
    }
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
