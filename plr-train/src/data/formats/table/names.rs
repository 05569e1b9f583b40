//! What the names in a header mean.

use crate::data::set::labels::tidy;

/// Names of label columns, the surest first.
const LABEL_NAMES: &str = "label labels class classes classlabel classname classid target category \
    species gnd digit classsheet";

/// The names under which phones and loggers save a sensor's readings.
pub(crate) const SENSORS: &str = "accelerometer acceleration accel acc gyroscope gyro gyr \
    magnetometer magn mag gravity orientation compass barometer beschleunigung gyroskop";
/// Those of them that would not name a class, as `acceleration` might.
pub(crate) const SURE_SENSORS: &str =
    "accelerometer gyroscope gyroskop gyro gyr magnetometer magn mag";

/// Whether several of the names are those of sensors, and one could name nothing else.
pub(crate) fn are_sensors<'a>(mut names: impl Iterator<Item = &'a str> + Clone) -> bool {
    names.clone().filter(|it| has_word(it, SENSORS)).count() > 1
        && names.any(|it| has_word(it, SURE_SENSORS))
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' ', '.'], "")
}

/// How sure it is that this is the name of the label; 0 is the surest.
pub(crate) fn label_rank(name: &str) -> Option<usize> {
    let name = plain(name);
    LABEL_NAMES.split(' ').position(|known| known == name)
}

pub(crate) fn is_label_name(name: &str) -> bool {
    label_rank(name).is_some()
}

/// Whether a column of this name numbers the rows, as those of pandas, R and databases do.
pub(crate) fn is_index_name(name: &str) -> bool {
    let names = "# id index idx level0 unnamed:0 unnamed:01 rowid sampleid imageid recordid";
    plain(name).is_empty() || is_in(&plain(name), names)
}

/// Whether a column of this name identifies the rows, provided that its values never repeat.
pub(crate) fn is_identifier_name(name: &str) -> bool {
    const WORDS: [&str; 8] = ["id", "index", "no", "nr", "number", "row", "sample", "record"];
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    name.ends_with("Id")
        || name.ends_with("ID")
        || last_word.is_some_and(|word| WORDS.contains(&&*word.to_lowercase()))
}

/// Whether one of the name's [`words`] is in a list that spaces part.
pub(crate) fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_in(word, list))
}

pub(crate) fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Whether the name is a word of the list, perhaps with `id` or `name` behind it.
fn is_named(name: &str, list: &str) -> bool {
    match &words(name)[..] {
        [word] => is_in(word.strip_suffix("id").unwrap_or(word), list) || is_in(word, list),
        [word, kind] => is_in(word, list) && is_in(kind, "id name no nr num number code type"),
        _ => false,
    }
}

/// Whether labels often have this name, though other columns may too.
pub(crate) fn suggests_label(name: &str) -> bool {
    let nouns = "activity gesture action motion movement pose posture state condition fault kind \
        type outcome result diagnosis annotation truth tag klasse classe clase";
    is_named(name, nouns) || has_word(name, "label class")
}

/// Whether the column says who or what made a row, and is no measurement.
pub(crate) fn is_group_name(name: &str) -> bool {
    let nouns = "subject user person participant patient speaker volunteer operator device board \
        node session take trial run rep repetition recording batch experiment group fold series";
    is_named(name, nouns)
}

/// Whether the name is a clock's, whatever the order of the rows.
pub(crate) fn is_sure_clock_name(name: &str) -> bool {
    let name = plain(name);
    let stems = ["timestamp", "datetime", "unixtime", "zeitstempel", "horodatage"];
    stems.iter().any(|stem| name.contains(stem))
        || is_in(
            &name,
            "date datum epoch uptime millis micros millis() micros() year month day hour minute second",
        )
}

/// Whether a word for time is part of the name, as in `runtime` or `Zeitpunkt`.
pub(crate) fn has_time_stem(name: &str) -> bool {
    let name = name.to_lowercase();
    ["time", "stamp", "zeit", "tijd", "tiempo"].iter().any(|stem| name.contains(stem))
}

/// Whether the name suits a clock or a counter, if the values rise too.
pub(crate) fn suggests_clock(name: &str) -> bool {
    let times = "time t ts tick ticks clock elapsed epoch uptime date day hour minute min s sec secs \
        second seconds ms msec millis milliseconds us usec micros microseconds ns nanos zeit temps \
        tiempo tempo tijd tid czas";
    let counts = "n i seq sequence counter frame packet sample step row line no nr num number";
    has_word(name, times) || has_word(name, counts)
}

/// Whether the name is that of something measured, however steadily it changes.
pub(crate) fn suggests_sensor(name: &str) -> bool {
    let stems = "temp press baro humid volt batt vbat curr resist alti dist weight light gas angle \
        pos level flow speed sensor adc drift moist base therm";
    let starts = |word: &String| stems.split(' ').any(|stem| word.starts_with(stem));
    let is_foreign_time = is_named(name, "temps tempo");
    words(name).iter().any(starts) && !is_foreign_time
        || has_word(name, "x y z c v") && !name.contains(|c: char| c.is_ascii_digit())
        || has_word(
            name,
            "mv ma rh hpa pa lux co ppm ppb ohm kg mm cm deg raw ph mq ch voc tvoc eco pm",
        )
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    tidy(a).to_lowercase() == tidy(b).to_lowercase()
}

/// The words of a name such as `timeMs`, `time_ms` or `Time (ms)`, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_small_letter = false;
    for letter in name.chars() {
        if after_small_letter && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_small_letter = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(String::from).collect()
}
