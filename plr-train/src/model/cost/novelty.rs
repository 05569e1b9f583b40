//! The instructions that novelty adds to one inference.

use plr_infer::format::Fields;
use plr_infer::format::novelty::Head;

use crate::base::cores::Core;

/// The instructions of each loop's turn, estimated and then compared with what `verify` counts.
struct Costs {
    /// Weighing the parts, and the scale.
    fixed: f64,
    /// Finding the margin, for each class.
    class: f64,
    /// One distance, with its logarithm.
    mode: f64,
    /// One residual.
    feature: f64,
    /// A set of directions, and each feature of it.
    set: f64,
    set_feature: f64,
}

const fn costs(core: Core) -> Costs {
    let [fixed, class, mode, feature, set, set_feature] = match core {
        Core::M0 => [200.0, 11.0, 90.0, 17.0, 260.0, 22.5],
        Core::M3 => [50.0, 10.0, 60.0, 13.0, 190.0, 14.5],
        Core::M4 | Core::M7 | Core::M33 => [50.0, 10.0, 60.0, 13.0, 190.0, 9.2],
        Core::M55 => [50.0, 10.0, 70.0, 1.8, 210.0, 1.4],
        Core::Rv32 => [50.0, 9.0, 90.0, 16.0, 220.0, 21.0],
    };
    Costs { fixed, class, mode, feature, set, set_feature }
}

/// The estimate for a model with this many features. Only the sizes in `fields` are read.
pub(crate) fn instructions(core: Core, fields: &Fields<'_>, features: usize) -> f64 {
    let Some((head, _)) = Head::read(fields.novelty) else { return 0.0 };
    let (costs, features) = (costs(core), features as f64);
    // A classifier measures the distance from its best class alone.
    let (modes, classes) =
        if head.is_normal { (head.modes, 0) } else { (head.modes.min(1), fields.classes) };
    costs.fixed
        + f64::from(classes) * costs.class
        + f64::from(modes) * (costs.mode + features * costs.feature)
        + f64::from(head.directions) * (costs.set + features * costs.set_feature)
}
