//! `verify --qemu` on the command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use image::{GrayImage, RgbImage};
use plr_tests::command::{checkout, digits, fails, json, plr_train, stand_in, succeeds};
use plr_tests::device::{loading, noise, or_fail};
use plr_tests::random_model::sensor;
use plr_tests::shapes;
use plr_train::device::Core;
use plr_train::unstable::{OptLevel, Project, Sample};

fn digits_model() -> PathBuf {
    checkout().join("plr-infer/examples/digits.plr")
}

fn verify_digits(core: Core) -> Command {
    let mut command = plr_train("verify");
    command.arg(digits_model()).args(digits()).args(["--qemu", core.name(), "--limit", "60"]);
    command
}

#[test]
fn verify_finds_no_differing_score_on_any_core() {
    for &core in Core::ALL {
        let report = json(&mut verify_digits(core));
        assert_eq!([&report["samples"], &report["mismatches"]], [60, 0], "{core}");
        for (key, range) in
            [("instructions", 1000..50_000), ("code_bytes", 500..8192), ("ram_bytes", 100..1536)]
        {
            assert!(range.contains(&report[key].as_u64().unwrap()), "{report}");
        }
        assert!(Path::new(report["elf"].as_str().unwrap()).is_file());
    }
}

#[test]
fn verify_fails_when_one_of_the_devices_scores_differs() {
    // After the real QEMU, this overwrites the top byte of the third sample's last score.
    let script = r#"PATH=${PATH#*:} qemu-system-arm "$@" &&
        printf 'U' | dd of=answers bs=1 seek=203 conv=notrunc"#;
    let mut command = verify_digits(Core::M0);
    let _dir = stand_in(&mut command, "qemu-system-arm", script);
    let output = command.arg("--json").output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["mismatches"]), (Some(1), &1.into()));
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("first on") && message.contains("digits.csv.gz:3\n"), "{message}");
}

#[test]
fn verify_fails_when_the_firmware_stops_early() {
    for (script, cause) in
        [(": >answers", "0 answers for 60 samples"), ("echo hard fault >&2; exit 1", "hard fault")]
    {
        let mut command = verify_digits(Core::M0);
        let _dir = stand_in(&mut command, "qemu-system-arm", script);
        fails(&mut command, cause);
    }
}

#[test]
fn a_missing_tool_or_folder_is_named_with_its_remedy() {
    let mut command = verify_digits(Core::M3);
    let _dir = stand_in(&mut command, "rustc", "echo /no/such/folder");
    fails(command.env_remove("RUSTC"), "rustup target add thumbv7m-none-eabi");

    let empty = tempfile::tempdir().unwrap();
    fails(verify_digits(Core::M0).arg("--firmware").arg(empty.path()), "--firmware DIR");
    fails(
        verify_digits(Core::M0).env("PATH", empty.path()).env_remove("RUSTC"),
        "https://rustup.rs",
    );

    // A PATH with everything but QEMU.
    let path = std::env::var_os("PATH").unwrap();
    let programs = std::env::split_paths(&path).flat_map(fs::read_dir).flatten().flatten();
    for program in programs.filter(|program| program.file_name() != "qemu-system-arm") {
        std::os::unix::fs::symlink(program.path(), empty.path().join(program.file_name())).ok();
    }
    fails(verify_digits(Core::M0).env("PATH", empty.path()), "apt install qemu-system-arm");
}

#[test]
fn the_users_cargo_settings_and_odd_paths_change_nothing() {
    let dir = tempfile::Builder::new().prefix("a b,c=\"é'").tempdir().unwrap();
    let cache = dir.path().join("cache");
    std::os::unix::fs::symlink(checkout().join("firmware-example/target/plr"), &cache).unwrap();
    let plain = json(&mut verify_digits(Core::M0));
    let odd = json(
        verify_digits(Core::M0)
            .current_dir(&dir)
            .envs([
                ("TMPDIR", dir.path()),
                ("CARGO_TARGET_DIR", dir.path()),
                ("PLR_CACHE_DIR", &cache),
            ])
            .envs([
                ("RUSTFLAGS", "-C target-cpu=native"),
                ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
            ]),
    );
    for key in ["mismatches", "instructions", "code_bytes", "ram_bytes"] {
        assert_eq!(plain[key], odd[key], "{key}");
    }
}

