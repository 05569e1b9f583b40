//! One range and one crop for the pictures of a set.

use std::path::Path;

use image::{GrayImage, ImageBuffer, ImageFormat, Luma};
use plr_train::Model;
use plr_train::data::{Dataset, Expected, Labels, read_like};
use plr_train::unstable::{Samples, Schema, read_any};
use serde_json::{Map, Value};

use crate::pictures::{encoded, primaries};
use crate::{Scratch, assert_mentions, assert_refused, outcome, plain, rows};

fn deep(values: [u16; 3], format: ImageFormat) -> Vec<u8> {
    encoded(ImageBuffer::<Luma<u16>, _>::from_raw(3, 1, values.to_vec()).unwrap(), format)
}

/// Reads a later file with no more than a model of `data` would remember.
fn later(data: &Dataset, file: impl AsRef<[u8]>) -> Result<String, String> {
    let Samples::Pictures { shape, source, .. } = *data.samples() else { unreachable!() };
    let expected =
        Expected::pictures(shape, source, Schema::from_bytes(&data.schema().to_bytes(0)).unwrap());
    let scratch = Scratch::new();
    let loaded = read_like(&scratch.write("later", file), &plain(), &expected, Labels::Ignored);
    loaded.map(|loaded| rows(&loaded.data)).map_err(|error| error.to_string())
}

#[test]
fn narrow_pictures_share_one_range_that_later_ones_keep() {
    for format in [ImageFormat::Png, ImageFormat::Tiff] {
        let scratch = Scratch::new();
        scratch.write("a/1", deep([7000, 7100, 7200], format));
        scratch.write("b/1", deep([7200, 7300, 7510], format));
        let data = scratch.read("", &plain()).unwrap().data;
        assert_eq!(rows(&data), "a,0,50,100 b,100,150,255");
        assert!(data.to_string().contains("7000 is black and 7510 is white"));
        assert_eq!(later(&data, deep([0, 7020, 9000], format)).unwrap(), ",0,10,255");
        assert_eq!(later(&data, "P2 3 1 255 1 2 3\n").unwrap(), ",1,2,3");
    }
    assert_eq!(outcome(deep([0, 2048, 4000], ImageFormat::Png), &plain()).unwrap(), ",0,128,249");
    assert_eq!(
        outcome("P2 3 1 1023 0 400 1000\n", &plain().range(400.0, 655.0)).unwrap(),
        ",0,0,255"
    );
}

#[test]
fn degrees_keep_their_detail() {
    let scratch = Scratch::new();
    let paths = scratch.write("t.csv", "22,22.5,27.1,a\n22,23,24,b\n");
    let data = read_any(&paths, &plain().shape(3, 1)).unwrap().data;
    assert_eq!(rows(&data), "a,0,25,255 b,0,50,100");
    assert_eq!(later(&data, "21,23,60\n").unwrap(), ",0,50,255");
    assert_refused(later(&data, "2200,2300,2400\n"), "--range");
    let stated = read_any(&paths, &plain().shape(3, 1).range(22.0, 24.55)).unwrap().data;
    assert_eq!(rows(&stated), "a,0,50,255 b,0,100,200");
}

#[test]
fn a_crop_applies_to_files_and_rows_now_and_later() {
    let file =
        encoded(GrayImage::from_fn(3, 2, |x, y| Luma([(100 * y + x) as u8])), ImageFormat::Png);
    let row = b"0,1,2,100,101,102,\n".to_vec();
    let scratch = Scratch::new();
    for (bytes, options) in [(&file, plain()), (&row, plain().shape(3, 2))] {
        let data = read_any(&scratch.write("first", bytes), &options.clone().crop(1, 1, 2, 1))
            .unwrap()
            .data;
        assert_eq!((rows(&data), data.schema().crop()), (",101,102".into(), Some([1, 1, 2, 1])));
        assert_eq!(later(&data, bytes).unwrap(), ",101,102");
        assert_refused(outcome(bytes, &options.crop(2, 0, 2, 1)), "does not lie within");
    }
    assert_refused(outcome(file, &plain().columns(["1"])), "--columns is about text tables");
}

#[test]
fn tiff_and_webp_are_read_and_lost_colour_is_noted() {
    let scratch = Scratch::new();
    for format in [ImageFormat::Tiff, ImageFormat::WebP] {
        let loaded = read_any(&scratch.write("p", primaries(format)), &plain()).unwrap();
        assert_eq!(rows(&loaded.data), ",76,150,29");
        assert_mentions(&loaded.notes, "--colour");
    }
}

#[test]
fn released_models_read_their_later_files_as_they_did() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/golden/reading");
    let recorded: Map<String, Value> =
        serde_json::from_slice(&std::fs::read(golden.join("scores.json")).unwrap()).unwrap();
    assert_eq!(recorded.len(), 9);
    for (file, scores) in recorded {
        let model = Model::open(golden.join(&file).with_extension("plr")).unwrap();
        let loaded = read_like(&[golden.join(&file)], &plain(), &model.expected(), Labels::Ignored);
        let answers = model.predict(&loaded.expect(&file).data).unwrap();
        let found: Vec<_> = answers.into_iter().map(|answer| answer.scores).collect();
        assert_eq!(serde_json::json!(found), scores, "{file}");
    }
}
