//! Writing SLF.

use std::fmt;
use std::io::{self, Write};

use crate::{Lattice, Scales};

impl Lattice {
    /// Writes the lattice as SLF with natural-log scores that read back exactly.
    ///
    /// Words go on links, where they span the time between two nodes, so every reader finds the
    /// same word times whichever convention the original file had.
    pub fn write_slf(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        writeln!(out, "VERSION=1.0")?;
        if let Some(name) = self.name() {
            writeln!(out, "UTTERANCE={}", Escaped(name))?;
        }
        if let Some(models) = self.acoustic_models() {
            writeln!(out, "hmms={}", Escaped(models))?;
        }
        let Scales {
            acscale,
            lmscale,
            prscale,
            wdpenalty,
        } = self.scales;
        writeln!(
            out,
            "lmscale={lmscale} wdpenalty={wdpenalty}\nprscale={prscale}\nacscale={acscale}"
        )?;
        writeln!(out, "N={} L={}", self.node_count(), self.links.len())?;
        for node in 0..self.node_count() {
            match self.times() {
                Some(times) => writeln!(out, "I={node} t={}", times[node])?,
                None => writeln!(out, "I={node}")?,
            }
        }
        for (id, link) in self.links.iter().enumerate() {
            write!(
                out,
                "J={id} S={} E={} W={}",
                link.source,
                link.target,
                Escaped(self.word(link))
            )?;
            for (name, score) in [
                ('a', link.acoustic),
                ('l', link.language),
                ('r', link.pronunciation),
            ] {
                if score != 0.0 {
                    write!(out, " {name}={score}")?;
                }
            }
            writeln!(out)?;
        }
        out.flush()
    }
}

struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, c) in self.0.char_indices() {
            match c {
                '\\' => f.write_str("\\\\"),
                '"' | '\'' if at == 0 => write!(f, "\\{c}"),
                '\0'..=' ' | '\x7f' => write!(f, "\\{:03o}", c as u32),
                _ => write!(f, "{c}"),
            }?;
        }
        Ok(())
    }
}
