//! Recordings as phones, loggers and labelling tools leave them.

use std::f32::consts::TAU;

use plr_train::data::{Dataset, Expected, Labels, Length, ReadOptions, read, read_like};
use plr_train::unstable::{Cut, Schema};

use crate::pictures::flat;
use crate::{Scratch, assert_mentions, assert_refused, noise, outcome, plain, rows};

pub fn windows(window: usize, step: usize) -> ReadOptions {
    plain().window(Length::Readings(window)).step(Length::Readings(step))
}

pub fn lines(header: &str, count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, at| text + &row(at) + "\n")
}

pub fn axes(at: usize) -> String {
    format!("{},{},{}", noise(at, 1), noise(at, 2), noise(at, 3))
}

/// 200 readings of three axes behind a clock.
fn log(name: &str, time: impl Fn(usize) -> String) -> String {
    lines(&format!("{name},x,y,z"), 200, |at| format!("{},{}", time(at), axes(at)))
}

pub fn clean() -> String {
    log("time_ms", |at| (20 * at).to_string())
}

pub fn load(text: &str, options: &ReadOptions) -> Result<Dataset, String> {
    let scratch = Scratch::new();
    scratch.write("walk.csv", text);
    scratch.read("walk.csv", options).map(|loaded| loaded.data)
}

pub fn cut(data: &Dataset) -> Cut {
    data.samples().cut().unwrap()
}

/// Reads `text` with no more than a model of `data` would remember.
fn later(
    data: &Dataset,
    text: &str,
    options: &ReadOptions,
) -> Result<(Dataset, Vec<String>), String> {
    let schema = Schema::from_bytes(&data.schema().to_bytes(200)).unwrap();
    let scratch = Scratch::new();
    let paths = scratch.write("later.csv", text);
    let loaded = read_like(&paths, options, &Expected::signals(cut(data), schema), Labels::Ignored);
    loaded.map(|loaded| (loaded.data, loaded.notes)).map_err(|error| error.to_string())
}

fn sine(hertz: f32, at: usize) -> f32 {
    (TAU * hertz * at as f32 / 50.0).sin()
}

#[test]
fn a_steady_class_keeps_its_windows_whatever_jolts_it() {
    type Jolt = fn(usize) -> bool;
    let jolts: [Jolt; 3] =
        [|at| !(20..980).contains(&at), |at| at / 5 == 100, |at| at % 200 / 5 == 20];
    let pairs = [[("slow", 2.0), ("fast", 5.0)], [("idle", 6.0), ("cruise", 7.0)]];
    let cases = pairs.into_iter().flat_map(|classes| jolts.map(|jolt| (classes, jolt)));
    for (case, (classes, is_jolt)) in cases.enumerate() {
        let scratch = Scratch::new();
        for (class, hertz) in classes {
            let row = |at| {
                format!(
                    "{:.3}",
                    0.05 * sine(hertz, at) + if is_jolt(at) { 9.0 * noise(at, 1) } else { 0.0 }
                )
            };
            scratch.write(&format!("{class}/1.csv"), lines("x", 1000, row));
        }
        assert_eq!(
            scratch.read("", &windows(50, 10)).unwrap().data.class_sizes(),
            [96, 96],
            "{case}"
        );
    }
}

#[test]
fn a_channel_that_seldom_ticks_makes_no_rest() {
    let scratch = Scratch::new();
    for (class, hertz) in [("circle", 2.0), ("wave", 2.2)] {
        let row = |at| format!("{:.3},{}", sine(hertz, at), 24 + at / 230);
        scratch.write(&format!("{class}/1.csv"), lines("x,temp", 1000, row));
    }
    assert_eq!(scratch.read("", &windows(25, 25)).unwrap().data.class_sizes(), [40, 40]);
}

#[test]
fn odd_clocks_give_their_rate_and_leave_the_readings_alone() {
    type Time<'a> = &'a dyn Fn(usize) -> String;
    let cases: [(&str, Time, f32); 4] = [
        ("Time (minutes)", &|at| format!("{:.2}", at as f64 / 600.0), 10.0),
        ("time (s)", &|at| format!("{:.2}", at as f64 / 104.0), 104.0),
        (
            "timestamp",
            &|at| (1_600_000_000_000 + at / 10 * 200 + at % 10 * 3 / 2).to_string(),
            50.0,
        ),
        ("time", &|at| format!("13:35:{}:{}", 10 + at / 50, at % 50 * 20), 50.0),
    ];
    let right = rows(&load(&clean(), &windows(50, 50)).unwrap());
    for (name, time, rate) in cases {
        let data = load(&log(name, time), &windows(50, 50)).unwrap();
        assert!((cut(&data).rate.unwrap() / rate - 1.0).abs() < 0.01, "{name}: {}", cut(&data));
        assert_eq!(rows(&data), right, "{name}");
    }
}

