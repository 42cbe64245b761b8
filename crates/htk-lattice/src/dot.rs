//! Graphviz output.

use std::io::{self, Write};

use crate::{Lattice, Posteriors};

impl Lattice {
    /// Draws the lattice in Graphviz's DOT language. With this lattice's `posteriors`, each link
    /// shows its probability and is drawn the thicker for it.
    pub fn write_dot(&self, out: impl Write, posteriors: Option<&Posteriors>) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        writeln!(
            out,
            "digraph \"{}\" {{",
            escape(self.name().unwrap_or("lattice"))
        )?;
        writeln!(out, "  rankdir=LR;")?;
        for (node, time) in self.times().unwrap_or_default().iter().enumerate() {
            writeln!(out, "  {node} [label=\"{time:.2} s\"];")?;
        }
        for (index, link) in self.links.iter().enumerate() {
            write!(
                out,
                "  {} -> {} [label=\"{}",
                link.source,
                link.target,
                escape(self.word(link))
            )?;
            match posteriors.and_then(|posteriors| posteriors.links.get(index)) {
                Some(p) => writeln!(out, " {p:.3}\", penwidth={:.2}];", 0.5 + 3.0 * p)?,
                None => writeln!(out, "\"];")?,
            }
        }
        writeln!(out, "}}")?;
        out.flush()
    }
}

/// Graphviz expands backslash sequences and HTML entities inside quotes.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
