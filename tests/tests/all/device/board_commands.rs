//! `flash`, `push` and `verify --port` on the command line.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use plr_tests::command::{checkout, digits, fails, json, plr_train, stand_in, succeeds};
use plr_tests::device::noise;
use plr_tests::emulated_board::EmulatedBoard;
use plr_tests::extent::cases;
use plr_tests::random_model::pixels;
use plr_tests::shapes;
use serialport::{SerialPort, TTYPort};

const DIGITS: &str = "plr-infer/examples/digits.plr";

fn flash(board: &str) -> Command {
    let mut command = plr_train("flash");
    command.arg(checkout().join(DIGITS)).args(["--board", board]);
    command
}

fn verify(model: &Path, port: &str) -> Command {
    let mut command = plr_train("verify");
    command.arg(model).args(digits()).args(["--port", port, "--limit", "25"]);
    command
}

#[test]
fn the_microbits_image_passes_verify_and_push() {
    let built = json(flash("microbit-v1").arg("--build-only"));
    let board = EmulatedBoard::start("microbit", 0, Path::new(built["elf"].as_str().unwrap()));
    let report = json(&mut verify(&checkout().join(DIGITS), &board.port));
    assert_eq!([&report["samples"], &report["mismatches"]], [25, 0]);
    assert!(report["board"] == "microbit-v1" && report["microseconds"].as_u64() > Some(0));

    let dir = tempfile::tempdir().unwrap();
    let other = dir.path().join("other.plr");
    fs::write(&other, shapes::file(shapes::small_edges(), 4, 1)).unwrap();
    fails(&mut verify(&other, &board.port), "holds a different model");
    succeeds(plr_train("push").arg(&other).args(["--port", &board.port]));
    let report = json(verify(&other, &board.port).args(["--pixel-format", "rgb565"]));
    assert_eq!([&report["samples"], &report["mismatches"]], [25, 0]);
}

#[test]
fn a_missing_port_a_silent_board_and_noise_are_told_apart() {
    let (model, dir) = (checkout().join(DIGITS), tempfile::tempdir().unwrap());
    fails(&mut verify(&model, dir.path().join("tty").to_str().unwrap()), "plug the board in");
    let [(_silent, silent), (mut noisy, noisy_port)] = [(); 2].map(|()| {
        let (far_end, port) = TTYPort::pair().unwrap();
        (far_end, port.name().unwrap())
    });
    std::thread::scope(|scope| {
        scope.spawn(|| fails(&mut verify(&model, &silent), "nothing answers on"));
        let listener =
            scope.spawn(|| fails(&mut verify(&model, &noisy_port), "noise and no reply"));
        while !listener.is_finished() {
            noisy.write_all(&noise(50, 1)).ok();
            std::thread::sleep(Duration::from_millis(20));
        }
    });
}

#[test]
fn a_busy_port_is_not_called_unplugged() {
    let (_far_end, port) = TTYPort::pair().unwrap();
    let name = port.name().unwrap();
    drop(port);
    let _other_program = serialport::new(&name, 115_200).open().unwrap();
    fails(&mut verify(&checkout().join(DIGITS), &name), "close the other program");
}

#[test]
fn flash_downloads_and_resets_through_probe_rs() {
    let mut command = flash("microbit-v1");
    let dir = stand_in(&mut command, "probe-rs", r#"echo "$@" >>"$0.log"; echo "[0]: a probe""#);
    let elf = json(&mut command)["elf"].as_str().unwrap().to_owned();
    assert_eq!(
        fs::read_to_string(dir.path().join("probe-rs.log")).unwrap(),
        format!("list\ndownload --chip nRF51822_xxAA --verify {elf}\nreset --chip nRF51822_xxAA\n")
    );
}

#[test]
fn only_the_download_may_erase_a_locked_microbit_v2() {
    for (board, is_locked) in cases(&[("microbit-v1", false)], &[("microbit-v2", true)]) {
        let mut command = flash(board);
        let script = r#"echo "$@" >>"$0.log"; echo "[0]: one (inaccessible)"; echo "[1]: another""#;
        let dir = stand_in(&mut command, "probe-rs", script);
        succeeds(&mut command);
        let log = fs::read_to_string(dir.path().join("probe-rs.log")).unwrap();
        let erases = log.lines().map(|line| line.contains("--allow-erase-all"));
        assert_eq!(Vec::from_iter(erases), [false, is_locked, false], "{log}");
    }
}

#[test]
fn flash_says_what_is_missing_or_too_large() {
    let dir = tempfile::tempdir().unwrap();
    fails(flash("pico").env("PATH", dir.path()), "cargo install --locked probe-rs-tools");
    for (board, script, message) in [
        ("pico", "echo 'No debug probes were found.'", "--uf2"),
        ("microbit-v2", "echo 'No debug probes were found.'", "connect the board"),
        ("microbit-v2", "echo '[0]: CMSIS-DAP (inaccessible)'", "no permission"),
        ("microbit-v1", "[ $1 = list ]", "`probe-rs download` failed"),
    ] {
        let mut command = flash(board);
        let _dir = stand_in(&mut command, "probe-rs", script);
        fails(&mut command, message);
    }
    let mut fields = pixels(28, 28, 1);
    fields.hidden = 300;
    let large = shapes::file(fields, 8, 0);
    fs::write(dir.path().join("large.plr"), &large).unwrap();
    fails(
        plr_train("flash").current_dir(&dir).args([
            "large.plr",
            "--board",
            "microbit-v1",
            "--build-only",
        ]),
        &format!("needs {} bytes of flash, but microbit-v1 has 163840", large.len()),
    );
}

#[test]
fn a_pico_needs_no_probe() {
    let drive = tempfile::tempdir().unwrap();
    for (place, file) in [("", "plr.uf2"), ("mine.uf2", "mine.uf2")] {
        succeeds(flash("pico").arg("--uf2").arg(drive.path().join(place)));
        assert!(fs::read(drive.path().join(file)).unwrap().starts_with(b"UF2\n"));
    }
    let refused = flash("microbit-v1").arg("--uf2").arg(drive.path()).output().unwrap();
    assert_eq!(refused.status.code(), Some(2));
}
