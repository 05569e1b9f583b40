//! The `info.labels` of an Edge Impulse export: JSON that gives each file its label and its set.

use serde_json::Value;

use crate::base::data_error::Parsed;

/// What the list says of one file.
pub(crate) struct Listed {
    /// From the list's own folder.
    pub path: String,
    /// None if the file has no label, or several.
    pub label: Option<String>,
    pub is_test: bool,
}

pub(crate) fn read(text: &str) -> Parsed<Vec<Listed>> {
    let damaged = |cause| format!("this is no list of Edge Impulse's ({cause}); export it again");
    let list: Value = serde_json::from_str(text).map_err(|cause| damaged(cause.to_string()))?;
    let files = list["files"].as_array().ok_or_else(|| damaged("it has no \"files\"".into()))?;
    let listed = |file: &Value| {
        Some(Listed {
            path: file["path"].as_str()?.to_owned(),
            label: file["label"]["label"].as_str().map(String::from),
            is_test: file["category"] == "testing",
        })
    };
    files
        .iter()
        .map(listed)
        .collect::<Option<_>>()
        .ok_or_else(|| damaged("a path is missing".into()))
}
