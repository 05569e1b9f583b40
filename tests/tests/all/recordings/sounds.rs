//! Sound files as data.

use std::f64::consts::TAU;

use plr_tests::command::{fails, plr_train, succeeds};
use plr_train::data::{Dataset, ReadOptions};
use plr_train::unstable::{Cut, Samples};

use super::{Scratch, assert_mentions, assert_refused, ends};

/// A WAV file of samples from -1 to 1, the same in every channel. With 32 bits, they are floats.
pub fn wav(rate: u32, channels: u16, bits: u16, samples: &[f64]) -> Vec<u8> {
    let encode = |sample: f64| match bits {
        8 => vec![(sample * 128.0 + 128.5) as u8],
        32 => (sample as f32).to_le_bytes().to_vec(),
        _ => {
            let whole = (sample * f64::from(1 << (bits - 1))).round() as i32;
            whole.to_le_bytes()[..usize::from(bits / 8)].to_vec()
        }
    };
    let data: Vec<u8> = samples.iter().flat_map(|&it| encode(it).repeat(channels.into())).collect();
    let frame = channels * bits / 8;
    [
        &b"RIFF"[..],
        &(36 + data.len() as u32).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &[if bits == 32 { 3 } else { 1 }, 0],
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame)).to_le_bytes(),
        &frame.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &(data.len() as u32).to_le_bytes(),
        &data,
    ]
    .concat()
}

/// A sine at a quarter of full scale.
fn tone(hertz: f64, rate: u32, seconds: f64) -> Vec<f64> {
    let sample = |at| 0.25 * (TAU * hertz * f64::from(at) / f64::from(rate)).sin();
    (0..(seconds * f64::from(rate)) as u32).map(sample).collect()
}

