//! Tables, arrays and exports as recordings.

use plr_train::data::{Dataset, Expected, Labels, Length, ReadOptions, read_like};
use plr_train::unstable::{Cut, Samples, Schema, read_any};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::{
    Scratch, assert_mentions, assert_refused, csv, ends, performance, windows, write_gestures,
};

fn window(data: &Dataset, index: usize) -> &[f32] {
    let Samples::Signals(windows) = data.samples() else { panic!("no signals") };
    windows.get(index).values()
}

fn cut(data: &Dataset) -> Cut {
    data.samples().cut().unwrap()
}

/// A table of `rows` readings of two channels, whose clock is spelled by `time`.
fn log(name: &str, rows: usize, time: impl Fn(usize) -> String) -> String {
    let row = |at| format!("{},{}.5,{}.25\n", time(at), at * 7 % 11, at * 5 % 13);
    format!("{name},a,b\n{}", (0..rows).map(row).collect::<String>())
}

fn edge_impulse(names: &[&str], interval_ms: f64, values: &[Vec<f32>]) -> String {
    let sensors: Vec<_> = names.iter().map(|name| json!({"name": name, "units": "g"})).collect();
    json!({"payload": {"interval_ms": interval_ms, "sensors": sensors, "values": values}})
        .to_string()
}

fn later(
    scratch: &Scratch,
    name: &str,
    like: &Dataset,
    options: &ReadOptions,
) -> Result<Dataset, String> {
    let loaded = read_like(&[scratch.path(name)], options, &Expected::of(like), Labels::Ignored);
    loaded.map(|loaded| loaded.data).map_err(|error| error.to_string())
}

#[test]
fn every_spelling_of_a_clock_gives_the_same_windows() {
    let clocks: [(&str, &dyn Fn(usize) -> String); 9] = [
        ("time_ms", &|at| (500 + 20 * at).to_string()),
        ("timestamp", &|at| (20 * at).to_string()),
        ("time", &|at| format!("{:.2}", at as f64 / 50.0)),
        ("micros", &|at| (20_000 * at).to_string()),
        ("timestamp", &|at| (1_700_000_000_000_000_000 + 20_000_000 * at).to_string()),
        ("when", &|at| format!("2024-03-01T10:15:{:06.3}", at as f64 / 50.0)),
        ("time", &|at| format!("{:.11}", 45_365.4 + at as f64 / 50.0 / 86_400.0)),
        ("time_ms", &|at| if at % 70 == 0 { "n/a".into() } else { (20 * at).to_string() }),
        // Fifty readings share each time.
        ("time", &|at| format!("10:15:{:02}", (at + 20) / 50)),
    ];
    let scratch = Scratch::new();
    let options = ReadOptions::default().window(Length::Seconds(1.0)).step(Length::Seconds(0.5));
    for (name, time) in clocks {
        scratch.write("walk.csv", log(name, 200, time));
        let data = scratch.read("walk.csv", &options).unwrap().data;
        assert_eq!(cut(&data), Cut::new(2, Some(50.0), 50, 25), "{}", time(1));
        assert_eq!(ends(&data), [1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0], "{}", time(1));
        assert_eq!(window(&data, 1)[..4], [10.5, 8.25, 6.5, 0.25], "{}", time(1));
        assert!(data.samples().warnings().is_empty());
    }
}

#[test]
fn an_uneven_clock_is_resampled() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let truth = |seconds: f64| (6.0 * seconds).sin();
    let row = |at: u32| {
        let seconds =
            (f64::from(at) + if at > 0 { rng.random_range(-0.3..0.3) } else { 0.0 }) / 100.0;
        format!("{seconds:.6},{:.6}\n", truth(seconds))
    };
    let scratch = Scratch::new();
    scratch.write("swing.csv", format!("seconds,x\n{}", (0..600).map(row).collect::<String>()));
    let data = scratch.read("swing.csv", &windows(500, 500)).unwrap().data;
    assert_eq!(cut(&data).rate, Some(100.0));
    for (at, &value) in window(&data, 0).iter().enumerate() {
        assert!((f64::from(value) - truth(at as f64 / 100.0)).abs() < 0.002, "reading {at}");
    }
}

