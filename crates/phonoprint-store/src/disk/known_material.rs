//! The hashes of the material behind a model or a population. Many are kept in a file of their own, of
//! which a case reads only the blocks that its own hashes would be in.

use std::fs::File;
use std::path::{Path, PathBuf};

use phonoprint_corpus::write_atomically;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{ContentHashes, Digest, Side};
use positioned_io::ReadAt;

use super::format::{HashBlock, HashIndex, Hashes};
use super::header::{damaged, io_error};

/// Up to this many hashes stay in their layer's record.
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

impl Hashes {
    /// Those of some `sides`. If they are many, they are written to `path`.
    pub fn write(sides: &[Side], path: &Path) -> Result<Self> {
        Self::keep(ContentHashes::union(sides.iter().map(Side::hashes)), path)
    }

    fn keep(hashes: ContentHashes, path: &Path) -> Result<Self> {
        if hashes.unique().len() + hashes.phrases().len() <= MOST_INLINE {
            return Ok(Self {
                inline: hashes,
                index: None,
            });
        }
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
        let index = Some(HashIndex {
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
        write_atomically(path, |out| out.write_all(&bytes)).map_err(Error::output)?;
        Ok(Self {
            index,
            ..Self::default()
        })
    }
}

impl KnownMaterial {
    /// Opens the file at `path`, if the hashes are there.
    pub fn open(hashes: Hashes, path: PathBuf) -> Result<Self> {
        let Some(index) = hashes.index else {
            return Ok(Self::InMemory(hashes.inline));
        };
        let file = File::open(&path).map_err(|cause| damaged(&path, cause))?;
        if file.metadata().map_err(io_error(&path))?.len() != index.bytes {
            return Err(damaged(&path, "it is not as long as it should be"));
        }
        Ok(Self::OnDisk { path, file, index })
    }

    /// Whether any of some material is among them.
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
        let path = folder.path().join("hashes");
        let known =
            KnownMaterial::open(Hashes::keep(all.clone(), &path).unwrap(), path.clone()).unwrap();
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
