//! Fetching one file, and going on from where an earlier attempt broke off.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ureq::config::RedirectAuthHeaders;
use ureq::http::{HeaderMap, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, Proxy, RequestBuilder};

/// How long a download may stall before it is given up.
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const ATTEMPTS: u32 = 5;
/// The longest wait that a busy server may ask for.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);
const BLOCK_BYTES: usize = 1 << 16;
const MEGABYTE: u64 = 1_000_000;

const OK: u16 = 200;
const PARTIAL_CONTENT: u16 = 206;
const UNAUTHORISED: u16 = 401;
const FORBIDDEN: u16 = 403;
const NOT_FOUND: u16 = 404;
const BAD_RANGE: u16 = 416;
/// Too many requests, and the faults of a server that usually pass.
const BUSY: [u16; 5] = [429, 500, 502, 503, 504];

pub(super) struct Download<'a> {
    pub(super) url: &'a str,
    pub(super) token: Option<&'a str>,
    pub(super) path: &'a Path,
}

pub(super) enum Outcome {
    /// The file is in place, and is of this commit if the server named one.
    Fetched {
        commit: Option<String>,
    },
    Absent,
}

/// What an earlier attempt left.
pub(super) struct Held {
    bytes: u64,
    /// Only this shows that the rest belongs to the part that we have.
    tag: String,
}

pub(super) enum Setback {
    /// Another attempt may get further.
    Interrupted(String),
    /// The same, after a wait, whose length the server may have stated.
    Busy {
        status: u16,
        wait: Option<Duration>,
    },
    Final(String),
}

