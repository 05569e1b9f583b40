//! The weight orders, and every tuned kernel against the portable one under QEMU.

use plr_infer::LoadedModel;
use plr_infer::format::{Order, reorder};
use plr_tests::device::{loading, noise, run_and_compare};
use plr_tests::extent::is_full;
use plr_tests::random_model::{RandomModel, pixels, sensor};
use plr_tests::trace::disassemble;
use plr_train::device::Core;
use plr_train::unstable::Sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ORDERS: [Order; 4] = [Order::Rows, Order::Pairs, Order::Dsp, Order::Helium];

fn model(features: u32, hidden: u32, classes: u32, bits: u32, seed: u64) -> RandomModel {
    let mut fields = if features <= 256 { pixels(features, 1, 1) } else { sensor(features) };
    (fields.hidden, fields.classes, fields.bits) = (hidden, classes, bits);
    RandomModel::new(fields, seed)
}

/// Shapes that between them meet every remainder of units and of features, for each width.
fn shapes(seed: u64) -> impl Iterator<Item = RandomModel> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..48).map(move |case| {
        let rounds = [0, 1, 4, 9][rng.random_range(0..4)];
        let features = 16 * rounds + case % 16 + 1;
        // Half of the shapes have a group of every size.
        let groups = if rng.random() { 15 } else { rng.random_range(1..=32) };
        let hidden = 32 * rng.random_range(0..3) + groups;
        let bits = [2, 4, 8][case as usize % 3];
        let mut model = model(features, hidden, rng.random_range(1..13), bits, rng.random());
        if case % 5 == 0 {
            model.activation = noise(256, rng.random());
        }
        model
    })
}

/// All codes at one end of their range, with hidden values that show an error of one in a sum
/// of white pixels.
fn extreme(bits: u32, code: u8) -> RandomModel {
    let mut model = model(255, 47, 3, bits, 0);
    model.codes.fill(code);
    let top = (1 << bits) - 1;
    let sum = 255 * 255 * i32::from(code) - 255 * 255 * top / 2;
    // A word's low byte is its scale, which is 1 here.
    (model.fields.sum_shift, model.fields.scale_shift) = (0, 0);
    model.units.fill(-sum & !255 | 1);
    model.units[0] = i32::MAX;
    model.units[1] = i32::MIN;
    model.classifier.chunks_mut(3).for_each(|entries| entries[..2].copy_from_slice(&[-128, 127]));
    model
}

#[test]
fn every_order_holds_the_same_model_and_converts_back() {
    for model in shapes(1) {
        let rows = model.file();
        let sample = noise(model.codes.len() / model.units.len(), 2);
        for (from, to) in ORDERS.into_iter().flat_map(|from| ORDERS.map(|to| (from, to))) {
            let mut file = rows.clone();
            reorder(&model.file_in(from), to, &mut file).unwrap();
            assert_eq!(file, model.file_in(to), "{from:?} to {to:?}");
            let loaded = LoadedModel::load(&file).unwrap();
            let mut work = vec![0; loaded.workspace_words()];
            let prediction = loaded.classify(&sample, &mut work).unwrap();
            let scores: Vec<i64> = prediction.scores().iter().map(|&score| score.into()).collect();
            assert_eq!(scores, model.naive_scores(&sample), "{to:?}");
            assert_eq!(loaded.info().id(), LoadedModel::load(&rows).unwrap().info().id());
        }
    }
}

fn equals_the_portable_kernel(core: Core, seed: u64) {
    let extremes = [2, 4, 8].map(|bits| [0, u8::MAX >> (8 - bits)].map(|c| extreme(bits, c)));
    for (case, model) in shapes(seed).chain(extremes.into_iter().flatten()).enumerate() {
        let (file, features) = (model.file_in(core.order()), model.codes.len() / model.units.len());
        let samples = [noise(features, 3), noise(features, 4), vec![255; features]];
        let samples = samples.map(|sample| Sample::Bytes(sample.into()));
        let harness = loading(core, &file).with_input_offset(case / 3);
        run_and_compare(&harness, &model.file(), &samples);
    }
}

