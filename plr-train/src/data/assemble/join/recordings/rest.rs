//! Leaves out the windows of rest in recordings of short gestures.

use std::collections::BTreeSet;

use crate::base::text::{counted, listed, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::recordings::bursts::{self, Stretch};
use crate::data::assemble::join::recordings::chosen::Stint;
use crate::data::assemble::join::recordings::pieces::Piece;
use crate::data::set::schema::{Schema, short_hash};
use crate::data::set::windows::Cut;

/// Keeps only the windows that hold a gesture, in the classes that are short gestures between rests.
/// The schema remembers the other classes, since a later file alone cannot tell them.
pub(super) fn leave_out(
    stints: &mut [Stint],
    pieces: &[Piece],
    cut: &Cut,
    schema: &mut Schema,
    context: &mut Context,
) {
    let is_later = context.expected.is_some();
    if is_later && schema.steady_classes.is_none() {
        return;
    }
    let timing = &context.options.timing;
    let used: Vec<usize> = (0..stints.len()).filter(|&at| !stints[at].starts.is_empty()).collect();
    let stretch = |&at: &usize| {
        let Stint { recording, starts, label, .. } = &stints[at];
        Stretch::new(label, &pieces[*recording].recording.values, starts, cut)
    };
    let mut stretches: Vec<Stretch<'_>> = used.iter().map(stretch).collect();
    bursts::measure(&mut stretches, cut.channels);
    let mut classes: BTreeSet<&str> = stretches.iter().map(|stretch| stretch.label).collect();
    classes.retain(|label| !timing.is_background(label));
    if !is_later {
        let gestures = bursts::gesture_classes(&stretches);
        let steady: Vec<_> = classes.iter().filter(|label| !gestures.contains(label)).collect();
        schema.steady_classes = (steady.len() < classes.len())
            .then(|| steady.into_iter().map(|label| short_hash(0, label)).collect());
    }
    let Some(steady) = &schema.steady_classes else {
        return;
    };
    classes.retain(|label| !steady.contains(&short_hash(0, label)));
    let reach = (cut.window - 1) / cut.step;
    let trimmed =
        stretches.iter().zip(&used).filter(|(it, _)| classes.contains(it.label) && it.has_bursts());
    let kept: Vec<(usize, Vec<bool>)> = trimmed.map(|(it, &at)| (at, it.gestures(reach))).collect();
    let names = listed(classes.iter().map(|label| quoted(label)));
    let mut quiet = 0;
    for (at, holds_gesture) in kept {
        quiet += holds_gesture.iter().filter(|&&holds| !holds).count();
        let mut holds_gesture = holds_gesture.into_iter();
        stints[at].starts.retain(|_| holds_gesture.next() == Some(true));
    }
    if quiet > 0 {
        context.notes.push(format!(
            "left out {} of the rest between the gestures of {names}; --background LABEL keeps \
             all of a class",
            counted(quiet, "window")
        ));
    }
}
