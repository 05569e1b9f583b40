//! What the model's front end makes of some samples.

use maud::{Markup, html};
use plr_infer::format::Fields;

use super::picture::{edges, png, profiles};
use super::text::{count, label};
use crate::Model;
use crate::data::{Dataset, Samples, Shape};
use crate::features::{Sample, Worker, thinned};

/// The most classes of which a sample is shown.
const SHOWN: usize = 10;

/// Shows samples as the model's front end sees them.
pub(super) struct Viewer<'a> {
    fields: Fields<'a>,
}

impl<'a> Viewer<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { fields: model.fields() }
    }

    fn size(&self) -> Shape {
        shape(self.fields.width, self.fields.height, self.fields.channels)
    }

    /// The resized picture, if it is one, and the features. `None` if the model cannot take it.
    pub fn view(&self, sample: Sample<'_>) -> Option<(Vec<u8>, Vec<u8>)> {
        let mut worker = Worker::new(self.fields);
        let features = worker.features(sample).ok()?.to_vec();
        let resized = match sample {
            Sample::Picture(shape, pixels) if shape == self.size() => pixels,
            _ => worker.last_resized(),
        };
        Some((resized.to_vec(), features))
    }

    /// The mean features of the samples with this label, if there are any.
    pub fn typical(&self, data: &Dataset, label: &str) -> Option<Vec<u8>> {
        let class = data.classes().iter().position(|name| name == label)?;
        let members: Vec<usize> =
            (0..data.len()).filter(|&at| data.labels()[at] == class).collect();
        let view = |index| Some(self.view(Sample::of(data, index))?.1);
        let rows = thinned(&members, 200).into_iter().map(view).collect::<Option<Vec<_>>>()?;
        let mean = |at: usize| {
            let total: usize = rows.iter().map(|row| usize::from(row[at])).sum();
            ((total + rows.len() / 2) / rows.len()) as u8
        };
        Some((0..rows.first()?.len()).map(mean).collect())
    }
}

fn shape(width: u32, height: u32, channels: u32) -> Shape {
    Shape { width: width as usize, height: height as usize, channels: channels as usize }
}

pub(super) fn section(model: &Model, data: &Dataset) -> Option<Markup> {
    let first_of = |class| data.labels().iter().position(|&label| label == class);
    let firsts: Vec<usize> = (0..data.classes().len()).filter_map(first_of).collect();
    let (viewer, shown) = (Viewer::new(model), thinned(&firsts, SHOWN));
    let body = match *data.samples() {
        Samples::Pictures { shape, .. } => pictures(&viewer, data, shape, &shown)?,
        Samples::Table { .. } => rows(&viewer, data, &shown)?,
    };
    Some(html! {
        (body)
        @if shown.len() < firsts.len() {
            p.note { (shown.len()) " of " (count(firsts.len())) " classes are shown." }
        }
    })
}

fn name(data: &Dataset, index: usize) -> &str {
    &data.classes()[data.labels()[index]]
}

fn pictures(viewer: &Viewer<'_>, data: &Dataset, held: Shape, shown: &[usize]) -> Option<Markup> {
    let views = shown.iter().map(|&index| viewer.view(Sample::of(data, index)));
    let views = views.collect::<Option<Vec<_>>>()?;
    let (fields, size) = (&viewer.fields, viewer.size());
    let means = shape(fields.mean_width, fields.mean_height, fields.channels);
    let cells = shape(fields.edge_width, fields.edge_height, fields.directions);
    let heading = |name: &str, shape: Shape| {
        html! { th scope="row" { (name) br; span.note { (shape.width) " × " (shape.height) } } }
    };
    Some(html! {
        p.note {
            "The model knows a picture only by the features on these grids."
            @if cells.values() > 0 { " Each stroke is one feature: how strongly edges run that way through that cell." }
            @if fields.normalize == 1 { " Contrast is normalized." }
        }
        div.scroll {
            table.stages {
                tr { td {} @for &index in shown { th scope="col" { (label(name(data, index))) } } }
                tr {
                    (heading("Picture", held))
                    @for &index in shown {
                        @if let Sample::Picture(_, pixels) = Sample::of(data, index) { td { (png(held, pixels, "Picture")) } }
                    }
                }
                @if size != held {
                    tr { (heading("Resized", size)) @for view in &views { td { (png(size, &view.0, "Resized")) } } }
                }
                @if means.values() > 0 {
                    tr {
                        (heading("Means", means))
                        @for view in &views { td { (png(means, &view.1[..means.values()], "Means")) } }
                    }
                }
                @if cells.values() > 0 {
                    tr { (heading("Edges", cells)) @for view in &views { td { (edges(cells, &view.1[means.values()..])) } } }
                }
            }
        }
    })
}

fn rows(viewer: &Viewer<'_>, data: &Dataset, shown: &[usize]) -> Option<Markup> {
    let card = |&index: &usize| {
        let (one, typical) =
            (viewer.view(Sample::of(data, index))?.1, viewer.typical(data, name(data, index))?);
        Some(html! {
            figure {
                (profiles(&[("other", &one), ("right", &typical)]))
                figcaption { (label(name(data, index))) }
            }
        })
    };
    let cards = shown.iter().map(card).collect::<Option<Vec<_>>>()?;
    Some(html! {
        p.note {
            "Each column is scaled to a byte around its mean in training, the middle line. Columns run across: "
            span.key.right { "the class's mean" } " and " span.key.other { "one sample" } "."
        }
        div.cards.wide { @for card in cards { (card) } }
    })
}
