//! Keeping a store in a folder. Nothing here judges a case, and nothing outside knows of older versions.

pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod known_material;
pub(crate) mod layers;
pub(crate) mod migration;
pub(crate) mod new_folder;
pub(crate) mod ready_made;
pub(crate) mod records;
pub(crate) mod speaker_files;
pub(crate) mod streams;
pub(crate) mod validation_file;
