//! The checker finds each kind of fault, and nothing else, in small made-up crates.

use std::fs;

use plr_layers::layout::{INFER, Layout, TRAIN};

/// The faults of a crate that has these files and a lib.rs.
fn faults(layout: &Layout, files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root = ("lib.rs", "pub use model::Model; pub mod facade { pub use crate::model::Model; }");
    for (name, text) in [&[root], files].concat() {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    plr_layers::faults(folder.path(), layout).unwrap()
}

#[track_caller]
fn assert_one(faults: &[String], words: &str) {
    assert!(matches!(faults, [fault] if fault.contains(words)), "{words}: {faults:#?}");
}

/// The faults when `code` stands in a low layer of plr-infer.
fn in_format(code: &str) -> Vec<String> {
    let others = [("error.rs", ""), ("model/mod.rs", ""), ("model/info.rs", "")];
    faults(&INFER, &[&others[..], &[("format/reader.rs", code)]].concat())
}

#[test]
fn every_spelling_of_an_import_that_goes_up_is_found() {
    for code in [
        "use crate::model::info::Info;",
        "pub use crate::model::info::Info as Other;",
        "use crate::{error::Error, model::{info::{Info}}};",
        "use crate::model::*;",
        "use crate::model::{self};",
        "use super::super::model::Model;",
        "fn f() { self::super::super::model::run() }",
        "fn f(_: Vec<crate::model::Model>) {}",
        "fn f() { use crate::model::Model; }",
        "mod inner { use super::super::super::model::Model; }",
        "fn f() { assert!(matches!(1, crate::model::ONE)); }",
        "fn f() { crate::model::shout!() }",
        "m! { use crate::{error::Error, model::Model}; }",
        "macro_rules! m { () => { $crate::model::run() } }",
        "#[arg(default_value_t = crate::model::ONE)] struct S;",
        "#[cfg(not(test))] use crate::model::Model;",
    ] {
        assert_one(&in_format(code), "goes up, from format to model");
    }
    assert_eq!(
        in_format("\nuse crate::model::Model;"),
        ["format/reader.rs:2: `crate::model::Model` goes up, from format to model"]
    );
}

#[test]
fn what_imports_nothing_from_above_passes() {
    for code in [
        "use crate::error::Error; use other::model::Model; fn f(model: u8) { m!(model, self) }",
        "#[cfg(test)] mod tests { use crate::model::Model; }",
        "#[cfg(all(test, feature = \"learn\"))] use crate::model::Model;",
        "/// See [`crate::model::Model`].\nfn f() {}",
        "pub(in crate::model) fn f() {} m! { pub(crate) fn g() {} }",
        "#[macro_export] macro_rules! m { () => { $crate::Model::new() } }",
        "fn f() {} mod inner { use super::f; }",
    ] {
        assert_eq!(in_format(code), [""; 0], "{code}");
    }
    let up = "use crate::Model;";
    let declaring = ("format/mod.rs", "mod tests; #[cfg(test)] mod samples;");
    let files = [declaring, ("format/tests.rs", up), ("format/samples.rs", up)];
    assert_eq!(faults(&INFER, &files), [""; 0]);
}

#[test]
fn an_import_through_the_root_is_found() {
    for code in ["use crate::Model;", "use crate::facade::Model;", "use super::super::*;"] {
        assert_one(&in_format(code), "goes through the crate's root");
    }
}

#[test]
fn the_trainers_special_rules_hold() {
    let import = |from: &str, to: &str| {
        let code = format!("use crate::{}::Item;", to.replace('/', "::"));
        faults(&TRAIN, &[(&format!("{from}.rs"), &code), (&format!("{to}.rs"), "")])
    };
    assert_one(&import("device", "export"), "goes sideways");
    assert_one(&import("report", "device"), "goes sideways");
    assert_one(&import("solver", "data"), "solver imports only base");
    assert_one(&import("data/set/a", "data/formats/b"), "goes up, from set to formats");
    assert_one(&import("data/apply/a", "data/guess/b"), "goes up, from apply to guess");
    for (from, to) in [("export", "device"), ("solver", "base"), ("data/apply", "data/set")] {
        assert_eq!(import(from, to), [""; 0]);
    }
}

#[test]
fn a_module_outside_the_layers_is_found() {
    assert_one(&faults(&INFER, &[("helpers.rs", "")]), "helpers.rs: lies in no layer");
    assert_one(&in_format("#[path = \"../model/info.rs\"] mod info;"), "`#[path]`");
}

#[test]
fn circles_are_found_at_any_depth() {
    let files = [
        ("dsp/a.rs", "use super::b::B;"),
        ("dsp/b.rs", "use super::c::C;"),
        ("dsp/c.rs", "use super::a::A;"),
    ];
    let parent = [("dsp/mod.rs", "mod a; fn f() { a::g() }"), ("dsp/a.rs", "use super::f;")];
    let folders = [
        ("dsp/fft/x/a.rs", "use crate::dsp::fft::y::a::A;"),
        ("dsp/fft/x/b.rs", ""),
        ("dsp/fft/y/a.rs", ""),
        ("dsp/fft/y/b.rs", "use crate::dsp::fft::x::b::B;"),
    ];
    let by_alias = [
        ("dsp/mod.rs", "mod a; mod b;"),
        ("dsp/a.rs", "use crate::dsp as here; fn f() { here::b::g() }"),
        ("dsp/b.rs", "use super::a::f;"),
    ];
    for circle in [&files[..], &parent, &folders, &by_alias] {
        assert_one(&faults(&INFER, circle), "a circle");
        let opened = [circle, &[(circle[circle.len() - 1].0, "")]].concat();
        assert_eq!(faults(&INFER, &opened), [""; 0]);
    }
}

#[test]
fn only_arch_may_ask_for_the_target() {
    for code in [
        "#[cfg(kernel)] fn f() {}",
        "#[cfg(not(any(test, target_arch = \"arm\")))] fn f() {}",
        "#[cfg_attr(kernel = \"m0\", inline)] fn f() {}",
        "#[cfg(feature = \"mve\")] fn f() {}",
        "fn f() { assert!(cfg!(mainline)) }",
    ] {
        assert_one(&in_format(code), "belongs in arch/");
        assert_eq!(faults(&INFER, &[("arch/mod.rs", code)]), [""; 0]);
    }
    let neutral =
        "#[cfg_attr(feature = \"defmt\", derive(Format))] #[cfg(debug_assertions)] struct S;";
    assert_eq!(in_format(neutral), [""; 0]);
}
