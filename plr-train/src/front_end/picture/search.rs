//! The layouts that a search may try: those that keep the user's flags.

use super::layout::PictureLayout;
use super::options::Options;
use super::variation::Variation;
use crate::base::settings::{FrontEnd, Settings};
use crate::front_end::traits::Change;

/// A camera frame must be classified within 4 kB of RAM, of which the stack needs the rest.
const MOST_FRAME_BYTES: usize = 3400;

/// Local contrast lies in fine detail, so its grid is the picture itself up to this side.
const CONTRAST_SIDE: usize = 32;

/// Smaller pictures have too few pixels for counts to tell much.
const SIDE_FOR_COUNTS: usize = 16;
/// The strengths of light that a model with counts tries, as long as they cost accuracy.
const LIGHTS: [f32; 2] = [1.0, 0.4];

/// What training tries beside `base` when no flag chooses: for subjects that lie anywhere, and for
/// those whose colours matter.
pub(super) fn alternatives(base: PictureLayout, settings: &Settings) -> Vec<PictureLayout> {
    if !settings.leaves_pictures_open() {
        return Vec::new();
    }
    let mut layouts = Vec::new();
    if base.side() >= SIDE_FOR_COUNTS {
        layouts.extend(with_counts(base, settings));
    }
    if base.held_channels == 3 {
        layouts.push(PictureLayout { options: Options { colour: true, ..base.options }, ..base });
        let rich = richest(Options { colour: true, ..base.options }, settings);
        layouts.push(PictureLayout { options: rich, grid: base.grid_of(4), ..base });
    }
    allowed(layouts, settings)
}

/// Counts beside edges on a coarse grid, and counts alone.
fn with_counts(base: PictureLayout, settings: &Settings) -> Vec<PictureLayout> {
    let colour = base.held_channels == 3 && settings.colour != Some(false);
    let colour_counts = settings.colour_counts.unwrap_or(colour);
    let counts = Options {
        colour: colour_counts,
        colour_counts,
        patterns: settings.patterns.unwrap_or(true),
        ..Options::default()
    };
    if !counts.has_counts() {
        return Vec::new();
    }
    let edges = Options {
        directions: settings.directions.unwrap_or(8),
        colour: colour_counts || base.options.colour_edges,
        colour_counts,
        patterns: counts.patterns,
        ..base.options
    };
    let grid = settings.grid.unwrap_or(base.grid_of(2));
    let second_scale = settings.scales != Some(1);
    // Patterns have a second scale of their own, so its RAM goes to the edges of colour first.
    let colour_edges = settings.colour_edges.unwrap_or(true);
    let choices =
        [Options { colour, colour_edges, ..edges }, Options { second_scale, ..edges }, edges];
    let beside =
        allowed(choices.map(|options| PictureLayout { options, grid, ..base }).into(), settings);
    let alone = settings.grid.is_none().then_some(PictureLayout {
        options: counts,
        grid: base.size,
        ..base
    });
    beside.into_iter().take(1).chain(alone).collect()
}

/// Each kind of features, on grids from coarse to fine, and each of those in its sizes.
pub(super) fn starts(base: PictureLayout, settings: &Settings) -> Vec<Vec<PictureLayout>> {
    let given = base.options;
    let colour = settings.colour.unwrap_or(base.held_channels == 3);
    // The tightest limits may leave no room for colour.
    let lean = given.colour;
    let start = |options: Options, side: usize| {
        let grid = settings.grid.unwrap_or(base.grid_of(side));
        allowed(sizes(PictureLayout { grid, options, ..base }, settings), settings)
    };
    let mut starts = Vec::new();
    let mut add = |options: Options, sides: &[usize]| {
        starts.extend(sides.iter().map(|&side| start(options, side)));
    };
    let edges = Options { directions: settings.directions.unwrap_or(8), colour, ..given };
    add(edges, &[1, 2, 3, 4, 5, 6, 7, 8, 10].map(|side| side.min((base.side() * 2 / 3).max(1))));
    add(Options { directions: settings.directions.unwrap_or(4), colour: lean, ..given }, &[1, 2]);
    if colour && base.held_channels == 3 {
        add(richest(edges, settings), &[3, 4]);
    }
    let pixels = Options { normalize: given.normalize, gamma: given.gamma, ..Options::default() };
    add(Options { colour, ..pixels }, &[1, 2, 4, 8, 14, 20, 32]);
    add(Options { colour: lean, ..pixels }, if lean == colour { &[] } else { &[1, 4] });
    if given.front_end() == FrontEnd::Contrast {
        add(given, &[1, 2, 4, 8, 14, 20, CONTRAST_SIDE]);
    }
    if base.side() >= SIDE_FOR_COUNTS || given.has_counts() {
        let counted = with_counts(base, settings).into_iter();
        starts.extend(counted.map(|layout| allowed(sizes(layout, settings), settings)));
    }
    // A smaller picture that is its own features costs far less time than a coarser grid.
    let own_features = |layout: PictureLayout| PictureLayout {
        grid: settings.grid.unwrap_or(layout.size),
        ..layout
    };
    let smaller = sizes(PictureLayout { options: Options { colour, ..pixels }, ..base }, settings);
    starts.extend(
        smaller.into_iter().skip(1).map(|size| allowed(vec![own_features(size)], settings)),
    );
    starts
}

