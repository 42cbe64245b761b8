//! Real models of all three types, against what PocketSphinx 5 logs for the same recording.
//!
//! `PHONOPRINT_POCKETSPHINX5` names its source folder, with `build/pocketsphinx_batch` in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use phone_loop::{Model, ModelOptions, mdef_phones};
use tempfile::TempDir;

const TIED: &str = "model/en-us/en-us";
const SEMI_CONTINUOUS: &str = "test/data/tidigits/hmm";
const CONTINUOUS: &str = "test/data/an4_ci_cont";
/// PocketSphinx's scores count in steps of 1024 · ln 1.0001.
const NATS_PER_STEP: f64 = 0.102_395;

struct Logged {
    folder: TempDir,
    model: Model,
    samples: Vec<f32>,
}

/// Decodes "go forward ten meters" with a copy of a model that has `more` in its `feat.params`.
fn decode(model: &str, more: &str) -> Logged {
    let source = PathBuf::from(std::env::var_os("PHONOPRINT_POCKETSPHINX5").unwrap());
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for file in fs::read_dir(source.join(model)).unwrap().flatten() {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let own = fs::read_to_string(at("feat.params")).unwrap();
    let is_kept = |line: &&str| {
        let name = line.split(' ').next().unwrap();
        name != "-dither" && !more.split(' ').any(|word| word == name)
    };
    let kept = Vec::from_iter(own.lines().filter(is_kept)).join("\n");
    fs::write(at("feat.params"), format!("{kept}\n{more}\n")).unwrap();
    let model = Model::read(folder.path(), &ModelOptions::default()).unwrap();

    let phone = &model.phone_loop().phones()[0].label;
    fs::write(at("dict"), format!("word {phone}\n")).unwrap();
    fs::write(at("jsgf"), "#JSGF V1.0; grammar g; public <g> = word*;").unwrap();
    fs::write(at("ctl"), "u\n").unwrap();
    let audio = fs::read(source.join("test/data/goforward.raw")).unwrap();
    fs::write(at("u.raw"), &audio).unwrap();
    let options = "-hmm . -dict dict -jsgf jsgf -ctl ctl -cepdir . -cepext .raw -adcin yes \
                   -mfclogdir . -senlogdir . -compallsen yes -topn 64";
    let mut decoder = Command::new(source.join("build/pocketsphinx_batch"));
    let output = decoder
        .args(options.split(' '))
        .current_dir(at(""))
        .output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    let sample = |&bytes: &[u8; 2]| f32::from(i16::from_le_bytes(bytes)) / 32_768.0;
    Logged {
        samples: audio.as_chunks().0.iter().map(sample).collect(),
        folder,
        model,
    }
}

impl Logged {
    fn file(&self, ending: &str) -> Vec<u8> {
        let files = fs::read_dir(self.folder.path()).unwrap().flatten();
        let mut paths = files.map(|file| file.path());
        fs::read(
            paths
                .find(|path| path.extension() == Some(ending.as_ref()))
                .unwrap(),
        )
        .unwrap()
    }
}

#[test]
#[ignore = "needs PocketSphinx 5's source and program"]
fn cepstra_equal_those_of_sphinxs_front_end() {
    for settings in [
        "-remove_noise no",
        "-remove_noise yes",
        "-transform legacy -lifter 0 -nfilt 40",
        "-transform htk -lifter 15 -round_filters no -unit_area no",
        "-remove_dc yes -wlen 0.02 -frate 80 -alpha 0.9 -nfft 1024",
        "-doublebw yes -lowerf 200 -upperf 6000",
        "-samprate 8000 -upperf 3500 -nfilt 20",
    ] {
        let logged = decode(TIED, &format!("{settings} -cmn none"));
        let bytes = logged.file("mfc");
        let theirs = Vec::from_iter(
            bytes.as_chunks().0[1..]
                .iter()
                .copied()
                .map(f32::from_be_bytes),
        );
        let features = logged.model.features(&logged.samples).unwrap();
        let ours = features
            .values
            .chunks(features.dimension)
            .flat_map(|frame| &frame[..13]);
        assert_eq!(ours.clone().count(), theirs.len(), "{settings}");
        let differences = ours.zip(theirs).map(|(ours, theirs)| (ours - theirs).abs());
        let largest = differences.fold(0.0, f32::max);
        println!("{settings}: {largest}");
        assert!(largest < 0.005, "{settings}: {largest}");
    }
}

#[test]
#[ignore = "needs PocketSphinx 5's source and program"]
fn state_likelihoods_are_near_pocketsphinxs_for_every_type_of_model() {
    // PocketSphinx rounds to a tenth of a nat at each step, and clips what is far from the best.
    const NEAR_THE_BEST: f64 = 5.0;
    for (name, settings) in [
        (CONTINUOUS, ""),
        (CONTINUOUS, "-varnorm yes -agc max"),
        (SEMI_CONTINUOUS, ""),
        (TIED, "-remove_noise no"),
    ] {
        let logged = decode(name, &format!("{settings} -cmn batch"));
        let listed = mdef_phones(&fs::read(logged.folder.path().join("mdef")).unwrap()).unwrap();
        let phone_loop = logged.model.phone_loop();
        let mut senones = Vec::new();
        for phone in phone_loop.phones() {
            let place = listed
                .iter()
                .position(|label| *label == phone.label)
                .unwrap();
            let states = phone_loop.states_per_phone();
            senones.extend(place * states..(place + 1) * states);
        }
        let bytes = logged.file("sen");
        let header = bytes
            .windows(7)
            .position(|window| window == b"endhdr\n")
            .unwrap();
        let numbers = bytes[header + 11..].as_chunks().0.iter().copied();
        let numbers = Vec::from_iter(numbers.map(i16::from_le_bytes));
        // Each frame has the number of senones, and then their costs.
        let theirs = numbers.chunks(1 + numbers[0] as usize);
        let ours = Vec::from_iter(logged.model.likelihoods(&logged.samples).unwrap().values());
        let mut differences = Vec::new();
        for (ours, theirs) in ours.chunks(senones.len()).zip(theirs) {
            let theirs = |state: usize| -NATS_PER_STEP * f64::from(theirs[1 + senones[state]]);
            let best = (0..ours.len())
                .max_by(|&a, &b| ours[a].total_cmp(&ours[b]))
                .unwrap();
            for state in (0..ours.len()).filter(|&state| state != best) {
                let below = ours[best] - ours[state];
                if below < NEAR_THE_BEST {
                    differences.push((below - (theirs(best) - theirs(state))).abs());
                }
            }
        }
        let mean = differences.iter().sum::<f64>() / differences.len() as f64;
        println!("{name} {settings}: {mean} nats over {}", differences.len());
        assert!(differences.len() > 100 && mean < 0.3, "{name}: {mean}");
    }
}
