//! Decoding through ffmpeg, which may open the one local file and nothing else.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};

use phonoprint_corpus::DataFile;
use phonoprint_process::{GuardedChild, scratch_folder};

use crate::format::Format;
use crate::raw::RawSamples;
use crate::spool::no_room;
use crate::{Problem, amr, au};

/// The containers that ffmpeg may find. Playlists and others that name further files are left out.
const DEMUXERS: &str =
    "aac,ac3,aiff,amr,asf,au,avi,caf,dss,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav,wv";

/// Fills a late start, or a gap of over 50 ms between packets, with silence, so that times are
/// those that a player shows.
const KEEP_TIME: &str = "aresample=min_comp=0.05:min_hard_comp=0.05:first_pts=0";

/// Takes times from the count of samples, since those of joined files start again.
const COUNT_SAMPLES: &str = "asetpts=N/SR/TB";

/// What ffmpeg says, in different versions, when several tracks are to go into one AU stream.
const SEVERAL_TRACKS: [&str; 2] = ["only one stream", "more than one stream"];
const NO_TRACK: &str = "matches no streams";

const LOG_BYTES_READ: u64 = 2_000;

/// Decodes the whole file, or returns `None` if ffmpeg is not installed. Any error that ffmpeg
/// reports refuses the file, even one that it could play past.
pub(crate) fn decode(file: &DataFile, format: Format) -> Result<Option<RawSamples>, Problem> {
    match file.bytes_in_memory() {
        Some(bytes) => with_copy(bytes, |copy| decode_path(copy, format)),
        None => decode_path(file.path(), format),
    }
}

/// MP4 cannot be read from a pipe, since its index may come last.
fn with_copy<T>(
    bytes: &[u8],
    work: impl FnOnce(&Path) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let folder = scratch_folder().map_err(no_room)?;
    let copy = folder.path().join("recording");
    std::fs::write(&copy, bytes).map_err(no_room)?;
    work(&copy)
}

fn decode_path(path: &Path, format: Format) -> Result<Option<RawSamples>, Problem> {
    match samples(path, format) {
        // The cause may be the pauses of AMR in a container such as 3GP.
        Err(problem @ Problem::Ffmpeg(_)) => match amr_track(path) {
            Ok(Some(track)) => amr::decode(&track).map(Some),
            _ => Err(problem),
        },
        decoded => decoded,
    }
}

fn samples(path: &Path, format: Format) -> Result<Option<RawSamples>, Problem> {
    let has_times = matches!(
        format,
        Format::Mp4 | Format::Matroska | Format::Video | Format::Transport { .. }
    );
    let filter = if has_times { KEEP_TIME } else { COUNT_SAMPLES };
    let options = ["-af", filter, "-c:a", "pcm_f32be", "-f", "au"];
    run(path, &options, au::decode)
}

/// The file's audio track as an AMR file. This fails for any other coding.
fn amr_track(path: &Path) -> Result<Option<Vec<u8>>, Problem> {
    run(path, &["-c:a", "copy", "-f", "amr"], |mut output| {
        let mut track = Vec::new();
        output.read_to_end(&mut track)?;
        Ok(track)
    })
}

/// Has ffmpeg convert the file's audio with these options, and gives what `read` makes of that.
fn run<T>(
    path: &Path,
    options: &[&str],
    read: impl FnOnce(ChildStdout) -> Result<T, Problem>,
) -> Result<Option<T>, Problem> {
    let mut log = tempfile::tempfile().map_err(no_room)?;
    let mut command = command(path, options)?;
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = match GuardedChild::spawn(command.stderr(log.try_clone()?)) {
        Ok(child) => child,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(io::Error::other(format!("cannot run ffmpeg: {error}")).into()),
    };
    let output = child.process.stdout.take().ok_or(Problem::Empty)?;
    let decoded = read(output);
    // These are not ffmpeg's faults, though it will complain of the closed pipe.
    if let Err(problem @ (Problem::Io(_) | Problem::Unusable(_))) = decoded {
        return Err(problem);
    }
    let status = child.process.wait()?;
    let mut said = Vec::new();
    log.rewind()?;
    log.take(LOG_BYTES_READ).read_to_end(&mut said)?;
    let said = String::from_utf8_lossy(&said);
    match said.lines().find(|line| !line.trim().is_empty()) {
        None if status.success() => decoded.map(Some),
        // It stops without a word at some frames that it cannot decode.
        None if status.code() == Some(1) => Err(Problem::Ffmpeg("it gave no reason".to_owned())),
        None => Err(io::Error::other(format!("ffmpeg failed ({status})")).into()),
        Some(line) if line.contains(NO_TRACK) => Err(Problem::Empty),
        Some(line) if SEVERAL_TRACKS.iter().any(|words| line.contains(words)) => {
            Err(Problem::SeveralTracks)
        }
        Some(line) => Err(Problem::Ffmpeg(line.trim().replace(char::is_control, " "))),
    }
}

fn command(path: &Path, options: &[&str]) -> io::Result<Command> {
    // With the protocol spelled out, no name is taken for an option or an address.
    let mut input = OsString::from("file:");
    input.push(std::path::absolute(path)?);
    let mut command = Command::new("ffmpeg");
    command
        .env_remove("FFREPORT")
        .env("AV_LOG_FORCE_NOCOLOR", "1");
    command.args(["-nostdin", "-loglevel", "error", "-xerror", "-threads", "1"]);
    command.args(["-protocol_whitelist", "file", "-format_whitelist", DEMUXERS]);
    // Otherwise a change in the number of channels midway would mix them.
    command.args(["-reinit_filter", "0"]);
    command.arg("-i").arg(input);
    command.args(["-map", "0:a", "-map_metadata", "-1"]);
    command.args(options).arg("pipe:1");
    Ok(command)
}
