//! The layers of both crates.

/// Layers from the lowest to the highest. Modules that share a layer may not import each other.
type Layers = &'static [&'static [&'static str]];

/// Which modules of a crate may import which.
pub struct Layout {
    /// Where the crate's source lies in the checkout.
    pub folder: &'static str,
    /// The top-level modules.
    layers: Layers,
    /// Top-level modules that have layers of their own.
    inner_layers: &'static [(&'static str, Layers)],
    /// A module, and one of the same layer that it may import all the same.
    sideways: &'static [(&'static str, &'static str)],
    /// A module, and the only one that it may import.
    confined: &'static [(&'static str, &'static str)],
    /// The only module that may ask which processor it is built for.
    pub(crate) target_conditions: Option<&'static str>,
}

/// The layout of plr-infer.
pub const INFER: Layout = Layout {
    folder: "plr-infer/src",
    layers: &[
        &["error"],
        &["arch"],
        &["format"],
        &["layers"],
        &["dsp"],
        &["novelty", "front_end"],
        &["model"],
        &["learn", "link"],
    ],
    inner_layers: &[],
    sideways: &[],
    confined: &[],
    target_conditions: Some("arch"),
};

/// The layout of plr-train.
pub const TRAIN: Layout = Layout {
    folder: "plr-train/src",
    layers: &[
        &["base"],
        &["data"],
        &["solver"],
        &["front_end"],
        &["model"],
        &["train"],
        &["example"],
        &["device", "export", "report"],
        &["cli"],
        &["unstable"],
    ],
    inner_layers: &[(
        "data",
        &[
            &["set"],
            &["formats", "split", "log"],
            &["rules"],
            &["files"],
            &["apply"],
            &["guess", "flags"],
            &["read"],
        ],
    )],
    sideways: &[("export", "device")],
    confined: &[("solver", "base")],
    target_conditions: None,
};

impl Layout {
    pub(crate) fn has_layer(&self, module: &str) -> bool {
        height(self.layers, module).is_some()
    }

    /// Why the module `from` may not import the module `to`, if it may not.
    pub(crate) fn forbids(&self, from: &[String], to: &[String]) -> Option<String> {
        let importer = from.first()?.as_str();
        let imported = to.first()?.as_str();
        if importer == imported {
            let (_, layers) = self.inner_layers.iter().find(|(name, _)| *name == importer)?;
            return against(layers, from.get(1)?, to.get(1)?);
        }
        if self.sideways.contains(&(importer, imported)) {
            return None;
        }
        match self.confined.iter().find(|(name, _)| *name == importer) {
            Some((_, only)) if *only != imported => {
                Some(format!("is out of bounds: {importer} imports only {only}"))
            }
            _ => against(self.layers, importer, imported),
        }
    }
}

fn height(layers: Layers, module: &str) -> Option<usize> {
    layers.iter().position(|layer| layer.contains(&module))
}

fn against(layers: Layers, importer: &str, imported: &str) -> Option<String> {
    let from = height(layers, importer)?;
    let to = height(layers, imported)?;
    if to > from {
        Some(format!("goes up, from {importer} to {imported}"))
    } else if to == from && importer != imported {
        Some(format!("goes sideways, from {importer} to {imported}"))
    } else {
        None
    }
}
