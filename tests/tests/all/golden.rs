//! Files of format version 1 must open, and answer as they did, in every later release.

use std::fs;
use std::path::PathBuf;

use plr_infer::format::{Order, reorder};
use plr_tests::command::{checkout, plr_train, succeeds};
use plr_train::Model;
use serde_json::{Map, Value};

fn golden(name: &str) -> PathBuf {
    checkout().join("tests/golden/v1").join(name)
}

#[test]
fn every_version_1_model_gives_its_recorded_answers() {
    let recorded: Map<String, Value> =
        serde_json::from_slice(&fs::read(golden("answers.json")).unwrap()).unwrap();
    assert_eq!(recorded.len(), 13);
    for (name, expected) in recorded {
        let inputs = [("samples.csv", "colour"), ("frame.png", "features")];
        let inputs = inputs.into_iter().filter(|(_, unsuited)| !name.contains(unsuited));
        let predict = |(input, _)| {
            succeeds(
                plr_train("predict")
                    .arg(golden(&format!("{name}.plr")))
                    .arg(golden(input))
                    .arg("--json"),
            )
        };
        let lines: String = inputs.map(predict).collect();
        assert_eq!(lines.lines().count(), expected.as_array().unwrap().len(), "{name}");
        for (line, expected) in lines.lines().zip(expected.as_array().unwrap()) {
            let found: Value = serde_json::from_str(line).unwrap();
            for key in ["label", "scores", "confidence", "verdict"] {
                assert_eq!(found[key], expected[key], "{name}: {key}");
            }
        }
    }
}

#[test]
fn every_weight_order_keeps_its_layout() {
    for bits in [8, 4, 2] {
        let in_rows = fs::read(golden(&format!("edges-{bits}.plr"))).unwrap();
        for order in [Order::Pairs, Order::Dsp, Order::Helium] {
            let (path, mut arranged) =
                (golden(&format!("edges-{bits}-order-{}.plr", order as u8)), in_rows.clone());
            reorder(&in_rows, order, &mut arranged).unwrap();
            assert!(arranged != in_rows && arranged == fs::read(&path).unwrap(), "{path:?}");
            assert!(Model::open(&path).unwrap().bytes() == in_rows, "{path:?}");
        }
    }
}

#[test]
fn the_header_has_its_documented_bytes() {
    let file = fs::read(checkout().join("plr-infer/examples/digits.plr")).unwrap();
    assert_eq!(file[..9], [0x50, 0x4C, 0x52, 0x4D, 0x01, 0xE4, 0x06, 0x00, 0x00]);
}
