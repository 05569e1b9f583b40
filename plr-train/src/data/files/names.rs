//! What the names of files and folders mean.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::data::formats::table::names::{SENSORS, is_in, words};

/// The part of a data set that a name stands for. A test set is preferred in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Split {
    Training,
    Test,
    Validation,
}

impl Split {
    pub fn of_word(word: &str) -> Option<Self> {
        let bare = ["dataset", "set", "data", "images"].iter().find_map(|it| word.strip_suffix(it));
        match bare.unwrap_or(word) {
            "train" | "training" | "tra" | "trn" => Some(Self::Training),
            "test" | "testing" | "tes" | "tst" => Some(Self::Test),
            word => is_in(word, "val valid validation dev eval evaluation holdout")
                .then_some(Self::Validation),
        }
    }

    /// The split in a name such as `seg_train` or `TestSet`, and the name's other words.
    pub fn of(name: &str) -> Option<(Self, Vec<String>)> {
        let mut words = words(&name.replace("t10k", "test"));
        let split =
            words.iter().filter_map(|it| Self::of_word(it)).max_by_key(|&it| it == Self::Test)?;
        words.retain(|word| {
            Self::of_word(word).is_none() && !is_in(word, "set data dataset images")
        });
        Some((split, words))
    }
}

static SENSOR: LazyLock<Regex> = LazyLock::new(|| {
    let sensors = SENSORS.replace(' ', "|") + "|angular[ _-]?(?:velocity|rate)";
    let name = format!("(?:(?:linear|total)[ _-]?)?(?:{sensors})(?:[ _-]?uncalibrated)?");
    // Some loggers add each sensor's own rate, as in `Gyroscope_25.000Hz`.
    let tail = "(?:data)?(?:[ _-][0-9.]+Hz)?";
    Regex::new(&format!("(^|[^a-zA-Z])((?i){name}){tail}([^a-z]|$)")).expect("the pattern is valid")
});

/// The last name of a sensor in the text, such as `gyro` in `walk_gyro.csv`.
pub(super) fn sensor_in(text: &str) -> Option<String> {
    Some(SENSOR.captures_iter(&parted(text)).last()?.get(2)?.as_str().into())
}

pub(super) fn without_sensor(text: &str) -> String {
    SENSOR.replace_all(&parted(text), "$1$3").into_owned()
}

/// Parts the words of `WristGyroscope`, but not those of a class such as `HardAcceleration`.
fn parted(text: &str) -> Cow<'_, str> {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("([a-z])(Gyro|Magnetometer|Acc(?:el|elerometer)?(?:[^a-z]|$))")
            .expect("the pattern is valid")
    });
    JOINT.replace_all(text, "${1}_$2")
}