#[test]
fn the_m0_kernel_equals_the_portable_one() {
    equals_the_portable_kernel(Core::M0, 10);
}

#[test]
fn the_m3_kernel_equals_the_portable_one() {
    equals_the_portable_kernel(Core::M3, 11);
}

#[test]
fn the_dsp_kernel_equals_the_portable_one() {
    equals_the_portable_kernel(Core::M4, 12);
    equals_the_portable_kernel(if is_full() { Core::M33 } else { Core::M4 }, 13);
}

#[test]
fn the_helium_kernel_equals_the_portable_one() {
    equals_the_portable_kernel(Core::M55, 14);
}

#[test]
fn the_risc_v_kernel_equals_the_portable_one() {
    equals_the_portable_kernel(Core::Rv32, 15);
}

#[test]
fn the_longest_rows_overflow_no_sum() {
    let white = vec![255; 256 * 128];
    let samples = [Sample::from(&white[..]), Sample::Bytes(noise(white.len(), 5).into())];
    for (core, bits) in
        [Core::M3, Core::M4, Core::M55, Core::Rv32].map(|c| [(c, 2), (c, 4), (c, 8)]).concat()
    {
        let mut fields = pixels(256, 128, 1);
        (fields.hidden, fields.bits) = (11, bits);
        let mut model = RandomModel::new(fields, 6);
        (model.fields.sum_shift, model.fields.scale_shift) = (8 + bits, 14);
        model.units.fill(1 << 21 | 100);
        for (unit, codes) in model.codes.chunks_mut(white.len()).enumerate() {
            codes.fill(if unit % 3 == 0 { 0 } else { u8::MAX >> (8 - bits) });
        }
        run_and_compare(&loading(core, &model.file_in(core.order())), &model.file(), &samples);
    }
}

#[test]
fn a_foreign_order_or_a_misaligned_file_runs_on_the_portable_kernel() {
    let model = model(100, 15, 4, 4, 7);
    let samples = [Sample::Bytes(noise(100, 8).into())];
    for core in [Core::M0, Core::M4] {
        let instructions = |order, offset| {
            let file = model.file_in(order);
            let harness = loading(core, &file).with_model(&file, offset);
            run_and_compare(&harness, &model.file(), &samples)[0].instructions
        };
        let tuned = instructions(core.order(), 0);
        let foreign = ORDERS.into_iter().filter(|&order| order != core.order()).map(|o| (o, 0));
        for (order, offset) in foreign.chain((1..4).map(|offset| (core.order(), offset))) {
            assert!(instructions(order, offset) > 2 * tuned, "{core} {order:?} {offset}");
        }
    }
}

/// QEMU's M3 would execute them without a fault.
#[test]
fn no_dsp_instruction_enters_a_thumbv7m_build() {
    const DSP: [&str; 20] = [
        "pkh", "qadd", "qsub", "sadd", "sel", "smlab", "smlad", "smlat", "smm", "smuad", "smulb",
        "smult", "ssub", "sxta", "sxtb16", "uadd", "uq", "usad", "usub", "uxt",
    ];
    let file = model(64, 8, 2, 8, 0).file();
    let count = |core| {
        let code = disassemble(loading(core, &file).elf());
        let names = code.values().map(|instruction| instruction.name.as_str());
        let is_dsp = |name: &&str| {
            let is_plain_extension = name.starts_with("uxt") && !name.contains(['a', '6']);
            // The disassembler marks what the file's architecture lacks as undefined.
            name.is_empty() || DSP.iter().any(|dsp| name.starts_with(dsp)) && !is_plain_extension
        };
        names.filter(is_dsp).count()
    };
    assert_eq!(count(Core::M3), 0);
    assert!(count(Core::M4) > 100);
}
