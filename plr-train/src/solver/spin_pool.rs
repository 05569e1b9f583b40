//! Shares out many short rounds of work among threads that stay awake between them.
//!
//! A step of Adam is about as short as waking a thread, and rayon's workers fall asleep between
//! steps. Here each part also stays with one thread, and so in one cache.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// A waiting thread looks this often before it offers its core to others.
const SPINS: usize = 200;

/// The thread that leads does every part that no helper has begun, so it needs none to turn up.
pub(super) struct SpinPool<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    /// The rounds that have been started.
    started: AtomicUsize,
    /// The rounds in which each part has been begun.
    begun: Vec<AtomicUsize>,
    /// The parts that have ended, over all rounds.
    ended: AtomicUsize,
    is_dismissed: AtomicBool,
}

/// Runs its closure when dropped, so that a panic leaves no thread waiting.
struct Finally<F: Fn()>(F);

impl<F: Fn()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl SpinPool<'_> {
    /// Gives `lead` a pool whose every round calls `work` with each number below `parts`.
    /// `lead` must not wait for rayon, which might hand it a helper's job.
    pub fn gather(parts: usize, work: &(dyn Fn(usize) + Sync), lead: impl FnOnce(&SpinPool<'_>)) {
        let pool = &SpinPool {
            work,
            started: AtomicUsize::new(0),
            begun: (0..parts).map(|_| AtomicUsize::new(0)).collect(),
            ended: AtomicUsize::new(0),
            is_dismissed: AtomicBool::new(false),
        };
        let threads = parts.min(rayon::current_num_threads());
        rayon::in_place_scope(|scope| {
            let _dismissal = Finally(|| pool.is_dismissed.store(true, Release));
            for helper in 1..threads {
                scope.spawn(move |_| pool.help(helper * parts / threads));
            }
            lead(pool);
        });
    }

    /// Does each part once, and returns when all have ended.
    pub fn round(&self) {
        let round = self.started.fetch_add(1, AcqRel) + 1;
        self.take_parts(round, 0);
        wait_until(|| self.ended.load(Acquire) == round * self.begun.len());
    }

    fn help(&self, first: usize) {
        let mut round = 0;
        while !self.is_dismissed.load(Acquire) {
            self.take_parts(round, first);
            wait_until(|| self.started.load(Acquire) > round || self.is_dismissed.load(Acquire));
            round = self.started.load(Acquire);
        }
    }

    fn take_parts(&self, round: usize, first: usize) {
        for part in (first..self.begun.len()).chain(0..first) {
            if self.begun[part].fetch_max(round, AcqRel) < round {
                let _end = Finally(|| _ = self.ended.fetch_add(1, AcqRel));
                (self.work)(part);
            }
        }
    }
}

fn wait_until(is_ready: impl Fn() -> bool) {
    let mut spins = 0;
    while !is_ready() {
        spins += 1;
        if spins < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_does_each_part_once_at_any_thread_count() {
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let counts = [(); 4].map(|()| AtomicUsize::new(0));
            let work = |part: usize| _ = counts[part].fetch_add(1, AcqRel);
            pool.install(|| {
                SpinPool::gather(counts.len(), &work, |pool| {
                    for round in 1..=500 {
                        pool.round();
                        assert!(counts.iter().all(|count| count.load(Acquire) == round));
                    }
                });
            });
        }
    }

    #[test]
    #[should_panic(expected = "part 1")]
    fn a_panic_in_a_part_is_passed_on() {
        let work = |part: usize| assert!(part != 1, "part 1");
        SpinPool::gather(2, &work, |pool| (0..100).for_each(|_| pool.round()));
    }
}
