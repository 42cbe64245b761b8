//! The fields before a lattice's nodes and links.

use super::fields::Fields;
use crate::Scales;
use crate::error::{Error, Result, check_limit};
use crate::limits::{MAX_LINKS, MAX_NODES};
use crate::number::{expected, finite, log_score, whole};
use crate::words::to_text;

#[derive(Default)]
pub(super) struct Header {
    pub name: Option<String>,
    pub models: Option<String>,
    pub sublattice: Option<String>,
    /// As written: the penalty is still in the file's base.
    scales: Scales,
    pub base: Option<f64>,
    pub tscale: Option<f64>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub backward: bool,
    pub pocketsphinx: bool,
    pub nodes: Option<usize>,
    pub links: Option<usize>,
    /// Where the sizes are given; faults of the lattice as a whole are reported there.
    pub counts_line: usize,
}

/// Whether the line begins with a field that only an SLF header has.
pub(crate) fn is_header_line(line: &[u8]) -> bool {
    const NAMES: &str = "VERSION V UTTERANCE U SUBLAT S N NODES L LINKS base lmname lmscale \
        wdpenalty acscale prscale tscale vocab hmms start end dir";
    let Some(Ok((name, _))) = Fields::new(line, true).next() else {
        return false;
    };
    NAMES.split(' ').any(|known| {
        known.as_bytes() == name || name.len() > 1 && name.eq_ignore_ascii_case(known.as_bytes())
    })
}

impl Header {
    pub fn new(first_line: usize) -> Self {
        Self {
            counts_line: first_line,
            ..Self::default()
        }
    }

    pub fn read_line(&mut self, line: &[u8], number: usize) -> Result<()> {
        for field in Fields::new(line, false) {
            let (name, value) = field?;
            let name = if name.len() > 1 {
                name.to_ascii_lowercase()
            } else {
                name.to_vec()
            };
            match &name[..] {
                b"hmms" => self.models = Some(to_text(&value)).filter(|name| !name.is_empty()),
                b"U" | b"utterance" => {
                    self.name = Some(to_text(&value)).filter(|name| !name.is_empty())
                }
                b"S" | b"sublat" => self.sublattice = Some(to_text(&value)),
                b"base" => self.base = base(&value)?,
                b"acscale" => self.scales.acscale = finite(&value)?,
                b"lmscale" => self.scales.lmscale = finite(&value)?,
                b"prscale" => self.scales.prscale = finite(&value)?,
                b"wdpenalty" => {
                    self.scales.wdpenalty = log_score(finite(without_silpenalty(&value))?)?
                }
                b"tscale" => self.tscale = Some(finite(&value)?),
                b"start" => self.start = Some(whole(&value)?),
                b"end" => self.end = Some(whole(&value)?),
                b"dir" => self.backward = matches!(value.first(), Some(b'b' | b'B')),
                b"N" | b"nodes" => {
                    set_size(&mut self.nodes, &value, MAX_NODES, "nodes")?;
                    self.counts_line = number;
                }
                b"L" | b"links" => set_size(&mut self.links, &value, MAX_LINKS, "links")?,
                _ => {}
            }
        }
        Ok(())
    }

    /// A score in the file's base as a natural log.
    pub fn natural_log(&self, score: f64) -> Result<f64> {
        log_score(match self.base {
            None => score,
            Some(0.0) => score.ln(),
            Some(base) => score * base.ln(),
        })
    }

    /// The factors, with the penalty as a natural log. Under `base=0` it is one already.
    pub fn scales(&self) -> Scales {
        let factor = self.base.filter(|&base| base != 0.0).map_or(1.0, f64::ln);
        Scales {
            wdpenalty: self.scales.wdpenalty * factor,
            ..self.scales
        }
    }
}

fn set_size(
    size: &mut Option<usize>,
    value: &[u8],
    limit: usize,
    what: &'static str,
) -> Result<()> {
    let value = whole(value)?;
    check_limit(value, limit, what)?;
    match size.replace(value) {
        None => Ok(()),
        Some(_) => Err(Error::malformed(format!(
            "the number of {what} is given twice, so the lattice before this line has no body; remove it or write it again"
        ))),
    }
}

/// `None` for natural logs, which HTK also marks with `base=1`.
fn base(value: &[u8]) -> Result<Option<f64>> {
    if value == b"e" {
        return Ok(None);
    }
    match finite(value)? {
        1.0 => Ok(None),
        base if base >= 0.0 => Ok(Some(base)),
        _ => Err(expected("a base of 0 or more", value)),
    }
}

/// RASR can write `wdpenalty=0silpenalty=0`.
fn without_silpenalty(value: &[u8]) -> &[u8] {
    &value[..memchr::memmem::find(value, b"silpenalty").unwrap_or(value.len())]
}
