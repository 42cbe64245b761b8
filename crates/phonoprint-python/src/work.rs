//! Running the library without the GIL, while Python still hears Ctrl-C, logs and progress.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use phonoprint::{Cache, Cancellation, Error, Progress, Result, Workspace};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tracing::{Dispatch, Level};
use tracing_subscriber::fmt::writer::MakeWriterExt;

use crate::errors::raise;

/// How often Python is asked whether a signal has come.
const POLL: Duration = Duration::from_millis(50);
/// The levels of Python's `logging`.
const INFO: u8 = 20;
const WARNING: u8 = 30;

/// How calls are carried out.
#[pyclass(frozen)]
#[derive(Default)]
pub struct Work {
    cache: Option<Cache>,
    /// 0 is one for each core.
    threads: usize,
    /// Called with a task's name, the items done and their total.
    progress: Option<Py<PyAny>>,
}

/// What the working threads tell the calling one.
enum Message {
    Log {
        level: u8,
        text: String,
    },
    Progress {
        task: String,
        done: usize,
        total: usize,
    },
    Finished,
}

#[pymethods]
impl Work {
    #[new]
    fn new(
        is_cached: bool,
        folder: Option<PathBuf>,
        size: Option<&str>,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let unusable = |problem| PyValueError::new_err(format!("PHONOPRINT_CACHE_SIZE: {problem}"));
        let limit = size.map(str::parse).transpose().map_err(unusable)?;
        let cache = folder.map(Cache::at).or_else(Cache::of_user);
        Ok(Self {
            cache: cache
                .filter(|_| is_cached)
                .map(|cache| cache.with_limit(limit.unwrap_or_default())),
            threads,
            progress,
        })
    }
}

impl Work {
    /// Runs a `job` that heeds its workspace's cancellation. After Ctrl-C it is waited for, so that it
    /// leaves nothing half-written, unless Ctrl-C comes again.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python,
        job: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.start(py, true, job)
    }

    /// Runs a `job` that writes nothing. After Ctrl-C it is left to end by itself.
    pub fn compute<T: Send + 'static>(
        &self,
        py: Python,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.start(py, false, |_| job())
    }

    fn start<T: Send + 'static>(
        &self,
        py: Python,
        waits: bool,
        job: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, messages) = mpsc::channel();
        let (messages, cancellation) = (Mutex::new(messages), Cancellation::default());
        let workspace = self
            .workspace(&sender)
            .with_cancellation(cancellation.clone());
        let threads = self.threads;
        let worker = thread::Builder::new().spawn(move || {
            let finish = Finish(sender);
            in_own_pool(threads, &finish.0, || job(&workspace))
        })?;
        if let Err(interruption) = self.listen(py, &messages) {
            cancellation.cancel();
            if waits {
                Self::default().listen(py, &messages)?;
            }
            return Err(interruption);
        }
        let result = py.detach(|| worker.join());
        let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        raise(py, result)
    }

    fn workspace(&self, sender: &Sender<Message>) -> Workspace {
        let mut workspace = Workspace::default();
        if let Some(cache) = &self.cache {
            workspace = workspace.with_cache(cache.clone());
        }
        if self.progress.is_some() {
            let sender = sender.clone();
            workspace = workspace.with_progress(move |Progress { task, done, total }| {
                let task = task.into();
                // Nobody listens to a job that was given up.
                let _ = sender.send(Message::Progress { task, done, total });
            });
        }
        workspace
    }

    /// Passes messages on until the job has finished, or Python raises an exception.
    fn listen(&self, py: Python, messages: &Mutex<Receiver<Message>>) -> PyResult<()> {
        loop {
            py.check_signals()?;
            let receive = || {
                messages
                    .lock()
                    .expect("one thread listens")
                    .recv_timeout(POLL)
            };
            match py.detach(receive) {
                Ok(Message::Log { level, text }) => {
                    let logger = py
                        .import("logging")?
                        .call_method1("getLogger", ("phonoprint",))?;
                    logger.call_method1("log", (level, "%s", text))?;
                }
                Ok(Message::Progress { task, done, total }) => {
                    if let Some(progress) = &self.progress {
                        progress.call1(py, (task, done, total))?;
                    }
                }
                Ok(Message::Finished) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

/// Says that the job has finished, even if it panics.
struct Finish(Sender<Message>);

impl Drop for Finish {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Finished);
    }
}

/// Each call has its own threads, since a global pool would have none in a child that `multiprocessing`
/// forks.
fn in_own_pool<T: Send>(
    threads: usize,
    sender: &Sender<Message>,
    job: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let log = |level| {
        let sender = sender.clone();
        move || Log {
            sender: sender.clone(),
            level,
        }
    };
    let writer = log(WARNING).with_max_level(Level::WARN).or_else(log(INFO));
    let logger = tracing_subscriber::fmt().with_writer(writer);
    let logger = Dispatch::new(
        logger
            .without_time()
            .with_level(false)
            .with_target(false)
            .finish(),
    );
    let with_logger =
        |thread: rayon::ThreadBuilder| tracing::dispatcher::with_default(&logger, || thread.run());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let result = pool.build_scoped(with_logger, |pool| pool.install(job));
    result.map_err(Error::setup)?
}

/// Sends each line of the log to the calling thread, at one of Python's levels.
struct Log {
    sender: Sender<Message>,
    level: u8,
}

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let (level, text) = (self.level, String::from_utf8_lossy(line).trim().into());
        let _ = self.sender.send(Message::Log { level, text });
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
