//! Like `no-panic`, for every method of the learner: it links only if none of them can panic.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
#[path = "../panic_cannot_link.rs"]
mod panic_cannot_link;

#[cfg(target_os = "none")]
#[allow(unsafe_code, reason = "the linker needs an entry")]
mod firmware {
    use core::hint::black_box as unknown;

    use plr_infer::{Frame, LearnError, Learner, LoadedModel, NormalLearner, PixelFormat};

    fn exercise<const HIDDEN: usize, const CLASSES: usize>() -> Result<(), LearnError> {
        let Ok(model) = LoadedModel::load(unknown(&[])) else {
            return Ok(());
        };
        let mut learner = Learner::<HIDDEN, CLASSES>::new(unknown(&model))?;
        let (learner, work) = (unknown(&mut learner), unknown(&mut [][..]));
        let frame = unknown(Frame::new(PixelFormat::Grey, 0, 0));
        learner.learn(unknown(""), unknown(&[]), work)?;
        learner.learn_row(unknown(""), unknown(&[]), work)?;
        learner.learn_frame(unknown(""), &frame, unknown(&[]), work)?;
        learner.learn_rows(unknown(""), unknown(model.start_frame(&frame, work)?))?;
        learner.learn_window::<f32>(unknown(""), unknown(&[]), work)?;
        learner.learn_stream(unknown(""), unknown(&model.stream(work)?))?;
        learner.refit()?;
        unknown((learner.samples(), learner.model().classify(unknown(&[]), work)?.label()));
        unknown(learner.save(unknown(&mut []))?);
        learner.restore(unknown(&[]))?;
        unknown(learner).reset();
        Ok(())
    }

    fn exercise_normal<const FEATURES: usize, const NORMALS: usize>() -> Result<(), LearnError> {
        let Ok(model) = LoadedModel::load(unknown(&[])) else {
            return Ok(());
        };
        let mut learner = NormalLearner::<FEATURES, NORMALS>::new(unknown(&model))?;
        let (learner, work) = (unknown(&mut learner), unknown(&mut [][..]));
        let frame = unknown(Frame::new(PixelFormat::Grey, 0, 0));
        learner.learn(unknown(&[]), work)?;
        learner.learn_row(unknown(&[]), work)?;
        learner.learn_frame(&frame, unknown(&[]), work)?;
        learner.learn_rows(unknown(model.start_frame(&frame, work)?))?;
        learner.learn_window::<f32>(unknown(&[]), work)?;
        learner.learn_stream(unknown(&model.stream(work)?))?;
        learner.add_normal()?;
        unknown(learner.model().classify(unknown(&[]), work)?.novelty());
        unknown(learner.save(unknown(&mut []))?);
        learner.restore(unknown(&[]))?;
        unknown(learner).reset();
        Ok(())
    }

    #[unsafe(no_mangle)]
    extern "C" fn _start() {
        for result in [exercise::<32, 6>(), exercise::<61, 40>(), exercise_normal::<63, 3>()] {
            unknown(result.map_err(|error| error.summary())).ok();
        }
        if cfg!(feature = "twin") {
            assert!(unknown(true));
        }
    }
}

#[cfg(not(target_os = "none"))]
fn main() {}
