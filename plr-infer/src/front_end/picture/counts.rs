//! Counts of colours and of small patterns, which hardly depend on where a subject lies or how it
//! is turned. A pixel in the middle of the picture counts most. The patterns of the rim are also
//! counted on their own, as it holds the background of some subjects and the rest of others.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque, opaque_slice, opaque_view};
use crate::arch::loops::Loops;
use crate::arch::portable::roots::root;
use crate::dsp::workspace::{Workspace, words_for};
use crate::format::picture::{COLOUR_COUNTS, PATTERN_COUNTS};
use crate::front_end::parts::{self, Parts};
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::pixel_format::luma;
use crate::front_end::picture::size::Size;

/// Patterns are counted in the picture, in its rim, and in the picture at half its size.
const PATTERNS: usize = PATTERN_COUNTS / 3;
/// Where the steps of red − green and of red + green − 2 blue start, in 256ths of the brightness.
const RED_STEPS: [u32; 3] = [8, 20, 44];
const YELLOW_STEPS: [u32; 3] = [14, 34, 72];
/// It is added to the brightness, so that the noise of dark pixels has no strong colour.
const DARK: u32 = 48;
/// The total differences from a pixel's neighbours at which a pattern gets the next strength.
const STRENGTHS: [u32; 3] = [16, 56, 180];

/// The kind of each ring of eight neighbours, with a bit for each brighter one: how many those are
/// if they lie in one run, and else 9.
static KINDS: [u8; 256] = {
    let (mut kinds, mut at) = ([0; 256], 0);
    while at < 256 {
        let ring = at as u8;
        let changes = (ring ^ ring.rotate_left(1)).count_ones();
        kinds[at] = if changes <= 2 { ring.count_ones() as u8 } else { 9 };
        at += 1;
    }
    kinds
};

pub(super) struct Counts<'w> {
    /// A halfword for each count. Then a word for each column at both sizes, whose bytes are the
    /// column's last grey values, with the newest lowest.
    memory: &'w mut [u32],
    received: usize,
}

impl<'w> Counts<'w> {
    #[inline(always)]
    pub const fn words(layout: &Layout) -> usize {
        let width = if layout.extension.counts_patterns() { layout.resized.width } else { 0 };
        words_for(2 * layout.extension.count_features()) + width + width / 2
    }

    #[inline(always)]
    pub fn new(layout: &Layout, work: &mut Workspace<'w>) -> Self {
        Self { memory: work.zeros(Self::words(layout)), received: 0 }
    }

    /// The counts of colours, those of patterns, and the columns.
    #[inline(always)]
    fn split(&mut self, layout: &Layout) -> (&mut [u16], &mut [u16], &mut [u32]) {
        let words = words_for(2 * layout.extension.count_features());
        let (counts, columns) = self.memory.split_at_mut_checked(words).or_bug();
        let counts: &mut [u16] = bytemuck::try_cast_slice_mut(counts).or_bug();
        let colours = if layout.extension.counts_colours() { COLOUR_COUNTS } else { 0 };
        let (colours, patterns) = counts.split_at_mut_checked(colours).or_bug();
        (colours, patterns, columns)
    }

    /// Takes the picture's next row.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, layout: &Layout, row: &[u8]) {
        let (y, Size { width, height }) = (self.received, layout.resized);
        let shift = weight_shift(layout.resized);
        self.received += 1;
        let (colours, patterns, columns) = self.split(layout);
        if PARTS & parts::COLOUR_COUNTS != 0
            && let Ok(counts) = colours.try_into()
        {
            let pixels = row.as_chunks().0.get(..width).or_bug();
            count_colours(pixels, tent(y, height), shift, counts);
        }
        if PARTS & parts::PATTERNS == 0 {
            return;
        }
        let Some((full_counts, half_counts)) = patterns.split_at_mut_checked(2 * PATTERNS) else {
            return;
        };
        let (full, half) = columns.split_at_mut_checked(width).or_bug();
        if PARTS & parts::COLOUR != 0 && layout.channels == 3 {
            move_down(full, row.as_chunks().0.iter().map(|&pixel| luma(pixel)));
        } else {
            move_down(full, row.iter().copied());
        }
        if y >= 2 {
            let rim = width.div_ceil(2) * height.div_ceil(2) / 4;
            count_patterns(full, tent(y - 1, height), shift, rim as u32, full_counts);
        }
        if y % 2 == 1 {
            let newest_two = |column: u32| (column & 255) + (column >> 8 & 255);
            let mean = |&[left, right]: &[u32; 2]| (newest_two(left) + newest_two(right) + 2) >> 2;
            move_down(half, full.as_chunks().0.iter().map(|pair| mean(pair) as u8));
            if y / 2 >= 2 {
                count_patterns(half, 4 * tent(y / 2 - 1, height / 2), shift, 0, half_counts);
            }
        }
    }

    /// Writes the features, after the last row.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, layout: &Layout, mut features: &mut [u8]) {
        let [colour_gain, pattern_gain] = layout.extension.count_gains;
        let (colours, patterns, _) = self.split(layout);
        if PARTS & parts::COLOUR_COUNTS != 0 {
            write_shares(colours, colour_gain, features.split_off_mut(..colours.len()).or_bug());
        }
        if PARTS & parts::PATTERNS != 0 {
            for (group, counts) in patterns.as_chunks::<PATTERNS>().0.iter().enumerate() {
                // At half size the pixels are few, so chance has more say in their counts.
                let gain = pattern_gain >> (group / 2);
                write_shares(counts, gain, features.split_off_mut(..counts.len()).or_bug());
                keep_rolled();
            }
        }
    }
}

