//! A model's novelty, checked and borrowed.

use crate::arch::operands::dense::{Activation, Dense};
use crate::arch::operands::order::{Order, Shape};
use crate::dsp::workspace::words_for;
use crate::error::{LoadError, require};
use crate::format::fields::Fields;
use crate::format::reader::Reader;
use crate::novelty::head::Head;

/// The most features of a model that has modes. With more, a sum of squares could overflow.
pub const MAX_NOVELTY_FEATURES: usize = 2048;
/// The directions of a mode: one group of the tuned kernels.
pub const DIRECTIONS: usize = 8;
/// The bits in a code of a direction.
pub const DIRECTION_BITS: usize = 4;

/// What novelty is made from. Each form links only its own code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The model has none.
    None,
    /// The margin alone.
    Margin,
    /// The margin, and the distance from the best class.
    Classes,
    /// The distance from the nearest mode of normal data.
    Normal,
}

/// Some modes' tables.
#[derive(Clone, Copy, Debug)]
pub struct Modes<'a> {
    /// For each, the floor under a feature's square (u16) and the offset of its level (i16).
    pub heads: &'a [[u8; 4]],
    /// Each mode's scales, and then its centre.
    pub vectors: &'a [u8],
}

impl Modes<'_> {
    pub(crate) const NONE: Self = Self { heads: &[], vectors: &[] };
}

/// How a model finds novelty.
#[derive(Clone, Copy, Debug)]
pub struct Novelty<'a> {
    /// What it is made from.
    pub form: Form,
    /// The weights and the sizes.
    pub head: Head,
    /// Each set of directions: a word for each direction, and then their codes.
    pub directions: &'a [u8],
    /// The modes in the file.
    pub modes: Modes<'a>,
    /// Those that a learner has added.
    pub learned: Modes<'a>,
    /// A byte for each class, which is 1 if a learner was shown that class. May be empty.
    pub taught: &'a [u8],
    /// The length of the field.
    pub(crate) bytes: usize,
    pub(crate) features: usize,
    pub(crate) order: Order,
}

impl<'a> Novelty<'a> {
    /// Checks the field `novelty` of a model with this many features.
    pub const fn check(fields: &Fields<'a>, features: usize) -> Result<Self, LoadError> {
        const INVALID: LoadError = LoadError::Invalid { field: "novelty" };
        let Some(order) = Order::from_code(fields.order) else {
            return Err(LoadError::Invalid { field: "order" });
        };
        let is_absent = fields.novelty.is_empty();
        let Some((head, tables)) = Head::read(if is_absent { &[0; 12] } else { fields.novelty })
        else {
            return Err(INVALID);
        };
        let (modes, sets) = (head.modes as usize, head.directions as usize);
        require!(modes == 0 || features <= MAX_NOVELTY_FEATURES, "novelty");
        let (form, is_valid) = match (head.is_normal, modes) {
            (true, _) => (Form::Normal, modes >= 1 && sets <= modes),
            (false, 0) => (if is_absent { Form::None } else { Form::Margin }, sets == 0),
            (false, _) => (Form::Classes, modes <= fields.classes as usize && sets <= 1),
        };
        let mut tables = Reader::new(tables);
        let (true, Some(directions), Some(heads), Some(vectors)) = (
            is_valid,
            tables.take(sets * set_bytes(features)),
            tables.take(4 * modes),
            tables.take(2 * modes * features),
        ) else {
            return Err(INVALID);
        };
        let modes = Modes { heads: heads.as_chunks().0, vectors };
        let (learned, taught, bytes) = (Modes::NONE, tables.rest(), fields.novelty.len());
        Ok(Self { form, head, directions, modes, learned, taught, bytes, features, order })
    }

    /// The words in which a sample's residuals are kept.
    pub const fn residual_words(&self) -> usize {
        if self.head.modes == 0 { 0 } else { words_for(self.features) }
    }

    /// The set of directions with this number, if there is one.
    #[inline(always)]
    pub(crate) const fn set(&self, number: usize) -> Option<Dense<'a>> {
        let shape = direction_shape(self.features);
        let mut sets = Reader::new(self.directions);
        let (Some(_), Some(words), Some(codes)) = (
            sets.take(number.wrapping_mul(set_bytes(self.features))),
            sets.take(4 * DIRECTIONS),
            sets.take(shape.bytes()),
        ) else {
            return None;
        };
        let unused = Activation { sum_shift: 0, scale_shift: 0, table: None };
        Dense::new(shape, self.order, words, codes, unused)
    }

    /// Whether a learner was shown samples of `class`, which its centre knows nothing of.
    #[inline(always)]
    pub fn is_taught(&self, class: usize) -> bool {
        self.taught.get(class).is_some_and(|&flag| flag != 0)
    }
}

/// The features are filled up to whole words, which every tuned kernel takes with no remainder.
const fn direction_shape(features: usize) -> Shape {
    Shape { features: 4 * words_for(features), units: DIRECTIONS, bits: DIRECTION_BITS }
}

/// The bytes of one set of directions.
pub const fn set_bytes(features: usize) -> usize {
    4 * DIRECTIONS + direction_shape(features).bytes()
}
