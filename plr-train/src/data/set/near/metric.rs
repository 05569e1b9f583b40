//! How far apart two samples are.

/// A few values for each sample, which lie close together for near copies.
pub(super) struct Sketches {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Sketches {
    pub fn of(&self, sample: usize) -> &[f32] {
        &self.values[sample * self.width..][..self.width]
    }
}

/// A squared distance that is 0 for equal samples, and about 1 for unrelated ones.
pub(super) trait Metric: Sync {
    fn sketches(&self) -> Sketches;

    /// What measures the distance from `sample` to any other.
    fn from(&self, sample: usize) -> Box<dyn FnMut(usize) -> f32 + '_>;

    /// The directions in which samples can differ. With few, wide gaps often occur by chance.
    fn dimension(&self) -> usize;

    /// How much nearer than all others the members of a large cluster must be to count as copies,
    /// and not as one of the forms that a class takes.
    fn large_cluster_ratio(&self) -> f32;
}
