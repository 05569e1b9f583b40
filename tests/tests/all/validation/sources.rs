//! What comes from one source stays on one side: copies, slices, overlapping windows and people.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::fs;

use plr_train::data::{Dataset, Length, ReadOptions, read};
use plr_train::unstable::Cut;
use rand::Rng;
use rand::seq::SliceRandom;

use super::fixtures::*;

/// How a tool names the part `k` of source `s`.
type Naming = fn(usize, usize) -> String;

/// The sources that a split has on both sides, and those that it holds out.
fn parted(data: &Dataset, source: impl Fn(usize) -> usize) -> [usize; 2] {
    let (rest, held_out) = data.split(&(0..data.len()).collect::<Vec<_>>(), 0.2, 0);
    let [rest, held_out] =
        [rest, held_out].map(|side| side.into_iter().map(&source).collect::<HashSet<_>>());
    [rest.intersection(&held_out).count(), held_out.len()]
}

/// Writes each file into the folder of its class, reads them, and gives what [`parted`] does.
fn parted_files(files: &[(usize, String, Vec<u8>)], options: &ReadOptions) -> [usize; 2] {
    let folder = Folder::new();
    for (_, name, bytes) in files {
        let path = folder.path("set").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let data = read(&[folder.path("set")], options).unwrap().data;
    let source = |at| files.iter().find(|file| data.origin(at).contains(&file.1)).unwrap().0;
    parted(&data, source)
}

/// Twenty readings around the level that `seed` gives.
fn slice(seed: usize, part: usize) -> Vec<u8> {
    let level = normal(3, &mut rng(seed as u64));
    let mut chance = rng((1000 + 100 * seed + part) as u64);
    let row = |_| near(&level, 0.3, &mut chance).iter().map(|it| format!("{it:.3},")).collect();
    let rows: Vec<String> = (0..20).map(row).collect();
    format!("x,y,z\n{}\n", rows.join("\n")).into()
}

fn windows() -> ReadOptions {
    ReadOptions::default().window(Length::Readings(20)).rate(50.0)
}

/// Six slices of each of 20 sources, with the level of `seed`.
fn slices(name: Naming, seed: fn(usize, usize) -> usize) -> [usize; 2] {
    let file = |at: usize| {
        let (s, k) = (at / 6, at % 6);
        (s, format!("{}/{}.csv", CLASSES[s % 2], name(s, k)), slice(seed(s, k), k))
    };
    parted_files(&(0..120).map(file).collect::<Vec<_>>(), &windows())
}

#[test]
fn slices_that_are_alike_stay_together_whatever_tool_named_them() {
    let namings: [Naming; 7] = [
        |s, k| format!("take{s}_{k:03}"),
        |s, k| format!("{}-3-0-{k}", 1000 + 37 * s),
        |s, k| format!("{}_from_rec{s}", (s * 6 + k) * 7919 % 10_007),
        |s, k| format!("rec{s}part{k}"),
        |s, k| format!("take{s}/{k}"),
        |s, k| format!("seg_{:04}", 6 * s + k),
        |s, k| format!("{}{s}", ["orig", "flip", "left", "right", "tilt", "turn"][k]),
    ];
    for name in namings {
        assert_eq!(slices(name, |s, _| s), [0, 4], "{}", name(1, 2));
    }
}

#[test]
fn a_known_mark_needs_no_likeness_and_a_mere_number_does() {
    let unlike = |s, k| 6 * s + k;
    let marked: [Naming; 3] = [
        |s, k| format!("take{s}.s{}", k + 1),
        |s, k| format!("take{s}_csv.rf.{k:x}{s:x}"),
        |s, k| format!("clip{s}{}", ["", "_quiet", "_loud", " copy", "-noise", "_aug1"][k]),
    ];
    for name in marked {
        assert_eq!(slices(name, unlike), [0, 4], "{}", name(1, 2));
    }
    assert!(slices(|s, k| format!("batch{s}_{k}"), unlike)[0] > 10);
}

#[test]
fn a_name_that_recurs_across_the_classes_is_held_out_and_counts_once() {
    const PEOPLE: [&str; 5] = ["ann", "bob", "cy", "dee", "eve"];
    let namings: [(Naming, bool); 6] = [
        (|s, k| format!("{}_{k}", PEOPLE[s]), false),
        (|s, k| format!("{k}-{}", PEOPLE[s]), false),
        (|s, k| format!("trial{k}_user_{s}"), false),
        (|s, k| format!("patient{s}_{k}"), false),
        (|s, k| format!("{}Take{k}", PEOPLE[s]), false),
        (|s, k| format!("{s:02}_{k}"), true),
    ];
    for (name, are_alike) in namings {
        let file = |at: usize| {
            let (class, s, k) = (at / 20, at / 4 % 5, at % 4);
            let bytes = slice(if are_alike { s } else { at }, at);
            (s, format!("{}/{}.csv", CLASSES[class], name(s, k)), bytes)
        };
        let files: Vec<_> = (0..60).map(file).collect();
        assert_eq!(parted_files(&files, &windows()), [0, 1], "{}", name(1, 2));
    }
    let folder = Folder::new();
    for at in 0..30 {
        let path = folder.path(&format!("set/{}/{}{at}.csv", CLASSES[at % 3], PEOPLE[at % 5]));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, slice(at, 0)).unwrap();
    }
    let facts = folder.train("set --window 20 --rate 50");
    assert!(facts["split"] == "groups" && facts["independent_samples"] == 1, "{facts}");
    assert_eq!(folder.json("eval model.plr set")["independent_samples"], 5);
}

