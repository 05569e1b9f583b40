//! Chooses the detector's threshold for a rate of false alarms, on streams that were not trained on.

use std::fmt;

use rayon::prelude::*;

use super::mining::{Purpose, rng_for};
use super::progress::Progress;
use super::task::Task;
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::base::text::duration;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::front_end::traits::{Section, Streamer};
use crate::model::detection::Track;
use crate::model::encoding::with_threshold;
use crate::model::file::Model;
use crate::model::spans::{Span, seconds};

/// The false alarms an hour where no flag says.
const USUAL_RATE: f64 = 1.0;
/// Less background than this is all trained on, unless a rate was asked for.
const LEAST_SECONDS: f64 = 300.0;
/// One part in so many of each long background is kept from training.
const RESERVED_PART: usize = 5;
/// Streams tell a rate if they are long enough for this many false alarms at that rate.
const TELLING_ALARMS: f64 = 3.0;
/// Made-up speech lasts long enough for this many, within these hours.
const MADE_UP_ALARMS: f64 = 4.0;
const MADE_UP_HOURS: (f64, f64) = (0.5, 12.0);
/// A higher threshold must keep this share of the events that the usual one catches: the first where
/// no rate was asked for, and else the second.
const KEPT: [f64; 2] = [0.97, 0.5];
const MOST_OCCURRENCES: usize = 300;

/// The threshold that a model got, and on what.
#[derive(Clone, Debug)]
pub(crate) struct OperatingPoint {
    pub threshold: u8,
    /// The false alarms an hour that were aimed at.
    pub rate: f64,
    /// The seconds of the user's background, and of made-up speech.
    pub recorded: f64,
    pub made_up: f64,
    /// Whether a higher threshold was needed, but would have missed too much.
    pub falls_short: bool,
}

impl OperatingPoint {
    fn is_supported(&self) -> bool {
        self.rate * self.recorded.max(self.made_up) / 3600.0 >= TELLING_ALARMS
    }

    /// What a user who asked for a rate must know.
    pub fn warning(&self, settings: &Settings) -> Option<String> {
        let rate = settings.false_alarms?;
        if self.falls_short {
            return Some(format!(
                "no threshold gives --false-alarms {rate} and still catches half of the events; \
                 record more of both, or allow a larger model"
            ));
        }
        let needed = duration(3600.0 * TELLING_ALARMS / rate);
        (!self.is_supported()).then(|| {
            format!(
                "--false-alarms {rate} cannot be vouched for, since that takes {needed} of background \
                 which is not trained on; record {RESERVED_PART} times as much"
            )
        })
    }
}

impl fmt::Display for OperatingPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources = [(self.recorded, "background"), (self.made_up, "made-up speech")];
        let sources = sources.iter().filter(|(seconds, _)| *seconds > 0.0);
        let sources =
            Vec::from_iter(sources.map(|(time, what)| format!("{} of {what}", duration(*time))));
        write!(f, "{}%, chosen on {}", self.threshold, sources.join(" and "))?;
        if self.is_supported() && !self.falls_short {
            write!(f, " to hold false alarms there to {} an hour", self.rate)?;
        }
        if self.made_up > 0.0 {
            write!(f, "; real speech may fire more often")?;
        }
        Ok(())
    }
}

/// Real sound fires more often than what a model is tried on, so a rate needs this threshold at least.
/// Most of all does real speech, if keywords were trained and tried on made-up speech alone.
fn lowest_for(rate: f64, lacks_real_speech: bool) -> u8 {
    let at_one_an_hour = if lacks_real_speech { 60.0 } else { 45.0 };
    (at_one_an_hour - 10.0 * rate.log10()).round() as u8
}

/// Takes the end of each long background out of `samples`, and gives those ends.
pub(super) fn reserve(data: &Dataset, samples: &mut Vec<usize>, settings: &Settings) -> Vec<Span> {
    let Some(cut) = data.samples().cut().filter(|cut| cut.rate.is_some()) else {
        return Vec::new();
    };
    let is_background = data.background_classes(&settings.background, &settings.foreground);
    let mut spans = Span::all(data, samples);
    spans.retain(|span| is_background[span.class] && span.is_long(&cut));
    if seconds(&spans, &cut) < LEAST_SECONDS && settings.false_alarms.is_none() {
        return Vec::new();
    }
    let (mut reserved, mut is_taken) = (Vec::new(), vec![false; data.len()]);
    let mut short = 0_usize;
    for span in spans {
        // Of spans that are too short to cut, every fifth goes whole.
        let length = span.readings.len();
        let start = if length >= 3 * RESERVED_PART * cut.window {
            span.readings.end - length / RESERVED_PART
        } else {
            short += 1;
            if short.is_multiple_of(RESERVED_PART) { span.readings.start } else { continue }
        };
        for &(index, first) in &span.windows {
            is_taken[index] = first + cut.window > start;
        }
        reserved.push(Span { readings: start..span.readings.end, ..span });
    }
    samples.retain(|&index| !is_taken[index]);
    reserved
}

