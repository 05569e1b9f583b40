//! Novelty of random tables: against the format's page in plain arithmetic, and on every core.

use plr_infer::LoadedModel;
use plr_infer::format::novelty::Head;
use plr_infer::format::{self, Fields, Order};
use plr_tests::device::{embedding, loading, or_fail, run_and_compare};
use plr_tests::extent::{cases, cores};
use plr_tests::random_model::{RandomModel, pixels};
use plr_train::device::Core;
use plr_train::unstable::{Entry, Sample};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const CLASSES: usize = 3;

struct Mode {
    floor: u16,
    offset: i16,
    scales: Vec<u8>,
    centre: Vec<u8>,
}

/// A model whose features are its input, with random modes and directions.
struct Case {
    head: Head,
    modes: Vec<Mode>,
    /// For each set, each direction's gain and codes.
    sets: Vec<Vec<(u16, Vec<u8>)>>,
    classifier: RandomModel,
    rng: ChaCha8Rng,
}

impl Case {
    fn new(features: usize, is_normal: bool, sets: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(features as u64);
        let mut mode = || Mode {
            floor: rng.random_range(20..300),
            offset: rng.random_range(-99..99),
            scales: (0..features)
                .map(|_| rng.random_range(1..=255_u8) >> rng.random_range(0..4))
                .collect(),
            centre: (0..features).map(|_| rng.random()).collect(),
        };
        let modes = (0..CLASSES).map(|_| mode()).collect();
        let mut direction = || {
            let codes =
                (0..features.next_multiple_of(4)).map(|_| rng.random_range(0..16)).collect();
            ((rng.random_range(3e3..9e3) / (features as f64 + 4.0).sqrt()) as u16, codes)
        };
        let sets: Vec<_> = (0..sets).map(|_| (0..8).map(|_| direction()).collect()).collect();
        let head = Head {
            margin_step: 2 * rng.random_range(50..200),
            bias: (30.0 * 256.0 * (1000.0 * features as f64).log2()) as i32,
            margin_weight: if is_normal { 0 } else { 20 },
            distance_weight: 30,
            modes: CLASSES as u16,
            directions: sets.len() as u8,
            is_normal,
            ..Head::default()
        };
        let mut fields = pixels(features as u32, 1, 1);
        fields.classes = CLASSES as u32;
        Self { head, modes, sets, classifier: RandomModel::new(fields, 1), rng }
    }

    fn field(&self) -> Vec<u8> {
        let mut tables = Vec::new();
        for set in &self.sets {
            for (gain, codes) in set {
                let total: i16 = codes.iter().map(|&code| 2 * i16::from(code) - 15).sum();
                tables.extend([gain.to_le_bytes(), total.to_le_bytes()].concat());
            }
            tables.extend(
                set.iter().flat_map(|(_, codes)| codes.chunks(2).map(|two| two[0] | two[1] << 4)),
            );
        }
        for mode in &self.modes {
            tables.extend([mode.floor.to_le_bytes(), mode.offset.to_le_bytes()].concat());
        }
        self.modes.iter().for_each(|mode| tables.extend(mode.scales.iter().chain(&mode.centre)));
        let mut field = Vec::new();
        self.head.write(&tables, &mut field);
        field
    }

    fn file_in(&self, order: Order) -> Vec<u8> {
        let (plain, field) = (self.classifier.file(), self.field());
        let mut fields: Fields<'_> = plr_infer::ModelInfo::fields(&plain).unwrap();
        fields.novelty = &field;
        if self.head.is_normal {
            (fields.hidden, fields.tables) = (0, &[]);
            (fields.classes, fields.labels) = (2, b"anomaly\0normal");
        }
        let mut rows = vec![0; format::encoded_len(&fields)];
        format::write(&fields, &mut rows).unwrap();
        let mut file = rows.clone();
        or_fail(format::reorder(&rows, order, &mut file));
        file
    }

    /// Samples from right at a centre to far from all.
    fn samples(&mut self) -> Vec<Vec<u8>> {
        let sample = |at: usize| {
            let reach = 1 << (at % 9);
            let near = |&x: &u8| {
                (i32::from(x) + self.rng.random_range(-reach..=reach)).clamp(0, 255) as u8
            };
            self.modes[at % CLASSES].centre.iter().map(near).collect()
        };
        (0..27).map(sample).collect()
    }

    fn level(&self, number: usize, sample: &[u8]) -> f64 {
        let Mode { floor, offset, scales, centre } = &self.modes[number];
        let (most, set) = if self.head.is_normal { (511.0, number) } else { (64.0, 0) };
        let residual = |at: usize| {
            let difference = f64::from(sample[at]) - f64::from(centre[at]);
            (difference * f64::from(scales[at]) / 16.0).floor().clamp(-most, most)
        };
        let along = |(gain, codes): &(u16, Vec<u8>)| {
            let term = |at: usize| (f64::from(codes[at]) - 7.5) * residual(at).clamp(-128.0, 127.0);
            ((0..sample.len()).map(term).sum::<f64>() * f64::from(*gain) / 65_536.0).powi(2)
        };
        let squares: f64 = (0..sample.len()).map(|at| residual(at).powi(2)).sum();
        let explained: f64 = self.sets.get(set).map_or(0.0, |set| set.iter().map(along).sum());
        let distance = (squares - explained).max(0.0) + f64::from(*floor) * sample.len() as f64;
        256.0 * distance.log2() + f64::from(*offset)
    }

