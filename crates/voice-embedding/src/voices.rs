//! How many voices some speech holds, and which frames are whose.

use speech_features::{FramePlace, Speech};

use crate::error::Error;
use crate::moments::Moments;
use crate::network::Network;
use crate::two_voices::{Division, Half};

/// No more voices than this are told apart.
pub const MOST_VOICES: usize = 8;
/// A block has this many frames of speech, unless it ends earlier at a pause.
const BLOCK_FRAMES: usize = 50;
/// A block of this many frames ends at a pause of more than so many.
const LEAST_BLOCK_FRAMES: usize = 20;
const PAUSE_FRAMES: usize = 10;
/// Two long parts whose embeddings have a lower cosine than this are two voices. Under Espressif's model, the halves of one
/// speaker's recording are that unlike about one time in fifty.
pub const ONE_VOICE: f64 = 0.72;

/// The voices in some speech.
#[derive(Debug, Clone, PartialEq)]
pub struct Voices {
    /// How many there are, from 1 to [`MOST_VOICES`].
    pub count: usize,
    /// Whose each frame of the speech is. Voices are numbered from 0, in the order in which they begin.
    pub of_frames: Vec<usize>,
    /// The embedding of all the speech together, which comes at no further cost.
    pub embedding: Vec<f32>,
    /// The halves of the first division, if there are several voices. A change of microphone can divide one
    /// person's speech too, so a caller who can allow for that should compare them again.
    pub halves: Option<[Half; 2]>,
}

/// Some blocks that are taken to be one voice, and their best division.
struct Cluster {
    blocks: Vec<usize>,
    division: Option<Division>,
}

impl Network {
    /// Divides speech in two, again and again, for as long as the halves are two voices. If a number of
    /// voices is `wanted`, it goes on until there are so many, or until no part can be divided.
    ///
    /// Speech that overlaps is given to one voice, and a turn of under a second is often missed.
    ///
    /// # Errors
    /// [`Error::TooShort`].
    pub fn find_voices(&self, speech: &Speech, wanted: Option<usize>) -> Result<Voices, Error> {
        let block_of = blocks_of_frames(&speech.places);
        let blocks = self.pool(speech, |frame| block_of[frame])?;
        let cluster = |own: Vec<usize>| Cluster {
            division: self.divide(&Vec::from_iter(own.iter().map(|&at| &blocks[at]))),
            blocks: own,
        };
        let mut clusters = vec![cluster((0..blocks.len()).collect())];
        let first_halves = clusters[0].division.as_ref().map(|own| own.halves.clone());
        while clusters.len() < wanted.unwrap_or(MOST_VOICES).min(MOST_VOICES) {
            let divisions = clusters
                .iter()
                .enumerate()
                .filter_map(|(at, own)| Some((at, own.division.as_ref()?)));
            let least_alike = divisions.min_by(|(_, a), (_, b)| a.likeness.total_cmp(&b.likeness));
            let Some((at, division)) =
                least_alike.filter(|(_, own)| wanted.is_some() || own.likeness < ONE_VOICE)
            else {
                break;
            };
            let halves = [false, true].map(|half| {
                let labelled = clusters[at].blocks.iter().zip(&division.is_second);
                labelled
                    .filter(|(_, own)| **own == half)
                    .map(|(&block, _)| block)
                    .collect()
            });
            clusters.splice(at..=at, halves.map(cluster));
        }
        clusters.sort_by_key(|own| own.blocks[0]);
        let mut voice_of = vec![0; blocks.len()];
        for (voice, own) in clusters.iter().enumerate() {
            own.blocks.iter().for_each(|&block| voice_of[block] = voice);
        }
        // The last few frames are only context, and may be all that their block has.
        let of_frames = block_of
            .iter()
            .map(|&block| voice_of[block.min(blocks.len() - 1)]);
        let whole = Moments::pooled(blocks.iter());
        Ok(Voices {
            count: clusters.len(),
            halves: first_halves.filter(|_| clusters.len() > 1),
            of_frames: of_frames.collect(),
            embedding: self.embeddings([whole].into_iter()).remove(0),
        })
    }
}

/// The number of each frame's block. Blocks end at pauses where they can, since turns mostly do.
fn blocks_of_frames(places: &[FramePlace]) -> Vec<usize> {
    let (mut block_of, mut block, mut length) = (Vec::new(), 0, 0);
    for (at, place) in places.iter().enumerate() {
        let follows_pause = || {
            let before = places[at - 1];
            place.piece != before.piece || place.frame > before.frame + PAUSE_FRAMES
        };
        if length >= BLOCK_FRAMES || (length >= LEAST_BLOCK_FRAMES && follows_pause()) {
            (block, length) = (block + 1, 0);
        }
        block_of.push(block);
        length += 1;
    }
    block_of
}
