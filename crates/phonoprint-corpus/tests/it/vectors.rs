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
    fails(parse_vectors(b"a \0BFV \x04"), &["copy-vector"]);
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
