//! The orders in which W and D can be stored. `docs/weight-orders.md` describes each.

/// The units whose sums a tuned kernel keeps in registers.
pub(crate) const GROUP_UNITS: usize = 8;
/// The units whose entries of D are stored together.
pub(crate) const BLOCK_UNITS: usize = 32;
/// The most features in a tile.
const TILE_FEATURES: usize = 16;

/// An arrangement of W and D. Every order holds the same values in the same number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// W and D by hidden unit: what `plr-train` writes.
    Rows = 0,
    /// For the Cortex-M0 and M3, for ARMv8-M without the DSP extension, and for RISC-V.
    Pairs = 1,
    /// For the Cortex-M4, M7 and M33.
    Dsp = 2,
    /// For the Cortex-M55 and M85.
    Helium = 3,
}

/// The sizes of a matrix of codes, W.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// The number of inputs, d.
    pub features: usize,
    /// The number of units, r.
    pub units: usize,
    /// The bits in a code: 8, 4 or 2.
    pub bits: usize,
}

impl Shape {
    /// The bytes that the codes take, in any order.
    pub const fn bytes(&self) -> usize {
        (self.units * self.features * self.bits).div_ceil(8)
    }

    /// The highest code, which is also the mask of a code's bits.
    pub const fn top_code(&self) -> u8 {
        ((1_u32 << (self.bits & 15)) - 1) as u8
    }
}

/// Where one unit's codes lie, in bits from the start of W.
pub(crate) struct Places {
    /// The features that lie in whole tiles.
    pub tiled: usize,
    pub tile_features: usize,
    pub tile_bits: usize,
    /// The place of each feature of the first tile.
    pub first_tile: [usize; TILE_FEATURES],
    /// The bits that are inverted in a code that lies in a tile.
    pub inverted: u8,
    /// The place of the first feature after the tiles, and the distance to each next one.
    pub rest: usize,
    pub rest_stride: usize,
}

impl Places {
    /// Where a feature's code lies, and which of its bits are inverted there.
    #[inline(always)]
    pub const fn place(&self, feature: usize) -> (usize, u8) {
        if feature >= self.tiled {
            return (self.rest + (feature - self.tiled) * self.rest_stride, 0);
        }
        // This divides by a power of two. The masks change no value, but rule out a panic.
        let tile = feature >> (self.tile_features.trailing_zeros() & 31);
        let within = feature & (self.tile_features - 1) & (TILE_FEATURES - 1);
        (self.first_tile[within] + tile * self.tile_bits, self.inverted)
    }
}

impl Order {
    /// The order that a model file, or a device, names by `code`.
    pub const fn from_code(code: u32) -> Option<Self> {
        match code {
            0 => Some(Self::Rows),
            1 => Some(Self::Pairs),
            2 => Some(Self::Dsp),
            3 => Some(Self::Helium),
            _ => None,
        }
    }

    /// The features in a tile of a group of `units`: a power of two.
    #[inline(always)]
    const fn tile_features(self, bits: usize, units: usize) -> usize {
        // A shift stands for the division, which the M0 lacks, and its mask rules out a panic.
        let fill_a_word = 32 >> ((bits * units).trailing_zeros() & 31);
        let least = match self {
            Self::Rows | Self::Pairs => 1,
            Self::Dsp => 4,
            Self::Helium => TILE_FEATURES,
        };
        if fill_a_word > least { fill_a_word } else { least }
    }

    /// How many of a group's `features` lie in whole tiles.
    #[inline(always)]
    pub const fn tiled_features(self, features: usize, bits: usize, units: usize) -> usize {
        // The negative of a power of two is the mask that rounds down to its multiples.
        features & self.tile_features(bits, units).wrapping_neg()
    }

    /// The codes that the tiles of the first `units` hold. They must make up whole groups.
    #[inline(always)]
    const fn tiled_codes(self, shape: &Shape, units: usize) -> usize {
        let Shape { features, bits, .. } = *shape;
        let grouped = units & !(GROUP_UNITS - 1);
        match self {
            Self::Rows => 0,
            Self::Helium => grouped * features,
            Self::Pairs | Self::Dsp => {
                grouped * self.tiled_features(features, bits, GROUP_UNITS)
                    + (units & 4) * self.tiled_features(features, bits, 4)
                    + (units & 2) * self.tiled_features(features, bits, 2)
                    + (units & 1) * self.tiled_features(features, bits, 1)
            }
        }
    }

    /// Where the tiles end, and the codes that lie side by side begin.
    #[inline(always)]
    pub(crate) const fn tiled_bits(self, shape: &Shape) -> usize {
        self.tiled_codes(shape, shape.units) * shape.bits
    }

