//! Every core gives the host's answers.

use std::time::Duration;

use plr_infer::link::wire::FORMATS;
use plr_infer::{LoadedModel, PixelFormat};
use plr_tests::device::{embedding, loading, noise, or_fail, project, run_and_compare};
use plr_tests::extent::cores;
use plr_tests::random_model::{pixels, sensor};
use plr_tests::shapes;
use plr_tests::trace::trace;
use plr_train::device::Core;
use plr_train::unstable::{DeviceError, Entry, Harness, OptLevel, Picture, Sample};

fn frame(format: PixelFormat, width: usize, height: usize, seed: u64) -> Picture<'static> {
    // Blocks of noise keep their edges when they are shrunk.
    let blocks = noise(3 * 64, seed);
    let value = |at: usize| {
        let (x, y) = (at / 3 % width, at / 3 / width);
        blocks[(y * 8 / height * 8 + x * 8 / width) * 3 + at % 3] ^ (at % 7) as u8
    };
    Picture::encode(format, width, height, 3, &Vec::from_iter((0..3 * width * height).map(value)))
}

/// Raw samples and, for a picture model, frames in every format: whole, padded and cropped.
fn samples_for(model: &[u8]) -> Vec<Sample<'static>> {
    let info = *or_fail(LoadedModel::load(model)).info();
    let raw = [noise(info.inputs(), 1), vec![0; info.inputs()], vec![255; info.inputs()]];
    let mut samples = Vec::from_iter(raw.iter().map(|bytes| Sample::Bytes(bytes.clone().into())));
    if info.picture_size().is_none() {
        let values = raw[0].iter().map(|&byte| f32::from(byte) * 2.3 - 150.0);
        samples.push(Sample::Values(values.collect()));
        return samples;
    }
    for format in FORMATS {
        samples.push(frame(format, 37, 23, 2).into());
        let padded = Picture::new(format, 10, 9, noise(9 * 41, 3)).with_stride(41);
        samples.push(padded.with_crop(3, 1, 6, 7).into());
    }
    samples
}

fn arranged(model: &[u8], core: Core) -> Vec<u8> {
    let mut arranged = vec![0; model.len()];
    or_fail(plr_infer::format::reorder(model, core.order(), &mut arranged));
    arranged
}

#[test]
fn every_front_end_format_and_width_gives_the_hosts_answers_on_every_core() {
    for &core in cores() {
        for (seed, fields) in (0..).zip(shapes::all()) {
            for bits in [8, 4, 2] {
                let model = shapes::file(fields, bits, seed + u64::from(bits / 4));
                let harness = loading(core, &arranged(&model, core));
                let outcomes = run_and_compare(&harness, &model, &samples_for(&model));
                assert_ne!(outcomes[0].answer, outcomes[1].answer, "the input must matter");
            }
        }
    }
}

#[test]
fn counts_give_the_hosts_answers_in_every_format_on_every_core() {
    for &core in cores() {
        for fields in shapes::counts() {
            let model = shapes::file(fields, 4, 0);
            run_and_compare(&loading(core, &arranged(&model, core)), &model, &samples_for(&model));
        }
    }
}

#[test]
fn large_frames_go_row_by_row_on_every_core() {
    let model = shapes::file(shapes::colour(), 4, 0);
    let frames = FORMATS.map(|format| frame(format, 301, 220, 4).into());
    for &core in cores() {
        run_and_compare(&loading(core, &arranged(&model, core)), &model, &frames);
    }
}

#[test]
fn the_model_and_the_input_may_lie_at_any_offset() {
    for core in [Core::M0, Core::M4] {
        for model in
            [shapes::file(shapes::plain(), 8, 0), shapes::file(shapes::small_edges(), 4, 0)]
        {
            let (harness, samples) = (loading(core, &model), samples_for(&model));
            for offset in 0..4 {
                let moved = harness.with_model(&arranged(&model, core), offset);
                run_and_compare(&moved, &model, &samples);
                let moved =
                    harness.with_model(&arranged(&model, core), 0).with_input_offset(offset);
                run_and_compare(&moved, &model, &samples);
            }
        }
        let model = shapes::file(shapes::plain(), 8, 0);
        let harness = embedding(core, &model, Entry::Bytes);
        for offset in 0..4 {
            run_and_compare(&harness.with_input_offset(offset), &model, &samples_for(&model)[..3]);
        }
    }
}