#[test]
fn no_window_spans_a_gap_or_a_change_of_label() {
    let scratch = Scratch::new();
    scratch.write("walk.csv", log("time_ms", 60, |at| (20 * at + at / 30 * 5000).to_string()));
    let data = scratch.read("walk.csv", &windows(20, 10)).unwrap().data;
    assert_eq!(
        ends(&data).iter().map(|end| (end * 1e3).round()).collect::<Vec<_>>(),
        [400.0, 600.0, 6000.0, 6200.0]
    );
    assert_mentions(data.samples().warnings(), "1 gap");

    let row = |at: usize| format!("{}.5,{}\n", at * 7 % 11, ["sit", "run"][at / 35 % 2]);
    scratch.write("day.csv", format!("x,label\n{}", (0..105).map(row).collect::<String>()));
    let data = scratch.read("day.csv", &windows(20, 10).rate(1.0)).unwrap().data;
    assert_eq!(ends(&data), [20.0, 30.0, 55.0, 65.0, 90.0, 100.0]);
    assert_eq!(data.labels(), [1, 1, 0, 0, 1, 1]);
    let streamed = later(&scratch, "day.csv", &data, &ReadOptions::default()).unwrap();
    assert_eq!(ends(&streamed), (2..=10).map(|at| f64::from(10 * at)).collect::<Vec<_>>());
}

#[test]
fn captures_between_empty_lines_are_one_window_each() {
    let capture: String = (0..20).map(|at| format!("{}.5,{}.5\n", at % 7, at % 3)).collect();
    let scratch = Scratch::new();
    scratch.write("punch.csv", format!("aX,aY\n{}", format!("{capture}\n").repeat(4)));
    assert_eq!(scratch.read("punch.csv", &windows(20, 5)).unwrap().data.len(), 4);
}

#[test]
fn other_rates_and_channels_and_short_recordings_are_named() {
    let scratch = Scratch::new();
    let at_period = |rows, period: usize| log("time_ms", rows, |at| (period * at).to_string());
    scratch.write("set/a/1.csv", at_period(100, 20));
    scratch.write("set/a/short.csv", at_period(30, 20));
    scratch.write("set/b/1.csv", at_period(100, 20));
    scratch.write("set/b/fast.csv", at_period(200, 10));
    let data = scratch.read("set", &windows(50, 50)).unwrap().data;
    assert_eq!(data.class_sizes(), [2, 4]);
    assert_mentions(data.samples().warnings(), "fast.csv (100 Hz)");
    assert_mentions(data.samples().warnings(), "short.csv");
    assert_refused(scratch.read("set", &windows(101, 50)), "shorter than a window of 101");

    let plain = ReadOptions::default();
    assert_refused(later(&scratch, "set/a/short.csv", &data, &plain), "30 readings");
    assert_refused(later(&scratch, "set/b/fast.csv", &data, &plain), "pass --rate 50");
    assert_eq!(
        later(&scratch, "set/b/fast.csv", &data, &plain.clone().rate(50.0)).unwrap().len(),
        2
    );
    assert_refused(later(&scratch, "set/a/1.csv", &data, &plain.clone().rate(60.0)), "takes 50 Hz");
    scratch.write("other.json", edge_impulse(&["p", "q", "r"], 20.0, &vec![vec![0.0; 3]; 60]));
    assert_refused(later(&scratch, "other.json", &data, &plain), "3 channels");
}

#[test]
fn exports_need_no_flags() {
    let scratch = Scratch::new();
    let ramp: Vec<Vec<f32>> = (0..400).map(|at| vec![at as f32, -1.0]).collect();
    let turned: Vec<Vec<f32>> = ramp.iter().map(|reading| vec![reading[1], reading[0]]).collect();
    scratch.write("impulse/training/up.json.1a.json", edge_impulse(&["x", "y"], 16.0, &ramp));
    scratch.write("impulse/training/go.json.2b.json", edge_impulse(&["Y", "X"], 16.0, &turned));
    scratch.write("impulse/testing/up.json.3c.json", edge_impulse(&["x", "y"], 16.0, &ramp));
    let loaded = scratch.read("impulse", &ReadOptions::default()).unwrap();
    assert_eq!(cut(&loaded.data), Cut::new(2, Some(62.5), 125, 28));
    assert_eq!(loaded.data.classes(), ["go", "up"]);
    assert_eq!(window(&loaded.data, 0), window(&loaded.data, 10));
    assert_eq!(loaded.test.unwrap().len(), 10);

    let gesture = |length: usize| json!({"data": {"x": vec![1; length], "y": vec![2; length], "z": vec![3; length]}});
    let export = json!([
        {"name": "poke", "recordings": [gesture(49), gesture(48)]},
        {"name": "flick", "recordings": [gesture(50)]},
    ]);
    let text = serde_json::to_string_pretty(&export).unwrap();
    scratch.write("wand.json", &text);
    let data = scratch.read("wand.json", &ReadOptions::default()).unwrap().data;
    assert_eq!(cut(&data), Cut::new(3, Some(50.0), 48, 12));
    assert_eq!(data.labels(), [1, 1, 0]);
    assert_eq!(window(&data, 2)[..4], [1.0, 2.0, 3.0, 1.0]);
    assert!(data.origin(2).ends_with("wand.json#3"));
    scratch.write("wand.json", &text[..text.len() / 2]);
    assert_refused(scratch.read("wand.json", &ReadOptions::default()), "cut short");
}

