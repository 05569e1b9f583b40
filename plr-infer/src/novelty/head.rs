//! The numbers at the start of a model's novelty.

/// The length of a [`Head`] that has the margin's weights alone.
const SHORT_BYTES: usize = 12;

/// The numbers that weigh a sample's distance and its margin, and the sizes of the tables after them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Head {
    /// The margin that counts as one of 256 steps.
    pub margin_step: u32,
    /// What is taken from the weighted sum, so that the threshold lies at 0.
    pub bias: i32,
    /// What a step of the margin takes from that sum.
    pub margin_weight: u16,
    /// What a 256th of a doubling of the distance adds to it.
    pub distance_weight: u16,
    /// What a learner needs, or 0. For a classifier, that is `margin_step` for a refitted D before
    /// it is rounded. For normal data, it is the highest mean square of a normal sample's residuals.
    pub learning: f32,
    /// The number of centres.
    pub modes: u16,
    /// Whether the model was trained on normal data alone, and has no classifier.
    pub is_normal: bool,
    /// The number of modes that have directions. A classifier's share one set, or have none.
    pub directions: u8,
}

impl Head {
    /// The length of one that tables follow.
    pub const BYTES: usize = 20;

    /// The head and the tables after it.
    pub const fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let Some((&[a, b, c, d, e, f, g, h, i, j, k, l], rest)) = bytes.split_first_chunk() else {
            return None;
        };
        let (sizes, tables) = match rest.split_first_chunk() {
            Some((sizes, tables)) => (*sizes, tables),
            None if rest.is_empty() => ([0; Self::BYTES - SHORT_BYTES], rest),
            None => return None,
        };
        let [m, n, o, p, low, high, is_normal @ (0 | 1), directions] = sizes else { return None };
        let head = Self {
            margin_step: u32::from_le_bytes([a, b, c, d]),
            bias: i32::from_le_bytes([e, f, g, h]),
            margin_weight: u16::from_le_bytes([i, j]),
            distance_weight: u16::from_le_bytes([k, l]),
            learning: f32::from_le_bytes([m, n, o, p]),
            modes: u16::from_le_bytes([low, high]),
            is_normal: is_normal == 1,
            directions,
        };
        Some((head, tables))
    }

    /// Appends the head and `tables`, filled up to a multiple of four.
    pub fn write(&self, tables: &[u8], out: &mut impl Extend<u8>) {
        out.extend(self.margin_step.to_le_bytes());
        out.extend(self.bias.to_le_bytes());
        out.extend(self.margin_weight.to_le_bytes());
        out.extend(self.distance_weight.to_le_bytes());
        if !tables.is_empty() || self.learning != 0.0 {
            out.extend(self.learning.to_le_bytes());
            out.extend(self.modes.to_le_bytes());
            out.extend([self.is_normal.into(), self.directions]);
            out.extend(tables.iter().copied());
            out.extend(core::iter::repeat_n(0, tables.len().wrapping_neg() % 4));
        }
    }

    /// The weighted sum. It is at least 0 for a stranger, and about 4,096 lower for a typical sample.
    #[inline(always)]
    pub const fn strangeness(&self, level: i32, margin_steps: u32) -> i32 {
        (level.wrapping_mul(self.distance_weight as i32))
            .wrapping_sub((margin_steps as i32).wrapping_mul(self.margin_weight as i32))
            .wrapping_sub(self.bias)
    }
}
