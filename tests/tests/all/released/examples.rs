//! The examples in plr-infer's rustdoc, as both releases had them.

use std::error::Error;

#[test]
fn load_error() {
    use plr_infer::{LoadError, LoadedModel};

    assert_eq!(LoadedModel::load(&[0xFF; 64]).err(), Some(LoadError::NotAModel));
}

#[test]
fn input_error() -> Result<(), Box<dyn Error>> {
    use plr_infer::{InputError, LoadedModel};

    let model = LoadedModel::load(include_bytes!("../../../../plr-infer/examples/digits.plr"))?;
    let error = model.classify(&[0; 63], &mut [0; 512]).err();
    assert_eq!(error, Some(InputError::WrongLength { expected: 64, found: 63 }));
    Ok(())
}

#[test]
fn frame() {
    use plr_infer::{Frame, PixelFormat};

    // The centre square of a QVGA frame whose rows are padded to 1,024 bytes.
    const FRAME: Frame =
        Frame::new(PixelFormat::Rgb565, 320, 240).with_stride(1024).with_crop(40, 0, 240, 240);
    assert!(format!("{FRAME:?}").contains("1024"));
}

#[test]
fn resize() -> Result<(), Box<dyn Error>> {
    use plr_infer::{Frame, PixelFormat};

    let checkerboard = [0, 255, 0, 255, 255, 0, 255, 0, 0, 255, 0, 255, 255, 0, 255, 0];
    let mut small = [0; 4];
    let frame = Frame::new(PixelFormat::Grey, 4, 4);
    plr_infer::resize(&frame, &checkerboard, 2, 2, 1, &mut [0; 6], &mut small)?;
    assert_eq!(small, [128; 4]);
    Ok(())
}

#[test]
fn learn_error() -> Result<(), Box<dyn Error>> {
    use plr_infer::{LearnError, Learner, LoadedModel};

    let model = LoadedModel::load(include_bytes!("../../../../plr-infer/examples/digits.plr"))?;
    assert_eq!(Learner::<64, 10>::new(&model).err(), Some(LearnError::NotAdaptable));
    Ok(())
}

#[test]
fn learner() -> Result<(), Box<dyn Error>> {
    use plr_infer::{Learner, Model};

    static MODEL: Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/adaptable.plr");

    let mut learner = Learner::<32, 12>::new(MODEL.as_loaded())?;
    let mut work = [0; MODEL.workspace_words() + 12];

    let mut minus = [0; 64];
    minus[24..40].fill(255);
    learner.learn("minus", &minus, &mut work)?;
    learner.refit()?;
    assert_eq!(learner.model().classify(&minus, &mut work)?.label(), "minus");

    let mut page = [0xFF; 4096];
    learner.save(&mut page)?;
    learner.reset();
    assert_eq!(learner.model().info().classes(), 10);
    learner.restore(&page)?;
    assert_eq!(learner.model().info().label(10), Some("minus"));
    Ok(())
}

#[test]
fn crate_example() {
    use plr_infer::{Model, Verdict};

    static MODEL: Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/digits.plr");

    let one = [[0, 0, 0, 255, 255, 0, 0, 0]; 8];
    let prediction = MODEL.classify(one.as_flattened().try_into().unwrap());
    assert_eq!(prediction.label(), "1");
    assert_eq!(prediction.verdict(), Verdict::Class);
}

#[test]
fn link() {
    use plr_infer::link::{NoFlash, Port, Server, Slots};

    static MODEL: plr_infer::Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/digits.plr");

    struct Unplugged;

    impl Port for Unplugged {
        fn read(&mut self) -> Option<u8> {
            None
        }
        fn write(&mut self, _: &[u8]) {}
        fn micros(&mut self) -> u32 {
            0
        }
    }

    let (slots, mut memory) = (Slots::new(NoFlash, 0), [0; 1024]);
    let mut server = Server::new("my board", Unplugged, slots, MODEL.as_loaded(), &mut memory);
    server.serve(|event| panic!("nothing was sent, but {event:?} came"));
}

