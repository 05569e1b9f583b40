//! What a model file holds, for people and for JSON.

use std::fmt;

use plr_infer::format::novelty::Form;

use super::file::Model;
use crate::base::settings::NoveltyForm;
use crate::base::text::{counted, printable};
use crate::front_end::traits::Description;

/// A description of a model. Its fields are the keys of `plr-train inspect MODEL --json`.
///
/// ```
/// # let (_, model) = plr_train::unstable::trained()?;
/// let summary = model.summary();
/// assert_eq!((summary.inputs, summary.front_end), (64, "edges"));
/// assert!(summary.to_string().contains("Model<64, 10>"));
/// # Ok::<(), plr_train::Error>(())
/// ```
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The size of the file.
    pub bytes: usize,
    /// The format's version.
    pub version: u8,
    /// The model's identity, in hexadecimal.
    pub id: String,
    /// The names of the classes.
    pub labels: Vec<String>,
    /// The values in a raw sample.
    pub inputs: usize,
    /// A raw picture's width, height and channels, if the model takes pictures.
    pub picture: Option<(usize, usize, usize)>,
    /// The names of a sensor row's columns, in order, if they are known.
    pub columns: Option<Vec<String>>,
    /// The values that were black and white in the training data, if it was scaled.
    pub range: Option<(f32, f32)>,
    /// The left, top, width and height of the part of each picture that was used.
    pub crop: Option<[usize; 4]>,
    /// The size to which pictures are resized.
    pub resize: Option<(u32, u32)>,
    /// `pixels`, `edges`, `contrast`, `counts`, `features`, `signal` or `sound`. More may come.
    pub front_end: &'static str,
    /// The front end's grid.
    pub grid: Option<(u32, u32)>,
    /// The edge directions.
    pub directions: Option<u32>,
    /// Whether contrast is normalized.
    pub normalize: bool,
    /// Whether each edge cell is normalized by itself alone.
    pub normalize_cells: bool,
    /// The side of the square of local contrast, or 0 for none.
    pub contrast: u8,
    /// The sizes at which edges are taken: 1, or 2 with half the size.
    pub scales: u8,
    /// Whether there are edges of colour differences.
    pub colour_edges: bool,
    /// Whether pixels are replaced by their square roots.
    pub gamma: bool,
    /// Whether colours are counted.
    pub colour_counts: bool,
    /// Whether patterns are counted.
    pub patterns: bool,
    /// The number of features, d.
    pub features: usize,
    /// The number of hidden units, r.
    pub hidden: usize,
    /// `relu` or `sigmoid`.
    pub activation: &'static str,
    /// The bits in a weight of W.
    pub bits: u32,
    /// Whether the model can give the verdict `unknown`.
    pub unknown: bool,
    /// What novelty is made from: `none`, `margin`, `centres` or `directions`, or `normal` for a model
    /// of normal data, which has no hidden units.
    pub novelty: &'static str,
    /// The centres from which novelty measures distances.
    pub modes: usize,
    /// The confidence below which the verdict is `unsure`.
    pub unsure_below: u8,
    /// The classes that never fire as events.
    pub background: Vec<String>,
    /// The score in percent at which an event fires, if the model takes recordings.
    pub threshold: Option<u8>,
    /// Whether the classifier can be refitted, by `adapt` or on the device.
    pub adaptable: bool,
    /// The workspace that camera frames, streams and run-time loading need.
    pub workspace_bytes: usize,
    #[serde(skip)]
    description: Description,
    #[serde(skip)]
    view_lines: Vec<(&'static str, String)>,
}

impl Model {
    /// Describes the model.
    pub fn summary(&self) -> Summary {
        let model = self.loaded();
        let fields = self.fields();
        let info = model.info();
        let description = self.section().describe(self.schema());
        let head = info.novelty().head;
        let novelty = match info.novelty().form {
            Form::None => "none",
            Form::Margin => NoveltyForm::Margin.name(),
            Form::Classes if head.directions == 0 => NoveltyForm::Centres.name(),
            Form::Classes => NoveltyForm::Directions.name(),
            Form::Normal => "normal",
        };
        Summary {
            bytes: self.bytes().len(),
            version: self.version(),
            id: format!("{:08x}", info.id()),
            labels: self.labels(),
            inputs: info.inputs(),
            picture: info.picture_size(),
            columns: description.columns.clone(),
            range: self.schema().range(),
            crop: self.schema().crop(),
            view_lines: self.schema().view_lines(),
            resize: description.resize,
            front_end: description.name,
            grid: description.grid,
            directions: description.directions,
            normalize: description.normalize,
            normalize_cells: description.extension.cells_alone,
            contrast: description.extension.contrast,
            scales: 1 + u8::from(description.extension.half_gains[0] != 0),
            colour_edges: description.extension.half_gains[1..] != [0, 0],
            gamma: description.extension.gamma,
            colour_counts: description.extension.counts_colours(),
            patterns: description.extension.counts_patterns(),
            features: info.input().features(),
            hidden: info.hidden(),
            activation: if fields.activation.is_empty() { "relu" } else { "sigmoid" },
            bits: fields.bits,
            unknown: fields.junk == 1 || !fields.fences.is_empty() || !fields.novelty.is_empty(),
            novelty,
            modes: head.modes.into(),
            unsure_below: info.unsure_below(),
            background: self.background(),
            threshold: info.timing().map(|_| info.threshold()),
            adaptable: self.is_adaptable(),
            workspace_bytes: 4 * model.workspace_words(),
            description,
        }
    }
}

impl Summary {
    /// The input and the front end in a few words.
    pub(crate) fn headline(&self) -> &str {
        &self.description.headline
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bytes, version, id, inputs, features, hidden, activation, bits, .. } = self;
        let classes = self.labels.len();
        writeln!(f, "size       {bytes} bytes (format {version}, id {id})")?;
        writeln!(f, "input      {}", self.description.input)?;
        self.view_lines.iter().try_for_each(|(name, text)| writeln!(f, "{name:11}{text}"))?;
        writeln!(f, "front end  {}", self.description.method)?;
        let labels = printable(&self.labels.join(", "));
        let learner = if *hidden == 0 {
            writeln!(f, "normal     {} over {features} features", counted(self.modes, "mode"))?;
            writeln!(f, "labels     {labels}")?;
            format!("NormalLearner<{features}>")
        } else {
            writeln!(
                f,
                "layers     {features} features, {hidden} {activation} units with {bits}-bit weights, {classes} classes"
            )?;
            writeln!(f, "labels     {labels}")?;
            let unknown = if self.unknown { "on" } else { "off" };
            write!(f, "verdicts   unsure below {}%, unknown {unknown}", self.unsure_below)?;
            match self.novelty {
                "none" => writeln!(f)?,
                form => writeln!(f, ", with novelty from the {form}")?,
            }
            format!("Learner<{hidden}, {classes}>, or one with room for more classes")
        };
        if let Some(threshold) = self.threshold {
            let names = printable(&self.background.join(", "));
            let background = if names.is_empty() {
                "no class is background"
            } else {
                "background, which never fires: "
            };
            writeln!(f, "events     fire at {threshold}%; {background}{names}")?;
        }
        if self.adaptable {
            writeln!(f, "adaptable  by {learner}")?;
        }
        write!(
            f,
            "firmware   Model<{inputs}, {classes}>; {} bytes of workspace for frames, streams or loading",
            self.workspace_bytes
        )
    }
}
