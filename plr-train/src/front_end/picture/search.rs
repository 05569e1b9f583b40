//! The layouts that a search may try: those that keep the user's flags.

use super::layout::Layout;
use crate::base::settings::Settings;
use crate::front_end::seam::Change;

/// A camera frame must be classified within 4 kB of RAM, of which the stack needs the rest.
const MOST_FRAME_BYTES: usize = 3400;

/// Each kind of features, on grids from coarse to fine, and each of those in its sizes.
pub(super) fn starts(base: Layout, settings: &Settings) -> Vec<Vec<Layout>> {
    let base = Layout { colour: settings.colour.unwrap_or(base.held_channels == 3), ..base };
    // The tightest limits may leave no room for colour.
    let lean = Layout { colour: settings.colour.unwrap_or(false), ..base };
    let (edges, pixels) = match settings.front_end {
        Some(_) => (base.directions > 0, base.directions == 0),
        None => (true, settings.directions.is_none()),
    };
    let mut starts = Vec::new();
    let mut add = |base: Layout, directions: u8, sides: &[usize]| {
        for &side in sides {
            let grid = settings.grid.unwrap_or(base.grid_of(side));
            starts.push(allowed(sizes(Layout { grid, directions, ..base }, settings), settings));
        }
    };
    if edges {
        let sides = [1, 2, 3, 4, 5, 6, 7, 8, 10].map(|side| side.min((base.side() * 2 / 3).max(1)));
        add(base, settings.directions.unwrap_or(8), &sides);
        add(lean, settings.directions.unwrap_or(4), &[1, 2]);
    }
    if pixels {
        add(base, 0, &[1, 2, 4, 8, 14, 20, 32]);
        add(lean, 0, if lean == base { &[] } else { &[1, 4] });
    }
    starts
}

pub(super) fn changes(layout: Layout, change: Change, settings: &Settings) -> Vec<Layout> {
    let changes = match change {
        Change::Features => other_features(layout, settings),
        Change::Size => {
            sizes(layout, settings).into_iter().filter(|other| *other != layout).collect()
        }
        Change::Grid if settings.grid.is_none() => neighbouring_grids(layout).into(),
        Change::Grid => Vec::new(),
    };
    allowed(changes, settings)
}

/// Those of `layouts` that the format can hold, and that need little RAM unless the user chose so.
fn allowed(mut layouts: Vec<Layout>, settings: &Settings) -> Vec<Layout> {
    let is_users_choice = settings.grid.is_some() || settings.resize.is_some();
    let frame_bytes =
        |layout: &Layout| layout.input().map_or(0, |input| 4 * input.workspace_words());
    layouts.retain(|layout| {
        layout.checked().is_ok() && (is_users_choice || frame_bytes(layout) <= MOST_FRAME_BYTES)
    });
    layouts
}

/// `layout` at its full size, and where time is short also on smaller pictures.
fn sizes(layout: Layout, settings: &Settings) -> Vec<Layout> {
    // Pictures that shrank while loading cannot be resized again as the device would do it.
    let may_shrink = settings.max_instructions.is_some()
        && settings.resize.is_none()
        && layout.full_size == layout.source;
    let (width, height) = layout.full_size;
    let shrunk =
        |part: usize| Layout { size: ((width / part).max(1), (height / part).max(1)), ..layout };
    (1..=if may_shrink { 4 } else { 1 }).map(shrunk).collect()
}

/// `layout` with each switch turned that the flags leave open.
fn other_features(layout: Layout, settings: &Settings) -> Vec<Layout> {
    let has_edges = layout.directions > 0;
    let mut changes = Vec::new();
    if settings.normalize.is_none() {
        changes.push(Layout { normalize: !layout.normalize, ..layout });
    }
    if settings.colour.is_none() && (has_edges || layout.held_channels == 3) {
        changes.push(Layout { colour: !layout.colour, ..layout });
    }
    if settings.directions.is_none() && has_edges {
        changes.push(Layout { directions: if layout.directions == 8 { 4 } else { 8 }, ..layout });
    }
    changes
}

/// `layout` on the next coarser and the next finer grid.
fn neighbouring_grids(layout: Layout) -> [Layout; 2] {
    let side = ((layout.grid.0 * layout.grid.1) as f64).sqrt().round() as usize;
    let step = (side / 4).max(1);
    [side - step, side + step].map(|side| Layout { grid: layout.grid_of(side), ..layout })
}
