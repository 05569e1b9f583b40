//! A picture's layout as a plan for the trainer.

use super::layout::PictureLayout;
use super::likeness::class_like_junk;
use super::search;
use super::section::PictureSection;
use super::symmetry::is_lopsided;
use super::variation::Variation;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::front_end::traits::{Change, Fitting, Plan, Section, SharedPlan};

/// More copies in other light take more time than they gain.
const LIT_COPIES: usize = 3;

fn shared(layouts: Vec<PictureLayout>) -> Vec<SharedPlan> {
    layouts.into_iter().map(SharedPlan::new).collect()
}

impl Plan for PictureLayout {
    fn features(&self) -> usize {
        PictureLayout::features(self)
    }

    fn sample_bytes(&self) -> usize {
        self.workspace_bytes()[0]
    }

    fn flags(&self) -> String {
        let mut flags = self.options.front_end_flags();
        if self.size != self.source {
            flags += &format!(" --resize {}x{}", self.size.0, self.size.1);
        }
        if self.options.front_end() != FrontEnd::Counts {
            flags += &format!(" --grid {}x{}", self.grid.0, self.grid.1);
        }
        flags += &self.options.switch_flags();
        let Variation { light, any_angle } = self.variation;
        if light > 0.0 || self.options.has_counts() {
            flags += &format!(" --vary-light={light}");
        }
        flags + if any_angle { " --any-angle" } else { "" }
    }

    fn takes(&self, other: &Dataset) -> bool {
        matches!(other.samples(), Samples::Pictures { .. })
    }

    fn outline(&self) -> Box<dyn Section> {
        Box::new(PictureSection::outline(self))
    }

    fn fit(
        &self,
        data: &Dataset,
        training: &[usize],
        _: &Fitting,
    ) -> Result<Box<dyn Section>, Error> {
        Ok(Box::new(PictureSection::fit(self, data, training)))
    }

    fn is_raw(&self) -> bool {
        !self.options.has_edges() && !self.options.has_counts()
    }

    fn starts(&self, settings: &Settings) -> Vec<Vec<SharedPlan>> {
        search::starts(*self, settings).into_iter().map(shared).collect()
    }

    fn changes(&self, change: Change, settings: &Settings) -> Vec<SharedPlan> {
        shared(search::changes(*self, change, settings))
    }

    fn alternatives(&self, settings: &Settings) -> Vec<SharedPlan> {
        shared(search::alternatives(*self, settings))
    }

    fn ignores_place(&self) -> bool {
        self.options.has_counts()
    }

    fn own_copies(&self) -> usize {
        match self.variation {
            Variation { any_angle: true, .. } => usize::MAX,
            Variation { light, .. } if light > 0.0 => LIT_COPIES,
            _ => 0,
        }
    }

    fn jitters(&self) -> &'static [f32] {
        &[0.0, 0.5, 1.0]
    }

    fn can_mirror(&self) -> bool {
        true
    }

    fn faces_one_way(&self, data: &Dataset, samples: &[usize]) -> bool {
        is_lopsided(data, samples)
    }

    fn allows_synthetic_junk(
        &self,
        data: &Dataset,
        samples: &[usize],
        warnings: &mut Vec<String>,
    ) -> bool {
        let Some(class) = class_like_junk(data, samples) else {
            return true;
        };
        warnings.push(format!(
            "class {:?} looks like a flat or noisy frame, so such frames are not trained as \
             unknown; give other junk with --unknown",
            data.classes()[class]
        ));
        false
    }

    /// Some classes do not differ in the edges of grey pictures.
    fn blind_spot(&self, settings: &Settings) -> Option<&'static str> {
        (!settings.searches() && !self.options.colour && self.options.front_end() != FrontEnd::Contrast).then_some(
            "if the classes differ in colour or brightness, add --colour, or let --budget choose",
        )
    }
}
