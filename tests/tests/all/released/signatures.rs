//! Every item that plr-infer's rustdoc showed, with its types. The compiler is the test.
#![expect(dead_code, reason = "these functions only have to build")]

use std::error::Error;
use std::fmt::Debug;

use plr_infer::link::{self, MappedFlash, NoFlash, Port, Refusal, Server, Slots, Update};
use plr_infer::{
    Detector, Event, Frame, FrameRows, InputError, LearnError, Learner, LoadError, LoadedModel,
    Model, ModelInfo, PixelFormat, Prediction, Ranked, Stream, Timing, Value, Verdict, heapless,
};

type Answer<'w> = Result<Prediction<'w, &'w [i32]>, InputError>;
type Learned = Result<(), LearnError>;

/// A plain value, which a `static` may hold.
fn plain<T: Copy + Debug + Send + Sync>(_: T) {}

fn comparable<T: Copy + Debug + Eq + Send + Sync>(_: T) {}

fn error<T: Copy + Eq + Error + Send + Sync + 'static>(_: T) {}

#[test]
fn the_constants_and_the_cargo_features_stay() {
    assert_eq!((link::BAUD, plr_infer::MAX_LEARNED_SAMPLES), (115_200_u32, 65_535_usize));
    let manifest = include_str!("../../../../plr-infer/Cargo.toml");
    for feature in ["learn", "defmt", "link", "signal", "sound", "dsp", "mve"] {
        assert!(manifest.contains(&format!("\n{feature} = [")), "{feature}");
    }
}

const fn at_compile_time(model: &'static Model<64, 10>, input: LoadError, learn: LearnError) {
    let (loaded, info): (&'static LoadedModel<'static>, &'static ModelInfo<'static>) =
        (model.as_loaded(), model.info());
    let _: [usize; 2] = [model.workspace_words(), loaded.workspace_words()];
    let _: [usize; 3] = [info.inputs(), info.classes(), loaded.info().hidden()];
    let _: Option<(usize, usize, usize)> = info.picture_size();
    let _: (Option<Timing>, Option<usize>) = (info.timing(), info.channels());
    let _: (u8, u32) = (info.unsure_below(), info.id());
    let _: [&'static str; 3] = [input.summary(), learn.summary(), Verdict::Unsure.as_str()];
    let _: usize = PixelFormat::Grey.row_bytes(320_usize) + Learner::<32, 12, 64>::STATE_BYTES;
    let _: Detector = Detector::new().with_threshold(80_u8);
}

const fn learner_at_compile_time<'m>(
    model: &'m LoadedModel<'m>,
) -> Result<Learner<'m, 32, 12, 256>, LearnError> {
    Learner::<32, 12>::new(model)
}

fn embedded<T: Value>(model: &Model<64, 10>, frame: &Frame, window: &[T], work: &mut [u32]) {
    let _: Prediction<'static, [i32; 10]> = model.classify(&[0_u8; 64]);
    let _: Result<Prediction<'static, [i32; 10]>, InputError> = model.classify_row(&[0_f32; 64]);
    let _: Answer<'_> = model.classify_frame(frame, &[0_u8], work);
    let _: Answer<'_> = model.classify_window(window, work);
    let _: Result<FrameRows<'_>, InputError> = model.start_frame(frame, work);
    let _: Result<Stream<'_>, InputError> = model.stream(work);
}

fn loaded(file: &[u8], frame: &Frame, work: &mut [u32]) -> Result<bool, LoadError> {
    let model: LoadedModel<'_> = LoadedModel::load(file)?;
    let _: Answer<'_> = model.classify(&[0_u8], work);
    let _: Answer<'_> = model.classify_row(&[0_f32], work);
    let _: Answer<'_> = model.classify_frame(frame, &[0_u8], work);
    let _: Answer<'_> = model.classify_window(&[0_f32], work);
    let _: Answer<'_> = model.classify_window(&[0_i16], work);
    let _: Result<FrameRows<'_>, InputError> = model.start_frame(frame, work);
    let _: Result<Stream<'_>, InputError> = model.stream(work);
    plain((model, *model.info(), *frame));
    Ok(model.is_tuned())
}

fn described<'a>(info: &ModelInfo<'a>, timing: Timing) -> (Vec<&'a str>, Option<&'a str>, bool) {
    let _: (f32, u32, u32) = (timing.rate, timing.window, timing.step);
    plain(timing == Timing::default());
    (info.labels().collect(), info.label(0_usize), info.is_background(0_usize))
}

