//! What a model takes and answers, in the terms of the templates.

use std::collections::HashMap;

use plr_infer::format::tag;

use super::files::NOTICE;
use super::template::Values;
use crate::model::file::Model;

/// The kind of sample, as the templates and `firmware-example/c` name it.
pub(super) fn kind(model: &Model) -> &'static str {
    let info = *model.loaded().info();
    match (info.picture_size(), info.timing()) {
        (Some(_), _) => "picture",
        (None, None) => "row",
        _ if model.fields().section.first() == Some(&tag::SOUND) => "sound",
        _ => "signal",
    }
}

/// What firmware can teach the model, as the templates and `firmware-example/c` name it.
pub(super) fn learns(model: &Model) -> Option<&'static str> {
    let what = if model.loaded().info().finds_anomalies() { "normals" } else { "classes" };
    model.is_adaptable().then_some(what)
}

/// Whether the model's code computes with floats. Streams take theirs apart in integers.
pub(super) fn uses_floats(model: &Model) -> bool {
    kind(model) == "row" || model.is_adaptable()
}

/// The values and flags that describe `model`.
pub(super) fn describe(model: &Model, name: &str) -> Values {
    let info = *model.loaded().info();
    let mut values = Values::default();
    values.flag(kind(model), true);
    values.flag(if info.finds_anomalies() { "anomalies" } else { "classifier" }, true);
    learns(model).into_iter().for_each(|what| values.flag(what, true));
    let c_value = match kind(model) {
        "picture" => "uint8_t",
        "sound" => "int16_t",
        _ => "float",
    };
    values.set("c_value", c_value);
    values.set("notice", NOTICE);
    values.set("name", name);
    let upper = name.to_ascii_uppercase();
    values.set("NAME", &upper);
    values.set("version", env!("CARGO_PKG_VERSION"));
    values.set("id", format!("{:#010x}", info.id()));
    values.set("inputs", info.inputs());
    values.set("classes", info.classes());
    values.set("stack", model.footprint().ram_bytes.next_multiple_of(100));
    let remark =
        |class| if info.is_background(class) { ", background: never an event" } else { "" };
    values.set("labels", indices(&format!("{upper}_CLASS"), &model.labels(), remark));
    let columns = model.schema().column_names().unwrap_or_default();
    values.flag("named", !columns.is_empty());
    let prefix = format!("{upper}_{}", if info.timing().is_some() { "CHANNEL" } else { "COLUMN" });
    values.set("columns", indices(&prefix, columns, |_| ""));
    if let Some((width, height, channels)) = info.picture_size() {
        values.set("width", width);
        values.set("height", height);
        values.set("format", if channels == 3 { "RGB888" } else { "GREY" });
        values.set("channels", channels);
    }
    if let Some((timing, channels)) = info.timing().zip(info.channels()) {
        let is_sound = kind(model) == "sound";
        values.set("rate", format!("{:?}", timing.rate));
        values.set("window", timing.window);
        values.set("step", timing.step);
        values.set("channels", channels);
        values.set("block", if is_sound { 256 } else { 1 });
        values.set("rust_zero", if is_sound { "0_i16" } else { "0.0_f32" });
        values.set("source", if is_sound { "microphone" } else { "sensors" });
    }
    values
}

/// Lines of C that give each name's index: as a macro if the name spells one that no other does,
/// and else in a comment.
fn indices(prefix: &str, names: &[String], remark: impl Fn(usize) -> &'static str) -> String {
    let words = Vec::from_iter(names.iter().map(|name| macro_word(name)));
    let mut uses = HashMap::<_, usize>::new();
    words.iter().for_each(|word| *uses.entry(word).or_default() += 1);
    let line = |(index, (name, word)): (usize, (&String, &String))| {
        let about = format!("\"{}\"{}", escaped(name), remark(index));
        if word.is_empty() || uses[word] > 1 {
            return format!("/* {index} is {about} */");
        }
        format!("#define {prefix}_{word} {index} /* {about} */")
    };
    names.iter().zip(&words).enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// `Thumbs up!` as `THUMBS_UP`. It is empty if the name has letters that C does not take.
fn macro_word(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let word = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    if word.is_ascii() { word.to_ascii_uppercase() } else { String::new() }
}

/// The inside of a C string that is also safe in a comment: it cannot end that, form a trigraph,
/// join two lines or reverse the text around it.
fn escaped(text: &str) -> String {
    let escape = |letter: char| {
        if letter.is_alphanumeric() || " !#%&'()+,-./:;<=>[]^_{|}~".contains(letter) {
            return letter.to_string();
        }
        letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
    };
    text.chars().map(escape).collect()
}
