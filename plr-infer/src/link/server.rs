//! What a board does for each request.

use crate::arch::bugs::OrBug;
use crate::arch::operands::order::Order;
use crate::format::timing::tag;
use crate::front_end::parts;
use crate::link::connection::{Connection, Port, Stop};
use crate::link::slots::{MappedFlash, Slots};
use crate::link::wire::messages::{
    self, CHUNK, Layout, Refusal, Reply, Request, SampleKind, Status, Summary,
};
use crate::model::loaded::LoadedModel;
use crate::model::prediction::Prediction;

/// A bit for the tag of each section that this build can load.
const SECTIONS: u32 = 1 << tag::PICTURE
    | (cfg!(feature = "signal") as u32) << tag::SIGNAL
    | (cfg!(feature = "sound") as u32) << tag::SOUND;

/// What a [`Server`] has done, for the firmware's log.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event<'a> {
    /// It classified a sample.
    Classified {
        /// The best class.
        label: &'a str,
        /// The time that this took, without transfers.
        micros: u32,
    },
    /// It switched to a new model.
    Updated {
        /// The model's [`id`](crate::ModelInfo::id).
        id: u32,
    },
    /// It refused a request.
    Refused(Refusal),
}

/// Answers `plr-train` over a serial line. The [module](super) has an example.
pub struct Server<'a, P, F> {
    name: &'a str,
    connection: Connection<P>,
    slots: Slots<F>,
    factory: &'a LoadedModel<'a>,
    memory: &'a mut [u32],
}

impl<'a, P: Port, F: MappedFlash> Server<'a, P, F> {
    /// `factory` is the model to use until one is pushed. `memory` holds the model's workspace
    /// and one sample, or one row of a frame.
    pub fn new(
        name: &'a str,
        port: P,
        slots: Slots<F>,
        factory: &'a LoadedModel<'a>,
        memory: &'a mut [u32],
    ) -> Self {
        let name = name.get(..name.floor_char_boundary(CHUNK / 4)).or_bug();
        Self { name, connection: Connection::new(port), slots, factory, memory }
    }

    /// The model in use: the last one that was pushed, or else the factory's.
    pub fn model(&self) -> LoadedModel<'_> {
        self.slots.model().unwrap_or(*self.factory)
    }

    /// The model in use, the port and the memory, for the firmware's own work between two calls
    /// of [`serve`](Self::serve). That keeps nothing in the memory.
    pub fn lend(&mut self) -> (LoadedModel<'_>, &mut P, &mut [u32]) {
        (self.slots.model().unwrap_or(*self.factory), &mut self.connection.port, self.memory)
    }

    /// Serves requests until the port gives no byte, and tells `report` what it does.
    pub fn serve(&mut self, mut report: impl FnMut(Event<'_>)) {
        while let Some(length) = self.serve_until_update(&mut report) {
            let updated = self.update(length).map(|id| {
                self.connection.reply(&Reply::Updated(id));
                report(Event::Updated { id });
            });
            if !settle(updated, &mut self.connection, &mut report) {
                return;
            }
        }
    }

    /// Returns the length of the model that the host wants to push.
    fn serve_until_update(&mut self, report: &mut impl FnMut(Event<'_>)) -> Option<usize> {
        let model = self.slots.model().unwrap_or(*self.factory);
        let status = Status {
            version: messages::VERSION,
            board: self.name,
            order: Order::NATIVE as u8,
            model_id: model.info().id(),
            slot_bytes: self.slots.capacity() as u32,
            memory_bytes: size_of_val(self.memory) as u32,
            sections: SECTIONS,
        };
        let connection = &mut self.connection;
        loop {
            let served = match connection.request() {
                Ok(Request::Hello) => {
                    connection.reply(&Reply::Status(status));
                    Ok(())
                }
                Ok(Request::Classify(
                    kind @ (SampleKind::StreamFloats | SampleKind::StreamIntegers),
                    _,
                )) => listen(connection, &model, kind, self.memory, report),
                Ok(Request::Classify(kind, length)) => {
                    classify(connection, &model, kind, length as usize, self.memory).and_then(
                        |(prediction, micros)| {
                            report(Event::Classified { label: prediction.label(), micros });
                            answer(connection, &prediction, micros)
                        },
                    )
                }
                Ok(Request::Update(length)) => return Some(length as usize),
                Ok(Request::Data(_) | Request::MoreScores) => Err(Refusal::Unexpected.into()),
                Err(stop) => Err(stop),
            };
            if !settle(served, connection, report) {
                return None;
            }
        }
    }

    fn update(&mut self, length: usize) -> Result<u32, Stop> {
        let mut update = self.slots.update(length)?;
        while update.missing() > 0 {
            update.write(self.connection.next_data(update.missing())?)?;
        }
        Ok(update.finish(self.memory.len())?)
    }
}

/// Sends the refusal that ended an exchange, if one did, and says whether the port is still open.
fn settle(
    served: Result<(), Stop>,
    connection: &mut Connection<impl Port>,
    report: &mut impl FnMut(Event<'_>),
) -> bool {
    if let Err(Stop::Refused(refusal)) = served {
        connection.reply(&Reply::Refused(refusal));
        report(Event::Refused(refusal));
    }
    !matches!(served, Err(Stop::Closed))
}

/// A prediction, and the microseconds that it took.
type Timed<'w> = (Prediction<'w, &'w [i32]>, u32);

fn classify<'w>(
    connection: &mut Connection<impl Port>,
    model: &'w LoadedModel<'_>,
    kind: SampleKind,
    length: usize,
    memory: &'w mut [u32],
) -> Result<Timed<'w>, Stop> {
    let (work, buffer) =
        memory.split_at_mut_checked(model.workspace_words()).ok_or(Refusal::NoRam)?;
    let buffer: &mut [u8] = bytemuck::cast_slice_mut(buffer);
    if let SampleKind::Frame(layout) = kind {
        return classify_rows(connection, model, layout, length, work, buffer);
    }
    let sample = buffer.get_mut(..length).ok_or(Refusal::NoRam)?;
    receive(connection, sample)?;
    let mut micros = 0;
    let prediction = timed(connection, &mut micros, || match kind {
        SampleKind::Values => model.classify_row(bytemuck::try_cast_slice(sample).ok()?, work).ok(),
        _ => model.classify(sample, work).ok(),
    });
    Ok((prediction.ok_or(Refusal::BadSample)?, micros))
}

