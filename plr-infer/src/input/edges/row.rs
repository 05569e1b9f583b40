//! The edge front end's inner loop, which pools one row's gradients into two rows of cells.

/// A direction's sums in a cell and in the cell below it: the low and high word of
/// `upper + (lower << LOWER_SHIFT)`. Each is below 2²⁴.
pub(super) type Sums = [u32; 2];

/// The DSP cores add to both sums with one long multiplication, whose factors have 32 bits.
const LOWER_SHIFT: u32 = if cfg!(kernel = "dsp") { 24 } else { 32 };

/// Returns the upper sum, and moves the lower one into its place.
#[inline(always)]
pub(super) fn take_upper(sums: &mut Sums) -> u32 {
    let both = u64::from(sums[0]) | u64::from(sums[1]) << 32;
    *sums = [(both >> LOWER_SHIFT) as u32, 0];
    (both & ((1 << LOWER_SHIFT) - 1)) as u32
}

/// One row of the picture with its neighbours, and what it is pooled into.
pub(super) struct Row<'a> {
    /// The row above, which the row below overwrites. It has a spare byte at each end.
    pub above: &'a mut [u8],
    /// The row itself, with its border pixel repeated at each end.
    pub middle: &'a [u8],
    pub below: &'a [u8],
    /// What [`columns::list`](super::columns::list) made.
    pub columns: &'a [u32],
    /// By cell, then by direction.
    pub sums: &'a mut [Sums],
    /// The row's weight in the upper and in the lower row of cells.
    pub weights: [u32; 2],
}

impl Row<'_> {
    /// Splits each gradient between its nearest axis and its nearest diagonal.
    #[cfg(not(kernel))]
    pub fn pool<const DIRECTIONS: usize>(self) {
        let above = self.above.get_mut(1..).unwrap_or_default();
        let sideways = self.middle.iter().zip(self.middle.get(2..).unwrap_or_default());
        let mut pixels = sideways.zip(above.iter_mut().zip(self.below));
        let mut columns = self.columns.iter();
        let mut packed = [0_u32; DIRECTIONS];
        for sums in self.sums.as_chunks_mut::<DIRECTIONS>().0 {
            let count = columns.next().map_or(0, |&count| count as usize);
            for (&weights, ((&left, &right), (up, &down))) in
                columns.by_ref().take(count).zip(&mut pixels)
            {
                let up = core::mem::replace(up, down);
                let (run, rise) = (u32::from(right.abs_diff(left)), u32::from(down.abs_diff(up)));
                let (leftwards, upwards) = (usize::from(right < left), usize::from(down < up));
                // Directions count from "brighter to the right" through "brighter below".
                let axis =
                    core::hint::select_unpredictable(run >= rise, 4 * leftwards, 2 + 4 * upwards);
                let diagonal = 1 + 2 * (leftwards ^ upwards) + 4 * upwards;
                packed[axis % DIRECTIONS] += run.abs_diff(rise) * weights;
                packed[diagonal % DIRECTIONS] += run.min(rise) * weights;
            }
            for (sums, packed) in sums.iter_mut().zip(&mut packed) {
                let across = u64::from(*packed & 0xFFFF);
                let added =
                    across * (u64::from(self.weights[0]) | u64::from(self.weights[1]) << 32);
                *sums = [sums[0] + added as u32, sums[1] + (added >> 32) as u32];
                *packed >>= 16;
            }
        }
    }

    /// The same in assembly. The slices must be those that `Edges` makes for one picture.
    #[cfg(kernel)]
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn pool<const DIRECTIONS: usize>(self) {
        unsafe extern "C" {
            fn plr_infer_pool_row_4(_: *const u8, _: *mut u8, _: *const u8, _: &Pooling);
            fn plr_infer_pool_row_8(_: *const u8, _: *mut u8, _: *const u8, _: &Pooling);
        }
        let pool = if DIRECTIONS == 4 { plr_infer_pool_row_4 } else { plr_infer_pool_row_8 };
        let Self { above, middle, below, columns, sums, weights } = self;
        let (width, columns) = (middle.len().saturating_sub(2), columns.as_ptr_range());
        let pooling = Pooling {
            columns: columns.start,
            #[cfg(not(kernel = "mve"))]
            cells_end: columns.end.cast(),
            #[cfg(kernel = "mve")]
            cells_end: columns.start.cast::<u8>().wrapping_add(sums.len() / DIRECTIONS * 2),
            sums: sums.as_mut_ptr(),
            weights,
            #[cfg(kernel = "mve")]
            width,
        };
        if below.len() >= width {
            // SAFETY: `Edges::new` sized the buffers for the columns that it listed, of which
            // there is at least one, and the row below is long enough.
            unsafe { pool(below.as_ptr(), above.as_mut_ptr().add(1), middle.as_ptr(), &pooling) };
        }
    }
}

/// The assembly's last argument.
#[cfg(kernel)]
#[repr(C)]
struct Pooling {
    columns: *const u32,
    sums: *mut Sums,
    weights: [u32; 2],
    /// Where the table's entries for the cells end.
    cells_end: *const u8,
    #[cfg(kernel = "mve")]
    width: usize,
}
