//! A small real data set to try things on.

use std::io::Read;

use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Shape;

/// The 1,797 handwritten digits of the UCI optdigits test set, 8 × 8 pixels each, by E. Alpaydin
/// and C. Kaynak (1998), under CC BY 4.0.
///
/// ```
/// assert_eq!(plr_train::example::digits().len(), 1797);
/// ```
pub fn digits() -> Dataset {
    let mut text = String::new();
    let mut unpacker =
        flate2::read::GzDecoder::new(&include_bytes!("../examples/digits.csv.gz")[..]);
    unpacker.read_to_string(&mut text).expect("the embedded file is whole");
    let (rows, labels): (Vec<&str>, Vec<&str>) =
        text.lines().filter_map(|line| line.rsplit_once(',')).unzip();
    let values =
        rows.iter().flat_map(|row| row.split(',')).filter_map(|value| value.parse::<u16>().ok());
    let pixels = values.map(|sixteenths| ((sixteenths * 255 + 8) / 16) as u8).collect();
    Dataset::from_pictures(Shape { width: 8, height: 8, channels: 1 }, pixels, &labels)
        .expect("64 values a row")
}
