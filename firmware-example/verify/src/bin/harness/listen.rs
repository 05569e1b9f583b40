//! Feeds each piece of a stream to the measured call, in blocks.

use plr_infer::{LoadedModel, Stream};
use plr_verify::{Block, Listener, plr_push};

use crate::job::{Job, Kind};
use crate::machine::{Cost, Machine, Meter};

/// `model_bytes` is the RAM that the model itself takes.
pub fn all(job: &mut Job, machine: Machine, model: &LoadedModel<'_>, model_bytes: usize) {
    let Machine { meter, input, work, .. } = machine;
    let held_bytes = model_bytes + size_of_val(work) + size_of::<Stream>();
    let mut listener = Listener { model, work, stream: None, restarts: true, predictions: 0 };
    while let Some(header) = job.next_sample() {
        let mut cost = Cost::holding(held_bytes);
        listener.restarts |= !header.continues;
        listener.predictions = 0;
        for start in (0..header.length).step_by(header.stride) {
            let bytes = job.read(input, header.stride.min(header.length - start));
            let block = match header.kind {
                Kind::StreamFloats => Block::Floats(bytemuck::cast_slice(bytes)),
                Kind::StreamIntegers => Block::Integers(bytemuck::cast_slice(bytes)),
                _ => panic!("the model takes only streams"),
            };
            let before = cost.instructions;
            push(&meter, &block, &mut listener, &mut cost);
            cost.longest_call = cost.longest_call.max(cost.instructions - before);
        }
        // A piece must end with its one prediction.
        let stream = listener.stream.as_ref().filter(|_| listener.predictions == 1);
        job.answer(stream.and_then(Stream::latest).as_ref(), cost);
    }
}

fn push(meter: &Meter, block: &Block<'_>, listener: &mut Listener<'_>, cost: &mut Cost) {
    // A single reading takes fewer instructions than choosing its type and its stream would add.
    #[cfg(entry = "stream")]
    if !listener.restarts
        && match *block {
            Block::Floats(values) => push_reading(meter, values, listener, cost),
            Block::Integers(values) => push_reading(meter, values, listener, cost),
        }
    {
        return;
    }
    meter.call(plr_push, block, listener, cost);
}

/// Pushes `values` if they are one reading, and says whether they were.
#[cfg(entry = "stream")]
fn push_reading<T: plr_infer::Value>(
    meter: &Meter,
    values: &[T],
    listener: &mut Listener<'_>,
    cost: &mut Cost,
) -> bool {
    let Ok(reading) = values.try_into() else { return false };
    let Some(stream) = listener.stream.take() else { return false };
    let mut running = plr_verify::Running { stream, reading, predictions: listener.predictions };
    meter.call(plr_verify::plr_push_reading, &(), &mut running, cost);
    (listener.stream, listener.predictions) = (Some(running.stream), running.predictions);
    true
}
