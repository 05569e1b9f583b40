//! What the fuzz targets share.

// By path, so that the solver and its linear algebra need not be built with instrumentation.
#[path = "../../../plr-train/src/data/mod.rs"]
#[allow(dead_code, reason = "the trainer uses the rest")]
pub mod data;
#[path = "../../../plr-train/src/base"]
#[allow(dead_code, reason = "the trainer uses the rest")]
mod base {
    pub mod data_error;
    pub mod statistics;
    pub mod text;
    pub mod thinning;
    pub mod vectors;
}

#[allow(dead_code, reason = "only the recorder reads all of it")]
#[path = "../../../plr-train/src/device/record"]
pub mod record {
    mod lines;
    mod pace;
    mod table;

    pub fn hear(bytes: &[u8]) {
        let mut lines = lines::Lines::default();
        let mut heard = Vec::new();
        let mut now = 0.0;
        for batch in bytes.chunks(1 + bytes.len() % 23) {
            now += f64::from(batch[0]).powi(4) / 1e9;
            heard.extend(lines.push(batch).into_iter().map(|line| (now, line)));
        }
        let table = table::Table::of(&heard);
        table.takes_turns();
        if table.rows.len() > 1 {
            let pace = pace::Pace::of(&table.rows, bytes.len().is_multiple_of(3).then_some(1e-3));
            assert_eq!(pace.times.len(), pace.rate.map_or(0, |_| table.rows.len()));
            assert!(table.rows.iter().all(|row| row.values.len() == table.rows[0].values.len()));
        }
    }
}

use std::sync::LazyLock;

use data::read::read_any;
pub use data::set::schema::Schema;
use data::set::warnings::warnings;
use data::{Expected, LabelColumn, Labels, Length, ReadOptions};
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| {
    // Coverage is repeatable only on one thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().unwrap();
    NamedTempFile::with_prefix("plr-fuzz-").unwrap()
});

/// A model or a saved state with its length and CRC repaired, which would stop nearly every input.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    if let Some(length) = file.get_mut(5..9) {
        length.copy_from_slice(&(bytes.len() as u32).to_le_bytes());
    }
    if let Some((covered, crc)) = file.split_last_chunk_mut() {
        *crc = plr_infer::format::crc32(covered).to_le_bytes();
    }
    file
}

/// Reads the bytes as a file, under options that their length picks, and then as a later file.
pub fn read(bytes: &[u8]) {
    let plain = ReadOptions::default();
    let options = match bytes.len() % 6 {
        0 => plain.shape(2, 2).column_major(true),
        1 => plain.label_column(LabelColumn::First),
        2 => plain.resize(3, 2).colour(true),
        3 => plain.skip_bad_rows(true).ignore_column("1"),
        _ => plain,
    };
    read_with(bytes, &options);
}

/// Like [`read`], but tables and arrays are recordings.
pub fn read_recording(bytes: &[u8]) {
    let options = ReadOptions::default().window(Length::Readings(2 + bytes.len() % 5));
    let options = if bytes.len().is_multiple_of(2) { options.rate(1000.0) } else { options };
    read_with(bytes, &options);
}

/// Reads the bytes if they start as a sound does. Few, long windows leave the time to the decoders.
pub fn read_sound(bytes: &[u8]) {
    if data::formats::sound::is_sound(bytes) {
        read_with(bytes, &ReadOptions::default().window(Length::Readings(2000)));
    }
}

/// Takes the bytes as the labels of 24 rows, of a recording, and of a sound.
pub fn read_labels(bytes: &[u8]) {
    static LIST: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());
    let name = FILE.path().file_name().unwrap().as_encoded_bytes();
    // `@` stands for the file's name, which differs from run to run.
    let list = Vec::from_iter(bytes.split(|&byte| byte == b'@')).join(name);
    std::fs::write(LIST.path(), list).unwrap();
    let options = ReadOptions::default().labels(LIST.path());
    let rows = (0..24).map(|at| format!("{},{}.5\n", 10 * at, at * at % 7));
    let table = format!("time_ms,x\n{}", String::from_iter(rows));
    read_with(table.as_bytes(), &options);
    let options = options.window(Length::Readings(4));
    read_with(table.as_bytes(), &options);
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\xe8\x03\0\0\xe8\x03\0\0\x01\0\x08\0data\0\0\0\0";
    read_with(&[header, table.as_bytes()].concat(), &options);
}

fn read_with(bytes: &[u8], options: &ReadOptions) {
    std::fs::write(FILE.path(), bytes).unwrap();
    let paths = [FILE.path().to_owned()];
    let Ok(loaded) = read_any(&paths, options) else {
        return;
    };
    let set = &loaded.data;
    assert!(!set.is_empty());
    assert!(!set.is_labelled() || set.labels().len() == set.len());
    assert!(!set.to_string().contains('\u{1b}'));
    warnings(set, loaded.test.as_ref());
    set.split(&(0..set.len()).collect::<Vec<_>>(), 0.2, 0);
    Schema::from_bytes(&set.schema().to_bytes(bytes.len() % 40)).unwrap();
    let _ = data::read_like(&paths, &ReadOptions::default(), &Expected::of(set), Labels::Required);
}

/// Like [`read`], but only for files of one format, so that a target stays with its reader.
pub fn read_if_it_starts_with(magics: &[&[u8]], bytes: &[u8]) {
    if magics.iter().any(|magic| bytes.starts_with(magic)) {
        read(bytes);
    }
}