fn window(data: &Dataset, index: usize) -> &[i16] {
    let Samples::Sounds(windows) = data.samples() else { panic!("no sounds") };
    windows.get(index).values()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Dataset, String> {
    let scratch = Scratch::new();
    scratch.write("beep.wav", bytes);
    scratch.read("beep.wav", &ReadOptions::default()).map(|loaded| loaded.data)
}

/// The amplitude of the sine of this frequency in samples at 16 kHz, and that of all the rest.
fn amplitudes(samples: &[i16], hertz: f64) -> (f64, f64) {
    let mean = |weight: &dyn Fn(f64, f64) -> f64| {
        let terms = samples.iter().zip(0..).map(|(&it, at)| {
            let sample = f64::from(it) / 32768.0;
            sample * weight(sample, TAU * hertz * f64::from(at) / 16_000.0)
        });
        2.0 * terms.sum::<f64>() / samples.len() as f64
    };
    let own = mean(&|_, angle| angle.sin()).hypot(mean(&|_, angle| angle.cos()));
    (own, (mean(&|sample, _| sample) - own * own).abs().sqrt())
}

#[test]
fn every_rate_depth_and_format_gives_the_same_tone() {
    let plain =
        [(16_000, 1, 16), (16_000, 2, 8), (22_050, 1, 24), (44_100, 2, 16), (96_000, 2, 32)];
    let plain =
        plain.map(|(rate, channels, bits)| wav(rate, channels, bits, &tone(441.0, rate, 0.5)));
    let packed: [&[u8]; 3] = [
        include_bytes!("tones/tone.flac"),
        include_bytes!("tones/tone.ogg"),
        include_bytes!("tones/tone.mp3"),
    ];
    for (case, file) in plain.iter().map(Vec::as_slice).chain(packed).enumerate() {
        let data = read(file).unwrap();
        assert_eq!(data.samples().cut(), Some(Cut::new(1, Some(16_000.0), 16_000, 1024)));
        assert!(data.samples().warnings().is_empty(), "{case}: {:?}", data.samples().warnings());
        assert!((ends(&data)[0] - 0.5).abs() < 0.03, "{case}: {:?}", ends(&data));
        // The clip lies in the middle of its window. These samples are 147 whole periods.
        let (own, rest) = amplitudes(&window(&data, 0)[5000..][..5333], 441.0);
        assert!((own - 0.25).abs() < 0.01 && rest < 0.01, "{case}: {own}, {rest}");
        assert_refused(read(&file[..file.len() / 2]), "beep.wav");
    }
}

#[test]
fn what_phones_and_browsers_record_gives_the_same_tone() {
    let files: [&[u8]; 3] = [
        include_bytes!("tones/tone.m4a"),
        include_bytes!("tones/tone.opus"),
        include_bytes!("tones/tone.webm"),
    ];
    for (case, file) in files.into_iter().enumerate() {
        let data = read(file).unwrap();
        assert!(data.samples().warnings().is_empty(), "{case}: {:?}", data.samples().warnings());
        // AAC starts with the delay of its encoder.
        assert!((0.49..0.58).contains(&ends(&data)[0]), "{case}: {:?}", ends(&data));
        let (own, rest) = amplitudes(&window(&data, 0)[5500..][..5333], 441.0);
        assert!((own - 0.25).abs() < 0.02 && rest < 0.03, "{case}: {own}, {rest}");
    }
}

#[test]
fn a_wav_gives_all_its_samples_whatever_lengths_its_header_states() {
    let whole = wav(8000, 1, 16, &tone(441.0, 8000, 0.75));
    let stating = |riff: u32, data: u32| {
        [b"RIFF", &riff.to_le_bytes()[..], &whole[8..40], &data.to_le_bytes(), &whole[44..]]
            .concat()
    };
    let tagged = [&whole[..], b"LIST\x2c\x01\0\0", &[7; 300]].concat();
    for (file, warnings) in [
        (stating(0, 0), 0),
        (stating(36, 0), 0),
        (stating(u32::MAX, u32::MAX), 0),
        (stating(4036, 4000), 1),
        (stating(12_548, 12_512), 1),
        (tagged, 0),
    ] {
        let data = read(&file).unwrap();
        assert!(data == read(&whole).unwrap(), "{:?}", &file[..44]);
        assert_eq!(data.samples().warnings().len(), warnings, "{:?}", &file[..44]);
    }
}

#[test]
fn an_mp3_with_no_stated_length_and_a_chained_ogg_are_read_to_their_ends() {
    let seconds = |data: Dataset| match data.samples() {
        Samples::Sounds(windows) => windows.extent().1,
        _ => panic!("no sounds"),
    };
    // Half a second of noise at a high bit rate, and then three of a tone at a low one.
    assert!((3.5..3.8).contains(&seconds(read(include_bytes!("tones/vbr.mp3")).unwrap())));
    let chained = [&include_bytes!("tones/tone.ogg")[..]; 3].concat();
    assert!((seconds(read(chained).unwrap()) - 1.5).abs() < 0.05);
    let joined = [&include_bytes!("tones/tone.mp3")[..]; 3].concat();
    assert!((1.4..1.9).contains(&seconds(read(joined).unwrap())));
    assert_refused(read(wav(8000, 1, 16, &[0.5, -0.5]).repeat(2)), "WAV files end to end");
}

#[test]
fn floats_that_are_counts_and_channels_that_cancel_give_the_sound() {
    let clean = tone(441.0, 8000, 0.5);
    let scaled = |by: f64| wav(8000, 1, 32, &clean.iter().map(|it| it * by).collect::<Vec<_>>());
    // Two channels at a rate have the bytes of one at twice that.
    let both: Vec<f64> = clean.iter().flat_map(|&it| [it, -0.9 * it]).collect();
    let mut opposed = wav(8000, 2, 32, &clean);
    opposed[44..].copy_from_slice(&wav(8000, 1, 32, &both)[44..]);
    for (file, note) in [(scaled(32_768.0), "16-bit counts"), (opposed, "cancel each other")] {
        let data = read(file).unwrap();
        assert!(data == read(scaled(1.0)).unwrap(), "{note}");
        assert_mentions(data.samples().warnings(), note);
    }
    assert_mentions(read(scaled(5.0)).unwrap().samples().warnings(), "clipped floats beyond 1");
    assert_refused(read(scaled(1e9)), "floats go beyond 1");
}

#[test]
fn edge_impulses_json_of_a_microphone_is_sound() {
    let clean = tone(441.0, 16_000, 0.5);
    let values: Vec<f64> = clean.iter().map(|it| (it * 32_768.0).round()).collect();
    let sensors = [serde_json::json!({"name": "audio", "units": "wav"})];
    let payload = serde_json::json!({"interval_ms": 0.0625, "sensors": sensors, "values": values});
    let scratch = Scratch::new();
    scratch.write("beep.1.json", serde_json::json!({"payload": payload}).to_string());
    let data = scratch.read("beep.1.json", &ReadOptions::default()).unwrap().data;
    assert!(data == read(wav(16_000, 1, 16, &clean)).unwrap());
}

#[test]
fn resampling_lets_nothing_fold_back_and_keeps_an_offset() {
    let high: Vec<f64> = tone(11_000.0, 48_000, 0.5).iter().map(|sample| sample + 0.125).collect();
    let data = read(wav(48_000, 1, 16, &high)).unwrap();
    let samples = window(&data, 0);
    for part in [&samples[..4000], &samples[4100..11_900], &samples[12_000..]] {
        assert!(part.iter().all(|sample| sample.abs_diff(4096) <= 4));
    }
    let low = read(wav(8000, 1, 16, &tone(441.0, 8000, 0.5))).unwrap();
    assert_eq!(low.samples().cut().unwrap().rate, Some(8000.0));
}

#[test]
fn a_long_sound_gives_a_window_for_each_word_and_background_gives_all() {
    let pause = |seconds| tone(300.0, 8000, seconds).into_iter().map(|it| it / 100.0).collect();
    let word = || tone(900.0, 8000, 0.4);
    let sound = wav(8000, 1, 16, &[pause(1.8), word(), pause(2.6), word(), pause(2.8)].concat());
    let scratch = Scratch::new();
    scratch.write("set/noise/room.wav", &sound);
    scratch.write("set/yes/twice.wav", &sound);
    let data = scratch.read("set", &ReadOptions::default()).unwrap().data;
    assert_eq!(data.class_sizes(), [15, 2]);
    assert!(ends(&data)[15..].iter().zip([2.5, 5.5]).all(|(end, due)| (end - due).abs() < 0.03));
}

#[test]
fn quiet_speakers_count_and_a_knock_leaves_a_hum_whole() {
    let scaled = |hertz, seconds, gain: f64| {
        Vec::from_iter(tone(hertz, 8000, seconds).iter().map(|it| it * gain))
    };
    let turn = |gain| [scaled(300.0, 1.0, 0.001), scaled(900.0, 0.4, gain)].concat();
    let words = [3.0, 0.1, 0.5, 0.2, 0.6, 0.1].map(turn).concat();
    assert_eq!(read(wav(8000, 1, 16, &words)).unwrap().len(), 6);
    let hum = [scaled(100.0, 5.0, 0.2), scaled(900.0, 0.1, 3.0), scaled(100.0, 4.9, 0.2)].concat();
    assert_eq!(read(wav(8000, 1, 16, &hum)).unwrap().len(), 19);
}

#[test]
fn a_label_track_beside_a_sound_labels_its_stretches() {
    let scratch = Scratch::new();
    scratch.write("day.wav", wav(8000, 1, 16, &tone(441.0, 8000, 8.0)));
    scratch.write("day.txt", "1.0\t1.5\tyes\n3.0\t3.0\tno\n5.0\t7.0\tnoise\n");
    let data = scratch.read("", &ReadOptions::default()).unwrap().data;
    assert_eq!(data.classes(), ["no", "noise", "yes"]);
    assert_eq!(
        (data.labels(), ends(&data)),
        (&[2, 0, 1, 1, 1][..], vec![1.75, 3.5, 6.0, 6.5, 7.0])
    );
}

#[test]
fn cut_empty_and_silent_files_are_named_and_counted() {
    let beep = wav(8000, 1, 16, &tone(500.0, 8000, 1.0));
    let silence = wav(8000, 1, 16, &[0.0; 8000]);
    let scratch = Scratch::new();
    for take in 0..3 {
        scratch.write(&format!("set/beep/{take}.wav"), &beep);
        scratch.write(&format!("set/hush/{take}.wav"), &silence);
    }
    scratch.write("set/beep/half.wav", &beep[..8000]);
    scratch.write("set/beep/nothing.wav", "");
    scratch.write("set/beep/header.wav", wav(8000, 1, 16, &[]));
    scratch.write("set/beep/muted.wav", &silence);
    scratch.write("set/beep/text.wav", "not a sound");
    let data = scratch.read("set", &ReadOptions::default()).unwrap().data;
    assert_eq!(data.class_sizes(), [3, 3]);
    let warnings = data.samples().warnings();
    for (count, name) in [
        ("left out 1 cut file", "half.wav"),
        ("left out 2 empty files", "nothing.wav"),
        ("left out 1 silent file", "muted.wav"),
        ("left out 1 unreadable file", "text.wav"),
        ("kept 3 silent files", "hush"),
    ] {
        assert_mentions(warnings, count);
        assert!(warnings.iter().any(|text| text.contains(count) && text.contains(name)));
    }
}

#[test]
fn unreadable_files_count_against_the_least_accuracy() {
    let scratch = Scratch::new();
    let names = ["high/1.wav", "high/2.wav", "low/1.wav", "low/2.wav"];
    for (name, hertz) in names.iter().zip([2000.0, 2100.0, 300.0, 320.0]) {
        scratch.write(&format!("set/{name}"), wav(8000, 1, 16, &tone(hertz, 8000, 0.25)));
    }
    let run = |name, flags: &str| {
        let mut command = plr_train(name);
        command.current_dir(scratch.path("")).args(flags.split(' '));
        command
    };
    succeeds(&mut run(
        "train",
        "set --window 250ms --holdout 0 --hidden 8 --iterations 2 --no-unknown",
    ));
    succeeds(&mut run("inspect", "set --background low"));
    let mut eval = run("eval", "model.plr set --min-accuracy 0.9");
    succeeds(&mut eval);
    for name in &names[2..] {
        scratch.write(&format!("set/{name}"), "not a sound");
    }
    fails(&mut eval, "of the files gave no sample");
}

#[test]
fn too_much_sound_is_refused_by_its_headers() {
    // The header of a FLAC file states its samples in the 36 bits that end at byte 25.
    let mut long = include_bytes!("tones/tone.flac").to_vec();
    long[22..26].copy_from_slice(&(13 * 3600 * 22_050_u32).to_be_bytes());
    assert_refused(read(long), "limit of 12 hours");
}