    /// Where the codes of `unit` lie.
    pub(crate) const fn places(self, shape: &Shape, unit: usize) -> Places {
        let Shape { features, bits, .. } = *shape;
        // Groups shrink from eight units by halves: the highest bit in which `unit` differs from
        // the number of units is the size of its group.
        let differing = (shape.units ^ unit) | 1;
        let units = if differing >= GROUP_UNITS { GROUP_UNITS } else { 1 << differing.ilog2() };
        let member = unit & (units - 1);
        let first = unit - member;
        let has_tiles = match self {
            Self::Rows => false,
            Self::Pairs | Self::Dsp => true,
            Self::Helium => units == GROUP_UNITS,
        };
        let tiled = if has_tiles { self.tiled_features(features, bits, units) } else { 0 };
        let start = self.tiled_codes(shape, first) * bits;
        let tile_features = self.tile_features(bits, units);
        let mut places = Places {
            tiled,
            tile_features,
            tile_bits: tile_features * units * bits,
            first_tile: [0; TILE_FEATURES],
            inverted: 0,
            rest: self.tiled_bits(shape) - start
                + (first * features + member * (features - tiled)) * bits,
            rest_stride: bits,
        };
        if has_tiles && matches!(self, Self::Helium) {
            // The last tile is narrower, but has the same form.
            places.rest =
                start + tiled * units * bits + helium_bit(bits, member, 0, features - tiled);
            places.rest_stride = 8;
        }
        if matches!(self, Self::Dsp) && is_signed_for_dsp(bits, units, member) {
            places.inverted = 1 << ((bits - 1) & 7);
        }
        let mut feature = 0;
        while has_tiles && feature < tile_features && feature < TILE_FEATURES {
            places.first_tile[feature] = start
                + match self {
                    Self::Rows | Self::Pairs => pairs_bit(bits, units, member, feature),
                    Self::Dsp => dsp_bit(bits, units, member, feature),
                    Self::Helium => helium_bit(bits, member, feature, TILE_FEATURES),
                };
            feature += 1;
        }
        places
    }

    /// Where the entry of D from `unit` to `output` lies, among `units` times `outputs` entries.
    #[inline(always)]
    pub(crate) const fn classifier_index(
        self,
        units: usize,
        outputs: usize,
        unit: usize,
        output: usize,
    ) -> usize {
        if matches!(self, Self::Rows) {
            return unit * outputs + output;
        }
        let first = unit - unit % BLOCK_UNITS;
        let left = units.saturating_sub(first);
        let in_block = if left < BLOCK_UNITS { left } else { BLOCK_UNITS };
        first * outputs + output * in_block + unit % BLOCK_UNITS
    }
}

// Each of these gives the place in a tile of the code from `feature` to a group's `member`.

/// A word's halves belong to an even unit and the odd one after it, and fill from their tops down.
const fn pairs_bit(bits: usize, units: usize, member: usize, feature: usize) -> usize {
    if units == 1 {
        return feature * bits;
    }
    let earlier_pairs = feature * (units / 2) + member / 2;
    let used = earlier_pairs * bits;
    let word = used / 16;
    let half = member % 2;
    let in_half = 16 - bits - used % 16;
    word * 32 + half * 16 + in_half
}

/// A word's halves belong to two features that SMLAD takes in one turn: 0 and 2, then 1 and 3.
const fn dsp_bit(bits: usize, units: usize, member: usize, feature: usize) -> usize {
    let turn = feature / 4 * 2 + feature % 2;
    let half = feature / 2 % 2;
    if bits == 2 && units >= 4 {
        // An odd unit's code lies 14 bits above the even one's, around the word, so that one
        // rotation brings them to the bottom and the top of a half.
        let earlier_pairs = turn * (units / 2) + member / 2;
        let used = earlier_pairs * 4;
        let word = used / 16;
        let even_code = half * 16 + used % 16;
        return word * 32 + (even_code + member % 2 * 14) % 32;
    }
    let used = (turn * units + member) * bits;
    let word = used / 16;
    word * 32 + half * 16 + used % 16
}

/// Whether SMLAD meets this member's codes at the top of a halfword, where it reads a sign.
const fn is_signed_for_dsp(bits: usize, units: usize, member: usize) -> bool {
    match bits {
        8 => member % 2 == 1,
        4 => member % 4 == 3,
        _ => units >= 4 && member % 2 == 1,
    }
}

/// A vector has a byte for each feature, which holds the codes of as many units as fit.
const fn helium_bit(bits: usize, member: usize, feature: usize, tile_features: usize) -> usize {
    let vector = member * bits / 8;
    let in_byte = member * bits % 8;
    (vector * tile_features + feature) * 8 + in_byte
}
