//! Lays the stretches of a list over a sensor's recording.

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::apply::take::{Run, Take};
use crate::data::apply::timeline::Timeline;
use crate::data::formats::label_list::{Scale, Stretch};
use crate::data::log::Log;

impl Take {
    /// The time of each row, on the scale that its stretches fit best: their own, or its clock's.
    fn times_of_stretches(&self, scale: Scale) -> Parsed<Vec<f64>> {
        let each = |time: &dyn Fn(usize) -> f64| Vec::from_iter((0..self.len()).map(time));
        let of_clock = |tick: f64| {
            let Timeline { clock, .. } = self.timeline.as_ref()?;
            Some(each(&|row| (clock.start + clock.ticks[row]) * tick))
        };
        let own = match scale {
            Scale::Seconds => each(&|row| self.seconds_to(row)),
            _ => of_clock(1.0)
                .filter(|_| scale == Scale::Clock)
                .unwrap_or_else(|| each(&|row| row as f64)),
        };
        let tick = self.timeline.as_ref().zip(self.rate).map(|(it, rate)| 1.0 / (rate * it.period));
        let in_seconds = tick.filter(|_| scale == Scale::Seconds).and_then(of_clock);
        let holds_all = |times: &[f64], share: f64| {
            let (from, to) = (times[0], times[times.len() - 1]);
            let slack = share * (to - from);
            times.is_sorted()
                && self.stretches.iter().all(|it| it.start >= from - slack && it.end <= to + slack)
        };
        let fitting = |share| [&own].into_iter().chain(&in_seconds).find(|it| holds_all(it, share));
        let found = fitting(0.02).or_else(|| fitting(0.25)).cloned();
        found.or_else(|| of_clock(1.0).filter(|times| holds_all(times, 0.25))).ok_or_else(|| {
            "its labelled stretches do not lie within it; give their start and end in seconds from \
             its first row, or as numbers of a clock that never goes back"
                .into()
        })
    }

    /// Turns its stretches into runs, as a label column would give them.
    pub fn label_stretches(&mut self, log: &mut Log) -> Parsed<()> {
        let Some(first) = self.stretches.first().filter(|_| self.len() > 0) else {
            return Ok(());
        };
        if first.scale == Scale::Seconds && self.rate.is_none() && self.timeline.is_none() {
            return Err(
                "its labels have times, but it has no clock; give its rate with --rate HZ".into()
            );
        }
        // A list of whole files may say when each was taken, and for how long.
        let share = (first.end - first.start) / self.seconds_to(self.len() - 1);
        if self.stretches.len() == 1
            && first.scale == Scale::Seconds
            && (0.98..1.05).contains(&share)
        {
            self.runs.iter_mut().for_each(|run| run.label.clone_from(&first.label));
            return Ok(());
        }
        let times = self.times_of_stretches(first.scale)?;
        let is_outside = |it: &&Stretch| it.end < times[0] || it.start > times[times.len() - 1];
        let outside = listed(self.stretches.iter().filter(is_outside).map(|it| quoted(&it.label)));
        if !outside.is_empty() {
            log.warnings
                .push(format!("{}: left out stretches that lie outside it: {outside}", self.name));
        }
        let slack = (times[times.len() - 1] - times[0]) / times.len() as f64 / 100.0;
        let row_at = |time: f64| times.partition_point(|&other| other < time);
        self.stretches.sort_by(|a, b| a.start.total_cmp(&b.start));
        // A stretch keeps the reading at its end, unless the next one starts there.
        let mut edges = vec![(0, "")];
        for (at, stretch) in self.stretches.iter().enumerate() {
            let next =
                self.stretches.get(at + 1).filter(|next| next.start <= stretch.end + 2.0 * slack);
            if let Some(next) = next.filter(|it| 2.0 * (stretch.end - it.start) > it.end - it.start)
            {
                let [one, other] = [stretch, next].map(|it| quoted(&it.label));
                return Err(format!(
                    "the stretches {one} and {other} overlap at {}; give each moment one label",
                    next.start
                ));
            }
            edges.push((row_at(stretch.start - slack), &stretch.label));
            edges.extend(next.is_none().then(|| (row_at(stretch.end + slack), "")));
        }
        edges.push((self.len(), ""));
        let run = |pair: &[(usize, &str)]| {
            let group = self.runs.iter().find(|run| run.rows.contains(&pair[0].0))?.group.clone();
            Some(Run { rows: pair[0].0..pair[1].0, label: pair[0].1.into(), group, line: None })
        };
        self.runs = edges.windows(2).filter(|pair| pair[0].0 < pair[1].0).filter_map(run).collect();
        Ok(())
    }
}