#[test]
fn slots() {
    use plr_infer::link::{MappedFlash, NoFlash, Refusal, Slots};

    /// Stores a model that came by any route, such as a radio.
    fn replace(slots: &mut Slots<impl MappedFlash>, file: &[u8]) -> Result<u32, Refusal> {
        let mut update = slots.update(file.len())?;
        file.chunks(20).try_for_each(|packet| update.write(packet))?;
        update.finish(1024)
    }

    assert_eq!(replace(&mut Slots::new(NoFlash, 0), &[0; 99]), Err(Refusal::NoSlot));
}

#[test]
fn include_model() {
    static MODEL: plr_infer::Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/digits.plr");
    assert_eq!(MODEL.info().classes(), 10);
}

#[test]
fn model() {
    static MODEL: plr_infer::Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/digits.plr");

    let mut pixels = [0; 64];
    pixels.chunks_mut(8).for_each(|row| row[3..5].fill(255));
    assert_eq!(MODEL.classify(&pixels).label(), "1");
}

#[test]
fn frame_rows() -> Result<(), Box<dyn Error>> {
    use plr_infer::{Frame, Model, PixelFormat};

    static MODEL: Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/digits.plr");

    let mut work = [0; MODEL.workspace_words()];
    let mut rows = MODEL.start_frame(&Frame::new(PixelFormat::Grey, 320, 240), &mut work)?;
    let mut row = [0; 320];
    row[120..200].fill(255);
    for _ in 0..240 {
        rows.push(&row)?;
    }
    assert_eq!(rows.finish()?.label(), "1");
    Ok(())
}

#[test]
fn model_info() -> Result<(), Box<dyn Error>> {
    let model =
        plr_infer::LoadedModel::load(include_bytes!("../../../../plr-infer/examples/digits.plr"))?;
    let info = model.info();
    assert_eq!((info.inputs(), info.classes()), (64, 10));
    assert_eq!(info.picture_size(), Some((8, 8, 1)));
    assert_eq!(info.label(7), Some("7"));
    Ok(())
}

#[test]
fn loaded_model() -> Result<(), Box<dyn Error>> {
    let model =
        plr_infer::LoadedModel::load(include_bytes!("../../../../plr-infer/examples/digits.plr"))?;
    let mut work = vec![0; model.workspace_words()];
    let one = [[0, 0, 0, 255, 255, 0, 0, 0]; 8];
    assert_eq!(model.classify(one.as_flattened(), &mut work)?.label(), "1");
    Ok(())
}

#[test]
fn classify_frame() -> Result<(), Box<dyn Error>> {
    use plr_infer::{Frame, PixelFormat, Verdict};
    let model =
        plr_infer::LoadedModel::load(include_bytes!("../../../../plr-infer/examples/digits.plr"))?;
    let mut work = vec![0; model.workspace_words()];

    let covered_lens = vec![0; 320 * 240 * 2];
    let frame = Frame::new(PixelFormat::Rgb565, 320, 240);
    let prediction = model.classify_frame(&frame, &covered_lens, &mut work)?;
    assert_eq!(prediction.verdict(), Verdict::Unknown);
    Ok(())
}

#[test]
fn prediction() {
    static MODEL: plr_infer::Model<64, 10> =
        plr_infer::include_model!("../../../../plr-infer/examples/digits.plr");
    let prediction = MODEL.classify(&[0; 64]);
    assert_eq!(prediction.verdict(), plr_infer::Verdict::Unknown);

    let best = prediction.top::<3>();
    assert_eq!(best[0].label, prediction.label());
    assert_eq!(best[0].score.abs_diff(best[1].score), prediction.margin());
}

#[test]
fn stream() -> Result<(), Box<dyn Error>> {
    use plr_infer::{Detector, Model};

    static MODEL: Model<96, 3> =
        plr_infer::include_model!("../../../../plr-infer/examples/gestures.plr");
    let accelerometer =
        (0..200).map(|at| [0, if at / 40 == 2 { at % 2 * 2000 - 1000 } else { 0 }, 1000]);

    let mut work = [0; MODEL.workspace_words()];
    let mut stream = MODEL.stream(&mut work)?;
    stream.set_scale(&[0.001])?; // The model was trained in g, and this sensor counts in mg.
    let mut detector = Detector::new();
    for reading in accelerometer {
        let reading: [i16; 3] = reading;
        stream.push(&reading, |prediction| {
            if let Some(event) = detector.update(&prediction) {
                println!("{}", event.label);
            }
        });
    }
    assert!(stream.latest().is_some());
    Ok(())
}
