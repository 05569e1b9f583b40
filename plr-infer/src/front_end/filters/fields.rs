//! The filters' bytes in a section: the number of layers, the pooling, six bytes of sizes for each
//! layer, and then each layer's words and codes, filled up to a multiple of four.

/// The most layers of filters.
pub const MAX_LAYERS: usize = 4;

/// How the columns of a window become one value for each unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The mean.
    Mean {
        /// It is multiplied by 2 to this power, from 0 to 4.
        shift: u8,
    },
    /// The highest value.
    Max,
}

impl Pooling {
    const MAX_CODE: u8 = 5;

    pub(super) const fn from_code(code: u8) -> Option<Self> {
        match code {
            shift @ ..Self::MAX_CODE => Some(Self::Mean { shift }),
            Self::MAX_CODE => Some(Self::Max),
            _ => None,
        }
    }

    const fn code(self) -> u8 {
        match self {
            Self::Mean { shift } => shift,
            Self::Max => Self::MAX_CODE,
        }
    }
}

/// One layer of filters, unpacked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LayerFields<'a> {
    /// The frames that a column looks at.
    pub length: u8,
    /// The frames from one column to the next: at most `length`.
    pub stride: u8,
    /// The number of filters: a multiple of eight.
    pub units: u8,
    /// The bits in a code: 8, 4 or 2.
    pub bits: u8,
    /// The right shift of a unit's sum before it is scaled.
    pub sum_shift: u8,
    /// The right shift of a unit's sum after it is scaled.
    pub scale_shift: u8,
    /// Each unit's bias, whose low byte is also its scale.
    pub words: &'a [i32],
    /// One code in each byte: by unit, then by frame from the oldest, then by input.
    pub codes: &'a [u8],
}

/// Appends the bytes of these filters, or nothing if there are no layers.
pub fn write(layers: &[LayerFields<'_>], pooling: Pooling, out: &mut impl Extend<u8>) {
    if layers.is_empty() {
        return;
    }
    out.extend([layers.len() as u8, pooling.code()]);
    for &LayerFields { length, stride, units, bits, sum_shift, scale_shift, .. } in layers {
        out.extend([length, stride, units, bits, sum_shift, scale_shift]);
    }
    for layer in layers {
        out.extend(layer.words.iter().flat_map(|word| word.to_le_bytes()));
        let bits = usize::from(layer.bits.clamp(1, 8));
        for codes in layer.codes.chunks(32 / bits) {
            let word = codes.iter().rev().fold(0, |word, &code| word << bits | u32::from(code));
            out.extend(word.to_le_bytes());
        }
    }
}
