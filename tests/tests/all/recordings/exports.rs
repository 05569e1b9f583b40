//! Recordings in the files of other tools, and of boards that were stopped.

use plr_train::data::Dataset;
use plr_train::unstable::Samples;

use super::{Scratch, assert_mentions, assert_refused, windows};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Dataset, String> {
    let scratch = Scratch::new();
    scratch.write(name, bytes);
    scratch.read(name, &windows(2, 2)).map(|loaded| loaded.data)
}

fn values(data: &Dataset) -> Vec<f32> {
    let Samples::Signals(windows) = data.samples() else { panic!("no signals") };
    (0..data.len()).flat_map(|at| windows.get(at).values().to_vec()).collect()
}

#[test]
fn cbor_is_read_as_boards_write_it() {
    // A list of no stated length, with a half, a single and whole numbers; then erased flash.
    let file =
        b"\xa1\x67payload\xa3\x6binterval_ms\x0a\x67sensors\x82\xa1\x64name\x61x\xa1\x64name\x61y\
        \x66values\x9f\x82\xf9\x3e\x00\x21\x82\xfa\x3e\x80\x00\x00\x07\xff\xff\xff";
    let data = read("wave.1.cbor", file).unwrap();
    assert_eq!(values(&data), [1.5, -2.0, 0.25, 7.0]);
    assert_eq!(data.samples().cut().unwrap().rate, Some(100.0));
    assert_refused(read("wave.1.cbor", &file[..file.len() - 6]), "cut short");
}

#[test]
fn ml_machines_json_is_read_and_other_json_is_pointed_to_csv() {
    let file =
        r#"[{"name":"tap","recordings":[{"samples":[{"vector":[1,2,3]},{"vector":[4,5,6]}]}]}]"#;
    let data = read("dataset.json", file).unwrap();
    assert_eq!(
        (values(&data), data.classes()),
        (vec![1., 2., 3., 4., 5., 6.], &["tap".into()][..])
    );
    let logger = r#"[{"sensor":"Gravity","seconds_elapsed":"0.1","x":"0.2"}]"#;
    assert_refused(read("walk.json", logger), "save other data as CSV");
}

#[test]
fn an_array_that_was_stopped_early_gives_its_whole_readings() {
    for stated in [100, 0] {
        let header =
            format!("{{'descr': '<i2', 'fortran_order': False, 'shape': ({stated}, 2), }}\n");
        let readings = [1_i16, 2, 3, 4, 5, 6, 7, 8, 9].map(i16::to_le_bytes);
        let start = [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat();
        let data = read("wave.npy", [&start[..], readings.as_flattened()].concat()).unwrap();
        assert_eq!(values(&data), [1., 2., 3., 4., 5., 6., 7., 8.]);
        assert_mentions(data.samples().warnings(), "wave.npy: read the 4 readings that it holds");
    }
}

#[test]
fn a_saved_reading_may_take_a_line_for_each_sensor() {
    let readings: Vec<f32> = (0..160).map(|at| (at * at * 37 % 101) as f32 / 4.0 - 12.0).collect();
    for form in [
        "Accel X: #, Y: # m/s^2\nGyro X: #, Y: # rad/s\n\n",
        "x:#\ny:#\nz:#\nlight:#\n",
        "ACC # #\nGYR # #\n",
        "acc: #,#\ngyro: #,#\n",
        "acc: # # gyro: # #\n",
        "\u{1b}[0;32mI (T) acc: #,#\u{1b}[0m\n\u{1b}[0;32mI (T) gyro: #,#\u{1b}[0m\n",
    ] {
        let lines = readings.chunks(4).zip(1..).map(|(reading, at): (&[f32], usize)| {
            let form = form.replace("(T)", &format!("({})", 20 * at));
            reading.iter().fold(form, |text, value| text.replacen('#', &value.to_string(), 1))
        });
        let text = format!("Sensor v1.2 is ready\n{}", lines.collect::<String>());
        assert_eq!(values(&read("wave.txt", text).expect(form)), readings, "{form}");
    }
}
