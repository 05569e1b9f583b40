//! The shapes on which speed is compared, and what CMSIS-NN takes for them.
//!
//! `docs/performance.md` gives the method behind these recorded figures.

use plr_infer::format::Fields;
use plr_train::device::Core;

use crate::random_model::{edges, pixels};

/// Inputs, hidden units and classes.
pub const NAMES: [&str; 3] = ["784-64-10", "256-32-10", "64-32-10"];

/// The three shapes with 8-bit weights, and then the first with 4 and with 2 bits.
pub fn shapes() -> [Fields<'static>; 5] {
    [(28, 64, 8), (16, 32, 8), (8, 32, 8), (28, 64, 4), (28, 64, 2)].map(|(side, hidden, bits)| {
        let mut fields = pixels(side, side, 1);
        (fields.hidden, fields.bits) = (hidden, bits);
        fields
    })
}

/// Edge models of about 4 kB for 28 x 28 pictures, with 2-bit weights and a junk output.
/// The last needs the most code, for its normalization and its groups of four, two and one.
pub fn edge_shapes() -> [Fields<'static>; 3] {
    [(4, 81, 0), (5, 57, 0), (5, 63, 1)].map(|(grid, hidden, normalize)| {
        let mut fields = edges(28, 28, grid, 8);
        (fields.hidden, fields.normalize, fields.bits, fields.junk) = (hidden, normalize, 2, 1);
        fields
    })
}

/// CMSIS-NN's figures on one core.
#[derive(Clone, Copy, Debug)]
pub struct Recorded {
    /// For each of [`NAMES`].
    pub instructions: [u64; 3],
    /// For each of [`NAMES`], where cycles are estimated.
    pub cycles: Option<[u64; 3]>,
    /// The instructions of its 4-bit kernel on the first shape.
    pub four_bits: Option<u64>,
}

/// What CMSIS-NN takes on `core`.
pub fn cmsis_nn(core: Core) -> Recorded {
    let (instructions, cycles, four_bits) = match core {
        Core::M0 => ([313_665, 55_641, 17_954], Some([400_813, 75_003, 24_273]), Some(394_543)),
        Core::M3 => ([173_564, 30_944, 9_436], Some([296_719, 53_218, 16_279]), Some(199_019)),
        Core::M4 => ([95_862, 16_943, 5_021], Some([118_396, 20_856, 6_072]), Some(202_724)),
        Core::M7 => ([95_842, 16_930, 5_010], None, None),
        Core::M33 => ([95_863, 16_948, 5_027], None, None),
        Core::M55 => ([9_099, 2_147, 1_187], None, Some(17_374)),
        _ => panic!("nothing is recorded for {core}"),
    };
    Recorded { instructions, cycles, four_bits }
}

/// The recorded instructions of CMSIS-DSP in q15, for 1,024 readings to 64 bands.
pub fn cmsis_dsp_spectrum(core: Core) -> Option<u64> {
    [(Core::M4, 92_256), (Core::M55, 25_115)].into_iter().find(|it| it.0 == core).map(|it| it.1)
}
