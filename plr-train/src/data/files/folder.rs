//! Finds the files of samples in a folder, their class folders, and those set aside for testing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::{file_name, shown, spelled};
use crate::data::files::entry::Entry;
use crate::data::files::listing::{Listing, Sort, is_picture};
use crate::data::files::names::{Split, sensor_in, without_sensor};
use crate::data::files::{label_file, list};
use crate::data::formats::sound::has_sound_ending;
use crate::data::formats::table::names::{SURE_SENSORS, has_word, is_in, is_label_name};
use crate::data::log::{Fallible, Log};
use crate::data::rules::options::ReadOptions;
use crate::data::set::labels;

/// The files that the caller's paths stand for.
#[derive(Default)]
pub(crate) struct Files {
    pub entries: Vec<Entry>,
    /// The lists of labels that lie among them.
    pub lists: Vec<PathBuf>,
    /// The folders of the training set that should each give a class.
    pub class_folders: Vec<PathBuf>,
}

type Sensors = HashMap<PathBuf, Vec<(String, PathBuf)>>;

impl Files {
    pub fn find(paths: &[PathBuf], options: &ReadOptions, log: &mut Log) -> Fallible<Self> {
        let mut found = Self::default();
        let mut tables = paths.to_vec();
        tables.retain(|path| path.is_file() && !has_sound_ending(path) && !is_picture(path));
        let all: HashSet<PathBuf> = tables.iter().cloned().collect();
        let mut sensors = gather_sensors(Path::new(""), &mut tables)?;
        let firsts: HashSet<PathBuf> = tables.into_iter().collect();
        for path in paths {
            if path.is_dir() {
                found.add_folder(path, paths.len() > 1, options, log)?;
            } else if firsts.contains(path) || !all.contains(path) {
                found.entries.push(Entry {
                    path: path.clone(),
                    root: path.clone(),
                    is_picture: !all.contains(path) && is_picture(path),
                    is_sound: has_sound_ending(path),
                    sensors: sensors.remove(path).unwrap_or_default(),
                    ..Entry::default()
                });
            }
        }
        Ok(found)
    }

    /// `is_one_of_many` lets a folder without subfolders be a class.
    fn add_folder(
        &mut self,
        root: &Path,
        is_one_of_many: bool,
        options: &ReadOptions,
        log: &mut Log,
    ) -> Fallible<()> {
        let mut listing = Listing::of(root)?;
        let listed = list::take_usual(&mut listing.files);
        listing.files.retain(|(path, _)| Some(path) != options.labels.as_ref());
        let sort = listed.or(listing.main_sort()).ok_or_else(|| {
            let problem = "the folder holds no pictures, sounds, tables or arrays";
            DataError::file(root, format!("{problem}; pass the files themselves"))
        })?;
        let paths = |is_main| listing.files.iter().filter(move |it| (it.1 == sort) == is_main);
        let [mut files, mut others] =
            [true, false].map(|it| Vec::from_iter(paths(it).map(|it| it.0.clone())));
        self.lists.extend(list::take_others(&mut files, &mut others));
        log.left_out(root, &others, "of another kind");
        let mut sensors = Sensors::new();
        if sort == Sort::Numbers {
            refuse_lettered_sensors(&files)?;
            sensors = gather_sensors(root, &mut files)?;
            leave_out_metadata(root, &mut files, &sensors, log);
        }
        if matches!(sort, Sort::Numbers | Sort::Json) {
            files = one_level(root, files, log);
        }
        let inner = if is_one_of_many { root.to_owned() } else { unwrapped(root, &files) };
        let mut sets = vec![(inner.clone(), false)];
        if let Some([training, test]) = split_folders(&inner, &files) {
            let [first, second] = [&training, &test].map(|folder| shown(folder));
            log.note(root, format!("{first} is the training set and {second} the test set"));
            let is_outside =
                |it: &mut PathBuf| !it.starts_with(&training) && !it.starts_with(&test);
            let outside: Vec<_> = files.extract_if(.., is_outside).collect();
            log.left_out(root, &outside, "outside those two folders");
            sets = vec![(training, false), (test, true)];
        }
        let (is_split, first) = (sets.len() > 1, self.entries.len());
        for (set, is_test) in sets {
            let files: Vec<_> = files.extract_if(.., |path| path.starts_with(&set)).collect();
            let top = if is_split { unwrapped(&set, &files) } else { set };
            let is_flat = subfolders(&top, &files).is_empty();
            if top != root && !is_split && !is_flat {
                log.note(root, format!("took the folders in {} as the classes", shown(&top)));
            }
            let own = top.file_name().filter(|_| is_one_of_many && is_flat && !is_split);
            let folders = listing.folders.iter().filter(|it| !is_test && it.parent() == Some(&top));
            self.class_folders.extend(folders.cloned());
            self.entries.extend(files.into_iter().map(|path| Entry {
                folder: own.or(subfolder(&top, &path)).map(|name| labels::tidy(&spelled(name))),
                sensors: sensors.remove(&path).unwrap_or_default(),
                is_picture: sort == Sort::Picture,
                is_sound: sort == Sort::Sound,
                is_test,
                root: root.to_owned(),
                path,
                ..Entry::default()
            }));
        }
        if !is_split && sort != Sort::Picture {
            split_by_names(&mut self.entries[first..]);
        }
        Ok(())
    }
}

