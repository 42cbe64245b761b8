//! NumPy's `.npz` archives: an array for each vector, or one matrix with an array of its rows' names.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::dense::{DenseRows, LABEL_HEADINGS, NAME_HEADINGS};
use super::npy::{self, NpyArray};
use super::rows::Vectors;
use crate::error::{SPLIT, check_limit, quote, quote_all};
use crate::input::Input;
use crate::limits::{GZIP_ALLOWANCE_BYTES, MAX_GZIP_RATIO, MAX_WHOLE_FILE_BYTES};
use crate::table::column_name;
use crate::{Error, Result};

const REMEDY: &str = "save `numpy.savez(file, names=names, vectors=matrix)`, or an array for each \
                      vector under its name";

/// One array, not yet parsed.
struct Member {
    name: String,
    bytes: Vec<u8>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vectors> {
    let mut members = unpack(bytes)?;
    let names = take_names(&mut members)?;
    if names.is_none() && members.len() > 1 {
        return one_from_each(&members);
    }
    if members.len() > 1 {
        members.retain(|member| !LABEL_HEADINGS.contains(&&*column_name(&member.name)));
    }
    let [member] = &members[..] else {
        let found = quote_all(members.iter().map(|member| member.name.as_str()));
        let cause = format!(
            "one matrix is expected beside the names, not {} arrays {found}",
            members.len()
        );
        return Err(Error::new(cause, REMEDY));
    };
    let array = member.numbers()?;
    let own_name = (array.rows == 1).then(|| vec![member.name.clone()]);
    array.into_vectors(names.or(own_name))
}

fn unpack(bytes: &[u8]) -> Result<Vec<Member>> {
    let damaged = |cause| Error::new(format!("this is not a whole .npz archive: {cause}"), REMEDY);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let limit = GZIP_ALLOWANCE_BYTES + bytes.len() as u64 * MAX_GZIP_RATIO;
    let limit = limit.min(MAX_WHOLE_FILE_BYTES);
    let (mut members, mut unpacked) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let Some(name) = file.name().strip_suffix(".npy").map(String::from) else {
            let cause = format!(
                "this zip archive holds {}, so it is not an .npz file",
                quote(file.name())
            );
            return Err(Error::new(
                cause,
                "save a table as CSV, and tensors with numpy.savez",
            ));
        };
        let mut bytes = Vec::new();
        let read = file.take(limit - unpacked + 1).read_to_end(&mut bytes);
        unpacked += read.map_err(Error::reading)? as u64;
        check_limit(unpacked, limit, "unpacked bytes", SPLIT)?;
        members.push(Member { name, bytes });
    }
    Ok(members)
}

/// Takes out the array that is called as names are, or else the only one of text.
fn take_names(members: &mut Vec<Member>) -> Result<Option<Vec<String>>> {
    let called = |heading: &&str| {
        members
            .iter()
            .position(|own| column_name(&own.name) == *heading)
    };
    let mut chosen = NAME_HEADINGS.iter().find_map(called);
    if chosen.is_none() {
        let is_text = |&at: &usize| npy::holds_text(&members[at].bytes);
        chosen = (0..members.len()).find(is_text);
    }
    let Some(member) = chosen.map(|at| members.remove(at)) else {
        return Ok(None);
    };
    let names = npy::read_names(&member.bytes).map_err(|error| member.blamed(&error))?;
    Ok(Some(names))
}

fn one_from_each(members: &[Member]) -> Result<Vectors> {
    let mut rows = DenseRows::default();
    for member in members {
        let array = member.numbers()?;
        if array.rows > 1 {
            let cause = format!(
                "the matrix {} has no names for its rows",
                quote(&member.name)
            );
            return Err(Error::new(cause, REMEDY));
        }
        rows.push(Some(&member.name), &array.values)?;
    }
    rows.finish()
}

impl Member {
    fn numbers(&self) -> Result<NpyArray> {
        npy::from_input(Input(Box::new(&self.bytes[..]))).map_err(|error| self.blamed(&error))
    }

    fn blamed(&self, error: &Error) -> Error {
        let cause = format!("in the array {}, {}", quote(&self.name), error.cause());
        Error::new(cause, error.remedy())
    }
}
