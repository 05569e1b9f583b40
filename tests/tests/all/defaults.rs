//! What training chooses with no flags, and `--any-angle`.

use std::f32::consts::TAU;
use std::fs;

use image::RgbImage;
use plr_tests::command::{json, plr_train, succeeds};
use plr_tests::samples::{accuracy, pictures, settings, train};
use plr_train::Trainer;
use plr_train::data::Dataset;
use plr_train::unstable::{Cut, Shape};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PHOTO: Shape = Shape { width: 20, height: 20, channels: 3 };

/// A small thing of its class's colour anywhere on a cluttered grey table, in this `light`.
fn photographs(colours: [[f32; 3]; 2], light: [f32; 3], seed: u64) -> (Vec<u8>, Vec<String>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (mut pixels, labels) = (Vec::new(), ["0", "1"].repeat(50));
    for colour in colours.iter().cycle().take(labels.len()) {
        let [left, top] = [(); 2].map(|()| rng.random_range(1..13));
        for at in 0..400 {
            let is_thing =
                (left..left + 7).contains(&(at % 20)) && (top..top + 7).contains(&(at / 20));
            let colour = if is_thing { *colour } else { [rng.random_range(40.0..200.0); 3] };
            pixels.extend(
                [0, 1, 2].map(|at| (colour[at] * light[at] + rng.random_range(-3.0..3.0)) as u8),
            );
        }
    }
    (pixels, labels.into_iter().map(str::to_owned).collect())
}

/// Two colours with the same grey value.
const FRUIT: [[f32; 3]; 2] = [[200.0, 60.0, 50.0], [60.0, 131.0, 50.0]];

fn data((pixels, labels): (Vec<u8>, Vec<String>)) -> Dataset {
    Dataset::from_pictures(PHOTO, pixels, &labels).unwrap()
}

#[test]
fn with_no_flags_colour_is_kept_where_it_helps_and_the_printed_flags_repeat_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let (pixels, labels) = photographs(FRUIT, [1.0; 3], 1);
    for (at, (pixels, label)) in pixels.chunks(PHOTO.values()).zip(&labels).enumerate() {
        let class = folder.path().join("photos").join(label);
        fs::create_dir_all(&class).unwrap();
        RgbImage::from_raw(20, 20, pixels.to_vec())
            .unwrap()
            .save(class.join(format!("{at}.png")))
            .unwrap();
    }
    let train = |flags: &str| {
        let mut command = plr_train("train");
        command.current_dir(&folder).args(["photos", "--hidden", "8"]).args(flags.split(' '));
        command
    };
    let printed = succeeds(&mut train("-o chosen.plr --report page.html"));
    let flags = printed.lines().find_map(|line| line.strip_prefix("chosen     ")).unwrap();
    assert!(flags.contains("--colour") && printed.contains("accuracy   100.00%"), "{printed}");
    succeeds(&mut train(&format!("{} -o again.plr", flags.replace(" --hidden 8", ""))));
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    assert!(read("chosen.plr") == read("again.plr"), "{flags}");

    assert_eq!(json(&mut train("--colour=false"))["model"]["picture"][2], 1);
    let counts = json(&mut train("--front-end counts --report page.html"));
    assert!(counts["model"]["colour_counts"] == true && counts["model"]["features"] == 312);
    assert!(String::from_utf8(read("page.html")).unwrap().contains("Counts of patterns"));
    for (flags, words) in [
        ("--front-end counts --grid 2x2", "--grid cannot go with"),
        ("--front-end pixels --patterns", "--patterns needs"),
        ("--colour-counts --colour=false", "--colour-counts cannot go with"),
        ("--patterns --resize 200x200", "counts take at most 16384 pixels"),
    ] {
        let output = train(flags).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
    }
}

#[test]
fn shapes_in_colour_pictures_keep_the_grey_model() {
    let bars = pictures(60, 2, PHOTO, |[class, x, y, channel]| {
        [200, 90, 40][channel] * u8::from([x, y][class] / 5 == 1)
    });
    let few_units = settings(|it| it.hidden = Some(8));
    assert_eq!(train(&bars, &few_units).model.summary().picture, Some((20, 20, 1)));
}

