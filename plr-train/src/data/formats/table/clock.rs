//! Dates, times of day and the ticks of a clock.

use crate::data::formats::table::names::{has_word, words};
use crate::data::formats::table::number::Decimal;

const DAY: f64 = 86_400.0;

/// When each row of a table was taken.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    /// One for each row, counted from the first. Only recordings need them, so others have none.
    pub ticks: Vec<f64>,
    /// Known if the clock's spelling or its name tells.
    pub seconds_per_tick: Option<f64>,
    /// What the clock showed in the first row.
    pub start: f64,
    /// Whether it is named for the ticks of a timer, which may have any length.
    pub counts_ticks: bool,
}

impl Clock {
    /// The clock in a column, if nearly every cell is a number or has a time of day.
    pub fn of(name: &str, cells: &[&str], decimal: Decimal) -> Option<Self> {
        if cells.iter().take(2).any(|cell| time_of_day(cell).is_some()) {
            let times = |spell: fn(&str) -> String| {
                filled(cells.iter().map(|it| time_of_day(&spell(it))).collect())
            };
            let falls =
                |times: &Vec<f64>| times.windows(2).filter(|pair| pair[1] < pair[0]).count();
            let plain = times(str::to_owned)?;
            let padded = (falls(&plain) > 0).then(|| times(with_milliseconds_padded)).flatten();
            return Some(Self::of_times(
                padded.filter(|it| 2 * falls(it) < falls(&plain)).unwrap_or(plain),
            ));
        }
        let ticks = filled(cells.iter().map(|cell| decimal.parse_wide(cell)).collect())?;
        let (start, counts_ticks) = (ticks[0], has_word(name, "tick ticks cycles count counter"));
        let seconds_per_tick = unit_in(name).or(unix_unit(start)).or(spreadsheet_unit(&ticks));
        Some(Self {
            ticks: ticks.iter().map(|it| it - start).collect(),
            seconds_per_tick,
            start,
            counts_ticks,
        })
    }

    /// The clock of times of day, which start again at midnight.
    pub fn of_times(times: Vec<f64>) -> Self {
        let first = times.first().copied().unwrap_or_default();
        let (mut start, mut previous) = (first, first);
        let is_newest_first = 2 * times.windows(2).filter(|it| it[1] < it[0]).count() > times.len();
        let tick = |time: f64| {
            if time < previous - DAY / 2.0 {
                start -= DAY;
            } else if is_newest_first && time > previous + DAY / 2.0 {
                start += DAY;
            }
            previous = time;
            time - start
        };
        let ticks = times.into_iter().map(tick).collect();
        Self { ticks, seconds_per_tick: Some(1.0), start: first, counts_ticks: false }
    }
}

/// Some loggers write 20 milliseconds as in `13:35:10:20`.
fn with_milliseconds_padded(cell: &str) -> String {
    cell.rsplit_once([':', '.'])
        .map_or(cell.into(), |(seconds, millis)| format!("{seconds}.{millis:0>3}"))
}

/// The times, if at most one in ten is missing. Those lie on the line through their neighbours.
fn filled(times: Vec<Option<f64>>) -> Option<Vec<f64>> {
    let time = |row: usize| times[row].filter(|time| time.is_finite());
    let known: Vec<usize> = (0..times.len()).filter(|&row| time(row).is_some()).collect();
    if known.is_empty() || 10 * known.len() < 9 * times.len() {
        return None;
    }
    let between = |row: usize| {
        let after = known.partition_point(|&other| other < row).clamp(1, known.len() - 1);
        let [from, to] = [known[after - 1], known[after]];
        let slope = (time(to)? - time(from)?) / (to - from) as f64;
        Some(time(from)? + slope * (row as f64 - from as f64))
    };
    (0..times.len()).map(|row| time(row).or_else(|| between(row))).collect()
}

/// A day, if these are a spreadsheet's dates between 2000 and 2064, at most 17 s apart.
fn spreadsheet_unit(ticks: &[f64]) -> Option<f64> {
    let is_fine = (ticks.get(1)? - ticks[0]).abs() < 2e-4 && ticks[0].fract() != 0.0;
    (is_fine && (36_526.0..60_000.0).contains(&ticks[0])).then_some(DAY)
}

/// The seconds in the unit that a name such as `time_ms` has in it.
pub(crate) fn unit_in(name: &str) -> Option<f64> {
    words(name).iter().rev().find_map(|word| match word.as_str() {
        "h" | "hr" | "hours" => Some(3600.0),
        "min" | "mins" | "minutes" => Some(60.0),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => Some(1e-3),
        "us" | "µs" | "μs" | "usec" | "micros" | "microsecond" | "microseconds" => Some(1e-6),
        "ns" | "nsec" | "nanos" | "nanosecond" | "nanoseconds" => Some(1e-9),
        _ => None,
    })
}

/// The unit in which this is a Unix time between 2001 and 2039.
pub(crate) fn unix_unit(value: f64) -> Option<f64> {
    [1.0, 1e-3, 1e-6, 1e-9].into_iter().find(|unit| (1e9..2.2e9).contains(&(value * unit)))
}

/// The seconds in the first `10:15:00.007`, `3:04 PM` or `15:00.2` of the text.
pub(crate) fn time_of_day(text: &str) -> Option<f64> {
    let colon = text.find(':')?;
    let start = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let time = text[start..].split(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).next()?;
    let mut fields = time.splitn(4, ':');
    let first: f64 = fields.next()?.parse().ok()?;
    // Zephyr writes 00:00:01.234,567.
    let seconds = |field: &str| -> Option<f64> {
        field.replace(',', if field.contains('.') { "" } else { "." }).parse().ok()
    };
    let second = fields.next().filter(|field| field.len() >= 2)?;
    let rest = text[start + time.len()..].trim_start().to_ascii_lowercase();
    let hours = match rest.get(..2) {
        Some("am") => first % 12.0,
        Some("pm") => first % 12.0 + 12.0,
        _ => first,
    };
    let minutes = seconds(second)?;
    match (fields.next(), fields.next()) {
        (None, _) if second.len() > 2 => Some(first * 60.0 + minutes),
        (None, _) => Some(hours * 3600.0 + minutes * 60.0),
        (Some(whole), fraction) => {
            let last = fraction.map_or(whole.to_owned(), |fraction| format!("{whole}.{fraction}"));
            Some(hours * 3600.0 + minutes * 60.0 + seconds(&last)?)
        }
    }
}

/// Whether the cell is a date, a time or both, in any usual spelling.
pub(crate) fn is_moment(cell: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mai okt dez";
    const OTHERS: &str = "t z am pm utc gmt cet ces est edt pst pdt day st nd rd th \
        mon tue wed thu fri sat sun";
    if cell.len() > 48 || !cell.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let starts: Vec<String> = (cell.split(|c: char| !c.is_alphabetic()))
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().chars().take(3).collect())
        .collect();
    let is_in = |list: &str, start: &String| list.split(' ').any(|known| known == start);
    if !starts.iter().all(|start| is_in(MONTHS, start) || is_in(OTHERS, start)) {
        return false;
    }
    let is_date = |mark: char| {
        let date = cell.split([' ', 'T', '_']).next().unwrap_or_default();
        let lengths: Option<Vec<usize>> =
            date.split(mark).map(|field| field.parse::<u16>().ok().map(|_| field.len())).collect();
        matches!(lengths.as_deref(), Some([4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4]))
    };
    let has_month =
        starts.iter().any(|start| is_in(MONTHS, start)) && cell.contains([' ', '-', '/']);
    time_of_day(cell).is_some() || has_month || ['-', '/', '.'].into_iter().any(is_date)
}
