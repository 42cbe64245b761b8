//! Read and write speech lattices; posteriors, best path and pruning.
