//! The host's side of the link against the board's, which runs in a thread behind a bad line.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use plr_infer::link::wire::{self, Receiver};
use plr_infer::link::{Port, Refusal, Server, Slots};
use plr_infer::{LoadedModel, PixelFormat};
use plr_tests::device::{noise, or_fail};
use plr_tests::flash::SimulatedFlash;
use plr_tests::random_model::sensor;
use plr_tests::random_signal::RandomSignal;
use plr_tests::shapes;
use plr_train::Answer;
use plr_train::data::Dataset;
use plr_train::unstable::{Cut, DeviceError, Link, Picture, Sample, Verifier};

/// What the line does to the byte with this index.
type Fault = fn(usize, u8) -> Option<u8>;
const CLEAN: Fault = |_, byte| Some(byte);

struct Uart {
    stream: UnixStream,
    faults: [Fault; 2],
    counts: [usize; 2],
    clock: u32,
}

impl Uart {
    fn carry(&mut self, direction: usize, byte: u8) -> Option<u8> {
        self.counts[direction] += 1;
        self.faults[direction](self.counts[direction], byte)
    }
}

impl Port for Uart {
    fn read(&mut self) -> Option<u8> {
        loop {
            let mut byte = [0];
            self.stream.read_exact(&mut byte).ok()?;
            if let Some(byte) = self.carry(0, byte[0]) {
                return Some(byte);
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        let bytes = Vec::from_iter(bytes.iter().filter_map(|&byte| self.carry(1, byte)));
        self.stream.write_all(&bytes).ok();
    }

    /// Every interval takes 100 µs, and the first one wraps.
    fn micros(&mut self) -> u32 {
        self.clock = self.clock.wrapping_add(100);
        self.clock
    }
}

/// A board with 8 kB of RAM to spare. Its thread ends with the link.
fn board(model: &[u8], flash_bytes: usize, faults: [Fault; 2]) -> Link {
    let ((host, stream), model) = (UnixStream::pair().unwrap(), model.to_vec());
    std::thread::spawn(move || {
        let uart = Uart { stream, faults, counts: [0; 2], clock: u32::MAX - 150 };
        let (mut flash, factory) = (vec![0xFF; flash_bytes], LoadedModel::load(&model).unwrap());
        let slots = Slots::new(SimulatedFlash::new(&mut flash), 0);
        Server::new("mock\x1b", uart, slots, &factory, &mut [0; 2048]).serve(|_| ());
    });
    host.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
    or_fail(Link::over("the line", host))
}

#[track_caller]
fn compare(link: &mut Link, model: &[u8], sample: Sample<'_>) -> Duration {
    let model = LoadedModel::load(model).unwrap();
    or_fail(link.require(&model));
    let (answer, time) = or_fail(link.classify(&sample));
    assert_eq!(answer, Answer::on_host(&model, &sample).unwrap());
    time
}

#[test]
fn every_kind_of_sample_and_any_number_of_scores_cross_the_link() {
    let mut many = sensor(100);
    many.classes = 300;
    let (pictures, rows) = (shapes::file(shapes::colour(), 4, 0), shapes::file(many, 8, 0));
    let mut link = board(&pictures, 32 * 1024, [CLEAN; 2]);
    assert_eq!(link.status().board, r"mock\u{1b}");
    let time = compare(&mut link, &pictures, Sample::Bytes(noise(21 * 17 * 3, 1).into()));
    assert_eq!(time, Duration::from_micros(100));
    let frame = Picture::new(PixelFormat::Yuv422, 320, 30, noise(29 * 700 + 640, 2));
    compare(&mut link, &pictures, frame.with_stride(700).with_crop(40, 2, 200, 20).into());

    or_fail(link.push(&rows, |_| ()));
    compare(&mut link, &rows, Sample::Values((0..100).map(|at| at as f32 * 3.5).collect()));
}

#[test]
fn the_link_recovers_from_torn_and_garbled_frames_in_both_directions() {
    let to_board: Fault = |at, byte| match at {
        400..600 => None,
        1500 => Some(!byte),
        2500 => Some(0),
        _ => Some(byte),
    };
    let to_host: Fault = |at, byte| (!matches!(at, 70..75 | 200)).then_some(byte);
    let [old, new] = [0, 1].map(|seed| shapes::file(shapes::small_edges(), 4, seed));
    let mut link = board(&old, 8 * 1024, [to_board, to_host]);
    or_fail(link.push(&new, |_| ()));
    compare(&mut link, &new, Sample::Bytes(noise(64, 1).into()));
    assert!(link.resent() >= 5, "{}", link.resent());
}

#[test]
fn a_board_says_what_it_cannot_take_and_carries_on() {
    let model = shapes::file(shapes::plain(), 8, 0);
    let mut link = board(&model, 4 * 1024, [CLEAN; 2]);
    for (sample, expected) in [
        (Sample::Bytes(vec![0; 62].into()), Refusal::BadSample),
        (Sample::Values(vec![0.0; 63].into()), Refusal::BadSample),
        (Picture::new(PixelFormat::Grey, 0, 5, vec![]).into(), Refusal::BadSample),
        (Sample::Bytes(vec![0; 9000].into()), Refusal::NoRam),
    ] {
        let error = link.classify(&sample).unwrap_err();
        assert!(
            matches!(error, DeviceError::Refused { refusal, .. } if refusal == expected),
            "{error}"
        );
    }
    let large = shapes::file(shapes::small_edges(), 8, 0);
    let error = link.push(&large, |_| ()).unwrap_err();
    assert!(matches!(error, DeviceError::TooLarge { available: 2016, .. }), "{error}");
    compare(&mut link, &model, Sample::Bytes(noise(63, 1).into()));

    let error = board(&model, 0, [CLEAN; 2]).push(&model, |_| ()).unwrap_err();
    assert!(matches!(error, DeviceError::NoSlots { .. }), "{error}");
}

#[test]
fn a_pushed_model_of_a_signal_streams_over_a_bad_line() {
    let signal = RandomSignal::activities();
    let (file, pictures) = (signal.file(), shapes::file(shapes::plain(), 8, 0));
    let lossy: Fault = |at, byte| (at % 9000 != 8999).then_some(byte);
    let mut link = board(&pictures, 16 * 1024, [lossy, CLEAN]);
    let values = signal.recording(3, 1);
    let error = link.classify(&signal.pieces(&values, 6)[0]).unwrap_err();
    assert!(matches!(error, DeviceError::Refused { refusal: Refusal::BadSample, .. }), "{error}");

    or_fail(link.push(&file, |_| ()));
    let counts = Vec::from_iter(values.iter().map(|&value| value as i16));
    for piece in signal.pieces(&counts, 6) {
        compare(&mut link, &file, piece);
    }
    let recordings = vec![values, signal.recording(0, 2)];
    let data =
        or_fail(Dataset::from_signals(Cut::new(6, Some(50.0), 128, 64), recordings, &["a", "b"]));
    let (comparison, time) =
        or_fail(or_fail(Verifier::new(&file, &data)).on_board(&mut link, |_| ()));
    assert_eq!((comparison.samples, comparison.mismatches), (5, 0));
    // A window takes 12 messages, and a step of 1.28 s takes 6.
    assert_eq!(time, Duration::from_micros(1200));
    assert_eq!(comparison.busy_share, Some(0.0006 / 1.28));
    assert!(link.resent() > 0);
}

#[test]
fn a_board_whose_status_lacks_a_field_is_told_to_be_flashed_again() {
    let (host, mut stream) = UnixStream::pair().unwrap();
    std::thread::spawn(move || {
        let (mut receiver, mut byte) = (Receiver::default(), [0]);
        let status = (0_u32, wire::VERSION, "old", 1_u8, 7_u32, 32_000_u32, 8000_u32);
        while stream.read_exact(&mut byte).is_ok() {
            if let Some(number) = receiver.push(byte[0]) {
                stream.write_all(&wire::encode(number, &status).unwrap()).ok();
            }
        }
    });
    host.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
    let Err(error) = Link::over("the line", host) else { panic!("the board was accepted") };
    assert!(matches!(error, DeviceError::OtherProtocol { .. }), "{error}");
    assert!(error.to_string().contains("run `plr-train flash` again"), "{error}");
}
