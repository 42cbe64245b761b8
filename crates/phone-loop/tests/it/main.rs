//! The phone loop against the enumeration of all paths, plain formulas, and Sphinx itself.

mod enumeration;
mod models;
mod sphinx;
mod tiny;
