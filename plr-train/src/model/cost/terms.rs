//! How often each loop of plr-infer runs for a model.

use plr_infer::format::{Fields, Order};

use crate::base::cores::{Architecture, Core};
use crate::front_end;
use crate::front_end::traits::CostTerms;

/// Each term's name and count. A name may come more than once.
pub fn terms(core: Core, fields: &Fields<'_>) -> Vec<(&'static str, u64)> {
    let section = front_end::section(fields);
    let mut terms = vec![("inference", 1)];
    terms.extend(section.cost_terms(core));
    if fields.hidden > 0 {
        projection(core.order(), fields, section.features() as u64, &mut terms);
        classifier(core, fields, &mut terms);
    }
    terms
}

fn projection(order: Order, fields: &Fields<'_>, features: u64, terms: &mut CostTerms) {
    let units = u64::from(fields.hidden);
    let weights = match fields.bits {
        8 => ["8-bit weight of 8", "8-bit weight of 4", "8-bit weight of 2", "lone weight"],
        4 => ["4-bit weight of 8", "4-bit weight of 4", "4-bit weight of 2", "lone weight"],
        _ => ["2-bit weight of 8", "2-bit weight of 4", "2-bit weight of 2", "lone weight"],
    };
    for (weight, group) in weights.into_iter().zip([8, 4, 2, 1]) {
        let members = if group == 8 { units & !7 } else { units & group };
        if order == Order::Helium {
            let weight = if group == 8 { weight } else { "lone weight" };
            terms.push((weight, members * features.next_multiple_of(16)));
            terms.push(if group == 8 { ("group", members / 8) } else { ("small group", members) });
            if group == 8 && !features.is_multiple_of(16) {
                terms.push(("untiled unit", members));
            }
            continue;
        }
        let tiled = order.tiled_features(features as usize, fields.bits as usize, group as usize);
        let untiled = features - tiled as u64;
        terms.extend([
            (weight, members * tiled as u64),
            (if group == 8 { "group" } else { "small group" }, members / group),
            ("untiled weight", members * untiled),
            ("untiled unit", members * untiled.min(1)),
        ]);
    }
    terms.extend([
        ("feature", features),
        ("unit", units),
        ("sigmoid unit", if fields.activation.is_empty() { 0 } else { units }),
        ("block of units", units.div_ceil(32)),
    ]);
}

fn classifier(core: Core, fields: &Fields<'_>, terms: &mut CostTerms) {
    let (units, outputs) = (u64::from(fields.hidden), u64::from(fields.classes + fields.junk));
    // Entries go four at a time. Cortex-M pads the last four, and RISC-V takes them one by one.
    let mut in_fours = units.next_multiple_of(4);
    if core.spec().architecture == Architecture::RiscV {
        in_fours = units & !3;
        terms.extend([
            ("lone entry", outputs * (units % 4)),
            // With one unit, the compiler drops the loop over an output's entries.
            ("output of several units", if units > 1 { outputs } else { 0 }),
        ]);
    }
    terms.extend([
        ("output", outputs),
        ("output of many", if fields.classes > 16 { outputs } else { 0 }),
        ("output of a block", outputs * units.div_ceil(32)),
        ("classifier entry", outputs * in_fours),
    ]);
}