/// Finds the files whose paths differ only in the name of a sensor, and keeps the first of those.
fn gather_sensors(root: &Path, files: &mut Vec<PathBuf>) -> Fallible<Sensors> {
    let mut takes: BTreeMap<String, Vec<(String, PathBuf)>> = BTreeMap::new();
    for path in files.iter() {
        let below = spelled(path.strip_prefix(root).unwrap_or(path).as_os_str());
        if let Some(sensor) = sensor_in(&below) {
            takes.entry(without_sensor(&below)).or_default().push((sensor, path.clone()));
        }
    }
    takes.values_mut().for_each(|sensors| sensors.sort());
    takes.values_mut().for_each(|sensors| sensors.dedup_by(|a, b| a.0 == b.0));
    let is_sure = |sensor: &(String, PathBuf)| {
        has_word(&sensor.0, SURE_SENSORS) || has_word(&sensor.0, "angular")
    };
    let lone = Vec::from_iter(takes.values().filter(|it| it.len() == 1).map(|it| &it[0]));
    let kind = |sensor: &(String, PathBuf)| sensor.0[..3].to_lowercase();
    if let Some(one) = lone.iter().find(|it| is_sure(it))
        && let Some((_, other)) = lone.iter().find(|it| kind(it) != kind(one))
    {
        let problem = format!(
            "it is of another sensor than {}, and no file of the same take goes with either; give \
             a take's files one name but for the sensor, or pass the files of one sensor",
            shown(other)
        );
        return Err(DataError::file(&one.1, problem));
    }
    takes.retain(|_, sensors| sensors.len() > 1 && sensors.iter().any(is_sure));
    let joined: HashSet<&PathBuf> =
        takes.values().flat_map(|it| &it[1..]).map(|it| &it.1).collect();
    files.retain(|path| !joined.contains(path));
    Ok(takes.into_values().map(|sensors| (sensors[0].1.clone(), sensors)).collect())
}

/// Refuses files that all come in pairs such as `1_a.csv` and `1_g.csv`, with perhaps a `1_m.csv`.
fn refuse_lettered_sensors(files: &[PathBuf]) -> Fallible<()> {
    let stems: HashSet<String> = files
        .iter()
        .map(|path| spelled(path.with_extension("").as_os_str()).to_lowercase())
        .collect();
    let is_paired = |stem: &String| {
        let take =
            stem.strip_suffix(['a', 'g', 'm']).filter(|it| !it.ends_with(char::is_alphabetic));
        take.is_some_and(|take| ["a", "g"].iter().all(|it| stems.contains(&format!("{take}{it}"))))
    };
    let problem = "the files come in pairs that end in a and g, as those of an accelerometer and a \
        gyroscope do; end their names in _acc and _gyro to join them, or pass the files themselves";
    // A single pair may be two classes.
    let first = files.first().filter(|_| stems.len() > 3 && stems.iter().all(is_paired));
    first.map_or(Ok(()), |first| Err(DataError::file(first, problem)))
}

