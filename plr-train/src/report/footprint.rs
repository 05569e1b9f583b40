//! What the model takes of flash, RAM and time.

use maud::{Markup, html};
use plr_infer::format::extra;

use crate::base::cores::Core;
use crate::base::html::count;
use crate::model::file::Model;

/// The file's parts, which add up to its size.
fn parts(model: &Model) -> Vec<(&'static str, usize)> {
    let (fields, loaded) = (model.fields(), model.loaded());
    let (hidden, outputs) = (fields.hidden as usize, loaded.info().layers().outputs());
    let (units, classifier) = (4 * hidden, (4 + hidden) * outputs);
    let mut parts = vec![
        ("Projection W", fields.tables.len() - units - classifier),
        ("Biases and activation", units + fields.activation.len()),
        ("Classifier D", classifier),
        ("Novelty", fields.novelty.len()),
        ("Column scaling", fields.columns.len() + fields.fences.len()),
        ("Record for learning", loaded.info().extra(extra::LEARNING).map_or(0, <[u8]>::len)),
    ];
    let rest = model.bytes().len() - parts.iter().map(|part| part.1).sum::<usize>();
    parts.push(("Labels, header and CRC", rest));
    parts.retain(|part| part.1 > 0);
    parts
}

/// Rows of a name, a number and a bar that compares the numbers.
fn bars(rows: &[(impl AsRef<str>, usize)]) -> Markup {
    let most = rows.iter().map(|row| row.1).fold(1, usize::max);
    html! {
        @for (name, number) in rows {
            tr {
                td.text { (name.as_ref()) }
                td { (count(*number)) }
                td.bar { div style=(format!("width:{:.1}%", 100.0 * *number as f64 / most as f64)) {} }
            }
        }
    }
}

pub(super) fn section(model: &Model) -> Markup {
    let summary = model.summary();
    let instructions = |&core: &Core| {
        let estimate = model.instructions(core);
        // Three digits are all that an estimate has.
        let unit = 10_u64.pow(estimate.max(100).ilog10() - 2);
        (core.spec().full_name.to_owned(), (estimate.div_ceil(unit) * unit) as usize)
    };
    html! {
        div.plots {
            div {
                table.costs {
                    caption { "Flash, in bytes" }
                    (bars(&parts(model)))
                    tr.total { td.text { "Model file" } td { (count(summary.bytes)) } td {} }
                }
                p.note {
                    "The weights stay in flash. Camera frames and run-time loading need a workspace of "
                    strong { (count(summary.workspace_bytes)) " bytes" } " of RAM."
                }
            }
            div {
                table.costs {
                    caption { "Instructions for one sample, estimated" }
                    (bars(&Core::ALL.iter().map(instructions).collect::<Vec<_>>()))
                }
                p.note {
                    "Instructions are not cycles. " code { "plr-train verify --qemu" }
                    " counts them exactly, and weighs the code and the stack."
                }
            }
        }
    }
}