#[test]
fn an_installed_program_builds_its_own_firmware_and_never_the_current_folders() {
    let dir = tempfile::tempdir().unwrap();
    let in_checkout = verify_digits(Core::M0);
    let installed = dir.path().join("plr-train");
    succeeds(Command::new("cp").arg(in_checkout.get_program()).arg(&installed));
    for manifest in ["Cargo.toml", "verify/Cargo.toml", "c/Cargo.toml"] {
        let path = dir.path().join("firmware-example").join(manifest);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "the user's own edit").unwrap();
    }
    let mut command = Command::new(installed);
    command.args(in_checkout.get_args()).env("PLR_CACHE_DIR", dir.path().join("cache"));
    let _cargo = stand_in(&mut command, "cargo", "pwd >&2; exit 1");
    fails(command.current_dir(&dir), "/cache/source-");
}

#[test]
fn a_cache_never_serves_what_another_source_built() {
    let dir = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        // As old as the source of a release that was unpacked long ago.
        fs::File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    };
    write("Cargo.toml", "workspace.members = ['firmware-example/verify']");
    let manifest = "package.name = 'plr-infer'\nbin = [{ name = 'marked', path = 'src/lib.rs' }]\n\
        package.autolib = false";
    write("firmware-example/verify/Cargo.toml", manifest);
    for mark in ["first source", "other source"] {
        let program = format!(
            "#![no_std] #![no_main] #[no_mangle] static _start: [u8; 12] = *b\"{mark}\";
             #[panic_handler] fn stop(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}"
        );
        write("firmware-example/verify/src/lib.rs", &program);
        let project = or_fail(Project::find(Some(dir.path())));
        let [elf] =
            or_fail(project.build("plr-infer", Core::M0, OptLevel::Speed).binaries(["marked"]));
        assert!(fs::read(elf).unwrap().windows(12).any(|bytes| bytes == mark.as_bytes()), "{mark}");
    }
}

#[test]
fn pictures_of_other_sizes_go_as_frames_in_every_format() {
    let dir = tempfile::tempdir().unwrap();
    GrayImage::from_vec(37, 23, noise(37 * 23, 1)).unwrap().save(dir.path().join("a.png")).unwrap();
    let large = RgbImage::from_vec(160, 120, noise(160 * 120 * 3, 2)).unwrap();
    large.save(dir.path().join("b.png")).unwrap();
    let mut counts = Vec::new();
    for format in [None, Some("grey"), Some("rgb565"), Some("rgb888"), Some("yuv422")] {
        let mut command = plr_train("verify");
        command.arg(digits_model()).arg(dir.path()).args(["--qemu", "m0"]);
        let report =
            json(command.args(format.iter().flat_map(|format| ["--pixel-format", format])));
        assert_eq!([&report["samples"], &report["mismatches"]], [2, 0], "{format:?}");
        assert!(!counts.contains(&report["instructions"]), "{format:?} was not used");
        counts.push(report["instructions"].clone());
    }
}

#[test]
fn a_picture_whose_row_outgrows_the_ram_is_resized_by_the_host() {
    let dir = tempfile::tempdir().unwrap();
    let wide = RgbImage::from_vec(6000, 9, noise(6000 * 9 * 3, 1)).unwrap();
    wide.save(dir.path().join("wide.png")).unwrap();
    let mut command = plr_train("verify");
    let output =
        command.arg(digits_model()).arg(dir.path()).args(["--qemu", "m0"]).output().unwrap();
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && notes.contains("the host resized them"), "{notes}");
}

#[test]
fn sensor_rows_are_verified_and_have_no_pixel_format() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("model.plr"), shapes::file(sensor(3), 8, 1)).unwrap();
    fs::write(dir.path().join("rows.csv"), "1.5,200,-30\n1e9,0.25,7\n").unwrap();
    let mut command = plr_train("verify");
    command.current_dir(&dir).args(["model.plr", "rows.csv", "--qemu", "m0"]);
    assert!(succeeds(&mut command).starts_with("samples       2\nmismatches    0\n"));
    fails(command.args(["--pixel-format", "grey"]), "leave --pixel-format out");
}

#[test]
fn flat_pictures_score_on_the_device_as_their_png_files_do_on_the_command_line() {
    let dir = tempfile::tempdir().unwrap();
    let model = shapes::file(shapes::plain(), 8, 0);
    fs::write(dir.path().join("model.plr"), &model).unwrap();
    for level in [0, 127, 128, 255] {
        GrayImage::from_pixel(9, 7, [level].into()).save(dir.path().join("flat.png")).unwrap();
        let predicted =
            json(plr_train("predict").current_dir(&dir).args(["model.plr", "flat.png"]));
        let outcomes = or_fail(loading(Core::M0, &model).run(&[Sample::from(&[level; 63][..])]));
        assert_eq!(
            predicted["scores"],
            serde_json::json!(outcomes[0].answer.as_ref().unwrap().scores)
        );
    }
}
