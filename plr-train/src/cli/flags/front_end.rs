//! The flags of `train` that shape the front end.

use clap::Arg;

use crate::base::settings::{FrontEnd, Settings};
use crate::base::signal_features::SignalFeatures;
use crate::cli::flags::values::{one_of, parse_size};

/// The value name that marks a switch: `--flag` turns it on, and `--flag=false` off.
const SWITCH: &str = "BOOL";

fn as_switch_if_marked(arg: Arg) -> Arg {
    if arg.get_value_names().is_none_or(|names| names != [SWITCH]) {
        return arg;
    }
    arg.num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .hide_possible_values(true)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Its input", mut_args = as_switch_if_marked)]
pub struct FrontEndFlags {
    /// What turns a sample into features [default: the best of a few for pictures, features for
    /// tables, signal for recordings, sound for sound files]
    #[arg(long, value_parser = one_of(&[
        ("pixels", FrontEnd::Pixels),
        ("edges", FrontEnd::Edges),
        ("contrast", FrontEnd::Contrast),
        ("counts", FrontEnd::Counts),
        ("features", FrontEnd::Features),
        ("signal", FrontEnd::Signal),
        ("sound", FrontEnd::Sound),
    ]))]
    front_end: Option<FrontEnd>,

    /// What `signal` makes of a window: any of summaries, pairs, rotation, spectrum:BANDS,
    /// shape:POINTS and filters:AxB, with commas between. `sound` takes only the last [default: chosen from the data]
    #[arg(long, value_name = "LIST")]
    features: Option<SignalFeatures>,

    /// Resizes pictures by area [default: large ones shrink to about 48x48]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    resize: Option<(usize, usize)>,

    /// The front end's grid of cells
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    grid: Option<(usize, usize)>,

    /// Edge directions [default: 8]
    #[arg(long, value_parser = one_of(&[("4", 4_u8), ("8", 8)]))]
    directions: Option<u8>,

    /// Normalizes each picture's contrast. --normalize=false keeps the search from it
    #[arg(long, value_name = SWITCH)]
    normalize: Option<bool>,

    /// Keeps colour. --colour=false makes a model of grey pictures [default: where it helps]
    #[arg(long, alias = "color", value_name = SWITCH)]
    colour: Option<bool>,

    /// Compares each pixel with a square of this side around it, which undoes uneven light
    /// [default: 3 for --front-end contrast, 0 before edges]
    #[arg(long, value_name = "SIDE", value_parser = one_of(&[("0", 0_u8), ("3", 3), ("5", 5)]))]
    contrast: Option<u8>,

    /// With 2, edges are also taken at half the size [default: 1]
    #[arg(long, value_parser = one_of(&[("1", 1_u8), ("2", 2)]))]
    scales: Option<u8>,

    /// Normalizes each edge cell by itself alone. =false keeps the search from it
    #[arg(long, value_name = SWITCH)]
    normalize_cells: Option<bool>,

    /// Keeps colour, and adds edges of colour differences. =false keeps the search from it
    #[arg(long, alias = "color-edges", value_name = SWITCH)]
    colour_edges: Option<bool>,

    /// Takes the square roots of pixels, which spreads dark ones. =false keeps the search from it
    #[arg(long, value_name = SWITCH)]
    gamma: Option<bool>,

    /// Keeps colour, and adds counts of colours. =false keeps the search from it
    #[arg(long, alias = "color-counts", value_name = SWITCH)]
    colour_counts: Option<bool>,

    /// Adds counts of small patterns, such as spots and corners. =false keeps the search from it
    #[arg(long, value_name = SWITCH)]
    patterns: Option<bool>,

    /// The subject of a picture may be turned in any way, as a part on a belt is
    #[arg(long)]
    any_angle: bool,

    /// Also trains on copies in light of another strength and colour. The strength is 1 unless
    /// given [default: with counts, as much as the classes allow; else 0]
    #[arg(
        long,
        value_name = "STRENGTH",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "1"
    )]
    vary_light: Option<f32>,

    /// Also trains on pictures mirrored from left to right. =false keeps the search from it
    #[arg(long, value_name = SWITCH)]
    mirror: Option<bool>,

    /// Also trains on shifted, turned, stretched, stronger and weaker copies. The strength is 1
    /// unless given [default: 1 for motion and sound, and else 0]
    #[arg(
        long,
        value_name = "STRENGTH",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "1"
    )]
    jitter: Option<f32>,
}

impl FrontEndFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.front_end = self.front_end;
        settings.features = self.features;
        settings.resize = self.resize;
        settings.grid = self.grid;
        settings.directions = self.directions;
        settings.normalize = self.normalize;
        settings.colour = self.colour;
        settings.contrast = self.contrast;
        settings.normalize_cells = self.normalize_cells;
        settings.scales = self.scales;
        settings.colour_edges = self.colour_edges;
        settings.gamma = self.gamma;
        settings.colour_counts = self.colour_counts;
        settings.patterns = self.patterns;
        settings.any_angle = self.any_angle;
        settings.vary_light = self.vary_light;
        settings.mirror = self.mirror;
        settings.jitter = self.jitter;
    }
}
