//! What a board prints for `record`.

#![no_main]

#[allow(dead_code, reason = "only the recorder reads all of it")]
#[path = "../../../../plr-train/src/device/record"]
mod record {
    pub mod lines;
    pub mod pace;
    pub mod table;

    pub fn hear(bytes: &[u8]) {
        let mut lines = lines::Lines::default();
        let mut heard = Vec::new();
        let mut now = 0.0;
        for batch in bytes.chunks(1 + bytes.len() % 23) {
            now += f64::from(batch[0]).powi(4) / 1e9;
            heard.extend(lines.push(batch).into_iter().map(|line| (now, line)));
        }
        let table = table::Table::of(&heard);
        if table.rows.len() > 1 {
            let pace = pace::Pace::of(&table.rows, bytes.len().is_multiple_of(3).then_some(1e-3));
            assert_eq!(pace.times.len(), pace.rate.map_or(0, |_| table.rows.len()));
            assert!(table.rows.iter().all(|row| row.values.len() == table.rows[0].values.len()));
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| record::hear(bytes));
