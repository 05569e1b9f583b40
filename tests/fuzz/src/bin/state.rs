//! The saved states of both learners.

#![no_main]

use plr_infer::{Learner, LoadedModel, NormalLearner};

const FACTORY: &[u8] = include_bytes!("../../../golden/learning/factory.plr");
const NORMAL: &[u8] = include_bytes!("../../../golden/v3/rows-normal.plr");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let factory = LoadedModel::load(FACTORY).unwrap();
    let mut learner = Learner::<64, 16>::new(&factory).unwrap();
    let state = plr_fuzz::sealed(bytes);
    let _ = learner.restore(&state);
    let model = learner.model();
    let mut work = vec![0; model.workspace_words()];
    let sample = vec![100; model.info().inputs()];
    std::hint::black_box(model.classify(&sample, &mut work).unwrap().label());

    let factory = LoadedModel::load(NORMAL).unwrap();
    let mut learner = NormalLearner::<6, 4>::new(&factory).unwrap();
    let _ = learner.restore(&state);
    std::hint::black_box(learner.model().classify_row(&[1.0; 6], &mut work).unwrap().novelty());
});
