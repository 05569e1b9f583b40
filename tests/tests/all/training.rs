//! What training promises: convergence, repeatability, and sound arithmetic on awkward data.

use plr_tests::samples::{accuracy, digits, pictures, settings, table, train};
use plr_train::data::Dataset;
use plr_train::unstable::{Shape, Solver};
use plr_train::{Activation, Error, FrontEnd, Settings, Trainer};
use rand::Rng;

fn refusal(data: &Dataset, settings: &Settings) -> String {
    let no_training = |_: plr_train::unstable::Progress<'_>| panic!("training started");
    Trainer::new(data, settings).run_with(&no_training).unwrap_err().to_string()
}

#[test]
fn the_defaults_learn_the_digits_and_z_meets_f() {
    let (digits, settings) = (digits(1797), Settings::default());
    let trained = train(&digits, &settings);
    assert!(accuracy(&trained) > 0.98);
    assert!((accuracy(&trained) - trained.test.as_ref().unwrap().float_accuracy).abs() < 0.006);
    let gaps: Vec<f64> = trained.history.iter().map(|iteration| iteration.gap).collect();
    assert!(gaps[0] > 0.2 && gaps[gaps.len() - 1] < 0.05, "{gaps:?}");
}

#[test]
fn the_low_rank_term_reaches_w() {
    let digits = digits(1797);
    // Measured on the exported W, by an SVD of its hidden values.
    let values_for_99_percent = |alpha: f32, beta: f32| {
        let settings = settings(|s| {
            (s.alpha, s.beta, s.lambda) = (Some(alpha), Some(beta), Some(beta));
            (s.front_end, s.hidden, s.holdout, s.unknown) =
                (Some(FrontEnd::Pixels), Some(64), 0.0, false);
        });
        let model = train(&digits, &settings).model;
        let (loaded, pixels) = (model.loaded(), plr_tests::samples::pixels_of(&digits));
        let mut hidden = vec![0; 64 * 1797];
        for (row, out) in pixels.chunks(64).zip(hidden.chunks_mut(64)) {
            loaded.info().layers().fill_hidden(row, out);
        }
        let matrix =
            faer::Mat::from_fn(64, 1797, |unit, sample| f64::from(hidden[sample * 64 + unit]));
        let energies: Vec<f64> =
            matrix.singular_values().unwrap().iter().map(|value| value * value).collect();
        (1..=64)
            .find(|&count| {
                energies[..count].iter().sum::<f64>() >= 0.99 * energies.iter().sum::<f64>()
            })
            .unwrap()
    };
    let alpha = 1.0 / (2.0 * 0.3 * 1797_f32.sqrt());
    let (with, without) =
        (values_for_99_percent(alpha, alpha / 0.1), values_for_99_percent(0.0, alpha / 0.1));
    assert!(4 * with <= 3 * without, "{with} against {without}");
}

#[test]
fn the_file_depends_on_the_seed_and_not_on_the_threads() {
    let rows = table(4500, 3, |class, rng| {
        (0..200).map(|at| rng.random::<f32>() + f32::from(at == class)).collect()
    });
    let digits = digits(300);
    for (data, solver, jitter) in [
        (&rows, Solver::Alm, None),
        (&rows, Solver::Paper, None),
        (&digits, Solver::Alm, Some(1.0)),
    ] {
        let file = |threads, seed| {
            let settings = settings(|s| {
                (s.threads, s.seed, s.solver, s.jitter) = (Some(threads), seed, solver, jitter);
                (s.iterations, s.bits, s.holdout) = (Some(2), Some(4), 0.0);
            });
            train(data, &settings).model.bytes().to_vec()
        };
        let first = file(1, 7);
        assert!(first == file(2, 7) && first == file(5, 7) && first != file(2, 8));
    }
}

#[test]
fn every_solver_activation_and_width_survives_quantization() {
    let digits = digits(900);
    for (solver, floor) in [(Solver::Alm, 0.94), (Solver::Paper, 0.8)] {
        for activation in [Activation::Relu, Activation::Sigmoid] {
            for bits in [8, 4, 2] {
                let settings = settings(|s| {
                    (s.solver, s.activation, s.bits, s.hidden) =
                        (solver, Some(activation), Some(bits), Some(41));
                    s.iterations = Some(if solver == Solver::Alm { 5 } else { 30 });
                });
                let trained = train(&digits, &settings);
                let (integer, float) =
                    (accuracy(&trained), trained.test.as_ref().unwrap().float_accuracy);
                assert!(
                    integer > floor && (integer - float).abs() < 0.02,
                    "{settings:?}: {integer} {float}"
                );
            }
        }
    }
}

