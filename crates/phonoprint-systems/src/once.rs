//! Work that is done once and then shared.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use phonoprint_error::Result;
use phonoprint_extract::Side;

/// Results of any type, each under a key. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Once(Arc<Mutex<Vec<Done>>>);

struct Done {
    key: Box<dyn Any + Send>,
    result: Arc<dyn Any + Send + Sync>,
}

/// A key that equals only one of the very same things. It keeps them alive, so that their addresses
/// are not used again.
pub(crate) struct Same<T>(pub T);

impl<T> PartialEq for Same<Arc<T>> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Same<Vec<Side>> {
    fn eq(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(Side::address)
            .eq(other.0.iter().map(Side::address))
    }
}

impl Once {
    /// The result for `key`. Nothing is locked while `make` runs, so it may use all threads, and two
    /// threads that ask at once may both run it.
    pub fn get<K: PartialEq + Any + Send, T: Any + Send + Sync>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let done = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for known in done().iter() {
            if known.key.downcast_ref() == Some(&key)
                && let Ok(result) = known.result.clone().downcast()
            {
                return Ok(result);
            }
        }
        let result = Arc::new(make()?);
        done().push(Done {
            key: Box::new(key),
            result: result.clone(),
        });
        Ok(result)
    }
}
