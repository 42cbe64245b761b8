//! What can be asked of a kind of evidence before anything is fitted, as plain functions.

use std::any::TypeId;

use phonoprint_keys::{Key, Result as KeyResult, Section, keys_of};
use toml::Table;

use super::kind::Kind;
use crate::reading::recognised::Recognised;
use crate::reading::segment::Segment;
use crate::spec::setup::Setup;
use crate::{AudioSpec, Digest, Input, Result, StreamSpec};

type Hear = fn(&Input, Option<Recognised>, &StreamSpec) -> Result<Vec<Segment>>;
type ReadSystem<Spec> = fn(&mut Section, &StreamSpec) -> KeyResult<Spec>;

/// The items of [`Kind`] that have these names.
pub(crate) struct KindTable<Spec> {
    pub features: Option<&'static str>,
    pub scaling: &'static str,
    pub encoder: TypeId,
    pub stream_keys: fn() -> Vec<Key>,
    pub system_keys: fn() -> Vec<Key>,
    pub read_stream: fn(&mut Setup) -> KeyResult<AudioSpec>,
    pub prepare: fn(&StreamSpec) -> Result<Option<Digest>>,
    pub is_given_by: fn(&StreamSpec) -> bool,
    pub is_asked_for: fn(&mut Section) -> KeyResult<bool>,
    pub recipe: fn(&StreamSpec) -> Table,
    pub read_system: ReadSystem<Spec>,
    pub hear: Hear,
}

impl<Spec> KindTable<Spec> {
    pub const fn of<K: Kind>(read_system: ReadSystem<Spec>) -> Self {
        Self {
            features: K::FEATURES,
            scaling: K::SCALING,
            encoder: TypeId::of::<K::Encoder>(),
            stream_keys: keys_of::<K::StreamKeys>,
            system_keys: keys_of::<K::SystemKeys>,
            read_stream: K::read_stream,
            prepare: K::prepare,
            is_given_by: K::is_given_by,
            is_asked_for: K::is_asked_for,
            recipe: K::recipe,
            read_system,
            hear: K::hear,
        }
    }
}
