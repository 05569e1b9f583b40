//! What a model of normal data says of an anomaly: which features depart most.

use std::fmt;

use super::file::Model;
use crate::data::set::dataset::Dataset;

/// The two classes of such a model, in their order.
pub(crate) const ANOMALY: &str = "anomaly";
pub(crate) const NORMAL: &str = "normal";
/// The departures that are named, at most.
const NAMED: usize = 3;

/// `data`, with `normal` as the label of every sample.
pub(crate) fn all_normal(data: &Dataset) -> Dataset {
    data.relabelled(vec![0; data.len()], vec![NORMAL.into()])
}

/// A column, band or other feature that lies far from the nearest mode.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Departure {
    pub name: String,
    /// How many of that mode's standard deviations it lies above its centre, to a tenth. A feature
    /// saturates, so one that is far out may be further than this.
    pub deviations: f64,
}

impl fmt::Display for Departure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:+.1} sd", self.name, self.deviations)
    }
}

/// Finds the departures of a model's anomalies.
pub(crate) struct Departures<'a> {
    model: &'a Model,
    names: Vec<String>,
}

impl Model {
    /// Whether the model was trained on normal data alone.
    pub(crate) fn finds_anomalies(&self) -> bool {
        self.loaded().info().finds_anomalies()
    }

    /// `None` for a classifier. `data` has the names of the columns if the model had no room for them.
    pub(crate) fn departures(&self, data: &Dataset) -> Option<Departures<'_>> {
        let schema =
            if self.schema().column_names().is_some() { self.schema() } else { data.schema() };
        let names = || self.section().feature_names(schema);
        self.finds_anomalies().then(|| Departures { model: self, names: names() })
    }
}

impl Departures<'_> {
    /// Those of a sample with these features, largest first. None is less than half of the largest.
    pub fn of(&self, features: &[u8]) -> Vec<Departure> {
        let model = self.model.loaded();
        let novelty = model.info().novelty();
        let nearest =
            novelty.nearest::<true>(features, &mut vec![0; 4 * novelty.residual_words()]).0;
        let mode = novelty.of_normal(nearest).expect("the nearest mode");
        let departure = |(at, ((&x, &centre), &scale)): (usize, ((&u8, &u8), &u8))| {
            let deviations = (f64::from(x) - f64::from(centre)) * f64::from(scale) / 256.0;
            let name = self.names.get(at).cloned().unwrap_or_else(|| format!("feature {}", at + 1));
            Departure { name, deviations: (10.0 * deviations).round() / 10.0 }
        };
        let all = features.iter().zip(mode.centre).zip(mode.scales).enumerate().map(departure);
        let mut all: Vec<Departure> = all.collect();
        all.sort_by(|a, b| b.deviations.abs().total_cmp(&a.deviations.abs()));
        let least = all[0].deviations.abs() / 2.0;
        let mut named: Vec<Departure> = Vec::new();
        for departure in all.into_iter().take_while(|own| own.deviations.abs() >= least) {
            if named.len() < NAMED && named.iter().all(|other| other.name != departure.name) {
                named.push(departure);
            }
        }
        named
    }
}