impl Task<'_> {
    /// `model` with its threshold chosen on the `reserved` background and on made-up speech. With
    /// neither, it keeps the usual one.
    pub(super) fn choose_threshold(
        &self,
        model: Model,
        section: &dyn Section,
        reserved: &[Span],
    ) -> Result<(Model, Option<OperatingPoint>), Error> {
        let streamer = section.streamer().filter(|streamer| streamer.can_speak());
        let asked = self.settings.false_alarms;
        let Some(cut) =
            self.data.samples().cut().filter(|_| streamer.is_some() || !reserved.is_empty())
        else {
            let problem = "needs background to count them on; add recordings of at least 20 windows' \
                           length, with a known rate, in a class such as `idle` or `noise`";
            return asked
                .map_or(Ok((model, None)), |_| Err(Error::setting("--false-alarms", problem)));
        };
        (self.progress)(Progress::Stage("choosing the threshold"));
        let rate = asked.unwrap_or(USUAL_RATE);
        let wanted = 3600.0 * (MADE_UP_ALARMS / rate).clamp(MADE_UP_HOURS.0, MADE_UP_HOURS.1);
        let made_up = match &streamer {
            Some(streamer) => {
                self.made_up_tracks(&model, &**streamer, wanted / cut.seconds(cut.step))?
            }
            None => Vec::new(),
        };
        let sources = [
            (model.tracks(self.data, reserved)?, seconds(reserved, &cut)),
            (made_up, if streamer.is_some() { wanted } else { 0.0 }),
        ];
        let classes = model.event_classes(self.data);
        let mut events = Span::all(self.data, self.samples);
        events.retain(|span| classes[span.class].is_some());
        let events = Vec::from_iter(
            thinned(&Vec::from_iter(&events), MOST_OCCURRENCES).into_iter().cloned(),
        );
        let occurrences = model.occurrences(self.data, &events)?;

        let (loaded, usual) = (model.loaded(), model.threshold());
        let info = loaded.info();
        let alarms = |threshold: u8| {
            let count = |track: &Track| track.events(info, threshold).len();
            sources.each_ref().map(|(tracks, _)| tracks.par_iter().map(count).sum::<usize>())
        };
        let caught =
            |threshold| occurrences.iter().filter(|it| it.is_caught(info, threshold)).count();
        let kept = KEPT[usize::from(asked.is_some())] * caught(usual) as f64;
        let highest =
            (usual..=100).take_while(|&at| caught(at) as f64 >= kept).last().unwrap_or(usual);
        let [recorded, made_up] = [sources[0].1, sources[1].1];
        let (fewest, asked_for) =
            (alarms(highest), [recorded, made_up].map(|time| (rate * time / 3600.0) as usize));
        // An alarm that even the highest threshold gives is no reason to raise it.
        let is_enough = |at| {
            (0..)
                .zip(alarms(at))
                .all(|(source, count)| count <= asked_for[source].max(fewest[source]))
        };
        let falls_short = fewest.iter().zip(asked_for).any(|(&count, most)| count > most);
        let mut point = OperatingPoint { threshold: highest, rate, recorded, made_up, falls_short };
        // That nothing fired in a short stream is no reason to go below the usual threshold.
        let lacks_real_speech =
            streamer.is_some_and(|it| it.speech_class().is_none() || reserved.is_empty());
        let is_telling = point.is_supported() && !falls_short;
        let lowest = if is_telling { lowest_for(rate, lacks_real_speech) } else { usual };
        while point.threshold > lowest && is_enough(point.threshold - 1) {
            point.threshold -= 1;
        }
        Ok((Model::from_bytes(with_threshold(model.fields(), point.threshold))?, Some(point)))
    }

    /// At least so many `windows` of made-up speech, without the streams in which nothing can fire.
    fn made_up_tracks(
        &self,
        model: &Model,
        streamer: &dyn Streamer,
        windows: f64,
    ) -> Result<Vec<Track>, Error> {
        let loaded = model.loaded();
        let width = loaded.info().input().features();
        let track = |number: usize| {
            let mut rng = rng_for(self.settings.seed, Purpose::Threshold, number);
            let (mut work, mut track) = (vec![0; loaded.workspace_words()], Track::default());
            for features in streamer.made_up(false, &mut rng).chunks(width) {
                track.push(&loaded.classify_features(features, &mut work)?, model.unsure_below());
            }
            Ok::<_, Error>(track)
        };
        let streams = (windows / track(0)?.windows() as f64).ceil() as usize;
        let mut tracks = (0..streams).into_par_iter().map(track).collect::<Result<Vec<_>, _>>()?;
        tracks.retain(|track| !track.events(loaded.info(), 1).is_empty());
        Ok(tracks)
    }
}
