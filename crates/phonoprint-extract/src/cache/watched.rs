//! Noticing that a file changes while it is in use.
//!
//! A file is read several times: for its digest, for each stream and for a report. All those readings
//! must see the same bytes, so each is followed by a comparison with the file as it was first seen.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use crate::{Digest, Error, ErrorKind, Result};

/// The coarsest step of any file system's clock, which is FAT's. A file that was written within it can
/// be written again and keep its time, so the content of such a file is compared as well.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// A file on disk, as it was when it was first seen.
pub(crate) struct WatchedFile {
    path: PathBuf,
    stamps: [Stamp; 2],
    digest: OnceLock<Result<Digest>>,
    first_seen: Instant,
    /// Whether any further change is sure to show in the stamps.
    is_settled: AtomicBool,
}

/// What the file system says of a file or a link.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change, which no program can set back.
    #[cfg(unix)]
    inode: [i64; 3],
}

impl WatchedFile {
    pub fn new(path: &Path) -> Result<Self> {
        let stamps = stamps(path).map_err(|cause| Error::unreadable(path, &cause))?;
        let age = stamps[0].modified.and_then(|time| time.elapsed().ok());
        let is_settled = age.is_some_and(|age| age > CLOCK_STEP);
        let file = Self {
            path: path.into(),
            stamps,
            digest: OnceLock::new(),
            first_seen: Instant::now(),
            is_settled: is_settled.into(),
        };
        if !is_settled {
            file.digest()?;
        }
        Ok(file)
    }

    /// The digest of its bytes, which are read once.
    pub fn digest(&self) -> Result<Digest> {
        let read =
            || Digest::of_file(&self.path).map_err(|cause| Error::unreadable(&self.path, &cause));
        self.digest.get_or_init(read).clone()
    }

    /// Fails if the file has changed since it was first seen, even if it has been changed back.
    pub fn confirm_unchanged(&self) -> Result<()> {
        let mut is_same = stamps(&self.path).is_ok_and(|now| now == self.stamps);
        if is_same && !self.is_settled.load(Ordering::Relaxed) {
            let settles = self.first_seen.elapsed() > CLOCK_STEP;
            is_same = Digest::of_file(&self.path).ok() == Some(self.digest()?);
            self.is_settled.store(settles && is_same, Ordering::Relaxed);
        }
        if is_same {
            return Ok(());
        }
        let problem = "changed while it was being read; wait until it is complete, and try again";
        Err(Error::at(ErrorKind::Changed, &self.path, problem))
    }
}

/// The stamp of the file, and that of the link to it if the path is one.
fn stamps(path: &Path) -> std::io::Result<[Stamp; 2]> {
    let stamp = |metadata: Metadata| Stamp {
        length: metadata.len(),
        modified: metadata.modified().ok(),
        #[cfg(unix)]
        inode: {
            use std::os::unix::fs::MetadataExt;
            [
                metadata.ino() as i64,
                metadata.ctime(),
                metadata.ctime_nsec(),
            ]
        },
    };
    Ok([path.metadata()?, path.symlink_metadata()?].map(stamp))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_change_is_noticed_even_if_the_length_the_time_and_the_content_are_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let (path, link) = (folder.path().join("a"), folder.path().join("link"));
        let write = |content: &str| {
            fs::write(&path, content).unwrap();
            let file = fs::File::open(&path).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        };
        write("one");
        std::os::unix::fs::symlink(&path, &link).unwrap();
        let watched = [&path, &link].map(|path| WatchedFile::new(path).unwrap());
        assert!(watched.iter().all(|file| file.confirm_unchanged().is_ok()));
        std::thread::sleep(Duration::from_millis(30));

        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(&path, &link).unwrap();
        assert!(watched[0].confirm_unchanged().is_ok() && watched[1].confirm_unchanged().is_err());
        write("two");
        write("one");
        let error = watched[0].confirm_unchanged().unwrap_err();
        assert_eq!(error.kind, ErrorKind::Changed);
    }

    #[test]
    fn a_new_file_is_compared_by_content_since_its_time_may_stand_still() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "one").unwrap();
        let mut watched = WatchedFile::new(&path).unwrap();
        fs::write(&path, "two").unwrap();
        watched.stamps = stamps(&path).unwrap();
        assert!(watched.confirm_unchanged().is_err());
    }
}
