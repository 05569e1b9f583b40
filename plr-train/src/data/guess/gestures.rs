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
/// The autocorrelation of a hum passes this, first below zero and then above.
const PERIODIC: f64 = 0.5;

/// For each channel: the mean and the variance of a class's quiet windows, the variance of their
/// steps, and the variance of its liveliest windows.
type Profile = Vec<[f64; 4]>;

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
        !hums(windows, members(class))
            && classes.iter().any(|&other| {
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

/// Whether most quiet windows swing to and fro, as a machine does and rest does not.
fn hums<'a>(windows: &Windows<f32>, stretches: impl Iterator<Item = &'a Activity>) -> bool {
    let quiet = stretches.flat_map(|stretch| {
        (0..stretch.energies.len()).filter(|&at| stretch.is_quiet(at)).map(|at| stretch.first + at)
    });
    let swings = |values: Vec<f64>| {
        let (mean, variance) = moments(values.iter().copied());
        let likeness = |lag: usize| {
            let products = values.iter().zip(&values[lag..]).map(|(a, b)| (a - mean) * (b - mean));
            products.sum::<f64>() / (values.len() - lag) as f64 / variance
        };
        let mut lags = (1..=values.len().min(512) / 2).map(likeness);
        lags.any(|it| it < -PERIODIC) && lags.any(|it| it > PERIODIC)
    };
    let some = thinned(&Vec::from_iter(quiet), 50);
    (0..windows.cut.channels).any(|it| {
        let swinging = some.iter().filter(|&&at| swings(channel(windows, at, it).collect()));
        2 * swinging.count() > some.len()
    })
}

fn profile<'a>(windows: &Windows<f32>, stretches: impl Iterator<Item = &'a Activity>) -> Profile {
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
        [
            median(quiet.iter().map(|at| moments(values(at)).0)),
            median(quiet.iter().map(|at| moments(values(at)).1)),
            median(quiet.iter().map(|at| moments(steps(at)).1)),
            median(lively.iter().map(|at| moments(values(at)).1)),
        ]
        .map(Option::unwrap_or_default)
    };
    (0..windows.cut.channels).map(of_channel).collect()
}

/// The same level and roughness in every channel, and poses closer than a gesture moves.
fn are_alike(own: &Profile, other: &Profile) -> bool {
    let is_near = |a: f64, b: f64| a.max(b) <= ALIKE * a.min(b);
    let pairs = || own.iter().zip(other);
    let apart: f64 = pairs().map(|(a, b)| (a[0] - b[0]).powi(2)).sum();
    pairs().all(|(a, b)| is_near(a[1], b[1]) && is_near(a[2], b[2]))
        && apart <= own.iter().map(|it| it[3]).sum()
}