/// `edges` with every plane that the flags allow.
fn richest(edges: Options, settings: &Settings) -> Options {
    Options {
        second_scale: settings.scales != Some(1),
        colour_edges: settings.colour_edges.unwrap_or(true),
        ..edges
    }
}

pub(super) fn changes(
    layout: PictureLayout,
    change: Change,
    settings: &Settings,
) -> Vec<PictureLayout> {
    let changes = match change {
        Change::Features => other_features(layout, settings),
        Change::Size => {
            sizes(layout, settings).into_iter().filter(|other| *other != layout).collect()
        }
        // A coarser grid blurs local contrast. That costs more than a small validation set can show.
        Change::Grid
            if layout.options.front_end() == FrontEnd::Contrast && layout.grid == layout.size =>
        {
            Vec::new()
        }
        Change::Grid if layout.options.front_end() == FrontEnd::Counts => Vec::new(),
        Change::Grid if settings.grid.is_none() => neighbouring_grids(layout).into(),
        Change::Grid => Vec::new(),
        Change::Light if layout.options.has_counts() && settings.vary_light.is_none() => {
            let lit = |light| PictureLayout {
                variation: Variation { light, ..layout.variation },
                ..layout
            };
            return LIGHTS.map(lit).into();
        }
        Change::Light => Vec::new(),
    };
    allowed(changes, settings)
}

/// Those of `layouts` that keep the flags, that the format can hold, and that need little RAM unless
/// the user chose so.
fn allowed(mut layouts: Vec<PictureLayout>, settings: &Settings) -> Vec<PictureLayout> {
    let is_users_choice = settings.grid.is_some() || settings.resize.is_some();
    layouts.retain(|layout| {
        layout.options.keep(settings)
            && layout.options.conflict(layout.held_channels).is_none()
            && layout.checked().is_ok()
            && (is_users_choice || layout.workspace_bytes()[1] <= MOST_FRAME_BYTES)
    });
    layouts
}

/// `layout` at its full size, and where time is short also on smaller pictures.
fn sizes(layout: PictureLayout, settings: &Settings) -> Vec<PictureLayout> {
    // Pictures that shrank while loading cannot be resized again as the device would do it.
    let may_shrink = settings.max_instructions.is_some()
        && settings.resize.is_none()
        && layout.full_size == layout.source;
    let (width, height) = layout.full_size;
    let shrunk = |part: usize| PictureLayout {
        size: ((width / part).max(1), (height / part).max(1)),
        ..layout
    };
    (1..=if may_shrink { 4 } else { 1 }).map(shrunk).collect()
}

/// `layout` with each switch turned, and the front end `contrast` in its place.
fn other_features(layout: PictureLayout, settings: &Settings) -> Vec<PictureLayout> {
    let own = layout.options;
    let mut changes = vec![Options { normalize: !own.normalize, cells_alone: false, ..own }];
    if own.has_edges() || layout.held_channels == 3 {
        changes.push(Options { colour: !own.colour, colour_edges: false, ..own });
    }
    if layout.side() >= SIDE_FOR_COUNTS && (own.has_counts() || own.has_edges() && own.colour_edges)
    {
        let colour = !own.colour_counts || own.colour_edges;
        let counts = [
            Options { patterns: !own.patterns, ..own },
            Options { colour_counts: !own.colour_counts, colour, ..own },
        ];
        changes.extend(
            counts.into_iter().filter(|options| options.has_edges() || options.has_counts()),
        );
    }
    match own.front_end() {
        FrontEnd::Counts => {}
        FrontEnd::Edges => {
            // The smaller square keeps fewer rows.
            let wide = PictureLayout { options: Options { contrast: 5, ..own }, ..layout };
            let side = if allowed(vec![wide], settings).is_empty() { 3 } else { 5 };
            changes.extend([
                Options { directions: if own.directions == 8 { 4 } else { 8 }, ..own },
                Options { contrast: if own.contrast == 0 { side } else { 0 }, ..own },
                Options { second_scale: !own.second_scale, ..own },
                Options { colour_edges: !own.colour_edges, colour: true, ..own },
            ]);
            changes
                .extend(own.normalize.then_some(Options { cells_alone: !own.cells_alone, ..own }));
        }
        FrontEnd::Contrast => {
            changes.push(Options { contrast: if own.contrast == 3 { 5 } else { 3 }, ..own });
        }
        _ => changes.push(Options { gamma: !own.gamma, ..own }),
    }
    let mut changes: Vec<_> =
        changes.into_iter().map(|options| PictureLayout { options, ..layout }).collect();
    if own.front_end() != FrontEnd::Contrast {
        let contrast = settings.contrast.unwrap_or(3).max(3);
        let normalize = settings.normalize.unwrap_or(false);
        let options = Options { contrast, normalize, ..Options::default() };
        let grid = settings.grid.unwrap_or(layout.grid_of(CONTRAST_SIDE));
        changes.push(PictureLayout { options, grid, ..layout });
    }
    changes
}

/// `layout` on the next coarser and the next finer grid.
fn neighbouring_grids(layout: PictureLayout) -> [PictureLayout; 2] {
    let side = ((layout.grid.0 * layout.grid.1) as f64).sqrt().round() as usize;
    let step = (side / 4).max(1);
    [side - step, side + step].map(|side| PictureLayout { grid: layout.grid_of(side), ..layout })
}
