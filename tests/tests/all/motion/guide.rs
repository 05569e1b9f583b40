//! Runs the commands of docs/motion.md in an empty folder, with a pseudo-terminal for the board.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use plr_tests::command::{checkout, plr_train, succeeds};
use serialport::{SerialPort, TTYPort};

use super::{Hand, RATE};

const PORT: &str = "/dev/ttyACM0";

/// The words of each command on the page, after `plr-train`.
fn commands(page: &str) -> Vec<Vec<&str>> {
    let lines = page.lines().filter_map(|line| line.strip_prefix("plr-train "));
    lines.map(|line| line.split_whitespace().take_while(|&word| word != "#").collect()).collect()
}

/// Runs `record` while the board prints these readings, and then presses Ctrl-C.
fn record(mut command: Command, flags: &[&str], values: &[f32]) {
    let (mut board, port) = TTYPort::pair().unwrap();
    board.set_timeout(Duration::from_secs(60)).unwrap();
    command.args(flags.iter().map(|flag| flag.replace(PORT, &port.name().unwrap())));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut greeting = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut greeting).unwrap();
    assert!(greeting.starts_with("recording"), "{greeting}");

    writeln!(board, "\ntime_ms,x,y,z").unwrap();
    for (at, [x, y, z]) in values.as_chunks().0.iter().enumerate() {
        writeln!(board, "{},{x:.3},{y:.3},{z:.3}", at * 1000 / RATE as usize).unwrap();
    }
    let mut quiet = 0;
    while quiet < 10 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
        quiet = if port.bytes_to_read().unwrap() == 0 { quiet + 1 } else { 0 };
    }
    succeeds(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_page_goes_from_an_empty_folder_to_gestures_on_a_board() {
    let page = fs::read_to_string(checkout().join("docs/motion.md")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut hand = Hand::new(1);
    let mut events = String::new();
    let mut images = 0;
    for words in commands(&page) {
        let (name, flags) = words.split_first().unwrap();
        let mut command = plr_train(name);
        command.current_dir(folder.path());
        match *name {
            "record" => {
                let label = flags[flags.iter().position(|&flag| flag == "--label").unwrap() + 1];
                let values = match label {
                    "mixed" => ["rest", "wave", "rest", "circle", "rest", "shake", "rest"]
                        .map(|name| hand.perform(name, 125))
                        .concat(),
                    _ => hand.perform(label, 750),
                };
                record(command, flags, &values);
            }
            "flash" => {
                let in_checkout = |flag: &&str| flag.replace("$PLR", &checkout().to_string_lossy());
                command.args(flags.iter().map(in_checkout)).arg("--build-only");
                succeeds(&mut command);
                images += 1;
            }
            "predict" => events = succeeds(command.args(flags)),
            _ => drop(succeeds(command.args(flags))),
        }
    }
    let names = ["idle", "wave", "circle", "shake"];
    let name_in = |line: &str| names.into_iter().find(|name| line.contains(name));
    assert_eq!(events.lines().filter_map(name_in).collect::<Vec<_>>(), names[1..], "{events}");
    assert!(images > 0 && fs::metadata(folder.path().join("gestures.plr")).unwrap().len() <= 2048);
}
