//! Pictures and sounds that a page holds within itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{Markup, html};
use phonoprint_corpus::Excerpt;
use png::{ColorType, Encoder};
use speech_features::Spectrogram;

/// What a page says once of its spectrograms.
pub(crate) const SPECTROGRAMS: &str = "Above each clip is its spectrogram, which is a picture of the sound. Time runs \
    to the right, frequency runs from 0 at the \
    bottom to 8,000 Hz at the top, and darker means louder. The bar under it marks the sound in question. ";

/// The address of a PNG image of these `pixels`, which fill a whole number of rows.
pub(crate) fn png(pixels: &[u8], width: usize, colour: ColorType) -> String {
    let (mut bytes, height) = (Vec::new(), pixels.len() / width / colour.samples());
    let mut encoder = Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("the pixels fill the image, and memory takes any write");
    format!("data:image/png;base64,{}", STANDARD.encode(bytes))
}

/// A clip that can be played, under its spectrogram, in which the time from `start` to `end` is marked.
pub(crate) fn clip(clip: &Excerpt, [start, end]: [f64; 2], label: &str) -> Markup {
    let Spectrogram { width, pixels, .. } = Spectrogram::of(&clip.samples);
    let percent =
        |seconds: f64| (100.0 * seconds / (clip.end - clip.start).max(1e-3)).clamp(0.0, 100.0);
    let mark = format!(
        "margin-left:{:.1}%;width:{:.1}%",
        percent(start - clip.start),
        percent(end - start)
    );
    html! {
        .spectrogram {
            img alt=(format!("Spectrogram of {label}")) src=(png(&pixels, width, ColorType::Grayscale));
            span style=(mark) {}
        }
        audio controls aria-label=(label) src=(format!("data:audio/wav;base64,{}", STANDARD.encode(&clip.wav))) {}
    }
}
