//! From a side's files to its features.

mod cache;
mod sides;
mod streams;
mod workspace;

use std::path::Path;

use phonoprint_corpus::DataFile;
use phonoprint_extract::{
    Counting, Extractor, Form, Input, Needs, Result, Selection, Side, SideInputs, StreamSpec,
    Streams, View, Workspace,
};

/// One stream, called `s`, with these keys.
fn streams(keys: serde_json::Value, root: &Path) -> Streams {
    let stream = StreamSpec::from_value("s", &keys, root).unwrap();
    Streams::from([("s".into(), stream)])
}

fn text_stream() -> Streams {
    streams(serde_json::json!({"text": ""}), Path::new("."))
}

fn counts() -> View {
    View::new("s", Form::Counts(Counting::default()))
}

fn inputs(streams: &Streams, file: DataFile) -> SideInputs {
    let input = Input::new(&streams["s"], file, &Selection::default());
    SideInputs {
        inputs: [("s".into(), vec![input])].into(),
        ..SideInputs::default()
    }
}

/// The bigram counts of one file, with its portions.
fn extract(streams: &Streams, file: DataFile, workspace: &Workspace) -> Result<Side> {
    let needs = Needs::of(counts(), 2).with_portions();
    let extracted = Extractor::new(streams, workspace).extract(&[inputs(streams, file)], &needs);
    Ok(extracted?.sides.remove(0).unwrap())
}

fn in_memory(text: &str) -> DataFile {
    DataFile::in_memory("text", text.as_bytes())
}

fn count(side: &Side, ngram: &[&str]) -> f64 {
    side.get::<ngram_counts::Counts>(&counts())
        .unwrap()
        .get(ngram)
}
