//! Both crates keep to their layers.

use std::path::Path;

use plr_layers::layout::{INFER, Layout, TRAIN};

#[track_caller]
fn assert_kept(layout: &Layout) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(layout.folder);
    let faults = plr_layers::faults(&folder, layout).unwrap();
    assert!(faults.is_empty(), "in {}:\n{}", layout.folder, faults.join("\n"));
}

#[test]
fn plr_infer_keeps_to_its_layers() {
    assert_kept(&INFER);
}

#[test]
fn plr_train_keeps_to_its_layers() {
    assert_kept(&TRAIN);
}