#[test]
fn a_stated_rate_gives_ticks_their_length_and_stretches_nothing() {
    let right = load(&clean(), &windows(50, 50)).unwrap();
    for (name, period) in [("ticks", 200), ("ticks", 10), ("timestamp", 200), ("time", 655)] {
        let text = log(name, |at| (period * at).to_string());
        let data = load(&text, &windows(50, 50).rate(50.0)).unwrap();
        assert_eq!(data, right, "{name} {period}");
        assert_eq!(later(&data, &text, &plain()).unwrap().0.samples(), right.samples());
    }
    assert_eq!(load(&clean(), &windows(50, 50).rate(100.0)).unwrap().len(), 7);
}

#[test]
fn rows_are_put_in_the_order_of_their_clock() {
    let right = load(&clean(), &windows(50, 50)).unwrap();
    let orders: [fn(usize) -> usize; 3] =
        [|at| 199 - at, |at| at * 77 % 200, |at| if at / 2 % 10 == 3 { at ^ 1 } else { at }];
    for order in orders {
        let text =
            lines("timestamp,x,y,z", 200, |at| format!("{},{}", 20 * order(at), axes(order(at))));
        assert_eq!(load(&text, &windows(50, 50)).unwrap(), right);
    }
    let restarting = log("time_ms", |at| (at % 100 * 20 + at / 100 * 7).to_string());
    assert_eq!(load(&restarting, &windows(50, 50)).unwrap(), right);
    let wrapping = log("timer_ms", |at| ((63_536 + 20 * at) % 65_536).to_string());
    assert_eq!(load(&wrapping, &windows(50, 50)).unwrap(), right);
    for name in ["time_left", "timer_ms", "time_to_end"] {
        let countdown = log(name, |at| (4000 - 20 * at).to_string());
        assert_eq!(load(&countdown, &windows(50, 50).rate(50.0)).unwrap(), right, "{name}");
    }
    let hourly =
        |at: usize| format!("2024-03-{:02}T{:02}:00:00,{}", 1 + at / 24, at % 24, axes(at));
    let newest_first = load(&lines("time,x,y,z", 200, |at| hourly(199 - at)), &windows(50, 50));
    assert_eq!(rows(&newest_first.unwrap()), rows(&right));
}

#[test]
fn a_later_file_at_another_rate_is_refused_or_resampled() {
    let data = load(&clean(), &windows(10, 10)).unwrap();
    let fast = log("timestamp", |at| (1250 * at).to_string());
    assert_refused(later(&data, &fast, &plain()), "pass its own rate as --rate");
    assert_eq!(later(&data, &fast, &plain().rate(800.0)).unwrap().0.len(), 1);
    let bare = lines("x,y,z", 200, axes);
    let (taken, notes) = later(&data, &bare, &plain()).unwrap();
    assert_eq!(taken.len(), 20);
    assert_mentions(&notes, "taken to be 50 Hz");
    assert_eq!(later(&data, &bare, &plain().rate(100.0)).unwrap().0.len(), 10);
}

#[test]
fn a_loggers_bookkeeping_and_a_countdown_are_no_inputs() {
    let right = load(&clean(), &windows(50, 50)).unwrap();
    type Cell = fn(usize) -> String;
    let cases: [(&str, Cell); 7] = [
        ("delta", |at| (19 + at * at % 3).to_string()),
        ("flags", |at| format!("{:#05x}", at * at % 13 * 8)),
        ("crc8", |at| format!("{:X}", 0xa0 + at * at % 91)),
        ("int_status", |at| format!("{:#04x}", at * at % 13)),
        ("dt_ms", |at| (19 + at * at % 3).to_string()),
        ("remaining", |at| format!("{:.1}", 60.0 - at as f64 / 10.0)),
        ("Label", |_| String::new()),
    ];
    for (name, cell) in cases {
        let scratch = Scratch::new();
        let text = lines(&format!("time_ms,x,y,z,{name}"), 200, |at| {
            format!("{},{},{}", 20 * at, axes(at), cell(at))
        });
        scratch.write("walk/1.csv", &text);
        scratch.write("yoga/1.csv", &text);
        let data = scratch.read("", &windows(50, 50)).unwrap().data;
        assert_eq!(data.subset(&[0, 1, 2, 3]).samples(), right.samples(), "{name}");
    }
    let falling = lines("q,a,label", 60, |at| {
        format!("{:.1},{},{}", 60.0 - at as f64 / 10.0, noise(at, 1), at / 30)
    });
    assert!(outcome(falling, &plain()).unwrap().starts_with(&format!("0,{} ", noise(0, 1))));
}

