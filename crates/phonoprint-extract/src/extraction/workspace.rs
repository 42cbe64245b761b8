//! What a caller lends to long work: a cache, an ear for progress, and a way to cancel.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Cache, Error, ErrorKind, Result};

type Listener = dyn Fn(Progress) + Send + Sync;

/// The surroundings of long work. The default has no cache, reports nothing and is never cancelled.
///
/// It remembers nothing of any file, so one workspace can serve a process for its whole life, from
/// any number of threads.
#[derive(Clone, Default)]
pub struct Workspace {
    cache: Option<Cache>,
    listener: Option<Arc<Listener>>,
    cancellation: Cancellation,
    pub(crate) is_one_of_many: bool,
}

/// How far one task has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress<'a> {
    /// What is being done, such as `decoding phones`.
    pub task: &'a str,
    /// How many items are done. A task's first report has 0.
    pub done: usize,
    /// How many items there are.
    pub total: usize,
}

/// A switch that stops work from any thread. Clones are the same switch.
#[derive(Debug, Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// A number of items that are being worked on.
pub struct Task<'a> {
    workspace: &'a Workspace,
    name: String,
    done: Mutex<usize>,
    total: usize,
}

impl Workspace {
    /// Keeps decoded audio and counts in `cache`, under the content that they were made from.
    #[must_use]
    pub fn with_cache(mut self, cache: Cache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Reports progress to `listener`, from worker threads. A task's reports come in order.
    #[must_use]
    pub fn with_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Stops work with [`ErrorKind::Cancelled`] once `cancellation` is switched.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }

    /// Its cache, if it has one.
    pub fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref()
    }

    /// The same, caching only in a speaker's own part of the cache, or without a speaker not at all.
    #[must_use]
    pub fn for_speaker(&self, name: Option<&str>) -> Self {
        Self {
            cache: self
                .cache
                .as_ref()
                .and_then(|cache| Some(cache.of_speaker(name?))),
            ..self.clone()
        }
    }

    /// A workspace for one of many cases, which neither caches nor reports its progress.
    #[must_use]
    pub fn for_one_of_many(&self) -> Self {
        Self {
            cancellation: self.cancellation.clone(),
            is_one_of_many: true,
            ..Self::default()
        }
    }

    /// The same, for a call that starts now.
    pub(crate) fn for_one_call(&self) -> Self {
        Self {
            cache: self.cache.as_ref().map(Cache::for_one_call),
            ..self.clone()
        }
    }

    /// Its switch.
    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// Announces a task of `total` items, unless work is cancelled.
    pub fn start(&self, name: impl Into<String>, total: usize) -> Result<Task<'_>> {
        let task = Task {
            workspace: self,
            name: name.into(),
            done: Mutex::new(0),
            total,
        };
        task.advance(0)?;
        Ok(task)
    }
}

impl Cancellation {
    /// Asks all work that has this switch to stop. It cannot be switched back.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails if work should stop.
    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
        }
        Ok(())
    }
}

impl Task<'_> {
    /// Reports that more items are done, and fails if work should stop.
    pub fn advance(&self, items: usize) -> Result<()> {
        if let Some(listener) = &self.workspace.listener {
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += items;
            listener(Progress {
                task: &self.name,
                done: *done,
                total: self.total,
            });
        }
        self.workspace.cancellation.check()
    }
}
