use std::fs;
use std::io::{self, ErrorKind};

use phonoprint_corpus::*;

use crate::in_memory::*;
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

#[test]
fn a_write_goes_through_a_file_that_counts_as_unfinished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("entry");
    write_atomically_unsynced(&path, |out| {
        assert!(is_unfinished(
            &fs::read_dir(folder.path())?.next().unwrap()?.path()
        ));
        out.write_all(b"new")
    })
    .unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert!(!is_unfinished(&path) && is_unfinished(&folder.path().join(".partial-a1")));
    sync_folder(folder.path()).unwrap();
    assert!(sync_folder(&folder.path().join("absent")).is_err());
}

#[test]
fn bytes_in_memory_are_read_as_a_file_of_their_name() {
    let file = DataFile::in_memory("upload", gzip(b"a b 0.5\na c nan\n"));
    assert!(file.is_repeatable() && !DataFile::at("-").is_repeatable());
    assert_eq!(read_text(&file).unwrap(), "a b 0.5\na c nan\n");
    fails(read_scores(&file, None), &["upload:2: "]);
}

#[test]
fn errors_say_which_argument_would_cure_them() {
    let segments = |text: &str| parse_segments(text.as_bytes(), &SegmentChoice::default()).err();
    for (error, argument) in [
        (parse_scores(b"m a 0.5 0.7\n", None).err(), Argument::Column),
        (
            parse_labelled_scores(b"m a 0.5\n", None, None).err(),
            Argument::Key,
        ),
        (segments("0 1 ann\n1 2 bo\n"), Argument::SpeakerLabel),
        (
            segments("file,start,end\na,0,1\nb,1,2\n"),
            Argument::Recording,
        ),
        (segments(crate::transcripts::SHORT_GRID), Argument::Tier),
        ("srt".parse::<TranscriptFormat>().err(), Argument::Format),
    ] {
        assert_eq!(error.unwrap().argument(), Some(argument));
    }
}

#[test]
fn the_nearest_name_is_the_one_that_was_meant() {
    let names = [
        "model",
        "orders",
        "scale",
        "Scaling",
        "system",
        "streams",
        "stream@c=1",
    ];
    for (name, meant) in [
        ("order", "orders"),
        ("scalng", "Scaling"),
        ("stream", "stream@c=1"),
    ] {
        assert_eq!(nearest_name(name, names), Some(meant));
    }
    assert_eq!(nearest_name("a", []), None);
}