#[test]
fn light_is_varied_unless_it_tells_the_classes_apart() {
    let counts =
        settings(|it| (it.front_end, it.hidden) = (Some(plr_train::FrontEnd::Counts), Some(8)));
    let (by_day, by_lamp) =
        (data(photographs(FRUIT, [1.0; 3], 1)), data(photographs(FRUIT, [0.85, 0.8, 0.74], 2)));
    let trained = Trainer::new(&by_day, &counts).test_on(&by_lamp).run().unwrap();
    assert!(
        trained.flags.contains("--vary-light=1") && accuracy(&trained) == 1.0,
        "{}",
        trained.flags
    );

    // These classes differ only in their warmth, and by less than a lamp would change it.
    let warmths = pictures(200, 4, PHOTO, |[class, _, _, channel]| {
        [100 + 4 * class, 100, 100 - 4 * class][channel] as u8
    });
    let trained = train(&warmths, &counts);
    assert!(
        !trained.flags.contains("--vary-light=1") && accuracy(&trained) >= 0.9,
        "{}",
        trained.flags
    );
}

#[test]
fn any_angle_knows_turned_parts_from_upright_ones() {
    // An L, a T and a bar, turned by an angle that `angle` draws.
    let parts = |angle: fn(&mut ChaCha8Rng) -> f32| {
        let (mut rng, mut pixels) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
        let labels = ["L", "T", "bar"].repeat(20);
        for label in &labels {
            let (sine, cosine) = angle(&mut rng).sin_cos();
            for at in 0..256 {
                let (x, y) = ((at % 16) as f32 - 7.5, (at / 16) as f32 - 7.5);
                let (x, y) = (cosine * x + sine * y, cosine * y - sine * x);
                let within =
                    |distance: f32, most: f32| (most + 0.5 - distance.abs()).clamp(0.0, 1.0);
                let stem = match *label {
                    "L" => within(x + 3.5, 1.5) * within(y, 5.0),
                    "T" => within(x, 1.5) * within(y, 5.0),
                    _ => 0.0,
                };
                let cover = stem.max(within(x, 5.0) * within(y + 3.5, 1.5));
                pixels.push((200.0 * cover) as u8 + rng.random_range(20..26));
            }
        }
        Dataset::from_pictures(Shape { width: 16, height: 16, channels: 1 }, pixels, &labels)
            .unwrap()
    };
    let (upright, turned) =
        (parts(|rng| rng.random_range(-0.1..0.1)), parts(|rng| rng.random_range(0.0..TAU)));
    let [plain, any] = [false, true].map(|any_angle| {
        let settings = settings(|it| {
            (it.any_angle, it.hidden, it.grid, it.iterations) =
                (any_angle, Some(48), Some((4, 4)), Some(12))
        });
        accuracy(&Trainer::new(&upright, &settings).test_on(&turned).run().unwrap())
    });
    assert!(plain < 0.8 && any >= 0.95, "{plain} and {any}");
}

#[test]
fn with_no_flags_a_circles_direction_is_told() {
    let circles = |seed: u64| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let labels = ["anticlockwise", "clockwise"].repeat(5);
        let record = |label: &&str| {
            let way = if *label == "clockwise" { -1.0 } else { 1.0 };
            let (pace, size) =
                (way * TAU / 50.0 * rng.random_range(0.6..2.0), rng.random_range(0.2..0.8));
            let readings = (0..400).map(|at| (pace * at as f32).sin_cos());
            let values = readings.flat_map(|(sine, cosine)| [size * cosine, size * sine, 1.0]);
            Vec::from_iter(values.map(|value| value + rng.random_range(-0.08..0.08)))
        };
        let recordings = labels.iter().map(record).collect();
        Dataset::from_signals(Cut::new(3, Some(50.0), 100, 25), recordings, &labels).unwrap()
    };
    let (data, test, settings) = (circles(1), circles(2), settings(|_| ()));
    let trained = Trainer::new(&data, &settings).test_on(&test).run().unwrap();
    assert!(accuracy(&trained) >= 0.97 && trained.flags.contains("rotation"), "{}", trained.flags);
    assert_eq!(trained.model.bytes()[4], 3);
}

#[test]
fn with_a_rare_class_the_balanced_accuracy_comes_first() {
    let folder = tempfile::tempdir().unwrap();
    for (every, first) in [(2, "accuracy"), (20, "balanced")] {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let row = |at: usize| {
            let (label, centre) =
                if at.is_multiple_of(every) { ("fault", 1.0) } else { ("ok", 0.0) };
            format!("{},{},{label}\n", centre + rng.random::<f32>(), rng.random::<f32>())
        };
        let rows: String = (0..400).map(row).collect();
        fs::write(folder.path().join("rows.csv"), format!("a,b,label\n{rows}")).unwrap();
        let printed =
            succeeds(plr_train("train").current_dir(&folder).args(["rows.csv", "--hidden", "4"]));
        let mut names = printed.lines().filter_map(|line| line.split(' ').next());
        assert_eq!(names.find(|name| ["accuracy", "balanced"].contains(name)), Some(first));
    }
}