#[test]
fn divergence_names_the_flag_and_gives_no_model() {
    for (solver, rate) in [(Solver::Alm, 30.0), (Solver::Alm, 1e30), (Solver::Paper, 1e30)] {
        let (digits, settings) =
            (digits(200), settings(|s| (s.solver, s.learning_rate) = (solver, Some(rate))));
        let error = Trainer::new(&digits, &settings).run().unwrap_err();
        assert!(
            matches!(error, Error::Diverged { .. })
                && error.to_string().contains("--learning-rate")
        );
    }
}

#[test]
fn a_rank_below_the_classes_is_warned_of() {
    let (digits, settings) =
        (digits(300), settings(|s| (s.solver, s.alpha) = (Solver::Paper, Some(0.02))));
    assert!(train(&digits, &settings).warnings.iter().any(|warning| warning.contains("--alpha")));
}

#[test]
fn a_tiny_column_decides_beside_huge_noise_constants_and_a_glitch() {
    let data = table(400, 2, |class, rng| {
        let glitch = if rng.random_ratio(1, 300) { 1e12 } else { 0.0 };
        vec![0.001 * (class + 1) as f32, rng.random_range(0.0..1e6) + glitch, 0.0, 7.5, f32::MAX]
    });
    assert_eq!(accuracy(&train(&data, &Settings::default())), 1.0);
}

#[test]
fn a_black_border_costs_nothing() {
    let plain = digits(900);
    let framed: Vec<u8> =
        (plain.labels().iter().zip(plr_tests::samples::pixels_of(&plain).chunks(64)))
            .flat_map(|(_, picture)| [&[0; 16], picture, &[0; 16]].concat())
            .collect();
    let labels: Vec<String> = plain.labels().iter().map(usize::to_string).collect();
    let framed =
        Dataset::from_pictures(Shape { width: 8, height: 12, channels: 1 }, framed, &labels)
            .unwrap();
    let settings = settings(|s| s.front_end = Some(FrontEnd::Pixels));
    assert!(accuracy(&train(&framed, &settings)) > accuracy(&train(&plain, &settings)) - 0.012);
}

#[test]
fn data_without_information_or_with_two_samples_gives_a_finite_model() {
    for data in [table(40, 2, |_, _| vec![1.0]), table(2, 2, |class, _| vec![class as f32])] {
        for budget in [None, Some(500)] {
            let settings = settings(|s| (s.budget, s.holdout) = (budget, 0.0));
            let accuracy = train(&data, &settings).model.evaluate(&data).unwrap().accuracy();
            assert_eq!(accuracy, if data.len() == 2 { 1.0 } else { 0.5 });
        }
    }
}

#[test]
fn scaling_ships_with_the_model() {
    let pressure =
        table(60, 2, |class, rng| vec![990.0 + 40.0 * class as f32 + rng.random::<f32>()]);
    let model = train(&pressure, &Settings::default()).model;
    let (loaded, mut work) = (model.loaded(), [0; 16]);
    let labels = [990.0, 1030.0, 1e9, f32::NAN]
        .map(|value| loaded.classify_row(&[value], &mut work).ok().map(|p| p.class()));
    assert_eq!(labels, [Some(0), Some(1), Some(1), None]);
}

#[test]
fn classes_around_256_all_work() {
    for classes in [255, 256, 257] {
        let data = table(2 * classes, classes, |class, rng| {
            (0..classes).map(|at| f32::from(at == class) + 0.01 * rng.random::<f32>()).collect()
        });
        let settings = settings(|s| {
            (s.holdout, s.iterations, s.hidden, s.alpha) = (0.0, Some(1), Some(300), Some(0.0))
        });
        let model = train(&data, &settings).model;
        assert_eq!(
            (model.labels().len(), model.evaluate(&data).unwrap().accuracy()),
            (classes, 1.0)
        );
    }
}