#[test]
fn turned_and_mirrored_pictures_stay_together() {
    let file = |at: usize| {
        let (s, k) = (at / 4, at % 4);
        let tiles = normal(16, &mut rng(s as u64));
        let pixel = |at: usize| {
            let (x, y) = (at % 16, at / 16);
            let (x, y) = [(x, y), (15 - x, y), (y, 15 - x), (15 - x, 15 - y)][k];
            (128.0 + 40.0 * tiles[y / 4 * 4 + x / 4]) as u8
        };
        let bytes = b"P5 16 16 255\n".iter().copied().chain((0..256).map(pixel)).collect();
        (s, format!("{}/aug_{s}_{}.pgm", CLASSES[s % 2], at * 7919 % 1009), bytes)
    };
    assert_eq!(
        parted_files(&(0..120).map(file).collect::<Vec<_>>(), &ReadOptions::default()),
        [0, 6]
    );
}

#[test]
fn copies_of_a_sound_are_found_with_no_names() {
    let mut chance = rng(1);
    let mut sounds = Vec::new();
    for _ in 0..30 {
        let pitches = [(); 4].map(|()| chance.random_range(0.01..0.4));
        let wave = |at: usize| {
            let tones: f32 = pitches.iter().map(|pitch| (TAU * pitch * at as f32).sin()).sum();
            2000.0 * tones * (-(at as f32 / 500.0 - 4.0).powi(2)).exp()
        };
        let clean: Vec<f32> = (0..4000).map(wave).collect();
        let quiet = clean.iter().map(|it| it / 3.0).collect();
        let late = [&[0.0; 333], &clean[..3667]].concat();
        let copies = [near(&clean, 60.0, &mut chance), quiet, late, clean];
        sounds.extend(copies.map(|copy| copy.into_iter().map(|it| it as i16).collect()));
    }
    let labels: Vec<&str> = (0..120).map(|at| CLASSES[at / 4 % 2]).collect();
    let data = Dataset::from_sounds(Cut::new(1, Some(8000.0), 4000, 512), sounds, &labels).unwrap();
    assert_eq!(parted(&data, |at| at / 4), [0, 6]);
}

/// Windows of 32 readings, every 16, of `count` recordings of noise, shuffled; and for each window
/// its recording and its number there. As recordings, and as the rows of a table.
fn shuffled_windows(count: usize) -> ([Dataset; 2], Vec<(usize, usize)>) {
    let mut order: Vec<(usize, usize)> = (0..20 * count).map(|at| (at / 20, at % 20)).collect();
    order.shuffle(&mut rng(2));
    let window =
        |&(s, k): &(usize, usize)| normal(672, &mut rng(s as u64))[32 * k..][..64].to_vec();
    let windows: Vec<Vec<f32>> = order.iter().map(window).collect();
    let labels: Vec<&str> = order.iter().map(|(s, _)| CLASSES[s % 2]).collect();
    let table = Dataset::from_table(64, windows.concat(), &labels);
    let signals = Dataset::from_signals(Cut::new(2, Some(50.0), 32, 8), windows, &labels);
    ([table.unwrap(), signals.unwrap()], order)
}

#[test]
fn windows_that_share_readings_stay_together_in_any_order() {
    let (sets, order) = shuffled_windows(10);
    for data in sets {
        assert_eq!(parted(&data, |at| order[at].0), [0, 2]);
    }
    // One recording a class gives its end, and the window that overlaps that is not used.
    let (sets, order) = shuffled_windows(2);
    for data in sets {
        let (rest, held_out) = data.split(&(0..40).collect::<Vec<_>>(), 0.2, 0);
        assert!(held_out.len() == 8 && held_out.iter().all(|&at| order[at].1 >= 16));
        assert!(rest.len() == 30 && rest.iter().all(|&at| order[at].1 < 15));
    }
}