/// Streams the data that follows. The host starts a new message after each window.
fn listen(
    connection: &mut Connection<impl Port>,
    model: &LoadedModel<'_>,
    kind: SampleKind,
    memory: &mut [u32],
    report: &mut impl FnMut(Event<'_>),
) -> Result<(), Stop> {
    if parts::LOADED & parts::STREAMS == 0 || model.info().timing().is_none() {
        return Err(Refusal::BadSample.into());
    }
    let mut stream = model.stream(memory).map_err(|_| Refusal::NoRam)?;
    let mut buffer = [0_u32; CHUNK / 4];
    let mut micros = 0;
    connection.reply(&Reply::Ready);
    loop {
        let Request::Data(data) = connection.request()? else { return Err(Stop::Abandoned) };
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut buffer);
        let bytes = bytes.get_mut(..data.len()).ok_or(Refusal::BadSample)?;
        bytes.copy_from_slice(data);
        let mut has_ended = false;
        let pushed = timed(connection, &mut micros, || match kind {
            SampleKind::StreamFloats => bytemuck::try_cast_slice::<_, f32>(bytes)
                .map(|values| stream.push(values, |_| has_ended = true)),
            _ => bytemuck::try_cast_slice::<_, i16>(bytes)
                .map(|values| stream.push(values, |_| has_ended = true)),
        });
        pushed.map_err(|_| Refusal::BadSample)?;
        match stream.latest().filter(|_| has_ended) {
            Some(prediction) => {
                report(Event::Classified { label: prediction.label(), micros });
                answer(connection, &prediction, core::mem::take(&mut micros))?;
            }
            None => connection.reply(&Reply::Ready),
        }
    }
}

/// The host starts a new message at each row.
fn classify_rows<'w>(
    connection: &mut Connection<impl Port>,
    model: &'w LoadedModel<'_>,
    layout: Layout,
    mut missing: usize,
    work: &'w mut [u32],
    buffer: &mut [u8],
) -> Result<Timed<'w>, Stop> {
    let frame = layout.frame().ok_or(Refusal::BadSample)?;
    let [_, _, stride] = layout.size;
    let mut micros = 0;
    let rows = timed(connection, &mut micros, || model.start_frame(&frame, work));
    let mut rows = rows.map_err(|_| Refusal::BadSample)?;
    while missing > 0 {
        let row = buffer.get_mut(..missing.min(stride as usize)).ok_or(Refusal::NoRam)?;
        receive(connection, row)?;
        missing -= row.len();
        timed(connection, &mut micros, || rows.push(row)).map_err(|_| Refusal::BadSample)?;
    }
    let prediction = timed(connection, &mut micros, || rows.finish());
    Ok((prediction.map_err(|_| Refusal::BadSample)?, micros))
}

fn receive(connection: &mut Connection<impl Port>, mut buffer: &mut [u8]) -> Result<(), Stop> {
    while !buffer.is_empty() {
        let data = connection.next_data(buffer.len())?;
        buffer.split_off_mut(..data.len()).ok_or(Stop::Abandoned)?.copy_from_slice(data);
    }
    Ok(())
}

fn timed<T>(
    connection: &mut Connection<impl Port>,
    micros: &mut u32,
    work: impl FnOnce() -> T,
) -> T {
    let start = connection.port.micros();
    let result = core::hint::black_box(work());
    *micros = micros.saturating_add(connection.port.micros().wrapping_sub(start));
    result
}

fn answer(
    connection: &mut Connection<impl Port>,
    prediction: &Prediction<'_, &[i32]>,
    micros: u32,
) -> Result<(), Stop> {
    let summary = Summary {
        classes: prediction.scores().len() as u32,
        class: prediction.class() as u32,
        confidence: prediction.confidence(),
        novelty: prediction.novelty(),
        verdict: messages::code(&messages::VERDICTS, &prediction.verdict()),
        micros,
    };
    for (page, scores) in prediction.scores().chunks(CHUNK / 4).enumerate() {
        if page > 0 && connection.request()? != Request::MoreScores {
            return Err(Stop::Abandoned);
        }
        let mut bytes = [[0; 4]; CHUNK / 4];
        bytes.iter_mut().zip(scores).for_each(|(bytes, score)| *bytes = score.to_le_bytes());
        let bytes = bytes.get(..scores.len()).or_bug();
        connection.reply(&Reply::Answer(summary, bytes.as_flattened()));
    }
    Ok(())
}
