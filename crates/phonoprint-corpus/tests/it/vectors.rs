use std::io::{Cursor, Write};

use phonoprint_corpus::*;

use crate::in_memory::*;
use crate::{fails, gzip};

pub fn npy(descr: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &[header.len() as u8, 0][..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

fn entries(vectors: &Vectors) -> Vec<Vec<(usize, f32)>> {
    vectors.rows().map(|row| row.entries().collect()).collect()
}

#[test]
fn npy_types_orders_and_shapes() {
    let values = |bytes: Vec<u8>| parse_npy(&gzip(&bytes)).unwrap().values;
    assert_eq!(
        values(npy("|i1", "True", "2, 3", &[1, 4, 2, 5, 3, 250])),
        [1.0, 2.0, 3.0, 4.0, 5.0, -6.0]
    );
    assert_eq!(
        values(npy(">u2", "False", "1, 1, 2", &[1, 0, 0, 1])),
        [256.0, 1.0]
    );
    assert_eq!(
        values(npy("<f8", "False", "1,", &0.25f64.to_le_bytes())),
        [0.25]
    );
    assert_eq!(
        values(npy(">f2", "False", "3,", &[0xc1, 0, 0, 1, 0xfc, 0])),
        [-2.5, 2f32.powi(-24), f32::NEG_INFINITY]
    );
}

#[test]
fn bad_npy_is_refused() {
    fails(
        parse_npy(&npy("<f4", "False", "100000, 100000", &[0; 8])),
        &["ends before"],
    );
    fails(
        parse_npy(&npy("<f4", "False", "4000000000, 4000000000", &[])),
        &["limit"],
    );
    fails(parse_npy(&npy("|O", "False", "1,", &[])), &["`|O`"]);
    fails(
        parse_npy(&npy("|u1", "False", "2, 2, 2", &[0; 8])),
        &["[2, 2, 2]"],
    );
    fails(
        parse_npy(&npy("|u1", "False", "1,", &[0; 2])),
        &["more data"],
    );
    fails(
        parse_npy(&npy(">f2", "False", "2,", &[0, 0, 0x7e, 0])),
        &["[0, 1] is NaN"],
    );
    fails(
        parse_vectors(&npy(">f2", "False", "1,", &[0xfc, 0])),
        &["-inf"],
    );
    fails(parse_vectors(b"PK\x03\x04...."), &[".npz"]);
}

#[test]
fn svmlight_rows_are_sparse() {
    let vectors = parse_vectors(b"# header\n+1 qid:3 7:2 1:0.5 # 001\n-1 # 002\n").unwrap();
    assert_eq!(
        (entries(&vectors), vectors.dimensions),
        (vec![vec![(1, 0.5), (7, 2.0)], vec![]], 8)
    );
    assert_eq!(vectors.keys.unwrap(), ["001", "002"]);
    assert_eq!(parse_vectors(b"0 0:1\n").unwrap().keys, None);
    fails(
        parse_vectors(b"1 1:1 # a\n1 1:1\n"),
        &["line 2", "some have none"],
    );
    fails(parse_vectors(b"1 1:1 1:2\n"), &["twice"]);
    fails(parse_vectors(b"1 4000000000:1\n"), &["limit"]);
    fails(parse_vectors(b"1 1:nan\n"), &["`nan`"]);
    fails(parse_vectors(b"utt1 xvector.ark:12\n"), &[".scp"]);
}

#[test]
fn kaldi_vectors_and_matrices_are_dense() {
    let vectors = parse_vectors(b"7  [ 1 2 3 4 ]\nb [\n 5 6\n 7 8 ]\n").unwrap();
    assert_eq!(vectors.row(1), Row::Dense(&[5.0, 6.0, 7.0, 8.0]));
    assert_eq!(vectors.keys.unwrap(), ["7", "b"]);
    fails(
        parse_vectors(b"a [ 1 2 ]\nb [ 1 ]\n"),
        &["line 2", "the first has 2"],
    );
    fails(parse_vectors(b"a [ 1 ]\na [ 1 ]\n"), &["also on line 1"]);
    fails(parse_vectors(b"a [ 1 2\n"), &["never closed"]);
    fails(parse_vectors(b""), &["no vectors"]);
}

#[test]
fn odd_npy_headers() {
    let python_2 = npy("=i2", "False", "1L, 1L", &[7, 0]);
    assert_eq!(parse_npy(&python_2).unwrap().values, [7.0]);
    fails(
        parse_npy(&npy("<f4", "False", &"(".repeat(99), &[])),
        &["not a plain number"],
    );
    fails(
        parse_npy(&npy("<f4", "False", &"99999999999, ".repeat(3), &[])),
        &["limit"],
    );
    fails(
        parse_npy(b"\x93NUMPY\x02\x00\xff\xff\xff\xff"),
        &["not a whole"],
    );
}

#[test]
fn npy_rows_must_fit_the_header() {
    let mut writer = NpyWriter::new(Vec::new(), 2, 2).unwrap();
    assert!(writer.write_row(&[1.0]).is_err());
    writer.write_row(&[1.0, 2.0]).unwrap();
    assert!(writer.finish().is_err());
}

#[track_caller]
fn assert_named(bytes: &[u8], names: Option<[&str; 2]>) {
    let vectors = parse_vectors(bytes).unwrap();
    let expected = [Row::Dense(&[0.5, -2.0]), Row::Dense(&[1.5, 0.0])];
    assert_eq!(Vec::from_iter(vectors.rows()), expected);
    assert_eq!(
        vectors.keys,
        names.map(|names| names.map(String::from).into())
    );
}

#[test]
fn tables_of_vectors_as_people_and_pandas_write_them() {
    for named in [
        "side,x1,x2\na,0.5,-2\nb,1.5,0\n",
        "a,0.5,-2\nb,1.5,0\n",
        "a 5e-1 -2\n\nb 1.5 0\n",
        "Vectors of March\r\n\r\nUtt;Dim 1;Dim 2\r\na;0,5;-2\r\nb;1,5;0\r\n",
        ",0,1\na,0.5,-2\nb,1.5,0\n",
        ",utt,0,1\n0,a,0.5,-2\n1,b,1.5,0\n",
        "speaker\tx1\tx2\tID\n17\t0.5\t-2\ta\n17\t1.5\t0\tb\n",
        "clip,e0,accent,e1\na,0.5,Scots,-2\nb,1.5,,0\n",
    ] {
        assert_named(named.as_bytes(), Some(["a", "b"]));
    }
    assert_named(b"007,0.5,-2\n12,1.5,0\n", Some(["007", "12"]));
    for nameless in [
        "0.5,-2\n1.5,0\n",
        "0,1\n0.5,-2\n1.5,0\n",
        "x1,x2\n0.5,-2\n1.5,0\n",
    ] {
        assert_named(nameless.as_bytes(), None);
    }
    fails(parse_vectors(b"a,1,2\nb,1\n"), &["line 2", "no value"]);
    fails(parse_vectors(b"a,1\nb,1,2\n"), &["line 2", "3 cells"]);
    fails(parse_vectors(b"a,1,2\na,3,4\n"), &["line 2", "twice"]);
    fails(parse_vectors(b"side,x\na,nan\n"), &["line 2", "`nan`"]);
    fails(parse_vectors(b"12,0.5,1.5\n"), &["a name or a value"]);
}

fn singles(values: &[f32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

#[test]
fn binary_kaldi_archives() {
    let vector = [&b"a \0BFV \x04\x02\0\0\0"[..], &singles(&[0.5, -2.0])].concat();
    let header = b"b \0BDM \x04\x01\0\0\0\x04\x02\0\0\0";
    let archive = [&vector[..], header, &1.5_f64.to_le_bytes(), &[0; 8]].concat();
    assert_named(&archive, Some(["a", "b"]));
    assert_eq!(parse_vectors(&vector[2..]).unwrap().keys, None);
    fails(
        parse_vectors(&archive[..archive.len() - 1]),
        &["`b`", "cut short"],
    );
    fails(parse_vectors(&vector.repeat(2)), &["`a`", "twice"]);
    fails(parse_vectors(b"a \0BFV \x04\xff\xff\xff\xff"), &["limit"]);
    fails(parse_vectors(b"a \0BCM2 "), &["compressed"]);
}

fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in arrays {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(format!("{name}.npy"), options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn npz_archives_name_their_vectors_in_two_ways() {
    let vector = |values: [f32; 2]| npy("<f4", "False", "2,", &singles(&values));
    let matrix = || {
        (
            "X",
            npy("<f4", "False", "2, 2", &singles(&[0.5, -2.0, 1.5, 0.0])),
        )
    };
    let names = || npy("<U1", "False", "2,", b"a\0\0\0b\0\0\0");
    let numbers = || npy("<i4", "False", "2,", b"\x07\0\0\0\x08\0\0\0");
    let both = Some(["a", "b"]);
    assert_named(
        &npz(&[("a", vector([0.5, -2.0])), ("b", vector([1.5, 0.0]))]),
        both,
    );
    assert_named(&npz(&[("arr_0", names()), matrix()]), both);
    assert_named(
        &npz(&[("speakers", numbers()), matrix(), ("utts", names())]),
        both,
    );
    assert_named(&npz(&[matrix(), ("ids", numbers())]), Some(["7", "8"]));
    assert_named(&npz(&[matrix()]), None);
    fails(
        parse_vectors(&npz(&[matrix(), ("other", numbers())])),
        &["`X` has no names"],
    );
    let pickled = npy("|O", "False", "2,", &[0x80; 40]);
    fails(
        parse_vectors(&npz(&[matrix(), ("ids", pickled)])),
        &["dtype=str"],
    );
    let one_name = npy("|S1", "False", "1,", b"a");
    fails(
        parse_vectors(&npz(&[matrix(), ("ids", one_name)])),
        &["1 names for 2 rows"],
    );
}

#[test]
fn a_number_that_describes_a_side_is_no_dimension() {
    for table in [
        "utt,subject,f0,f1\na,7,0.5,-2\nb,8,1.5,0\n",
        "utt,pitch,rate,Participant ID\na,0.5,-2,7\nb,1.5,0,8\n",
        "utt,mean1,spread1\na,0.5,-2\nb,1.5,0\n",
    ] {
        assert_named(table.as_bytes(), Some(["a", "b"]));
    }
    for (header, outsider) in [
        ("utt,duration,f0,f1", "`duration`"),
        ("utt,emb_001,emb_002,Age", "`Age`"),
        ("utt,0,1,snr", "`snr`"),
        ("utt,V1,V2,take2", "`take2`"),
    ] {
        let table = format!("{header}\na,3.5,0.5,-2\nb,4.5,1.5,0\n");
        fails(parse_vectors(table.as_bytes()), &["line 1", outsider]);
    }
    let two_series = parse_vectors(b"utt,c1,c2,d1,d2\na,0.5,1,2,3\n").unwrap();
    assert_eq!(two_series.dimensions, 4);
    let unheaded = b"a,7,0.5,0.1\nb,7,0.2,0.3\nc,8,0.4,0.6\nd,8,0.7,0.9\n";
    fails(parse_vectors(unheaded), &["column 2", "may be a label"]);
}
