//! Estimates the flash and the RAM that a model takes in a firmware, without building one.
//!
//! The sizes are for a Cortex-M0, at opt-level 3 with link-time
//! optimization. A test holds them to what `verify --qemu` measures.

use plr_infer::format::novelty::Form;
use plr_infer::format::parts::{self, Parts};

use super::file::Model;

/// W, b and D, the scores and the verdict.
const LAYERS_CODE: usize = 1950;
/// What novelty adds: from the margin alone, from distances, and what directions add to that.
const MARGIN_CODE: usize = 200;
const DISTANCE_CODE: usize = 550;
const DIRECTIONS_CODE: usize = 600;
/// What a model of normal data leaves out of [`LAYERS_CODE`].
const KERNEL_CODE: usize = 1500;
/// The code that each part of a front end adds, once if any of its bits is linked. A new front end
/// adds its parts here.
const PARTS_CODE: &[(Parts, usize)] = &[
    (parts::RESIZE, 400),
    (parts::COLOUR, 150),
    (parts::MEANS, 100),
    (parts::MEAN_GRID, 200),
    (parts::EDGES, 1700),
    (parts::NORMALIZE, 300),
    (parts::CONTRAST, 1250),
    (parts::HALVES, 1200),
    (parts::COUNTS, 400),
    (parts::COLOUR_COUNTS, 300),
    (parts::PATTERNS, 950),
    (parts::FRAMES, 7700),
    (parts::ROW, 2300),
    (parts::SIGNAL, 2300),
    (parts::SUMMARIES, 700),
    (parts::PAIRS, 900),
    (parts::ROTATION, 450),
    (parts::SPECTRUM, 2400),
    (parts::SHAPE, 500),
    (parts::FILTERS, 1900),
    (parts::SOUND, 5600),
];
/// What planes at half size add again if they are made from colour.
const COLOUR_HALVES_CODE: usize = 1200;
/// The stack beside the workspace: for one call, for a stream, and for a frame.
const STACK: usize = 370;
const STREAM_STACK: usize = 600;
const FRAME_STACK: usize = 1300;

/// The bytes that a model adds to a firmware for a Cortex-M0, to within a fifth. Other Cortex-M cores
/// need about as much, and RISC-V half as much code again. The input itself is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Footprint {
    /// The model and the code.
    pub flash_bytes: usize,
    /// The code alone.
    pub code_bytes: usize,
    /// The workspace and the stack.
    pub ram_bytes: usize,
}

impl Model {
    /// What the model takes with `include_model!`, for raw samples or for a stream.
    #[doc(hidden)]
    pub fn footprint(&self) -> Footprint {
        let model = self.loaded();
        let input = model.info().input();
        let ram = if input.parts() & parts::STREAMS == 0 {
            4 * (input.sample_words() + model.info().score_words()) + STACK
        } else {
            4 * model.workspace_words() + STREAM_STACK
        };
        self.with_code(code_of(input.parts()), ram)
    }

    /// What it takes for camera frames of any size and format, if it is a model of pictures.
    #[doc(hidden)]
    pub fn footprint_for_frames(&self) -> Option<Footprint> {
        let model = self.loaded();
        model.info().picture_size()?;
        let code = code_of(model.info().input().frame_parts());
        Some(self.with_code(code, 4 * model.workspace_words() + FRAME_STACK))
    }

    fn with_code(&self, code_bytes: usize, ram_bytes: usize) -> Footprint {
        let novelty = *self.loaded().info().novelty();
        let distance =
            DISTANCE_CODE + if novelty.head.directions > 0 { DIRECTIONS_CODE } else { 0 };
        let code_bytes = match novelty.form {
            Form::None => code_bytes,
            Form::Margin => code_bytes + MARGIN_CODE,
            Form::Classes => code_bytes + distance,
            Form::Normal => code_bytes + distance - KERNEL_CODE,
        };
        Footprint { flash_bytes: self.bytes().len() + code_bytes, code_bytes, ram_bytes }
    }
}

fn code_of(linked: Parts) -> usize {
    let sizes = PARTS_CODE.iter().filter(|(part, _)| part & linked != 0).map(|(_, bytes)| bytes);
    let halves_colour = linked & parts::HALVES != 0 && linked & parts::COLOUR != 0;
    LAYERS_CODE + sizes.sum::<usize>() + if halves_colour { COLOUR_HALVES_CODE } else { 0 }
}
