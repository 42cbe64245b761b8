//! Stores of audio, given recordings in other conditions.

use crate::audio::recordings;

#[test]
#[ignore = "needs Sphinx's US English model, espeak-ng and sox"]
fn a_store_refuses_a_condition_until_it_is_trained_on_it() {
    let scratch = recordings();
    scratch.run("init data");
    scratch.shell(
        "sox -R new/2.wav -r 16000 call.wav norm -6 sinc 500-1500
         sox -R -n -r 16000 -b 16 tune.wav synth 0.25 pluck 220 repeat 40",
    );
    let train = "train data/experiment.toml --system audio --set systems.audio.simulate=false";
    scratch.run(&format!("{train} --out plain"));
    scratch.fails("enrol plain new call.wav", &["refused"]);
    scratch.fails("enrol plain new tune.wav", &["no speech"]);

    let filter = r#"--set conditions.narrow.command=["sox","-R","{audio}","{out}","norm","-6","sinc","500-1500"]"#;
    let trained = scratch.json(&format!("{train} {filter} --like call.wav --out wider"));
    assert_eq!(
        trained["conditions"],
        serde_json::json!(["original", "narrow", "like call.wav"])
    );
    scratch.run("enrol wider new new/0.wav");
    assert_eq!(
        scratch.json("verify wider new call.wav")["questioned"]["conditions"][0],
        "narrow"
    );
    scratch.fails("verify wider new tune.wav", &["no speech"]);

    let failing = r#"--set conditions.broken.command=["sox","{audio}","{out}","nonsense"]"#;
    scratch.fails(
        &format!("{train} {failing} --out none"),
        &["condition \"broken\"", "sox"],
    );
    assert!(!scratch.path("none").exists());
}