#[test]
fn a_folder_labels_the_files_whose_label_column_was_not_filled_in() {
    let scratch = Scratch::new();
    for (name, label) in [("run/1.csv", "run"), ("run/2.csv", ""), ("walk/1.csv", "")] {
        scratch.write(name, lines("x,y,z,label", 200, |at| format!("{},{label}", axes(at))));
    }
    assert_eq!(scratch.read("", &windows(50, 50)).unwrap().data.class_sizes(), [8, 4]);
    for (marks, classes) in [
        (["0", "0"], ["run", "walk"]),
        (["none", "none"], ["run", "walk"]),
        (["0", "1"], ["0", "1"]),
    ] {
        let scratch = Scratch::new();
        for (name, mark) in ["run/1.csv", "walk/1.csv"].into_iter().zip(marks) {
            scratch.write(name, lines("x,y,z,Label", 200, |at| format!("{},{mark}", axes(at))));
        }
        let data = scratch.read("", &windows(50, 50)).unwrap().data;
        assert_eq!(data.classes(), classes);
        let again =
            read_like(&[scratch.path("")], &plain(), &Expected::of(&data), Labels::Required);
        assert_eq!(again.unwrap().data, data);
    }
}

#[test]
fn every_list_of_stretches_gives_what_a_label_column_gives() {
    let labelled = lines("time_ms,x,y,z,label", 200, |at| {
        format!("{},{},{}", 20 * at, axes(at), ["up", "down"][at / 100])
    });
    let right = load(&labelled, &windows(50, 25)).unwrap();
    let regions = r#"[{"start":0,"end":1980,"timeserieslabels":["up"]},{"start":2000,"end":3980,"timeserieslabels":["down"]}]"#;
    let indices = r#"[{"label":"up","startIndex":0,"endIndex":99},{"label":"down","startIndex":100,"endIndex":199}]"#;
    let upload = "/data/upload/1/e3bfd48f-walk.csv";
    let scratch = Scratch::new();
    let data = scratch.write("walk.csv", clean());
    let read = |list: &str| {
        let [list] = scratch.write("list", list);
        read(&data, &windows(50, 25).labels(list)).map(|it| it.data).map_err(|it| it.to_string())
    };
    for list in [
        "file,start,end,label\nwalk.csv,2,4,down\nwalk,0,2,up\n".into(),
        "label;start_ms;end_ms\nup;0;2000\ndown;2000;4000\n".into(),
        "file,onset,duration,label\nwalk.csv,0,2,up\nwalk.csv,2,2,down\n".into(),
        "Name\tStart\tDuration\tType\nup\t0:00.000\t0:02.000\tCue\ndown\t0:02.000\t0:02.000\tCue\n"
            .into(),
        "Begin Time - ss.msec,End Time - ss.msec,label\n0.0,2.0,up\n2.0,4.0,down\n".into(),
        "label;start;end\nup;0;2,000\ndown;2,000;4,000\n".into(),
        "label\tstart_ms\tend_ms\nup\t0\t2,000\ndown\t2,000\t4,000\n".into(),
        "0\t2,000\t\"up\"\t\n2,000\t4,000\t\"down\"\t\n".into(),
        "0.000000\t2.000000\tup\n\\\t100\t200\n2.000000\t4.000000\tdown\n".into(),
        format!(r#"[{{"id":1,"csv":"{upload}","label":{regions}}}]"#),
        format!("csv,id,label\n{upload},1,\"{}\"\n", regions.replace('"', "\"\"")),
        format!(r#"{{"files":[{{"path":"walk.csv","label":{{"labels":{indices}}}}}]}}"#),
    ] {
        assert_eq!(read(&list).as_ref(), Ok(&right), "{list}");
    }
    assert_eq!(read("start,end,label\n1,2.5,up\n").unwrap().len(), 2);
    let cell = |at| {
        format!("{},{},{}", 20 * at, axes(at), if (100..=120).contains(&at) { "up" } else { "" })
    };
    let short = load(&lines("time_ms,x,y,z,label", 200, cell), &windows(50, 25));
    assert_eq!(read("start,end,label\n2,2.4,up\n").unwrap(), short.unwrap());
    assert_refused(read("start,end,label\n0,3,up\n1,2,down\n"), "overlap");
    assert_refused(read("start,end,label\n0,9000,up\n"), "do not lie within");
    assert_eq!(read("start,end,label\n0,2,up\n2,4.4,down\n").as_ref(), Ok(&right));
    assert_eq!(read("start_s,duration_ms,label\n0,2000,up\n2,2000,down\n").as_ref(), Ok(&right));
    assert_eq!(read("file,start,duration,label\nwalk.csv,10:15:00,4,up\n").unwrap().len(), 7);
    let late = read("start,end,label\n0,2,up\n4.2,4.6,down\n").unwrap();
    assert_mentions(late.samples().warnings(), "stretches that lie outside it: \"down\"");
    assert_refused(read("start,end,label\n2,1,up\n"), "line 2");
    assert_refused(read("0\t1\tup\n1\tn/a\tdown\n2\t3\tup\n"), "line 2: the start and the end");
    for start in [500, 1_709_287_200_000] {
        scratch.write("walk.csv", log("time_ms", |at| (start + 20 * at).to_string()));
        let [middle, end] = [start + 2000, start + 4000];
        let list = format!("start_ms,end_ms,label\n{start},{middle},up\n{middle},{end},down\n");
        assert_eq!(read(&list).as_ref(), Ok(&right), "{list}");
    }
}

#[test]
fn what_cannot_be_read_rightly_is_refused_by_its_cause() {
    let mistyped = lines("x,y,z,label", 200, |at| {
        format!("{},{}", axes(at), if at == 60 { "WAVE" } else { "wave" })
    });
    assert_refused(load(&mistyped, &windows(50, 50)), "line 62");
    let wide = |at: usize| {
        (0..64).fold((20 * at).to_string(), |row, it| format!("{row},{}", noise(at, it)))
    };
    let names = (0..64).fold("time_ms".to_owned(), |names, it| format!("{names},e{it}"));
    assert_refused(load(&lines(&names, 200, wide), &windows(50, 50)), "64 channels");
    let levels = lines("a,target", 200, |at| {
        format!("{},{}", noise(at, 1), (50.0 + 9.0 * noise(at, 2) * noise(at, 3)).round())
    });
    assert_refused(load(&levels, &plain()), "a quantity");
    let sparse = lines("", 200, |at| format!("{} 1:{}", at as f32 / 8.0, noise(at, 1)));
    assert_refused(load(&sparse, &plain()), "a quantity");
    let long = lines("time_s,x", 30_000, |at| format!("{at},{}", noise(at, 1)));
    assert_refused(load(&long, &windows(50, 1).rate(80.0)), "limit of 2000000 windows");
    assert_refused(load(&clean(), &windows(50, 50).rate(1e6)), "lower --rate");

    let scratch = Scratch::new();
    for (name, unit) in [("a/1.csv", "rad/s"), ("b/1.csv", "deg/s")] {
        scratch.write(name, lines(&format!("x ({unit}),y ({unit}),z ({unit})"), 200, axes));
    }
    assert_refused(scratch.read("", &windows(50, 50)), "in one unit");
    for (name, g) in [("a/1.csv", 1.0), ("a/2.csv", 9.81), ("b/1.csv", 1.0)] {
        scratch.write(
            name,
            lines("x,y,z", 200, |at| format!("{},0.01,{}", g * noise(at, 1) / 4.0, g)),
        );
    }
    assert_refused(scratch.read("", &windows(50, 50)), "factor of about 9.8");
    assert_refused(scratch.read("", &windows(50, 50)), "2.csv");
}

#[test]
fn figures_beside_recordings_are_left_out_and_boxes_are_refused() {
    let scratch = Scratch::new();
    for name in ["set/a/1.csv", "set/a/2.csv", "set/b/1.csv"] {
        scratch.write(name, clean());
    }
    for name in ["set/images/1.png", "set/images/2.png", "yolo/images/1.png"] {
        scratch.write(name, flat(1, 1, 9));
    }
    assert_eq!(scratch.read("set", &windows(50, 50)).unwrap().data.class_sizes(), [8, 4]);
    scratch.write("yolo/labels/1.txt", "0 0.5 0.5 0.8 0.8\n");
    assert_refused(scratch.read("yolo", &plain()), "object detection");
    scratch.write("voc/JPEGImages/1.png", flat(1, 1, 9));
    scratch.write("voc/Annotations/1.xml", "<annotation/>");
    assert_refused(scratch.read("voc", &plain()), "object detection");
}

#[test]
fn only_acceleration_is_refused_for_its_units() {
    let read = |header: &str, scales: [f32; 3]| {
        let scratch = Scratch::new();
        for (name, scale) in ["a/1.csv", "a/2.csv", "b/1.csv"].into_iter().zip(scales) {
            let row = |at| format!("{},{},0.01,{scale}", noise(at, 2), scale * noise(at, 1) / 4.0);
            scratch.write(name, lines(header, 200, row));
        }
        scratch.read("", &windows(50, 50)).map(|loaded| loaded.data.len())
    };
    assert_refused(read("temp,ax,ay,az", [1.0, 1.0, 9.81]), "factor of about 9.8");
    assert_refused(read("temp,AcX,AcY,AcZ", [1000.0, 16384.0, 1000.0]), "factor of about 16.4");
    assert_eq!(read("temp,mx,my,mz", [1000.0, 1000.0, 8000.0]), Ok(12));
    assert_eq!(read("rh,no2,voc,co", [1.0, 1.0, 9.81]), Ok(12));
}

#[test]
fn messages_and_bursts_cut_nothing_where_no_reading_was_lost() {
    let right = load(&clean(), &windows(50, 50)).unwrap();
    let chatty = |clock: fn(usize) -> String| {
        move |at| {
            format!("{}{}{}", clock(at), axes(at), if at % 40 == 5 { "\nbattery low" } else { "" })
        }
    };
    let timed = lines("time_ms,x,y,z", 200, chatty(|at| format!("{},", 20 * at)));
    assert_eq!(load(&timed, &windows(50, 50)).unwrap(), right);
    let untimed = lines("x,y,z", 200, chatty(|_| String::new()));
    assert_refused(load(&untimed, &windows(50, 50)), "Lines that are no readings cut it");

    let bursts = log("time_ms", |at| (at / 20 * 400 + at % 20 * 5).to_string());
    assert_refused(load(&bursts, &windows(50, 50)), "stamped in bursts");
    assert_eq!(load(&bursts, &windows(50, 50).rate(50.0)).unwrap(), right);
    let sleeping = log("time_ms", |at| (at / 50 * 1000 + at % 50 * 10).to_string());
    assert_mentions(
        load(&sleeping, &windows(20, 20).rate(50.0)).unwrap().samples().warnings(),
        "3 gaps",
    );
}

#[test]
fn a_label_column_wins_over_folders_if_any_file_fills_it_in() {
    let scratch = Scratch::new();
    for file in 0..30 {
        let row = |at| format!("{},{}", axes(at), u8::from(file == 4 && at >= 50));
        scratch.write(
            &format!("set/{}/{file}.csv", ["cellar", "roof"][file / 15]),
            lines("x,y,z,label", 100, row),
        );
    }
    assert_eq!(scratch.read("set", &windows(50, 50)).unwrap().data.class_sizes(), [59, 1]);

    scratch.write("clocked/run/1.csv", clean());
    scratch.write("clocked/walk/1.csv", clean());
    let expected = Expected::of(&scratch.read("clocked", &windows(50, 50)).unwrap().data);
    let paths = scratch.write("later/1.csv", lines("x,y,z,label", 100, |at| axes(at) + ",walk"));
    assert_eq!(
        read_like(&paths, &plain(), &expected, Labels::Required).unwrap().data.classes(),
        ["walk"]
    );
}

#[test]
fn a_hum_that_idle_has_too_is_rest() {
    let scratch = Scratch::new();
    for (class, burst) in [("idle", 0.0), ("fist", 9.0)] {
        let row = |at| {
            let burst = if at % 200 / 25 == 4 { burst * noise(at, 1) } else { 0.0 };
            format!("{:.3}", 0.05 * sine(6.0, at) + burst)
        };
        scratch.write(&format!("{class}/1.csv"), lines("x", 1000, row));
    }
    assert_eq!(scratch.read("", &windows(50, 50)).unwrap().data.class_sizes(), [5, 20]);
}
