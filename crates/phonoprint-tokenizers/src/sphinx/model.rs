//! What must be known about an acoustic model to drive the decoder with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use phone_loop::mdef_phones;

use super::settings::{Options, options};
use crate::Error;
use crate::error::read_model_file;

pub(super) const INSTALL: &str =
    "on Debian or Ubuntu, run `apt-get install pocketsphinx pocketsphinx-en-us`";

pub(super) struct AcousticModel {
    pub(super) folder: PathBuf,
    /// The speech phones, without silence and noises.
    pub(super) phones: Vec<String>,
    /// The words that stand for silence and noises.
    pub(super) fillers: BTreeSet<String>,
    /// The model's `feat.params`, with nothing left that would make one piece affect the next.
    pub(super) front_end: String,
    pub(super) sample_rate: u32,
    /// Frames a second.
    pub(super) frame_rate: f64,
}

impl AcousticModel {
    pub(super) fn read(folder: PathBuf) -> Result<Self, Error> {
        let mdef = folder.join("mdef");
        if !mdef.is_file() {
            let reason = "is not a Sphinx acoustic model; name the folder that holds `mdef`";
            return Err(Error::model(&folder, reason));
        }
        let phones = mdef_phones(&read_model_file(&mdef)?)
            .ok_or_else(|| Error::model(&mdef, "is damaged, or not a Sphinx model definition"))?;
        let noise_dictionary = optional_text(&folder.join("noisedict"))?;
        let feat_params = optional_text(&folder.join("feat.params"))?;
        Self::parse(folder, phones, &noise_dictionary, &feat_params)
    }

    pub(super) fn parse(
        folder: PathBuf,
        mut phones: Vec<String>,
        noise_dictionary: &str,
        feat_params: &str,
    ) -> Result<Self, Error> {
        phones.retain(|phone| phone != "SIL" && !(phone.starts_with('+') && phone.ends_with('+')));

        let mut fillers = BTreeSet::from(["<s>", "</s>", "<sil>"].map(String::from));
        for line in noise_dictionary.lines() {
            let fields: Vec<&str> = line.split_whitespace().collect();
            if let [word, noises @ ..] = &fields[..] {
                fillers.insert((*word).to_owned());
                phones.retain(|phone| !noises.contains(&phone.as_str()));
            }
        }

        let path = folder.join("feat.params");
        let parameters = stateless(feat_params);
        let rate = |name: &str, default: f64| match parameters
            .get(name)
            .map_or(Ok(default), |text| text.parse())
        {
            Ok(rate) if (1.0..1e6).contains(&rate) => Ok(rate),
            _ => Err(Error::model(
                &path,
                format!("-{name} is not a rate in hertz"),
            )),
        };
        let line = |(name, value)| format!("-{name} {value}\n");
        Ok(Self {
            sample_rate: rate("samprate", 16_000.0)?.round() as u32,
            frame_rate: rate("frate", 100.0)?,
            front_end: parameters.iter().map(line).collect(),
            folder,
            phones,
            fillers,
        })
    }

    /// A dictionary in which each phone is a word, spelled as the phone plus `suffix`.
    pub(super) fn phone_dictionary(&self, suffix: &str) -> String {
        let entry = |phone| format!("{phone}{suffix} {phone}\n");
        self.phones.iter().map(entry).collect()
    }

    /// An ARPA unigram model in which each phone, and the end, is equally likely.
    pub(super) fn flat_language_model(&self) -> String {
        let log10 = -((self.phones.len() + 1) as f64).log10();
        let row = |phone| format!("{log10:.6} {phone}\n");
        let rows: String = self.phones.iter().map(row).collect();
        let size = self.phones.len() + 2;
        format!(
            "\\data\\\nngram 1={size}\n\n\\1-grams:\n-99 <s>\n{log10:.6} </s>\n{rows}\n\\end\\\n"
        )
    }
}

/// Parses `feat.params` and replaces what carries state between pieces or shifts times: running
/// means and gains, dither, and the removal of silent frames.
///
/// The decoder lets this file override its command line, so the file itself has to change.
fn stateless(feat_params: &str) -> Options {
    let is_setting = |line: &&str| !line.trim_start().starts_with('#');
    let lines = feat_params.lines().filter(is_setting);
    let mut words = lines.flat_map(str::split_whitespace);
    let mut parameters = Options::new();
    while let (Some(name), Some(value)) = (words.next(), words.next()) {
        parameters.insert(name.trim_start_matches('-').to_owned(), value.to_owned());
    }
    if parameters.get("cmn").is_none_or(|cmn| cmn != "none") {
        parameters.insert("cmn".into(), "batch".into());
    }
    if parameters.get("agc").is_some_and(|agc| agc == "emax") {
        parameters.insert("agc".into(), "max".into());
    }
    parameters.extend(options(&[("dither", "no"), ("remove_silence", "no")]));
    parameters.insert("input_endian".into(), "little".into());
    parameters
}

fn optional_text(path: &Path) -> Result<String, Error> {
    if !path.exists() {
        return Ok(String::new());
    }
    Ok(String::from_utf8_lossy(&read_model_file(path)?).into_owned())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_telephone_model_gives_its_own_phones_and_rate() {
        let folder = tempfile::tempdir().unwrap();
        let rows = ["+BR+", "SIL", "a", "A", "spn"]
            .map(|phone| format!("{phone} - - - n/a 0 0 N\n"))
            .concat();
        fs::write(
            folder.path().join("mdef"),
            format!("0.3\n5 n_base\n1 n_tied_state\n{rows}"),
        )
        .unwrap();
        fs::write(folder.path().join("noisedict"), "<sil> SIL\n[unk] spn\n").unwrap();
        let parameters = "# 8 kHz\n-samprate 8000.0\n-dither yes -cmn prior\n";
        fs::write(folder.path().join("feat.params"), parameters).unwrap();

        let model = AcousticModel::read(folder.path().into()).unwrap();
        assert_eq!(model.phone_dictionary(""), "a a\nA A\n");
        assert!(model.flat_language_model().contains("-0.477121 A\n"));
        assert!(model.fillers.contains("[unk]"));
        assert_eq!(model.sample_rate, 8_000);
        assert!(model.front_end.starts_with("-cmn batch\n-dither no\n"));
    }
}
