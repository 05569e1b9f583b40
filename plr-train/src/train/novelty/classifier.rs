//! A classifier's novelty: a centre and scales for each class, and directions that all share.

use plr_infer::format::novelty::{DIRECTIONS, Head, MOST_CLASS_RESIDUAL};

use super::clusters::by_group;
use super::directions::{principal, to_bytes};
use super::tables::{Moments, Tables, residuals, scales, shrunk};
use crate::base::settings::NoveltyForm;
use crate::base::thinning::thinned;

/// The directions are fitted to no more rows than this.
const MOST_ROWS: usize = 6000;
/// Each class's typical distance is found from no more of its rows.
const MOST_CLASS_ROWS: usize = 500;
/// That distance, and a class's variances, lean on those of all classes as on this many rows.
const PRIOR_ROWS: f32 = 20.0;
/// The weight of a class's own variances, in their geometric mean with the pooled ones.
const OWN_SHARE: f32 = 0.75;
/// The variance that every feature is granted, so that a class of nearly equal samples has room.
const FLOOR: f32 = 0.1;

impl NoveltyForm {
    /// The model's field `novelty` for this form, with nothing fitted.
    pub(crate) fn blank(self, features: usize, classes: usize, is_adaptable: bool) -> Vec<u8> {
        let modes = if self == Self::Margin { 0 } else { classes };
        let head = Head { learning: f32::from(u8::from(is_adaptable)), ..Head::default() };
        Tables::blank(false, features, modes, usize::from(self == Self::Directions)).field(head)
    }
}

impl Tables {
    /// The tables for `rows` of features with these `labels`.
    pub fn of_classes(form: NoveltyForm, rows: &[&[u8]], labels: &[usize], classes: usize) -> Self {
        if form == NoveltyForm::Margin {
            return Self::default();
        }
        let mut members = by_group(rows, labels);
        members.resize(classes, Vec::new());
        // A class with no samples is never the best, so any centre will do.
        let moments: Vec<Moments> = members
            .iter()
            .map(|own| Moments::of(if own.is_empty() { &rows[..1] } else { own }))
            .collect();
        let pooled = Moments::pooled(moments.iter().zip(members.iter().map(Vec::len)));
        // A class's own variances suit gestures best, and the pooled ones pictures, so it gets a blend.
        let scales_of = |(moments, own): (&Moments, &Vec<&[u8]>)| {
            let own = shrunk(&moments.variances, own.len(), &pooled, PRIOR_ROWS);
            let blend = |(own, all): (&f32, &f32)| own.powf(OWN_SHARE) * all.powf(1.0 - OWN_SHARE);
            scales(&own.iter().zip(&pooled).map(blend).collect::<Vec<_>>())
        };
        let scales: Vec<Vec<u8>> = moments.iter().zip(&members).map(scales_of).collect();
        let mode = |class: usize| (&scales[class][..], &moments[class].centre[..]);
        let features = pooled.len();
        let mut tables = Self::blank(false, features, classes, 0);
        tables.vectors =
            (0..classes).map(mode).flat_map(|(scales, centre)| [scales, centre].concat()).collect();
        if form == NoveltyForm::Directions {
            let placed =
                rows.iter().zip(labels).map(|(&row, &label)| (row, mode(label).0, mode(label).1));
            let placed = thinned(&placed.collect::<Vec<_>>(), MOST_ROWS);
            let residuals = residuals(&placed, f32::from(MOST_CLASS_RESIDUAL) / 16.0);
            let count = DIRECTIONS.min(features / 2).min(rows.len() / 3);
            let directions = principal(&residuals, count);
            let along: f32 = directions.iter().map(|direction| direction.variance).sum();
            let total = residuals.squared_norm_l2() / residuals.ncols() as f32;
            let rest = (total - along).max(0.0) / (features - count) as f32 + 0.02;
            tables.directions.push(to_bytes(&directions, features, rest));
        }
        tables.even_out(&members, features);
        tables
    }

    /// Gives each class an offset that takes out half of the logarithm of its typical distance.
    /// With all of it, a loose class would take in any stranger; with none, it would lose its own.
    fn even_out(&mut self, members: &[Vec<&[u8]>], features: usize) {
        let total = |(class, own): (usize, &Vec<&[u8]>)| {
            let own = thinned(own, MOST_CLASS_ROWS);
            let levels = self.levels(&own, &vec![class; own.len()]).into_iter();
            let squares =
                levels.map(|level| (level as f32 / 256.0).exp2() / 256.0 / features as f32);
            (squares.sum::<f32>(), own.len() as f32)
        };
        let totals: Vec<(f32, f32)> = members.iter().enumerate().map(total).collect();
        let (all, rows) = totals.iter().fold((0.0, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        self.heads.clear();
        for (total, own_rows) in totals {
            let typical = (total + PRIOR_ROWS * all / rows) / (own_rows + PRIOR_ROWS);
            self.push_head(FLOOR, -0.5 * (typical + FLOOR).log2());
        }
    }

    /// The level of each row at the centre of its class, or zeros if there are no centres.
    pub fn levels(&self, rows: &[&[u8]], classes: &[usize]) -> Vec<i32> {
        self.map(rows, |novelty, place, work| {
            let mode = novelty.of_class(classes[place]);
            mode.map_or(0, |mode| novelty.level::<true>(&mode, rows[place], work))
        })
    }
}