/// 1 at both ends of a side, and rising by 1 towards its middle.
#[inline(always)]
fn tent(at: usize, side: usize) -> u32 {
    (at + 1).min(side.wrapping_sub(at)) as u32
}

/// A pixel weighs 1, plus its tents' product shifted by this. So all together fit a halfword.
#[inline(always)]
fn weight_shift(size: Size) -> u32 {
    let tents = |side: usize| (side + 1) * (side + 1) / 4;
    let (mut total, mut shift) = (tents(size.width) * tents(size.height), 0);
    while total >= 1 << 15 {
        (total, shift) = (total >> 1, shift + 1);
    }
    shift
}

#[inline(always)]
fn add(count: Option<&mut u16>, tents: u32, shift: u32) {
    if let Some(count) = count {
        *count = count.wrapping_add(tents.wrapping_shr(shift) as u16 + 1);
    }
    keep_rolled();
}

#[inline(never)]
fn count_colours(pixels: &[[u8; 3]], down: u32, shift: u32, counts: &mut [u16; COLOUR_COUNTS]) {
    let pixels = opaque_view(pixels);
    for (x, &[red, green, blue]) in pixels.iter().enumerate() {
        let (red, green, blue) = (i32::from(red), i32::from(green), i32::from(blue));
        let sum = (red + green + blue) as u32;
        let hue = 8 * step(red - green, sum + DARK, RED_STEPS)
            + step(red + green - 2 * blue, sum + DARK, YELLOW_STEPS);
        let count = counts.get_mut(3 * hue + (sum >> 8) as usize);
        add(count, down * tent(x, pixels.len()), shift);
    }
}

/// 0 to 3 for a difference below zero, and 4 to 7 for any other. It needs no division.
#[inline(always)]
fn step(difference: i32, brightness: u32, starts: [u32; 3]) -> usize {
    let steps = reached(difference.unsigned_abs() << 8, starts, brightness);
    if difference < 0 { 3 - steps } else { 4 + steps }
}

/// How many of three rising limits `value` reaches, if they are multiples of `unit`.
#[inline(always)]
fn reached(value: u32, [low, middle, high]: [u32; 3], unit: u32) -> usize {
    match value >= middle * unit {
        true => 2 + usize::from(value >= high * unit),
        false => usize::from(value >= low * unit),
    }
}

#[inline(always)]
fn move_down(columns: &mut [u32], row: impl Iterator<Item = u8>) {
    for (column, value) in opaque_slice(columns).iter_mut().zip(row) {
        *column = *column << 8 | u32::from(value);
        keep_rolled();
    }
}

/// Counts the pixels of the row before the newest, apart from its two ends. Those whose tents'
/// product is at most `rim` are counted again, in the second group of `counts`.
#[inline(never)]
fn count_patterns(columns: &[u32], down: u32, shift: u32, rim: u32, counts: &mut [u16]) {
    let columns = opaque_view(columns);
    for (x, &[left, middle, right]) in columns.array_windows().enumerate() {
        let centre = (middle >> 8 & 255) as i32;
        let (mut ring, mut strength) = (0, 0);
        // Written out, because opt-level s unrolls no loop.
        macro_rules! compare {
            ($($neighbour:expr),*) => {$(
                let difference = centre - ($neighbour & 255) as i32;
                ring = ring << 1 | difference as u32 >> 31;
                strength += difference.unsigned_abs();
            )*};
        }
        compare!(left, left >> 8, left >> 16, middle >> 16, right >> 16, right >> 8, right, middle);
        let pattern =
            4 * usize::from(KINDS[usize::from(ring as u8)]) + reached(strength, STRENGTHS, 1);
        let tents = down * tent(x + 1, columns.len());
        if tents <= rim {
            add(counts.get_mut(PATTERNS + pattern), 0, 0);
        }
        add(counts.get_mut(pattern), tents, shift);
    }
}

/// Writes √(16 · `gain` · each count's share).
#[inline(never)]
fn write_shares(counts: &[u16], gain: u16, features: &mut [u8]) {
    let counts = opaque_view(counts);
    let mut total = opaque(0) as u32;
    for &count in counts {
        total += u32::from(count);
        keep_rolled();
    }
    let factor = Native::quotient(u32::from(gain) << 12, total.max(1));
    for (feature, &count) in features.iter_mut().zip(counts) {
        *feature = root((u32::from(count) * factor) >> 8);
        keep_rolled();
    }
}
