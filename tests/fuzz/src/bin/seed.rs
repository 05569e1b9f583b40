//! Writes the tests' example files and models into `corpus/`, for the fuzzers to start from.

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, RgbImage};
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
    let createai =
        r#"[{"name":"a","recordings":[{"data":{"x":[1,2,3],"y":[3,4,5],"z":[5,6,7]}}]}]"#;
    let turn = |at: usize| format!("{at}0,acc,{}.5\n{at}3,gyro,{}\n", at % 5, at % 3);
    let sensors = format!("time_ms,sensor,x\n{}", (0..24).map(turn).collect::<String>());
    vec![
        ("recording", sensors.into()),
        ("recording", format!("time,x,label\n{}", (0..60).map(row).collect::<String>()).into()),
        ("recording", impulse.into()),
        ("recording", createai.into()),
        (
            "recording",
            b"\xa1\x67payload\xa1\x66values\x9f\x01\x02\xf9\x3e\0\x04\x05\x06\xff".into(),
        ),
        ("serial", (0..30).map(pairs).collect::<String>().into()),
        ("serial", "ready\na b\n1 2\n2 4\n3\nx:1\ny:2\n".repeat(6).into()),
    ]
}

fn texts() -> Vec<(&'static str, Vec<u8>)> {
    let captures = [
        "Accel X: #, Y: 2 g\nI (20) gyro: 0,#;0x1F\n",
        "10:15:0#.007 -> t:#00, acc: #.5 2 *C, label:a\n",
        "[00:00:0#.234,567] <inf> main: x # y 2.5 label a\n",
        "{\"x\": #, \"imu\": {\"a\": [1.5, null]}, \"label\": \"\\u00e9\"}\n",
        "b'(#.5, 2, a);\\r\\n'\n",
        "[IMU] #.5,2,a\n",
    ];
    let counted =
        |form: &str| String::from_iter((0..9).map(|at| form.replace('#', &at.to_string())));
    let arff = "@relation r\n@attribute 'a x' real\n@attribute class {a,b}\n@data\n1,a\n2,'b'\n";
    let lists = [
        "file,start,end,label\n@,0,0.1,a\n@,0.1,0.2,b\n",
        "start_ms;end_ms;a;b\n0;100;1;0\n100;200;0;1\n",
        "0.0\t0.1\ta\n0.15\t0.2\tb\n",
        r#"[{"csv":"a/@","label":[{"start":0,"end":110,"timeserieslabels":["a"]}]}]"#,
        r#"{"files":[{"path":"@","label":{"labels":[{"label":"a","startIndex":2,"endIndex":9}]}}]}"#,
        "file,label\n@,a\n",
        &format!("id,label\n{}", "1,a\n2,b\n".repeat(12)),
    ];
    let rows = String::from_iter((1..=3).map(|at| files::row(at, &[&format!("{at}.5"), "a"])));
    let sheets = format!("{rows}\t<mergeCells><mergeCell ref=\"C1:C2\"/></mergeCells>\n{rows}");
    let captures = captures.map(|form| ("capture", counted(form).into()));
    let zipped = files::workbook_of(&[("name=\"up\"".into(), rows, "")]);
    let others = [("capture", arff.into()), ("workbook", sheets.into()), ("table", zipped)];
    [&captures[..], &lists.map(|list| ("labels", list.into())), &others].concat()
}

fn pictures_and_sounds() -> std::io::Result<Vec<(&'static str, Vec<u8>)>> {
    let wav =
        b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x03\0\x02\0\x40\x1f\0\0\0\xfa\0\0\x08\0\x20\0data\0\0\0\0";
    let mut seeds = vec![("sound", [&wav[..], &[61; 400]].concat())];
    for entry in fs::read_dir("../tests/all/recordings/tones")? {
        seeds.push(("sound", fs::read(entry?.path())?));
    }
    let picture = RgbImage::from_fn(4, 3, |x, y| [60 * x as u8, 80 * y as u8, 7].into());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Pnm] {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).map_err(std::io::Error::other)?;
        seeds.push(("picture", file.into_inner()));
    }
    seeds.push(("picture", b"P2\n2 2\n1000\n0 300 700 1000\n".into()));
    Ok(seeds)
}

/// The golden models after version 1, and the golden states.
fn golden() -> std::io::Result<Vec<(&'static str, Vec<u8>)>> {
    let mut seeds = vec![("link", vec![0])];
    for state in ["learning/state.bin", "v3/rows-normal.state"] {
        seeds.push(("state", fs::read(format!("../golden/{state}"))?));
    }
    let [second, third, learning] =
        ["v2", "v3", "learning"].map(|folder| fs::read_dir(format!("../golden/{folder}")));
    for entry in second?.chain(third?).chain(learning?) {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "plr") {
            seeds.push(("model", fs::read(path)?));
        }
    }
    Ok(seeds)
}

fn main() -> std::io::Result<()> {
    let seeds =
        [files::examples(), models(), recordings(), texts(), pictures_and_sounds()?, golden()?]
            .concat();
    for (number, (target, bytes)) in seeds.into_iter().enumerate() {
        fs::create_dir_all(format!("corpus/{target}"))?;
        fs::write(format!("corpus/{target}/seed-{number}"), bytes)?;
    }
    Ok(())
}
