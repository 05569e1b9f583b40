//! Measures many embedded models with one build of the firmware in `tests/batch`.

use plr_infer::LoadedModel;
use plr_infer::format::{Fields, parts};
use plr_train::device::Core;
use plr_train::unstable::OptLevel;

use crate::device::{or_fail, project};
use crate::random_model::RandomModel;
use crate::trace::{Trace, trace_calls};

/// The models' share of the smallest machine's flash, with their code.
const ROOM: usize = 200_000;

/// Traces a random model of each of these shapes, embedded with `include_model!`, on noise.
pub fn measure(core: Core, level: OptLevel, shapes: &[Fields<'static>]) -> Vec<Trace> {
    let (mut traces, mut files, mut used) = (Vec::new(), Vec::new(), 0);
    for &fields in shapes {
        let mut model = RandomModel::new(fields, 1);
        model.activation = fields.activation.to_vec();
        // In the core's own order, the compiler has less to do.
        let file = model.file_in(core.order());
        let needed = file.len() + if is_stream(&file) { 12_000 } else { 6000 };
        if used + needed > ROOM {
            traces.extend(run(core, level, &std::mem::take(&mut files)));
            used = 0;
        }
        used += needed;
        files.push(file);
    }
    traces.extend(run(core, level, &files));
    traces
}

fn is_stream(file: &[u8]) -> bool {
    or_fail(LoadedModel::load(file)).info().timing().is_some()
}

fn run(core: Core, level: OptLevel, files: &[Vec<u8>]) -> Vec<Trace> {
    let project = project();
    let (mut build, mut entries) = (project.build("plr-batch", core, level), String::new());
    for (at, file) in files.iter().enumerate() {
        let info = *or_fail(LoadedModel::load(file)).info();
        let entry = match info.picture_size() {
            Some(_) => "classify, BYTES: u8",
            None if info.input().parts() & parts::SOUND != 0 => "window, SAMPLES: i16",
            None if is_stream(file) => "window, VALUES: f32",
            None => "classify_row, VALUES: f32",
        };
        entries += &format!("{entry}, {}, {};", info.inputs(), info.classes());
        build = build.model(&format!("PLR_BATCH_MODEL_{at}"), file);
    }
    let memory = core.memory_map(256 * 1024);
    let build = build.env("PLR_BATCH_ENTRIES", entries).env("PLR_BATCH_MEMORY", memory);
    let [elf] = or_fail(build.binaries(["plr-batch"]));
    let traces = trace_calls(core, &elf, core.qemu(&elf));
    assert_eq!(traces.len(), files.len());
    traces
}
