//! How far apart two samples are.

/// A few values for each sample, which lie close together for near copies.
pub(crate) struct Sketches {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Sketches {
    pub fn of(&self, sample: usize) -> &[f32] {
        &self.values[sample * self.width..][..self.width]
    }
}

/// A squared distance that is 0 for equal samples, and about 1 for unrelated ones.
pub(crate) trait Metric: Sync {
    fn sketches(&self) -> Sketches;

    /// What measures the distance from `sample` to any other.
    fn from(&self, sample: usize) -> Box<dyn FnMut(usize) -> f32 + '_>;

    /// The directions in which samples can differ. With few, wide gaps often occur by chance.
    fn dimension(&self) -> usize;

    /// How much nearer than all others the members of a large cluster must be to count as copies,
    /// and not as one of the forms that a class takes.
    fn large_cluster_ratio(&self) -> f32;
}

/// Keeps eight sums side by side, as the compiler may not reorder one.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a, a_rest) = a.as_chunks::<8>();
    let (b, b_rest) = b.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[4] + (sums[1] + sums[5])) + (sums[2] + sums[6] + (sums[3] + sums[7])) + rest
}
