//! Picks arrays out of an .npz or a MATLAB file, by their names or their sizes.

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::formats::array::{Array, Variable};

/// The usual names, without case, underscores and "train" or "test"; the surest first.
pub(crate) const SAMPLE_NAMES: [&str; 11] =
    ["x", "fea", "images", "data", "features", "samples", "inputs", "image", "imgs", "img", "arr0"];
pub(crate) const LABEL_NAMES: [&str; 11] =
    ["y", "gnd", "labels", "label", "target", "targets", "lbl", "lbls", "class", "classes", "arr1"];

impl Variable {
    /// How far down `names` this variable's name is, once `split` is taken out of it.
    fn rank(&self, names: &[&str], split: &str) -> Option<usize> {
        let name = self
            .name
            .to_lowercase()
            .replace('_', "")
            .replace("training", "train")
            .replace("testing", "test");
        let (owner, field) = name.rsplit_once('.').unwrap_or(("", &name));
        let bare = field.strip_prefix(split).or(field.strip_suffix(split));
        let bare = bare.or((owner == split).then_some(field))?;
        let is_other_split = split.is_empty() && ["train", "test"].contains(&owner);
        names.iter().position(|known| *known == bare).filter(|_| !is_other_split)
    }

    pub(crate) fn sizes(&self) -> &[usize] {
        self.array.as_ref().map_or(&[], |array| &array.sizes)
    }

    /// The number of axes that are longer than one.
    pub(crate) fn long_axes(&self) -> usize {
        self.sizes().iter().filter(|&&size| size > 1).count()
    }

    fn describe(&self) -> String {
        let content = self.array.as_ref().map_or_else(String::clone, Array::dimensions);
        format!("{} ({content})", quoted(&self.name))
    }

    pub(crate) fn into_array(self) -> Parsed<Array> {
        self.array.map_err(|problem| format!("{}: {problem}", quoted(&self.name)))
    }
}

/// Removes the variable of `split` whose name comes earliest in `names`.
pub(crate) fn take_named(
    variables: &mut Vec<Variable>,
    names: &[&str],
    split: &str,
) -> Option<Variable> {
    let ranks = (variables.iter().zip(0..))
        .filter_map(|(variable, at)| Some((variable.rank(names, split)?, at)));
    ranks.min().map(|(_, at)| variables.remove(at))
}

/// Removes the variable that fits, if no other does.
pub(crate) fn take_only(
    variables: &mut Vec<Variable>,
    fits: impl Fn(&Variable) -> bool,
) -> Option<Variable> {
    let is_only = variables.iter().filter(|variable| fits(variable)).count() == 1;
    let at = variables.iter().position(fits).filter(|_| is_only)?;
    Some(variables.remove(at))
}

/// The array in a file of labels: the one with a usual name, or the only one.
pub(crate) fn label_array(mut variables: Vec<Variable>) -> Parsed<Array> {
    let found = take_named(&mut variables, &LABEL_NAMES, "")
        .or_else(|| take_only(&mut variables, |_| true));
    found
        .ok_or_else(|| {
            format!("cannot tell the labels among {}; name them y", contents(&variables))
        })?
        .into_array()
}

/// Lists the variables for a message.
pub(crate) fn contents(variables: &[Variable]) -> String {
    Some(listed(variables.iter().map(Variable::describe)))
        .filter(|list| !list.is_empty())
        .unwrap_or("no arrays".into())
}
