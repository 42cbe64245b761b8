use std::fs;
use std::io::{self, ErrorKind};

use phonoprint_corpus::*;

use crate::{fails, gzip, resaved};

#[test]
fn text_is_the_same_however_it_was_saved() {
    for bytes in resaved("é\n\n語\n") {
        assert_eq!(decode_text(&bytes).unwrap().trim_end(), "é\n\n語");
    }
    assert_eq!(
        decode_text(&[gzip(b"a\n"), gzip(b"b\n")].concat()).unwrap(),
        "a\nb\n"
    );
}

#[test]
fn lines_are_counted_across_blocks() {
    let mut text: String = (0..30_000).map(|side| format!("s{side}\r\n")).collect();
    assert_eq!(
        parse_side_list(text.as_bytes()).unwrap()[29_999].line,
        30_000
    );
    text.push('\0');
    fails(parse_side_list(text.as_bytes()), &["line 30001", "binary"]);
}

#[test]
fn bad_bytes_are_named() {
    fails(decode_text(b"ok\ncaf\xe9\n"), &["line 2", "UTF-8"]);
    fails(decode_text(&gzip(b"some text\n")[..15]), &["cut short"]);
}

#[test]
fn a_gzip_bomb_is_refused() {
    let bomb = gzip(&vec![b'\n'; 1 << 20]).repeat(10_000);
    fails(decode_text(&bomb), &["expands over the limit"]);
    fails(parse_scores(&bomb, None), &["expands over the limit"]);
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.txt");
    assert_eq!(
        read_text(&path).unwrap_err().io_kind(),
        Some(ErrorKind::NotFound)
    );
    fs::write(&path, "a b 0.5\na c nan\n").unwrap();
    fails(read_scores(&path, None), &["scores.txt:2: ", "`nan`"]);
}

#[test]
fn a_failed_write_keeps_the_previous_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result");
    write_atomically(&path, |out| out.write_all(b"old")).unwrap();
    let failed = write_atomically(&path, |out| {
        out.write_all(&[0; 100_000])
            .and(Err(io::Error::from(ErrorKind::StorageFull)))
    });
    assert_eq!(failed.unwrap_err().io_kind(), Some(ErrorKind::StorageFull));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_written_file_has_the_usual_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, atomic] = ["plain", "atomic"].map(|name| folder.path().join(name));
    fs::write(&plain, "").unwrap();
    write_atomically(&atomic, |_| Ok(())).unwrap();
    assert_eq!(
        fs::metadata(plain).unwrap().permissions(),
        fs::metadata(atomic).unwrap().permissions()
    );
}
