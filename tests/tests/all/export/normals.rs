//! A model of normal data in C: its anomalies, and a new normal.

use std::fs;

use plr_infer::{LoadedModel, NormalLearner};
use plr_tests::c_program::{Bench, Chip, shown, source};
use plr_tests::command::{plr_train, succeeds};
use plr_tests::movements::{self, movement};

#[test]
fn c_reports_an_anomaly_once_and_learns_a_new_normal_as_the_host_does() {
    let mut bench = Bench::new(Chip::HARD);
    movements::write(&bench.dir().join("healthy"), &["idle"], 60);
    let mut train = plr_train("train");
    train.current_dir(bench.dir()).args(["healthy", "--normal", "--adaptable", "-o", "fan.plr"]);
    succeeds(train.args(["--rate", "25", "--window", "32", "--step", "8", "--budget", "2k"]));
    let file = fs::read(bench.dir().join("fan.plr")).unwrap();
    // C reads these from their decimals without rounding.
    let exact = |value: f32| (value * 256.0).round() / 256.0;
    let moved = Vec::from_iter(movement("idle", 512, 99).iter().map(|g| exact(g - 0.5)));
    let faulty = Vec::from_iter(movement("shake", 256, 99).into_iter().map(exact));

    let factory = LoadedModel::load(&file).unwrap();
    let work = &mut vec![0; factory.workspace_words()];
    let mut learner = NormalLearner::<512>::new(&factory).unwrap();
    for window in moved.windows(96).step_by(24) {
        learner.learn_window(window, work).unwrap();
    }
    learner.add_normal().unwrap();
    let mut answer = |model: &LoadedModel<'_>, values: &[f32]| {
        shown(&model.classify_window(&values[..96], work).unwrap())
    };
    let (before, after) = (answer(&factory, &moved), answer(&learner.model(), &moved));
    assert!(before.starts_with("anomaly") && after.starts_with("normal"), "{before}{after}");
    let fault = answer(&learner.model(), &faulty);
    let page = &mut [0; 2048];
    let state = String::from_iter(learner.save(page).unwrap().iter().map(|it| format!("{it:02x}")));

    bench.export("fan", &file, "--cpu m4");
    bench.input("float MOVED", &Vec::from_iter(moved.iter().map(|&value| f64::from(value))));
    bench.input("float FAULTY", &Vec::from_iter(faulty.iter().map(|&value| f64::from(value))));
    let expected = format!("{before}{fault}{state}\n{before}{after}");
    assert_eq!(bench.run(&bench.build(&source("normals.c"))), expected);

    // The example's stand-in gives zeros, and this machine has never been weightless.
    let printed = bench.run(&bench.build(&bench.dir().join("fan/example.c")));
    assert_eq!(printed.matches("an anomaly has begun").count(), 1, "{printed}");
}
