//! Feeds each sample to the measured calls.

use crate::job::Job;
#[cfg(not(entry = "stream"))]
use crate::machine::Cost;
use crate::machine::Machine;

#[cfg(entry = "stream")]
pub fn all(job: &mut Job, machine: Machine) {
    crate::listen::all(job, machine, plr_verify::MODEL.as_loaded(), 0);
}

#[cfg(any(entry = "bytes", entry = "values"))]
pub fn all(job: &mut Job, Machine { meter, input, .. }: Machine) {
    while let Some(header) = job.next_sample() {
        let raw = bytemuck::cast_slice(job.read(input, header.length)).try_into();
        let mut prediction = None;
        let mut cost = Cost::holding(size_of_val(&prediction));
        if let Ok(raw) = raw {
            meter.call(plr_verify::plr_classify, raw, &mut prediction, &mut cost);
        }
        job.answer(prediction.as_ref(), cost);
    }
}

#[cfg(any(entry = "frames", entry = "loaded"))]
pub fn all(job: &mut Job, machine: Machine) {
    use plr_verify::{Task, Whole, plr_classify, plr_finish_frame, plr_push_row, plr_start_frame};

    use crate::job::Kind;

    #[cfg(entry = "loaded")]
    let (model, model_bytes) = (
        &plr_infer::LoadedModel::load(machine.model).unwrap_or_else(|error| panic!("{error}")),
        size_of::<plr_infer::LoadedModel>(),
    );
    #[cfg(entry = "frames")]
    let (model, model_bytes) = (plr_verify::MODEL.as_loaded(), 0);
    #[cfg(entry = "loaded")]
    if model.info().timing().is_some() {
        return crate::listen::all(job, machine, model, model_bytes);
    }
    let Machine { meter, input, work, .. } = machine;

    while let Some(header) = job.next_sample() {
        let mut task = Task { model, work, rows: None, prediction: None };
        let mut cost =
            Cost::holding(model_bytes + size_of_val(task.work) + size_of_val(&task.prediction));
        let whole = match header.kind {
            Kind::Bytes => Some(Whole::Bytes(job.read(input, header.length))),
            Kind::Values => {
                Some(Whole::Values(bytemuck::cast_slice(job.read(input, header.length))))
            }
            Kind::Frame => Some(Whole::Frame(header.frame, job.read(input, header.length))),
            Kind::Rows => None,
            Kind::StreamFloats | Kind::StreamIntegers => panic!("the model takes no stream"),
        };
        if let Some(whole) = whole {
            meter.call(plr_classify, &whole, &mut task, &mut cost);
        } else {
            cost.held_bytes += size_of_val(&task.rows);
            meter.call(plr_start_frame, &header.frame, &mut task, &mut cost);
            for start in (0..header.length).step_by(header.stride) {
                let row = job.read(input, header.stride.min(header.length - start));
                meter.call(plr_push_row, &row, &mut task, &mut cost);
            }
            meter.call(plr_finish_frame, &(), &mut task, &mut cost);
        }
        job.answer(task.prediction.as_ref(), cost);
    }
}
