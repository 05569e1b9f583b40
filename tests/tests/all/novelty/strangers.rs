//! A classifier's novelty: its threshold, its forms, and what it costs.

use plr_tests::samples::{pixels_of, settings, table, train};
use plr_train::data::Dataset;
use plr_train::device::Core;
use plr_train::unstable::{NoveltyForm, Shape};
use plr_train::{Settings, Trainer, Verdict};

use super::{gauss, machine, rows, share_of, unknown};

/// The digits below 7, and the others.
pub(super) fn digits_and_strangers() -> (Dataset, Dataset) {
    let all = plr_train::example::digits();
    let part = |is_familiar: bool| {
        let chosen: Vec<usize> =
            (0..all.len()).filter(|&at| (all.labels()[at] < 7) == is_familiar).collect();
        let labels: Vec<String> = chosen.iter().map(|&at| all.labels()[at].to_string()).collect();
        let shape = Shape { width: 8, height: 8, channels: 1 };
        Dataset::from_pictures(shape, pixels_of(&all.subset(&chosen)).to_vec(), &labels).unwrap()
    };
    (part(true), part(false))
}

fn quickly(change: impl FnOnce(&mut Settings)) -> Settings {
    settings(|s| {
        (s.hidden, s.iterations) = (Some(16), Some(4));
        change(s);
    })
}

fn speeds(count: usize) -> Dataset {
    table(count, 3, machine)
}

#[test]
fn other_digits_are_seldom_answered() {
    let (familiar, strangers) = digits_and_strangers();
    let with = settings(|s| s.iterations = Some(8));
    let trained = train(&familiar, &with);
    assert_eq!(trained.model.summary().novelty, "directions");
    assert!(trained.test.unwrap().evaluation.share_of(Verdict::Class) > 0.92);
    let answered = share_of(Verdict::Class, &trained.model, &strangers);
    assert!(answered < 0.25, "{answered}");
}

#[test]
fn the_rate_holds_on_new_data() {
    let later = rows(6000, 9, |at, rng| machine(at % 3, rng));
    for (rate, range) in [(None, 0.01..0.045), (Some(0.1), 0.06..0.13), (Some(0.005), 0.0..0.012)] {
        let with = quickly(|s| {
            (s.unknown_rate, s.novelty, s.holdout) = (rate, Some(NoveltyForm::Directions), 0.0)
        });
        let share = unknown(&train(&speeds(1500), &with).model, &later);
        assert!(range.contains(&share), "{rate:?}: {share}");
    }
}

#[test]
fn a_new_combination_of_usual_values_is_unknown() {
    let mixed = rows(300, 3, |_, rng| {
        (0..8).map(|at| 10.0 * (1 + at % 3) as f32 + 4.0 * gauss(rng)).collect()
    });
    let data = speeds(600);
    let model = |form| train(&data, &quickly(|s| s.novelty = Some(form))).model;
    let [margin, directions] =
        [NoveltyForm::Margin, NoveltyForm::Directions].map(|form| unknown(&model(form), &mixed));
    assert!(margin < 0.6 && directions > 0.9, "{margin}, {directions}");
}

#[test]
fn a_small_budget_gets_a_cheaper_form_and_no_unknown_gets_none() {
    let (data, _) = digits_and_strangers();
    let model = |change: &dyn Fn(&mut Settings)| {
        let with = settings(|s| {
            (s.iterations, s.grid, s.hidden, s.bits) = (Some(1), Some((4, 4)), Some(96), Some(8));
            change(s);
        });
        train(&data.subset(&(0..140).collect::<Vec<_>>()), &with).model
    };
    let (with, without) = (model(&|_| ()), model(&|s| s.unknown = false));
    assert_eq!([&with, &without].map(|model| model.summary().novelty), ["directions", "none"]);
    assert_eq!([&with, &without].map(|model| model.summary().version), [3, 1]);
    assert!(without.predict(&data).unwrap().iter().all(|answer| answer.novelty == 0));
    for &core in Core::ALL {
        assert!(4 * with.instructions(core) <= 5 * without.instructions(core), "{core}");
    }
    let small = model(&|s| (s.budget, s.hidden, s.bits) = (Some(1024), Some(12), Some(2)));
    assert!(small.summary().novelty == "margin" && small.bytes().len() <= 1024);
}

#[test]
fn too_few_samples_are_told_how_many_a_threshold_needs() {
    let data = speeds(30);
    let usual = quickly(|s| s.holdout = 0.0);
    let trained = train(&data, &usual);
    assert_eq!(trained.model.summary().novelty, "none");
    assert!(trained.warnings.iter().any(|warning| warning.contains("at least 33 samples")));
    let asked = quickly(|s| s.unknown_rate = Some(0.01));
    let message = Trainer::new(&data, &asked).run().unwrap_err().to_string();
    assert!(message.contains("at least 99 samples"), "{message}");
}