#[test]
fn an_array_holds_windows_by_time_by_channels() {
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (4, 20, 2), }";
    let mut npy = b"\x93NUMPY\x01\x00\x76\x00".to_vec();
    npy.extend(format!("{header:117}\n").bytes());
    npy.extend((0..160).flat_map(|value| (value as f32 - 9.0).to_le_bytes()));
    let scratch = Scratch::new();
    scratch.write("X.npy", npy);
    let labels = ReadOptions::default().labels(scratch.write("y.txt", "a\nb\na\nb\n"));
    let data = scratch.read("X.npy", &labels.clone().rate(10.0)).unwrap().data;
    assert_eq!(cut(&data), Cut::new(2, Some(10.0), 20, 4));
    assert_eq!(data.labels(), [0, 1, 0, 1]);
    assert_eq!(window(&data, 1)[..2], [31.0, 32.0]);
    assert_mentions(&scratch.read("X.npy", &labels).unwrap().notes, "--rate");
}

#[test]
fn rest_between_gestures_is_not_trained_as_the_gesture() {
    let scratch = Scratch::new();
    write_gestures(&scratch);
    let data = scratch.read("gestures", &windows(50, 10)).unwrap().data;
    assert_eq!(data.class_sizes()[0], 5 * 56);
    for (index, end) in ends(&data).into_iter().enumerate().filter(|it| data.labels()[it.0] > 0) {
        // A gesture lasts from 1.1 to 1.9 s, and a window 1 s.
        assert!((1.6..2.5).contains(&(end % 3.0)), "{}", data.origin(index));
    }
    assert!(data.class_sizes()[1..].iter().all(|&size| size >= 2 * 20));

    // The model remembers it, so one later file is judged alike.
    let schema = Schema::from_bytes(&data.schema().to_bytes(0)).unwrap();
    let expected = Expected::signals(cut(&data), schema);
    let file = [scratch.write("wave.csv", csv(&performance(&["wave"], 99)))];
    let loaded = read_like(&file, &ReadOptions::default(), &expected, Labels::Required).unwrap();
    assert!(ends(&loaded.data).iter().all(|end| (1.6..2.5).contains(end)));
}

#[test]
fn postures_keep_their_quiet_windows() {
    let scratch = Scratch::new();
    for (label, tilt) in [("sit", 0.0), ("stand", 1.0)] {
        for take in 0..3 {
            let twitching = performance(&["wave", "", ""], take);
            let readings: Vec<_> =
                twitching.iter().map(|&[x, y, z]| [x + tilt, y / 8.0, z - tilt]).collect();
            scratch.write(&format!("postures/{label}/{take}.csv"), csv(&readings));
        }
    }
    assert_eq!(scratch.read("postures", &windows(50, 50)).unwrap().data.class_sizes(), [27, 27]);
}

#[test]
fn rows_in_time_order_get_a_hint() {
    let scratch = Scratch::new();
    let notes = |run: usize| {
        let row =
            |at: usize| format!("{:.3},{}\n", (at as f32 / 9.0).sin(), ["a", "b"][at / run % 2]);
        let path = scratch
            .write("rows.csv", format!("x,label\n{}", (0..400).map(row).collect::<String>()));
        read_any(&[path], &ReadOptions::default()).unwrap().notes
    };
    assert_mentions(&notes(100), "--window");
    assert!(!notes(1).concat().contains("--window"));
}
