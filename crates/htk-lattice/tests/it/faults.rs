//! Files that must be refused, with the cause, and never with a panic.

use htk_lattice::{Format, ReadOptions, Weights, limits, parse, read};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::slf::{NODE_WORDS, SUBLATTICES};
use crate::{gzip, kaldi, lattice, refusal, seeded, written};

#[test]
fn each_fault_is_named_with_its_line() {
    let edit = |from, to| NODE_WORDS.replace(from, to);
    let cases = [
        (" \n# nothing\n".to_owned(), "the file is empty"),
        (
            edit("N=3", "N=4"),
            "line 2: the header says N=4 but the lattice has 3",
        ),
        (
            edit("L=2", "L=3"),
            "line 2: the header says L=3 but the lattice has 2",
        ),
        (edit("N=3", "N=2"), "line 5: node 2 is out of range"),
        (edit("L=2", "L=1"), "line 7: link 1 is out of range"),
        (edit("N=3 L=2\n", ""), "line 1: the header has no N= and L="),
        (
            edit("N=3", "N=4000000000"),
            "line 2: more than 5000000 nodes",
        ),
        (edit("J=1", "J=0"), "line 7: link J=0 is defined twice"),
        (edit("I=1", "I=0"), "line 4: node I=0 is defined twice"),
        (edit(" E=2 a=-2\n", ""), "line 7: the link lacks S= or E="),
        (edit("-1.5", "-1,5"), "line 6: expected a number"),
        (edit("-1.5", "nan"), "line 6: expected a number"),
        (edit("-1.5", "inf"), "line 6: a score comes to inf"),
        (
            edit("a=-2", "W=z"),
            "line 7: the link says \"z\" but its node 2 says \"c\"",
        ),
        (edit("S=1 E=2", "S=1 E=1"), "line 7: the network is cyclic"),
        (
            edit("S=1 E=2", "S=0 E=2").replace("t=", "x="),
            "line 2: 2 nodes could be the end",
        ),
        (format!("start=2 end=0\n{NODE_WORDS}"), "no path leads"),
        (
            format!("My lattice\n{NODE_WORDS}"),
            "line 1: expected a name=value field",
        ),
        (
            format!("{NODE_WORDS}VERSION=1.0\n"),
            "line 8: the header has no N=",
        ),
        (
            SUBLATTICES.replace("L=pair", "L=other"),
            "line 14: the sub-lattice \"other\" is unknown",
        ),
        (
            "u\n0 4000000 1 0,0,\n4000000\n".to_owned(),
            "line 3, lattice \"u\": node ids reach 4000000",
        ),
        (
            "N=2 \nk=1 \nW=A s=0.1 e=0.2 p=0\n".to_owned(),
            "this is an HTK confusion network",
        ),
        (
            "# -logbase 1.0003\nFrames 9\nNodes 2 (NODEID WORD)\n".to_owned(),
            "this is a Sphinx native lattice",
        ),
    ];
    for (text, message) in cases {
        assert!(
            refusal(&text).starts_with(message),
            "{message}: {}",
            refusal(&text)
        );
    }
    let missing = read("no/such.slf", &ReadOptions::default())
        .unwrap_err()
        .to_string();
    assert!(missing.starts_with("no/such.slf: cannot read the file"));
}

#[test]
fn damaged_gzip_is_refused() {
    let mut bytes = gzip(NODE_WORDS);
    for length in 2..bytes.len() {
        assert!(
            refusal(&bytes[..length]).contains("gzip data is truncated or damaged"),
            "{length}"
        );
    }
    let checksum = bytes.len() - 6;
    bytes[checksum] ^= 1;
    assert!(refusal(bytes).contains("gzip data is truncated or damaged"));
}

#[test]
fn an_endless_line_is_refused() {
    let text = format!(
        "VERSION=1.0\nvocab={}",
        "x".repeat(2 * limits::MAX_LINE_BYTES)
    );
    assert!(refusal(gzip(text)).starts_with("line 2: more than 1048576 bytes in a line"));
}

#[test]
fn sublattices_cannot_nest_or_multiply_without_end() {
    let nested = |copies: usize, levels: usize| {
        let mut text = "S=0\nN=2 L=1\nJ=0 S=0 E=1 W=x\n.\n".to_owned();
        for level in 0..levels {
            text += &format!("S={}\nN={copies} L={}\n", level + 1, copies - 1);
            text.extend((0..copies).map(|node| format!("I={node} L={level}\n")));
            text.extend(
                (1..copies).map(|node| format!("J={} S={} E={node}\n", node - 1, node - 1)),
            );
        }
        refusal(text)
    };
    assert!(nested(1, 40).contains("levels of sub-lattices"));
    assert!(nested(200, 3).contains("once sub-lattices are expanded"));
}

#[test]
fn other_kinds_of_file_are_not_lattices() {
    let texts = [
        "",
        "hello world\nwell, yes\n",
        "title\n10 20 apples,pears\n",
        "utt 1 0.00 0.35 A\nutt 1 0.35 0.06 B\n",
        "0001 1 0.00 0.35 A\n0001 1 0.35 0.06 B\n",
        "#!MLF!#\n\"*/a.lab\"\n0 100 a\n100 200 b\n.\n",
        "0 100 a -1.5\n100 200 b -2.5\n",
        "1 2 3\n4 5 6\n7\n",
        "File type = \"ooTextFile\"\n",
        "{\"segments\": []}",
    ];
    for text in texts {
        assert_eq!(Format::detect(text.as_bytes()), None, "{text}");
        assert_eq!(Format::detect(&gzip(text)), None, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_damaged_file_is_refused_or_usable(
        mut bytes in select(vec![NODE_WORDS.into(), SUBLATTICES.into(), kaldi::COMPACT.into(), kaldi::binary()]),
        edits in prop::collection::vec((any::<Index>(), 0..3, select(&b"0123 \n\r=.,-\\\"'#IJLSEWa\0\xff"[..])), 1..4),
    ) {
        for (place, kind, byte) in edits {
            let at = place.index(bytes.len());
            match kind {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => _ = bytes.remove(at),
            }
        }
        for read in parse(&bytes, &ReadOptions::default()).unwrap_or_default() {
            let posteriors = read.posteriors(&Weights::default()).unwrap();
            prop_assert!((posteriors.nodes.last().unwrap() - 1.0).abs() < 1e-9);
            prop_assert_eq!(crate::best(&lattice(written(&read))), crate::best(&read));
        }
    }
}