    fn novelty(&self, sample: &[u8]) -> f64 {
        let scores = self.classifier.naive_scores(sample);
        let mut ranked: Vec<usize> = (0..CLASSES).collect();
        ranked.sort_by_key(|&class| -scores[class]);
        let margin = scores[ranked[0]] - scores[ranked[1]];
        let steps = (margin / i64::from(self.head.margin_step)).min(256) as f64;
        let modes = if self.head.is_normal { &ranked[..] } else { &ranked[..1] };
        let level = modes.iter().map(|&mode| self.level(mode, sample)).fold(f64::MAX, f64::min);
        let strangeness = f64::from(self.head.distance_weight) * level
            - f64::from(self.head.margin_weight) * steps
            - f64::from(self.head.bias);
        127.5 + 128.0 * strangeness / (strangeness.abs() + 12_288.0)
    }
}

/// Every remainder of the features by four, by eight and by sixteen that a kernel treats apart.
fn all_cases() -> impl Iterator<Item = Case> {
    let forms = [(false, 0), (false, 1), (true, 2)];
    let of_size =
        move |features| forms.map(|(is_normal, sets)| Case::new(features, is_normal, sets));
    [1, 6, 16, 21, 75, 256].into_iter().flat_map(of_size)
}

#[test]
fn novelty_is_what_the_formats_page_says_in_every_order() {
    let mut seen = [false; 2];
    for mut case in all_cases() {
        let samples = case.samples();
        for order in [Order::Rows, Order::Pairs, Order::Dsp, Order::Helium] {
            let file = case.file_in(order);
            let model = or_fail(LoadedModel::load(&file));
            let work = &mut vec![0; model.workspace_words()];
            for sample in &samples {
                let (found, expected) =
                    (or_fail(model.classify(sample, work)).novelty(), case.novelty(sample));
                assert!(
                    (f64::from(found) - expected).abs() < 2.0,
                    "{found}, {expected}: {:?}",
                    case.head
                );
                seen[usize::from(found >= 128)] = true;
            }
        }
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn every_core_gives_the_hosts_novelty() {
    for mut case in all_cases().filter(|case| !case.sets.is_empty()) {
        let samples = case.samples();
        let samples: Vec<Sample<'_>> = samples.iter().map(|sample| sample[..].into()).collect();
        for &core in cores() {
            let file = case.file_in(core.order());
            run_and_compare(&loading(core, &file), &file, &samples);
        }
    }
}

#[test]
fn an_embedded_model_gives_the_hosts_novelty_in_little_code() {
    let usual = [(Core::M0, false), (Core::M55, true)];
    let further = [(Core::M3, false), (Core::M4, false), (Core::M55, false), (Core::Rv32, false)];
    for (core, is_normal) in cases(&usual, &further) {
        let mut case = Case::new(75, is_normal, 1);
        let (samples, file) = (case.samples(), case.file_in(Order::Rows));
        let samples: Vec<Sample<'_>> = samples.iter().map(|sample| sample[..].into()).collect();
        let harness = embedding(core, &file, Entry::Bytes);
        run_and_compare(&harness, &file, &samples);
        let without = || embedding(core, &case.classifier.file(), Entry::Bytes).code_bytes();
        let added = harness.code_bytes() - if is_normal { 0 } else { without() };
        let most = match (core, is_normal) {
            // For a normal model this is all of its code.
            (_, true) => 2048,
            (Core::Rv32, _) => 1880,
            _ => 1536,
        };
        assert!(added <= most, "{core}: {added}");
    }
}

#[test]
fn damaged_tables_are_refused_or_give_some_answer() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let (mut loaded, mut refused) = (0, 0);
    for case in [Case::new(6, false, 1), Case::new(6, true, 2)] {
        let whole = case.file_in(Order::Rows);
        for _ in 0..2000 {
            let mut field = case.field();
            (0..3).for_each(|_| {
                field[rng.random_range(0..60)] = rng.random::<u8>() >> rng.random_range(0..8)
            });
            let mut fields = plr_infer::ModelInfo::fields(&whole).unwrap();
            fields.novelty = &field;
            let mut file = whole.clone();
            format::write(&fields, &mut file).unwrap();
            let Ok(model) = LoadedModel::load(&file) else {
                refused += 1;
                continue;
            };
            let sample: [u8; 6] = rng.random();
            or_fail(model.classify(&sample, &mut vec![0; model.workspace_words()]));
            loaded += 1;
        }
    }
    assert!(loaded > 1000 && refused > 100, "{loaded}, {refused}");
}
