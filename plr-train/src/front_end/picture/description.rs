//! A picture's front end in words.

use plr_infer::format::{Extension, Fields};

use super::layout;
use crate::base::html::count;
use crate::front_end::traits::Description;

pub(super) fn describe(fields: &Fields<'_>, extension: Extension) -> Description {
    let Fields { width, height, source_width, source_height, channels, .. } = *fields;
    let (name, grid) = match (fields.edge_width, extension.contrast) {
        (0, _) if extension.count_features() > 0 => ("counts", (1, 1)),
        (0, 0) => ("pixels", (fields.mean_width, fields.mean_height)),
        (0, _) => ("contrast", (fields.mean_width, fields.mean_height)),
        _ => ("edges", (fields.edge_width, fields.edge_height)),
    };
    let directions = (fields.edge_width > 0).then_some(fields.directions);
    let normalize = fields.normalize == 1;
    let (pixels, pictures) = if channels == 1 { ("grey", "grey") } else { ("RGB", "colour") };

    let mut input = format!("{source_width}x{source_height} {pixels} pixels");
    if (width, height) != (source_width, source_height) {
        input += &format!(", resized to {width}x{height}");
    }
    let mut method = name.to_owned();
    match (extension.contrast, directions) {
        (0, _) => {}
        (side, None) => method += &format!(" with {side}x{side} neighbours"),
        (side, Some(_)) => method += &format!(" of the contrast with {side}x{side} neighbours,"),
    }
    method.extend(directions.map(|directions| format!(" in {directions} directions")));
    if name != "counts" {
        method += &format!(" on a {}x{} grid", grid.0, grid.1);
    }
    let [half_size, red_green, blue_yellow] = extension.half_gains.map(|gain| gain != 0);
    let remarks = [
        (half_size, ", also at half size"),
        (red_green || blue_yellow, ", also of colour differences"),
        (extension.gamma, ", as square roots"),
        (normalize, ", normalized"),
        (extension.cells_alone, " cell by cell"),
    ];
    method.extend(remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)));
    let counted = match (extension.counts_colours(), extension.counts_patterns()) {
        (true, true) => Some("colours and patterns"),
        (true, false) => Some("colours"),
        (false, patterns) => patterns.then_some("patterns"),
    };
    let lead = if directions.is_some() { ", with counts of" } else { " of" };
    method.extend(counted.map(|counted| format!("{lead} {counted}")));
    let features = count(layout::features(fields, &extension));
    Description {
        name,
        resize: Some((width, height)),
        grid: Some(grid),
        directions,
        normalize,
        extension,
        input,
        method,
        headline: format!(
            "{source_width} × {source_height} {pictures} pictures → {features} features of {name}"
        ),
        ..Description::default()
    }
}