#[test]
fn the_most_features_are_exact_and_more_are_refused_before_training() {
    let halves = |shape| {
        pictures(6, 2, shape, |[class, x, ..]| if (x < 128) == (class == 0) { 255 } else { 0 })
    };
    let settings = settings(|s| {
        (s.front_end, s.hidden, s.holdout, s.iterations) =
            (Some(FrontEnd::Pixels), Some(4), 0.0, Some(2))
    });
    let most = halves(Shape { width: 256, height: 128, channels: 1 });
    assert_eq!(train(&most, &settings).model.evaluate(&most).unwrap().accuracy(), 1.0);
    for (width, height) in [(255, 129), (256, 256)] {
        assert!(
            refusal(&halves(Shape { width, height, channels: 1 }), &settings).contains("32768")
        );
    }
}

#[test]
fn settings_that_do_not_suit_the_data_name_the_remedy() {
    let rows = table(10, 2, |class, _| vec![class as f32]);
    let edges = refusal(&rows, &settings(|s| s.front_end = Some(FrontEnd::Edges)));
    assert!(edges.contains("must be features") && edges.contains("--shape"), "{edges}");
    assert!(refusal(&digits(50), &settings(|s| s.grid = Some((9, 9)))).contains("--grid"));
    assert!(refusal(&digits(50), &settings(|s| s.beta = Some(f32::NAN))).contains("--beta"));
    assert!(refusal(&table(10, 1, |_, _| vec![0.0]), &Settings::default()).contains("classes"));
}

#[test]
fn the_test_set_plays_no_part_in_the_model() {
    let all = digits(600);
    let part = |range: std::ops::Range<usize>| all.subset(&range.collect::<Vec<_>>());
    let (data, settings) = (
        part(0..200),
        settings(|s| (s.budget, s.iterations, s.jitter) = (Some(600), Some(2), Some(0.0))),
    );
    let [first, second] = [part(200..400), part(400..600)].map(|test| {
        Trainer::new(&data, &settings).test_on(&test).run().unwrap().model.bytes().to_vec()
    });
    assert!(first == second);
}

#[test]
fn glitches_spoil_neither_a_column_nor_its_fence() {
    for (rows, glitches) in [(17, 1), (300, 1), (300, 8)] {
        let values = (0..rows).map(|at| {
            if at < glitches { 65_535.0 } else { 20.0 + (at % 2 * 5) as f32 + at as f32 / 400.0 }
        });
        let labels: Vec<&str> = (0..rows).map(|at| ["low", "high"][at % 2]).collect();
        let data = Dataset::from_table(1, values.collect(), &labels).unwrap();
        let model = train(&data, &settings(|s| s.holdout = 0.0)).model;
        let answers = model.predict(&table(3, 3, |at, _| vec![[20.0, 25.0, 1e9][at]])).unwrap();
        assert_eq!([0, 1].map(|at| model.labels()[answers[at].class].clone()), ["low", "high"]);
        assert_eq!(answers[2].verdict, plr_train::Verdict::Unknown);
    }
}

#[test]
fn classes_of_one_repeated_row_are_answered_with_confidence() {
    let pressure = table(40, 2, |class, _| vec![990.0 + 40.0 * class as f32]);
    for budget in [None, Some(1024)] {
        let settings = settings(|s| s.budget = budget);
        let trained = train(&pressure, &settings);
        assert!(trained.warnings.iter().any(|warning| warning.contains("--test")));
        let evaluation = trained.model.evaluate(&pressure).unwrap();
        assert_eq!(
            (evaluation.accuracy(), evaluation.share_of(plr_train::Verdict::Class)),
            (1.0, 1.0)
        );
    }
}

#[test]
fn guessing_is_warned_of_with_a_remedy_that_works() {
    let shades = pictures(120, 3, Shape { width: 8, height: 8, channels: 1 }, |[class, ..]| {
        80 * class as u8
    });
    for colour in [false, true] {
        let settings = settings(|s| s.colour = Some(colour));
        let warnings = train(&shades, &settings).warnings;
        assert_eq!(warnings.iter().any(|warning| warning.contains("add --colour")), !colour);
    }
}