/// A phone's export describes the phone in a folder `meta`, or in tables beside the sensors'.
fn leave_out_metadata(root: &Path, files: &mut Vec<PathBuf>, sensors: &Sensors, log: &mut Log) {
    let is_export = |path: &&PathBuf| without_sensor(&file_name(path)).starts_with('.');
    let exports: HashSet<_> = sensors.keys().filter(is_export).map(|path| path.parent()).collect();
    let is_metadata = |path: &PathBuf| {
        let below = path.strip_prefix(root).unwrap_or(path).with_extension("");
        below.iter().any(|name| is_in(&spelled(name).to_lowercase(), "meta metadata"))
            || exports.contains(&path.parent()) && !sensors.contains_key(path)
    };
    if !files.iter().all(is_metadata) {
        let metadata: Vec<_> = files.extract_if(.., |path| is_metadata(path)).collect();
        log.left_out(root, &metadata, "about the device or of no known sensor");
    }
}

/// The folder's own data files, or those in its subfolders, since the two are seldom alike.
fn one_level(root: &Path, files: Vec<PathBuf>, log: &mut Log) -> Vec<PathBuf> {
    let (own, deeper): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|it| it.parent() == Some(root));
    let has_labels = |file: &PathBuf| {
        let text = label_file::text_of(file).unwrap_or_default();
        let mut header = text.lines().next().unwrap_or_default().split([',', ';', '\t', '"']);
        label_file::beside(file).is_some() || header.any(is_label_name)
    };
    // A table that joins those below is about as large as they are, and a list of people is not.
    let bytes = |files: &[PathBuf]| {
        files.iter().flat_map(|it| it.metadata()).map(|it| it.len()).sum::<u64>()
    };
    if own.len() >= deeper.len() || 2 * bytes(&own) > bytes(&deeper) || own.iter().any(has_labels) {
        log.left_out(root, &deeper, "in subfolders, which are read if they are passed themselves");
        return own;
    }
    log.left_out(root, &own, "outside the subfolders");
    deeper
}

/// Steps into a lone folder that holds nothing but more folders, as unpacking an archive leaves.
fn unwrapped(root: &Path, files: &[PathBuf]) -> PathBuf {
    let mut inner = root.to_owned();
    let mut sure = inner.clone();
    while let [only] = subfolders(&inner, files)[..]
        && files.iter().all(|path| subfolder(&inner, path).is_some())
    {
        // For a model's later files, a lone folder is as likely to be one class.
        let is_class = files.iter().any(|path| subfolder(&inner.join(only), path).is_none());
        let is_echo = inner.file_name() == Some(only);
        inner.push(only);
        if !is_class && (is_echo || subfolders(&inner, files).len() > 1) {
            sure.clone_from(&inner);
        }
    }
    sure
}

/// The folders of the training set and of the test set. The other words of their names must agree,
/// since `train_horn` and `test_tone` are classes.
fn split_folders(root: &Path, files: &[PathBuf]) -> Option<[PathBuf; 2]> {
    let named = |folder| Split::of(&spelled(folder)).map(|(split, rest)| (split, rest, folder));
    let mut splits: Vec<_> = subfolders(root, files).into_iter().filter_map(named).collect();
    splits.sort();
    let mut trainings = splits.iter().filter(|(split, ..)| *split == Split::Training);
    trainings.find_map(|(_, rest, training)| {
        let (.., test) =
            splits.iter().find(|(split, other, _)| *split != Split::Training && other == rest)?;
        Some([training, test].map(|folder| root.join(folder)))
    })
}

/// In a folder with a `train.csv`, a `test.csv` is the test set.
fn split_by_names(entries: &mut [Entry]) {
    let split = |entry: &Entry| Split::of(&file_name(&entry.path)).map(|(split, _)| split);
    let has = |wanted| entries.iter().any(|entry| split(entry) == Some(wanted));
    if has(Split::Training) && has(Split::Test) {
        for entry in entries {
            entry.is_test = split(entry) == Some(Split::Test);
            entry.is_split_by_name = true;
        }
    }
}

/// The folder directly below `root` in which a file lies, at whatever depth.
fn subfolder<'a>(root: &Path, path: &'a Path) -> Option<&'a OsStr> {
    path.parent()?.strip_prefix(root).ok()?.iter().next()
}

fn subfolders<'a>(root: &Path, files: &'a [PathBuf]) -> Vec<&'a OsStr> {
    let folders: BTreeSet<_> = files.iter().filter_map(|path| subfolder(root, path)).collect();
    folders.into_iter().collect()
}