fn predicted<'a>(prediction: Prediction<'a, [i32; 10]>, detector: &mut Detector) -> Option<()> {
    let _: (usize, &'a str, &[i32]) = (prediction.class(), prediction.label(), prediction.scores());
    let _: (u32, u8) = (prediction.margin(), prediction.confidence());
    let _: [Verdict; 2] = [prediction.verdict(), prediction.verdict_at(50_u8)];
    let top: heapless::Vec<Ranked<'a>, 3> = prediction.top::<3>();
    let _: (usize, &'a str, i32) = (top[0].class, top[0].label, top[0].score);
    let event: Event<'a> = detector.update(&prediction)?;
    let _: (usize, &'a str, u8) = (event.class, event.label, event.confidence);
    plain(prediction);
    comparable((top[0], event, [Verdict::Class, Verdict::Unsure, Verdict::Unknown]));
    detector.reset();
    let _: [Detector; 2] = [detector.clone(), Detector::default()];
    None
}

fn row_by_row(mut rows: FrameRows<'_>) -> Answer<'_> {
    use PixelFormat::{Bgr888, Grey, Rgb565, Rgb565BigEndian, Rgb888, Uyvy, Yuv422};
    comparable([Grey, Rgb565, Rgb565BigEndian, Rgb888, Yuv422, Uyvy, Bgr888]);
    rows.push(&[0_u8])?;
    rows.finish()
}

fn streamed(stream: &mut Stream<'_>) -> Result<usize, InputError> {
    let () = stream.push(&[0_i16], |_: Prediction<'_, &[i32]>| {});
    let _: Option<Prediction<'_, &[i32]>> = stream.latest();
    stream.reset();
    stream.set_scale(&[1_f32])?;
    Ok(stream.missing())
}

fn taught(
    learner: &mut Learner<'_, 32, 12>,
    frame: &Frame,
    rows: FrameRows<'_>,
    stream: &Stream<'_>,
) -> Learned {
    let (work, page) = (&mut [0_u32], &mut [0_u8]);
    learner.learn("a", &[0_u8], work)?;
    learner.learn_row("a", &[0_f32], work)?;
    learner.learn_frame("a", frame, &[0_u8], work)?;
    learner.learn_window("a", &[0_i16], work)?;
    learner.learn_rows("a", rows)?;
    learner.learn_stream("a", stream)?;
    learner.refit()?;
    let _: (LoadedModel<'_>, usize) = (learner.model(), learner.samples());
    let saved: &mut [u8] = learner.save(page)?;
    learner.reset();
    learner.restore(saved)
}

fn errors(size: usize, word: u32, byte: u8) {
    let (expected, found) = (size, size);
    [
        LoadError::NotAModel,
        LoadError::UnknownVersion { found: byte },
        LoadError::Truncated { expected, found },
        LoadError::TrailingBytes { expected, found },
        LoadError::Damaged { stored: word, computed: word },
        LoadError::Invalid { field: "" },
        LoadError::UnknownFrontEnd { tag: byte },
    ]
    .into_iter()
    .for_each(error);
    [
        InputError::WrongLength { expected, found },
        InputError::NotFinite { column: size },
        InputError::NeedsPicture,
        InputError::NeedsRow,
        InputError::WorkspaceTooSmall { expected, found },
        InputError::InvalidFrame,
        InputError::WrongRowCount { expected, found },
        InputError::NeedsWindow,
        InputError::InvalidScale,
    ]
    .into_iter()
    .for_each(error);
    [
        LearnError::NotAdaptable,
        LearnError::InvalidRecord,
        LearnError::ModelTooLarge { hidden: size, classes: size },
        LearnError::Input(InputError::NeedsRow),
        LearnError::from(InputError::NeedsRow),
        LearnError::InvalidLabel,
        LearnError::NoRoomForClass { classes: size, label_bytes: size },
        LearnError::TooManySamples,
        LearnError::Singular,
        LearnError::BufferTooSmall { expected, found },
        LearnError::NoState,
        LearnError::UnknownVersion { found: byte },
        LearnError::DamagedState,
        LearnError::OtherModel { expected: word, found: word },
    ]
    .into_iter()
    .for_each(error);
}

fn served<P: Port, F: MappedFlash>(server: &mut Server<'_, P, F>) {
    use Refusal::{BadModel, BadSample, FlashFailed, NoRam, NoSlot, Unexpected};
    comparable([Unexpected, BadSample, BadModel, NoRam, NoSlot, FlashFailed]);
    plain([
        link::Event::Classified { label: "", micros: 0_u32 },
        link::Event::Updated { id: 0_u32 },
        link::Event::Refused(NoRam),
    ]);
    let _: LoadedModel<'_> = server.model();
    let _: (LoadedModel<'_>, &mut P, &mut [u32]) = server.lend();
}

fn updated(slots: &mut Slots<NoFlash>) -> Result<u32, Refusal> {
    let _: (usize, Option<LoadedModel<'_>>) = (slots.capacity(), slots.model());
    let _: &[u8] = NoFlash.mapped();
    let update: Update<'_, NoFlash> = slots.update(0_usize)?;
    let missing: usize = update.missing();
    update.finish(missing)
}