#[test]
fn nothing_leaks_from_one_sample_or_an_abandoned_frame_to_the_next() {
    let model = shapes::file(shapes::colour(), 8, 0);
    let [a, b] = [5, 6].map(|seed| frame(PixelFormat::Rgb565, 160, 120, seed));
    let half_fed = Picture::new(PixelFormat::Rgb565, 160, 120, &b.bytes()[..320 * 61]);
    let samples = [&a, &b, &a, &half_fed, &a].map(|picture| picture.clone().into());
    let outcomes = or_fail(loading(Core::M0, &model).run(&samples));
    let answers = Vec::from_iter(outcomes.into_iter().map(|outcome| outcome.answer));
    assert!(answers[0].is_some() && answers[0] != answers[1]);
    assert_eq!(answers[2..], [answers[0].clone(), None, answers[0].clone()]);
}

#[test]
fn the_device_saturates_huge_values_and_refuses_nan() {
    let model = shapes::file(sensor(1), 8, 0);
    let samples = [[1e4], [1e9], [f32::MAX], [f32::NAN], [f32::INFINITY]];
    let samples = samples.each_ref().map(|row| Sample::from(&row[..]));
    for core in [Core::M0, Core::M4] {
        let harness = embedding(core, &model, Entry::Values);
        let finite = run_and_compare(&harness, &model, &samples[..3]);
        assert_eq!(finite[0].answer, finite[2].answer);
        assert!(or_fail(harness.run(&samples[3..])).iter().all(|outcome| outcome.answer.is_none()));
    }
}

#[test]
fn the_device_resizes_a_checkerboard_to_four_times_128() {
    let model = shapes::file(pixels(2, 2, 1), 8, 0);
    let board = Vec::from_iter((0..16).map(|at| if (at + at / 4) % 2 == 0 { 0 } else { 255 }));
    let flat = [[127_u8; 4], [128; 4]];
    let board = Picture::new(PixelFormat::Grey, 4, 4, board);
    let samples = [flat[0][..].into(), flat[1][..].into(), board.into()];
    let outcomes = run_and_compare(&loading(Core::M0, &model), &model, &samples);
    assert!(outcomes[2].answer == outcomes[1].answer && outcomes[2].answer != outcomes[0].answer);
}

#[test]
fn counts_stay_exact_when_the_timer_wraps() {
    let mut fields = pixels(64, 64, 1);
    fields.hidden = 200;
    let (model, sample) = (shapes::file(fields, 2, 0), [Sample::Bytes(noise(4096, 7).into())]);
    let harness = loading(Core::M55, &model);
    let counted = run_and_compare(&harness, &model, &sample)[0].instructions;
    // This machine's timer wraps soonest, and weights in rows take the slow, portable kernel.
    assert!(counted > 2_048_000, "{counted}");
    assert_eq!(counted, trace(Core::M55, &harness, &sample[0]).instructions);
}

#[test]
fn a_784_64_10_model_takes_at_most_180_000_instructions_on_risc_v_as_a_trace_confirms() {
    let mut fields = pixels(28, 28, 1);
    fields.hidden = 64;
    let (model, sample) = (shapes::file(fields, 8, 0), [Sample::Bytes(noise(784, 1).into())]);
    let harness = embedding(Core::Rv32, &model, Entry::Bytes);
    let counted = run_and_compare(&harness, &model, &sample)[0].instructions;
    println!("{counted} instructions, {} bytes of code", harness.code_bytes());
    assert!(counted <= 180_000);
    assert_eq!(counted, trace(Core::Rv32, &harness, &sample[0]).instructions);
}

#[test]
fn builds_at_the_same_time_keep_their_own_models() {
    std::thread::scope(|scope| {
        for seed in [10, 12, 14] {
            scope.spawn(move || {
                let model = shapes::file(shapes::plain(), 8, seed);
                let harness = embedding(Core::M0, &model, Entry::Bytes);
                run_and_compare(&harness, &model, &samples_for(&model)[..1]);
            });
        }
    });
}

#[test]
fn a_firmware_that_stops_answering_is_stopped() {
    let model = shapes::file(shapes::colour(), 8, 0);
    let slow = Picture::new(PixelFormat::Rgb565, 2000, 2000, vec![0; 8_000_000]);
    let harness = loading(Core::M0, &model).with_patience(Duration::ZERO);
    assert!(matches!(harness.run(&[slow.into()]), Err(DeviceError::Hung { .. })));
}

#[test]
fn a_model_that_is_too_large_is_refused_with_both_sizes() {
    let mut fields = pixels(28, 28, 1);
    fields.hidden = 300;
    let model = shapes::file(fields, 8, 0);
    let error = Harness::embedding(&project(), Core::M0, OptLevel::Speed, &model, Entry::Bytes);
    let message = error.unwrap_err().to_string();
    assert!(message.contains(&model.len().to_string()) && message.contains("196604"), "{message}");
}
