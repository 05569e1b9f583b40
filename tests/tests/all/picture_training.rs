//! Training with local contrast, richer edges and mirrored copies.

use plr_tests::command::{self, json, plr_train, succeeds};
use plr_tests::samples::{accuracy, pictures, settings, train};
use plr_train::data::Dataset;
use plr_train::unstable::Shape;
use plr_train::{FrontEnd, Settings, Trainer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SHAPE: Shape = Shape { width: 12, height: 12, channels: 1 };

/// Eight faint textures, each under a lamp of any strength from any side.
fn textures_in_uneven_light(count: usize) -> Dataset {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let textures: Vec<f64> =
        (0..8 * SHAPE.values()).map(|_| rng.random_range(0.93..1.07)).collect();
    let mut pixels = Vec::new();
    for texture in textures.chunks(SHAPE.values()).cycle().take(count) {
        let [across, down] = [(); 2].map(|()| rng.random_range(-0.12..0.12));
        let level: f64 = rng.random_range(25.0..60.0);
        pixels.extend(texture.iter().enumerate().map(|(at, shade)| {
            let (x, y) = ((at % 12) as f64 - 5.5, (at / 12) as f64 - 5.5);
            (level * (across * x + down * y).exp() * shade) as u8
        }));
    }
    let labels: Vec<String> = (0..count).map(|at| (at % 8).to_string()).collect();
    Dataset::from_pictures(SHAPE, pixels, &labels).unwrap()
}

#[test]
fn the_search_finds_that_contrast_undoes_uneven_light() {
    let data = textures_in_uneven_light(240);
    let few = |change: &dyn Fn(&mut Settings)| {
        settings(|s| {
            s.train_per_class = Some(4);
            change(s);
        })
    };
    let pixels = accuracy(&train(&data, &few(&|s| s.front_end = Some(FrontEnd::Pixels))));
    let searching = few(&|s| s.budget = Some(1024));
    let searched = train(&data, &searching);
    assert!(searched.flags.contains("--contrast"), "{}", searched.flags);
    assert!(pixels < 0.8 && accuracy(&searched) > 0.95, "{pixels} and {}", accuracy(&searched));
}

#[test]
fn mirrored_copies_teach_the_other_side() {
    // Class 0 has a bar on one side, which in training is always the left.
    let bars = |side: usize| {
        pictures(40, 2, SHAPE, move |[class, x, y, _]| match class {
            0 => 200 * u8::from(x / 3 == side),
            _ => 200 * u8::from(x / 3 % 3 == 0 && y < 6),
        })
    };
    let (left, right) = (bars(0), bars(3));
    let [plain, mirrored] = [false, true].map(|mirror| {
        let settings = settings(|s| (s.mirror, s.hidden) = (Some(mirror), Some(8)));
        accuracy(&Trainer::new(&left, &settings).test_on(&right).run().unwrap())
    });
    assert!(plain <= 0.5 && mirrored == 1.0, "{plain} and {mirrored}");
}

#[test]
fn colour_edges_see_a_pattern_that_grey_and_mean_colours_miss() {
    // Stripes of two colours with the same grey value, upright or level.
    let colours = [[200, 40, 40], [20, 131, 40]];
    let shape = Shape { width: 32, height: 32, channels: 3 };
    let data =
        pictures(100, 2, shape, |[class, x, y, channel]| colours[[x, y][class] / 4 % 2][channel]);
    let [without, with] = [false, true].map(|colour_edges| {
        let settings = settings(|s| {
            (s.colour, s.colour_edges) = (Some(true), Some(colour_edges));
            (s.grid, s.hidden, s.unknown) = (Some((2, 2)), Some(8), false);
        });
        accuracy(&train(&data, &settings))
    });
    assert!(without < 0.9 && with == 1.0, "{without} and {with}");
}

#[test]
fn each_option_is_shown_and_its_printed_flags_repeat_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (folder.path().join("first.plr"), folder.path().join("second.plr"));
    let report = folder.path().join("report.html");
    for (flags, words, row) in [
        ("--front-end contrast", "contrast with 3x3 neighbours", "Local contrast"),
        ("--gamma --mirror", "as square roots", "Square roots"),
        ("--contrast 5 --normalize-cells --scales 2", "cell by cell", "Edges at half size"),
    ] {
        let mut command = plr_train("train");
        command.args(command::digits()).args(flags.split(' ')).arg("--report").arg(&report);
        let result = json(command.args(["--hidden", "16", "--iterations", "2", "-o"]).arg(&first));
        assert!(result["accuracy"].as_f64().unwrap() > 0.8, "{result}");
        assert!(succeeds(plr_train("inspect").arg(&first)).contains(words));
        assert!(std::fs::read_to_string(&report).unwrap().contains(row));

        let printed = result["flags"].as_str().unwrap().split(' ');
        json(plr_train("train").args(command::digits()).args(printed).arg("-o").arg(&second));
        assert!(std::fs::read(&first).unwrap() == std::fs::read(&second).unwrap(), "{flags}");
    }
}

#[test]
fn options_that_cannot_apply_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, words) in [
        ("--front-end pixels --contrast 3", "--contrast needs --front-end contrast or edges"),
        ("--front-end contrast --scales 2", "--scales needs --front-end edges"),
        ("--front-end edges --gamma", "--gamma needs --front-end pixels"),
        ("--colour-edges", "--colour-edges needs colour pictures"),
        ("--scales 2 --grid 5x5", "--grid is finer than 4x4"),
    ] {
        let mut command = plr_train("train");
        command.args(command::digits()).args(flags.split(' '));
        let output = command.arg("-o").arg(folder.path().join("model.plr")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
    }
}
