//! What each feature of a picture stands for, in a user's words.

use plr_infer::format::Fields;

/// A name for each mean and each edge at full size, in their order.
pub(super) fn feature_names(fields: &Fields<'_>) -> Vec<String> {
    let on_grid = |width: u32, height: u32, kinds: &[&str]| {
        let mut names = Vec::new();
        for cell in 0..width * height {
            let (row, column) = (cell / width + 1, cell % width + 1);
            let place = format!("row {row} of {height}, column {column} of {width}");
            names.extend(kinds.iter().map(|kind| format!("{kind} in {place}")));
        }
        names
    };
    let means: &[&str] =
        if fields.channels == 3 { &["red", "green", "blue"] } else { &["brightness"] };
    let mut names = on_grid(fields.mean_width, fields.mean_height, means);
    let edges = vec!["edges"; fields.directions as usize];
    names.extend(on_grid(fields.edge_width, fields.edge_height, &edges));
    names
}
