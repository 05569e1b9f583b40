//! Finds the classes that are short gestures with rest between them.
//!
//! A machine hums between two knocks, and sitting is quiet between two twitches. So quiet windows
//! are rest only if another class has the very same ones, which no model could tell from them.

use crate::base::statistics::{median, moments};
use crate::base::thinning::thinned;
use crate::data::apply::rest::{Activity, channel};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::schema::short_hash;
use crate::data::set::windows::Windows;

/// Fewer movements in a recording may be knocks.
const FEWEST_GESTURES: usize = 3;
/// Two variances within this factor are alike.
const ALIKE: f64 = 2.0;
/// Hums of two pitches differ by more than this in their autocorrelation, and noises by less.
const OTHER_PITCH: f64 = 0.5;

/// One channel of a class's quiet windows, as medians over them.
struct Profile {
    mean: f64,
    variance: f64,
    /// The variance of the steps from one reading to the next.
    roughness: f64,
    /// The autocorrelation at each lag.
    tone: Vec<f64>,
    /// The variance of the liveliest windows.
    movement: f64,
}

/// The hash of each class that keeps all its windows, unless all do.
pub(crate) fn steady_classes(data: &Dataset, rules: &Rules) -> Option<Vec<[u8; 2]>> {
    let Samples::Signals(windows) = &data.samples else { return None };
    let is_background = |class: usize| rules.options.timing.is_background(&data.classes[class]);
    let classes = Vec::from_iter(0..Some(data.classes.len()).filter(|&count| count > 1)?);
    let all = Activity::of(windows, &data.labels);
    let members =
        |class: usize| all.iter().filter(move |stretch| data.labels[stretch.first] == class);
    let mostly_has = |class: usize, fewest: usize| {
        let fits = |it: &&Activity| it.has_rest() && movements(it) >= fewest;
        2 * members(class).filter(fits).count() > members(class).count()
    };
    classes.iter().find(|&&class| mostly_has(class, 1))?;
    let profiles = Vec::from_iter(classes.iter().map(|&class| profile(windows, members(class))));
    // Where the user has recorded rest as a class, one gesture is evidence enough.
    let is_gesture = |class: usize| {
        classes.iter().any(|&other| {
            other != class
                && are_alike(&profiles[class], &profiles[other])
                && mostly_has(class, if is_background(other) { 1 } else { FEWEST_GESTURES })
        })
    };
    let named = classes.iter().filter(|&&class| !is_background(class));
    let steady = Vec::from_iter(named.clone().filter(|&&class| !is_gesture(class)));
    (steady.len() < named.count())
        .then(|| steady.iter().map(|&&it| short_hash(0, &data.classes[it])).collect())
}

fn movements(stretch: &Activity) -> usize {
    let length = stretch.energies.len();
    let starts = |&at: &usize| !stretch.is_quiet(at) && (at == 0 || stretch.is_quiet(at - 1));
    match (0..length).filter(starts).count() {
        // Somebody started and stopped the recorder.
        2 if !stretch.is_quiet(0) && !stretch.is_quiet(length - 1) => 0,
        count => count,
    }
}

/// The autocorrelation at a lag, which is 0 for a constant.
fn likeness(values: &[f64], lag: usize) -> f64 {
    let (mean, variance) = moments(values.iter().copied());
    let products = values.iter().zip(&values[lag..]).map(|(a, b)| (a - mean) * (b - mean));
    products.sum::<f64>() / (values.len() as f64 * variance).max(f64::MIN_POSITIVE)
}

fn profile<'a>(
    windows: &Windows<f32>,
    stretches: impl Iterator<Item = &'a Activity>,
) -> Vec<Profile> {
    let (mut quiet, mut lively) = (Vec::new(), Vec::new());
    for stretch in stretches {
        let has_rest = stretch.has_rest();
        for (at, &energy) in stretch.energies.iter().enumerate() {
            quiet.extend((!has_rest || stretch.is_quiet(at)).then_some(stretch.first + at));
            lively.extend((energy == stretch.peak).then_some(stretch.first + at));
        }
    }
    let of_channel = |it: usize| {
        let values = |at: &usize| channel(windows, *at, it);
        let steps = |at: &usize| values(at).zip(values(at).skip(1)).map(|(from, to)| to - from);
        let [mean, variance, roughness, movement] = [
            median(quiet.iter().map(|at| moments(values(at)).0)),
            median(quiet.iter().map(|at| moments(values(at)).1)),
            median(quiet.iter().map(|at| moments(steps(at)).1)),
            median(lively.iter().map(|at| moments(values(at)).1)),
        ]
        .map(Option::unwrap_or_default);
        let some = Vec::from_iter(
            thinned(&quiet, 25).iter().map(|at| Vec::from_iter(values(at).take(512))),
        );
        let at_lag = |lag| median(some.iter().map(|it| likeness(it, lag))).unwrap_or_default();
        let tone = (1..=windows.cut.window.min(256) / 2).map(at_lag).collect();
        Profile { mean, variance, roughness, tone, movement }
    };
    (0..windows.cut.channels).map(of_channel).collect()
}

/// The same level, roughness and hum in every channel, and poses closer than a gesture moves.
fn are_alike(own: &[Profile], other: &[Profile]) -> bool {
    let is_near = |a: f64, b: f64| a.max(b) <= ALIKE * a.min(b);
    let is_alike = |(a, b): (&Profile, &Profile)| {
        is_near(a.variance, b.variance)
            && is_near(a.roughness, b.roughness)
            && a.tone.iter().zip(&b.tone).all(|(a, b)| (a - b).abs() < OTHER_PITCH)
    };
    let apart: f64 = own.iter().zip(other).map(|(a, b)| (a.mean - b.mean).powi(2)).sum();
    own.iter().zip(other).all(is_alike) && apart <= own.iter().map(|it| it.movement).sum()
}
