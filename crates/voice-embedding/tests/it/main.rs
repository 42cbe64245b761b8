//! The network against a slow one on random layers, and the real model against a reference in NumPy.

mod model;
mod random_networks;
