//! Writes the tests' example files and models into `corpus/`, for the fuzzers to start from.

use std::fs;

// Links the hooks that the instrumented code calls.
use libfuzzer_sys as _;
use plr_infer::format::Fields;

#[path = "../../../../plr-train/tests/data/files.rs"]
mod files;
#[allow(dead_code, reason = "the reference scores are not needed here")]
#[path = "../../../src/random_model.rs"]
mod random_model;

use random_model::{RandomModel, edges, pixels, sensor};

fn models() -> Vec<(&'static str, Vec<u8>)> {
    let inputs = [pixels(4, 4, 1), pixels(4, 4, 3), edges(8, 8, 2, 4), sensor(16)];
    let model = |mut fields: Fields<'static>, bits| {
        (fields.hidden, fields.classes, fields.bits) = (4, 3, bits);
        ("model", RandomModel::new(fields, 1).file())
    };
    inputs.into_iter().flat_map(|input| [8, 4, 2].map(|bits| model(input, bits))).collect()
}

fn recordings() -> Vec<(&'static str, Vec<u8>)> {
    let row = |at: usize| {
        format!("{},{}.5,{}\n", 20 * at + at / 30 * 900, at % 7, ["rest", "wave"][at / 20 % 2])
    };
    let pairs = |at| format!("time_ms:{},x:{}.5,y:-1\r\n", 20 * at, at % 7);
    let impulse =
        r#"{"payload":{"interval_ms":20,"sensors":[{"name":"x"}],"values":[1,2,[3],4,5,6]}}"#;
    let wav =
        b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x03\0\x02\0\x40\x1f\0\0\0\xfa\0\0\x08\0\x20\0data\0\0\0\0";
    let createai =
        r#"[{"name":"a","recordings":[{"data":{"x":[1,2,3],"y":[3,4,5],"z":[5,6,7]}}]}]"#;
    let turn = |at: usize| format!("{at}0,acc,{}.5\n{at}3,gyro,{}\n", at % 5, at % 3);
    let sensors = format!("time_ms,sensor,x\n{}", (0..24).map(turn).collect::<String>());
    let listed = |list: &str| ("recording", format!("{sensors}\x0c{list}").into());
    vec![
        listed("start,end,label\n0,0.1,a\n0.1,0.2,b\n"),
        listed("0.0\t0.1\ta\n0.15\t0.2\tb\n"),
        listed(r#"[{"csv":"a/b","label":[{"start":0,"end":110,"timeserieslabels":["a"]}]}]"#),
        listed(r#"{"files":[{"path":"a","label":{"labels":[{"startIndex":2,"endIndex":9}]}}]}"#),
        ("recording", format!("time,x,label\n{}", (0..60).map(row).collect::<String>()).into()),
        ("recording", impulse.into()),
        ("recording", createai.into()),
        ("recording", include_bytes!("../../../tests/all/recordings/tones/tone.flac").into()),
        ("recording", [&wav[..], &[7; 400]].concat()),
        (
            "recording",
            b"\xa1\x67payload\xa1\x66values\x9f\x01\x02\xf9\x3e\0\x04\x05\x06\xff".into(),
        ),
        ("recording", "Accel X: 1, Y: 2 g\nI (20) gyro: 0,5;0x1F\n".repeat(9).into()),
        ("serial", (0..30).map(pairs).collect::<String>().into()),
        ("serial", "ready\na b\n1 2\n2 4\n3\nx:1\ny:2\n".repeat(6).into()),
    ]
}

/// The golden models of signals, sound and learning, and the golden state.
fn golden() -> std::io::Result<Vec<(&'static str, Vec<u8>)>> {
    let mut seeds = vec![("state", fs::read("../golden/learning/state.bin")?), ("link", vec![0])];
    for entry in fs::read_dir("../golden/v2")?.chain(fs::read_dir("../golden/learning")?) {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "plr") {
            seeds.push(("model", fs::read(path)?));
        }
    }
    Ok(seeds)
}

fn main() -> std::io::Result<()> {
    let seeds = [files::examples(), models(), recordings(), golden()?].concat();
    for (number, (target, bytes)) in seeds.into_iter().enumerate() {
        fs::create_dir_all(format!("corpus/{target}"))?;
        fs::write(format!("corpus/{target}/seed-{number}"), bytes)?;
    }
    Ok(())
}