impl Download<'_> {
    /// The caller must keep others from fetching the same file meanwhile.
    pub(super) fn run(&self) -> Result<Outcome, String> {
        let mut last_cause = String::new();
        for attempt in 1..=ATTEMPTS {
            match self.attempt() {
                Ok(outcome) => return Ok(outcome),
                Err(Setback::Final(reason)) => return Err(reason),
                Err(Setback::Interrupted(cause)) => last_cause = cause,
                Err(Setback::Busy { status, wait }) => {
                    last_cause = format!("the server is busy (status {status})");
                    let wait = wait.unwrap_or(Duration::from_secs(1 << attempt));
                    if attempt == ATTEMPTS || wait > LONGEST_WAIT {
                        break;
                    }
                    tracing::info!("{last_cause}; trying again in {} s", wait.as_secs());
                    std::thread::sleep(wait);
                }
            }
        }
        Err(format!("{last_cause}; run the command again to resume"))
    }

    fn attempt(&self) -> Result<Outcome, Setback> {
        let held = self.held();
        let response = self.request_rest(&held).call().map_err(unreachable_hub)?;
        match response.status().as_u16() {
            OK | PARTIAL_CONTENT => {}
            NOT_FOUND => return Ok(Outcome::Absent),
            BAD_RANGE => return Err(self.start_over()),
            status => return Err(refusal(status, response.headers())),
        }
        // Some mirrors describe a file only when asked for its headers alone.
        let head = match response.headers().contains_key("etag") {
            true => None,
            false => self.authorised(agent().head(self.url)).call().ok(),
        };
        let head = head.filter(|head| head.status().is_success());
        self.save(
            response.map(Body::into_reader),
            head.as_ref().map(Response::headers),
            &held,
        )
    }

    pub(super) fn held(&self) -> Held {
        let tag = fs::read_to_string(self.beside("etag")).unwrap_or_default();
        let bytes = match self.beside("partial").metadata() {
            Ok(found) if tag.starts_with('"') => found.len(),
            _ => 0,
        };
        Held { bytes, tag }
    }

    /// Joins the server's reply to what is held, and puts the file in place if it is whole.
    pub(super) fn save(
        &self,
        response: Response<impl Read>,
        head: Option<&HeaderMap>,
        held: &Held,
    ) -> Result<Outcome, Setback> {
        let (partial, tag_file) = (self.beside("partial"), self.beside("etag"));
        let described = head.unwrap_or(response.headers());
        let new_tag = header(described, "etag").unwrap_or_default();
        let cannot_save = |cause| self.cannot_save(cause);
        let (mut file, start, total) = if response.status() == PARTIAL_CONTENT {
            let total = total_from(response.headers(), held.bytes).filter(|_| new_tag == held.tag);
            let total = total.ok_or_else(|| self.start_over())?;
            let file = File::options().append(true).open(&partial);
            (file.map_err(cannot_save)?, held.bytes, Some(total))
        } else {
            let file = File::create(&partial).map_err(cannot_save)?;
            fs::write(&tag_file, new_tag).map_err(cannot_save)?;
            let total = header(response.headers(), "content-length");
            (file, 0, total.and_then(|text| text.parse().ok()))
        };
        let commit = header(described, "x-repo-commit").map(str::to_owned);
        self.receive(response.into_body(), &mut file, start, total)?;
        file.sync_all().map_err(cannot_save)?;
        fs::rename(&partial, self.path).map_err(cannot_save)?;
        fs::remove_file(&tag_file).map_err(cannot_save)?;
        Ok(Outcome::Fetched { commit })
    }

    fn authorised(&self, request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
        let request = request.header("Accept-Encoding", "identity");
        match self.token {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// Asks for what is not held, if the file still has the same tag.
    fn request_rest(&self, held: &Held) -> RequestBuilder<WithoutBody> {
        let mut request = self.authorised(agent().get(self.url));
        if held.bytes > 0 {
            request = request
                .header("Range", format!("bytes={}-", held.bytes))
                .header("If-Range", &held.tag);
        }
        request
    }

    fn receive(
        &self,
        mut body: impl Read,
        file: &mut File,
        mut received: u64,
        total: Option<u64>,
    ) -> Result<(), Setback> {
        let name = self.path.file_name().unwrap_or_default().display();
        let size = total.map_or("?".to_owned(), |total| total.div_ceil(MEGABYTE).to_string());
        let report = |received: u64| {
            tracing::info!("downloading {name}: {} of {size} MB", received / MEGABYTE);
            Instant::now()
        };
        let mut reported = report(received);
        let mut block = vec![0; BLOCK_BYTES];
        loop {
            let count = body.read(&mut block);
            let count = count.map_err(|cause| Setback::Interrupted(cause.to_string()))?;
            if count == 0 {
                break;
            }
            file.write_all(&block[..count])
                .map_err(|cause| self.cannot_save(cause))?;
            received += count as u64;
            if reported.elapsed() >= PROGRESS_INTERVAL {
                reported = report(received);
            }
        }
        if total.is_some_and(|total| total != received) {
            return Err(Setback::Interrupted("the file came incomplete".to_owned()));
        }
        Ok(())
    }

    fn start_over(&self) -> Setback {
        match fs::write(self.beside("etag"), "") {
            Ok(()) => Setback::Interrupted("the server sent the wrong part of the file".to_owned()),
            Err(cause) => self.cannot_save(cause),
        }
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.path.with_added_extension(ending)
    }

    fn cannot_save(&self, cause: io::Error) -> Setback {
        Setback::Final(cannot_save(self.path, cause))
    }
}

pub(super) fn agent() -> Agent {
    let certificates = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config = Agent::config_builder()
        .proxy(Proxy::try_from_env().filter(|_| !cfg!(test)))
        .http_status_as_error(false)
        .tls_config(certificates.build())
        // Large files come from other hosts, which must not see the token.
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_per_read(Some(READ_TIMEOUT));
    config.build().into()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The file's length, if the response is the part from byte `start` on.
fn total_from(headers: &HeaderMap, start: u64) -> Option<u64> {
    let range = header(headers, "content-range")?;
    let rest = range.strip_prefix(&format!("bytes {start}-"))?;
    rest.split_once('/')?.1.parse().ok()
}

fn refusal(status: u16, headers: &HeaderMap) -> Setback {
    match status {
        UNAUTHORISED | FORBIDDEN => Setback::Final(format!(
            "access was refused with status {status}; check the name, and for a private or gated \
             model set HF_TOKEN to a token that may read it"
        )),
        _ if BUSY.contains(&status) => {
            let seconds = header(headers, "retry-after").and_then(|text| text.parse().ok());
            let wait = seconds.map(Duration::from_secs);
            Setback::Busy { status, wait }
        }
        _ => unreachable_hub(ureq::Error::StatusCode(status)),
    }
}

fn unreachable_hub(error: ureq::Error) -> Setback {
    Setback::Final(format!(
        "{error}; check the network, or name a folder that holds the model"
    ))
}

pub(super) fn cannot_save(path: &Path, cause: io::Error) -> String {
    format!(
        "cannot write {}: {cause}; make room there, or set HF_HUB_CACHE",
        path.display()
    )
}
