//! `record`, with a pseudo-terminal for the board.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use plr_tests::command::{fails, plr_train};
use serde_json::Value;
use serialport::{SerialPort, TTYPort};

use super::accelerometer::printed;
use super::events::GESTURES;
use super::{Scratch, performance, windows};

/// A running `record`, and the board's end of its port.
struct Session {
    record: Child,
    board: TTYPort,
    /// Tells how many bytes `record` has yet to read.
    port: TTYPort,
}

/// What `record` printed, and the file that it wrote.
struct Outcome {
    json: Value,
    file: String,
    code: Option<i32>,
    messages: String,
}

impl Session {
    fn start(scratch: &Scratch, flags: &[&str]) -> Self {
        // Only a clone is closed on exec. If `record` held the board's end, no unplugging would show.
        let (mut board, port) =
            TTYPort::pair().map(|(board, port)| (board.try_clone_native().unwrap(), port)).unwrap();
        board.set_timeout(Duration::from_secs(30)).unwrap();
        let mut record = plr_train("record");
        record.args(["--json", "--label", "wave", "--port", &port.name().unwrap()]).args(flags);
        record.arg("-o").arg(scratch.path("set")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut record = record.spawn().unwrap();
        let mut greeting = String::new();
        BufReader::new(record.stderr.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        assert!(greeting.starts_with("recording wave"), "{greeting}");
        Self { record, board, port }
    }

    /// Prints text, and waits until `record` has read it.
    fn print(&mut self, text: &str) -> &mut Self {
        self.board.write_all(text.as_bytes()).unwrap();
        let started = Instant::now();
        let mut quiet = 0;
        while quiet < 10 && started.elapsed().as_secs() < 30 {
            thread::sleep(Duration::from_millis(10));
            quiet = if self.port.bytes_to_read().unwrap() == 0 { quiet + 1 } else { 0 };
        }
        self
    }

    fn interrupt(self) -> Outcome {
        let id = self.record.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill -INT $0", &id]).status().unwrap().success());
        outcome(self.record)
    }

    fn unplug(self) -> Outcome {
        drop((self.board, self.port));
        outcome(self.record)
    }
}

fn outcome(mut record: Child) -> Outcome {
    let mut messages = String::new();
    record.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
    let output = record.wait_with_output().unwrap();
    let json: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let file = json["file"].as_str().map(|file| fs::read_to_string(file).unwrap());
    Outcome { file: file.unwrap_or_default(), json, code: output.status.code(), messages }
}

#[test]
fn any_way_of_printing_gives_the_same_file_and_none_is_replaced() {
    let spellings: [fn(&str, &str) -> String; 11] = [
        |x, y| format!("{x},{y}\r\n"),
        |x, y| format!("{x}\t{y}\n"),
        |x, y| format!("({x}, {y})\r\n"),
        |x, y| format!("x:{x},y:{y}\n"),
        |x, y| format!("x = {x} m/s^2, y = {y} m/s^2\n"),
        |x, y| format!("x:{x}\r\ny:{y}\r\n"),
        |x, y| format!("x:{x}g y:{y}g\n"),
        |x, y| format!("{x};{y}\n").replace('.', ","),
        |x, y| format!("{x} {y}\n").replace("1e2", "0x64"),
        |x, y| format!("\u{1b}[0;32mI (1234) imu: {x},{y}\u{1b}[0m\n"),
        |x, y| format!("[00:00:01.234,567] <inf> main: x={x} y={y}\n"),
    ];
    let scratch = Scratch::new();
    for (spelling, number) in spellings.into_iter().zip(1..) {
        let lines = [("1.5", "-2"), ("0.25", "3"), ("7", "1e2")].map(|(x, y)| spelling(x, y));
        let mut session = Session::start(&scratch, &[]);
        session.print(&format!("Sensor v1.2 is ready!\nrate: 104\nx,y\n{}", lines.concat()));
        let outcome = session.interrupt();
        assert_eq!(outcome.code, Some(0), "{}", outcome.messages);
        assert_eq!(outcome.file, "x,y\n1.5,-2\n0.25,3\n7,100\n", "{}", lines[0]);
        assert_eq!(outcome.json["dropped"], 0);
        assert!(
            outcome.json["file"].as_str().unwrap().ends_with(&format!("wave/wave.{number}.csv"))
        );
    }
}

#[test]
fn two_sensors_in_turn_give_one_reading_or_an_error() {
    let scratch = Scratch::new();
    let record = |line: fn(usize) -> String| {
        let mut session = Session::start(&scratch, &[]);
        session.print(&(0..30).map(|at| line(at * at % 7)).collect::<String>());
        session.interrupt()
    };
    let tagged = record(|it| format!("I (5) acc: 9.{it},1\nI (5) gyro: 0.{it},2\n"));
    assert!(tagged.file.contains("acc_channel2,gyro_channel1") && tagged.json["readings"] == 30);
    let named = record(|it| format!("n:4,ax:9.{it}\nn:4,gx:0.{it}\n"));
    assert!(named.file.contains("4,9.1,4,0.1\n") && named.json["dropped"] == 0, "{}", named.file);
    let bare = record(|it| format!("9.{it},1\n0.{it},2\n"));
    assert!(bare.code == Some(1) && bare.messages.contains("two sensors"), "{}", bare.messages);
}

#[test]
fn the_true_rate_is_measured_and_torn_lines_are_counted() {
    let scratch = Scratch::new();
    let mut session = Session::start(&scratch, &[]);
    let started = Instant::now();
    for at in 0..300 {
        // Five lines come at once, as over USB.
        thread::sleep(Duration::from_millis(at / 5 * 35).saturating_sub(started.elapsed()));
        let line =
            if at % 100 == 50 { "0.3\n".into() } else { format!("0.{},1.{}\n", at % 7, at % 9) };
        session.board.write_all(line.as_bytes()).unwrap();
    }
    session.print("0.1,1");
    let outcome = session.unplug();
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.messages.contains("the readings until then are in"), "{}", outcome.messages);
    assert_eq!([&outcome.json["readings"], &outcome.json["dropped"]], [297, 4]);
    let rate = outcome.json["rate"].as_f64().unwrap();
    assert!((rate / 142.86 - 1.0).abs() < 0.1, "{rate}");
    let data = scratch.read("set", &windows(100, 100)).unwrap().data;
    assert_eq!(data.classes(), ["wave"]);
    assert!((f64::from(data.samples().cut().unwrap().rate.unwrap()) / rate - 1.0).abs() < 0.01);
}

#[test]
fn the_example_firmware_is_recorded_by_its_own_clock() {
    let text = printed(&GESTURES.loaded(), &performance(&["wave"], 8));
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    lines.drain(10..12);
    let scratch = Scratch::new();
    let mut session = Session::start(&scratch, &["--seconds", "2"]);
    session.print(&lines.concat());
    let outcome = outcome(session.record);
    assert_eq!(outcome.code, Some(0), "{}", outcome.messages);
    assert_eq!([&outcome.json["readings"], &outcome.json["dropped"]], [148, 2]);
    assert_eq!(outcome.json["rate"], 50.0);
    assert!(outcome.file.starts_with("time_ms,x,y,z\n0,"));
    assert_eq!(scratch.read("set", &windows(150, 1)).unwrap().data.len(), 1);
}

#[test]
fn nothing_is_written_without_readings() {
    let scratch = Scratch::new();
    let mut session = Session::start(&scratch, &[]);
    session.print("hello\n\u{1}\u{fffd}?\n");
    let outcome = session.interrupt();
    assert!(outcome.code == Some(1) && outcome.messages.contains("--baud"), "{}", outcome.messages);
    assert_eq!(fs::read_dir(scratch.path("set")).unwrap().count(), 0);
    let mut record = plr_train("record");
    record
        .args(["--label", "wave", "--port"])
        .arg(scratch.path("none"))
        .arg("-o")
        .arg(scratch.path("set"));
    fails(&mut record, "plug the board in");
}
