//! What the READMEs and `docs/` showed or named of plr-train.

use std::error::Error;
use std::fs;

use plr_infer::LoadedModel;
use plr_tests::command::checkout;
use plr_train::data::{Dataset, ReadOptions};
use plr_train::{Model, Report, Settings, Summary, Trainer};

#[test]
fn the_readme_trains_saves_and_reports() -> Result<(), plr_train::Error> {
    let digits = plr_train::example::digits();
    let settings = Settings::default();
    let trained = Trainer::new(&digits, &settings).run()?;
    assert!(Report::of_training(&trained, &digits).to_html().contains("<html"));
    assert!(trained.test.unwrap().evaluation.accuracy() > 0.97);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("digits.plr");
    trained.model.save(&path)?;
    assert_eq!(LoadedModel::load(&fs::read(path).unwrap()).unwrap().info().classes(), 10);
    Ok(())
}

#[test]
fn data_is_read_and_a_model_is_described() -> Result<(), Box<dyn Error>> {
    let paths = [checkout().join("plr-train/examples/digits.csv.gz")];
    let data: Dataset = plr_train::data::read(&paths, &ReadOptions::default())?.data;
    assert_eq!(data.len(), 1797);

    let file = fs::read(checkout().join("plr-infer/examples/digits.plr"))?;
    let model = Model::from_bytes(file.clone())?;
    let summary: Summary = model.summary();
    assert_eq!((summary.bytes, summary.labels.len()), (file.len(), 10));
    assert!(model.listen(&data).is_err(), "rows are no recordings");
    Ok(())
}
