//! The hashes of the background's material. A large background keeps them in `background.bin`, of
//! which a case reads only the blocks that its own hashes would be in.

use std::fs::File;
use std::path::{Path, PathBuf};

use phonoprint_corpus::write_atomically;
use phonoprint_extract::{ContentHashes, Digest, Error, Result};
use positioned_io::ReadAt;

use crate::disk::{damaged, io_error};
use crate::format::{BackgroundSummary, HashBlock, HashIndex};

pub(crate) const FILE: &str = "background.bin";
/// Up to this many hashes stay in `system.bin`.
const MOST_INLINE: usize = 1 << 15;
const BLOCK_HASHES: usize = 1024;
const HASH_BYTES: usize = size_of::<u64>();

pub(crate) enum KnownMaterial {
    InMemory(ContentHashes),
    OnDisk {
        path: PathBuf,
        file: File,
        index: HashIndex,
    },
}

impl BackgroundSummary {
    /// Moves the hashes to their own file in `folder`, if they are many.
    pub fn put_hashes_aside(&mut self, folder: &Path) -> Result<()> {
        if self.hashes.unique().len() + self.hashes.phrases().len() <= MOST_INLINE {
            return Ok(());
        }
        let hashes = std::mem::take(&mut self.hashes);
        let mut bytes = Vec::new();
        let mut add_block = |block: &[u64]| {
            let start = bytes.len();
            bytes.extend(block.iter().flat_map(|hash| hash.to_le_bytes()));
            let checksum = Digest::of(&bytes[start..]).short();
            HashBlock {
                first: block[0],
                start: start as u64,
                hashes: block.len(),
                checksum,
            }
        };
        self.hash_index = Some(HashIndex {
            unique: hashes
                .unique()
                .chunks(BLOCK_HASHES)
                .map(&mut add_block)
                .collect(),
            phrases: hashes
                .phrases()
                .chunks(BLOCK_HASHES)
                .map(&mut add_block)
                .collect(),
            bytes: bytes.len() as u64,
        });
        write_atomically(&folder.join(FILE), |out| out.write_all(&bytes)).map_err(Error::output)
    }
}

impl KnownMaterial {
    /// Takes the hashes, or their index, out of the summary of the store in `folder`.
    pub fn open(background: &mut BackgroundSummary, folder: &Path) -> Result<Self> {
        let Some(index) = background.hash_index.take() else {
            return Ok(Self::InMemory(std::mem::take(&mut background.hashes)));
        };
        let path = folder.join(FILE);
        let file = File::open(&path).map_err(|cause| damaged(&path, cause))?;
        if file.metadata().map_err(io_error(&path))?.len() != index.bytes {
            return Err(damaged(&path, "it is not as long as it should be"));
        }
        Ok(Self::OnDisk { path, file, index })
    }

    /// Whether any of some material is in the background.
    pub fn holds(&self, material: &ContentHashes) -> Result<bool> {
        let (path, file, index) = match self {
            Self::InMemory(known) => return Ok(material.is_among(known)),
            Self::OnDisk { path, file, index } => (path, file, index),
        };
        let around = |hashes: &[u64], blocks: &[HashBlock]| {
            let number = |&hash: &u64| {
                blocks
                    .partition_point(|block| block.first <= hash)
                    .checked_sub(1)
            };
            let mut numbers: Vec<usize> = hashes.iter().filter_map(number).collect();
            numbers.dedup();
            let mut found = Vec::new();
            for block in numbers.into_iter().map(|number| &blocks[number]) {
                let mut bytes = vec![0; block.hashes.min(BLOCK_HASHES) * HASH_BYTES];
                file.read_exact_at(block.start, &mut bytes)
                    .map_err(|cause| damaged(path, cause))?;
                if Digest::of(&bytes).short() != block.checksum {
                    return Err(damaged(path, "a checksum does not match"));
                }
                found.extend(
                    bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&hash| u64::from_le_bytes(hash)),
                );
            }
            Ok(found)
        };
        Ok(material.is_among(&ContentHashes::new(
            around(material.unique(), &index.unique)?,
            around(material.phrases(), &index.phrases)?,
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(numbers: impl Iterator<Item = u64>) -> Vec<u64> {
        numbers
            .map(|number| Digest::of(number.to_le_bytes()).short())
            .collect()
    }

    #[test]
    fn hashes_on_disk_answer_as_those_in_memory_and_show_damage() {
        let all = ContentHashes::new(spread(0..30_000), spread(100_000..110_000));
        let folder = tempfile::tempdir().unwrap();
        let mut summary = BackgroundSummary {
            hashes: all.clone(),
            ..Default::default()
        };
        summary.put_hashes_aside(folder.path()).unwrap();
        let known = KnownMaterial::open(&mut summary, folder.path()).unwrap();
        let ends = [
            all.unique()[0],
            all.unique()[BLOCK_HASHES],
            all.unique()[29_999],
        ];
        let mut cases =
            Vec::from_iter(ends.map(|hash| (ContentHashes::new(vec![hash], vec![]), true)));
        cases.push((
            ContentHashes::new(spread(30_000..30_100), spread(0..100)),
            false,
        ));
        cases.push((ContentHashes::new(vec![], spread(109_993..110_093)), false));
        cases.push((ContentHashes::new(vec![], spread(109_992..110_092)), true));
        for (material, expected) in &cases {
            assert_eq!(material.is_among(&all), *expected);
            assert_eq!(known.holds(material).unwrap(), *expected);
        }

        let path = folder.path().join(FILE);
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[100] ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert!(
            known
                .holds(&cases[0].0)
                .unwrap_err()
                .message
                .contains("damaged")
        );
    }
}
