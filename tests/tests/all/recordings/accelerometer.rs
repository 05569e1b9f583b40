//! The example firmware's use of the micro:bit's accelerometer, against a mock of the bus.

#[path = "../../../../firmware-example/src/motion.rs"]
mod motion;

use embedded_hal::i2c::{ErrorKind, NoAcknowledgeSource};
use embedded_hal_mock::eh1::i2c::{Mock, Transaction};
use motion::{Accelerometer, Console};
use plr_infer::LoadedModel;
use plr_infer::link::Port;
use plr_tests::command::{plr_train, succeeds};
use serde_json::json;

use super::events::GESTURES;
use super::{Scratch, csv, performance};

const ADDRESS: u8 = 0x19;
const WHO_AM_I: u8 = 0x0f;

/// A serial port whose host speaks once it has seen so many readings.
struct Host {
    micros: u32,
    text: String,
    wanted: usize,
}

impl Port for Host {
    fn read(&mut self) -> Option<u8> {
        None
    }

    fn write(&mut self, bytes: &[u8]) {
        let text = str::from_utf8(bytes).unwrap();
        self.wanted -= text.matches("time_ms").count();
        self.text += text;
    }

    fn micros(&mut self) -> u32 {
        self.micros = self.micros.wrapping_add(700);
        self.micros
    }
}

impl Console for Host {
    fn has_byte(&mut self) -> bool {
        self.wanted == 0
    }

    fn give_up_after(&mut self, _: u32) {}
}

fn host(wanted: usize) -> Host {
    // The timer wraps during every test.
    Host { micros: u32::MAX - 100_000, text: String::new(), wanted }
}

/// What the firmware prints when its sensor measures these readings.
pub fn printed(model: &LoadedModel<'_>, readings: &[[f32; 3]]) -> String {
    // The registers are those of ST's data sheet: 400 Hz on three axes, 4 g in 12 bits.
    let mut expected = vec![
        Transaction::write_read(ADDRESS, vec![WHO_AM_I], vec![0x33]),
        Transaction::write(ADDRESS, vec![0x23, 0x80]),
        Transaction::write(ADDRESS, vec![0x1f, 0xc0]),
        Transaction::write(0x1e, vec![0x62, 0x10]),
        Transaction::write(ADDRESS, vec![0x23, 0x90]),
        Transaction::write(ADDRESS, vec![0x20, 0x77]),
        Transaction::write(ADDRESS, vec![0x23, 0x98]),
    ];
    // A count is 2 mg, in the upper 12 bits of 16.
    let registers = |g: &f32| ((g * 500.0).round() as i16 * 16).to_le_bytes();
    expected.extend(readings.iter().map(|reading| {
        Transaction::write_read(ADDRESS, vec![0xa8], reading.iter().flat_map(registers).collect())
    }));
    let mut bus = Mock::new(&expected);
    let mut host = host(readings.len());
    let mut accelerometer = Accelerometer::start(bus.clone(), &mut host).unwrap();
    accelerometer.run(model, &mut host, &mut vec![0; model.workspace_words()]);
    host.give_up_after(0);
    bus.done();
    host.text
}

#[test]
fn readings_are_printed_at_50_hz_whatever_the_model() {
    let digits =
        std::fs::read(plr_tests::command::checkout().join("plr-infer/examples/digits.plr"));
    let digits = plr_train::Model::from_bytes(digits.unwrap()).unwrap();
    assert_eq!(
        printed(&digits.loaded(), &[[0.004, -0.25, 1.0], [-3.998, 0.0, 2.5]]),
        "time_ms:20.000,x:0.004,y:-0.250,z:1.000\ntime_ms:40.000,x:-3.998,y:0.000,z:2.500\n"
    );
}

#[test]
fn a_model_of_three_axes_reports_gestures_live() {
    let text = printed(&GESTURES.loaded(), &performance(&["shake", "", "wave"], 3));
    let events = text.lines().filter_map(|line| line.strip_prefix("# ")?.split(' ').next());
    assert_eq!(events.collect::<Vec<_>>(), ["shake", "wave"]);
}

#[test]
fn a_model_of_createais_data_gets_y_reversed_and_one_of_recordings_does_not() {
    let tilted = |y: f32, seed| {
        Vec::from_iter(performance(&[""], seed).iter().map(|it| [it[0], it[1] + y, it[2]]))
    };
    let scratch = Scratch::new();
    let actions = [("up", 0.7), ("down", -0.7)].map(|(name, y)| {
        let recordings = (0..6).map(|seed| {
            let readings = tilted(y, seed + 10 * u64::from(y > 0.0));
            scratch.write(&format!("recorded/{name}/{seed}.csv"), csv(&readings));
            let [x, y, z] =
                [0, 1, 2].map(|axis| Vec::from_iter(readings.iter().map(|it| it[axis])));
            json!({"data": {"x": x, "y": y, "z": z}})
        });
        json!({"name": name, "recordings": Vec::from_iter(recordings)})
    });
    scratch.write("createai.json", json!(actions).to_string());
    for (data, event) in [("recorded", "# up"), ("createai.json", "# down")] {
        let mut train = plr_train("train");
        train.arg(scratch.path(data)).arg("-o").arg(scratch.path("model.plr"));
        succeeds(train.args("--window 32 --hidden 4 --iterations 2 --no-unknown".split(' ')));
        let model = plr_train::Model::open(scratch.path("model.plr")).unwrap();
        let text = printed(&model.loaded(), &tilted(0.7, 99));
        assert!(text.contains(event) && !text.contains("y:-"), "{data}: {text}");
    }
}

#[test]
fn another_chip_is_left_alone_once_it_has_had_time_to_start() {
    let asked = || Transaction::write_read(ADDRESS, vec![WHO_AM_I], vec![0x5a]);
    let absent = asked().with_error(ErrorKind::NoAcknowledge(NoAcknowledgeSource::Address));
    for answer in [asked(), absent] {
        let mut bus = Mock::new(&[answer]);
        let mut clock = host(0);
        let start = clock.micros;
        assert!(Accelerometer::start(bus.clone(), &mut clock).is_none());
        assert!(clock.micros.wrapping_sub(start) >= 7000);
        bus.done();
    }
}
