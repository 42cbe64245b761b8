//! A model hub's HTTP replies to successive attempts at one file, with form feeds between them.
//! No connection is made.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/phonoprint-tokenizers/src/neural/hub/download.rs"]
mod download;

const MOST_HEADERS: usize = 32;

libfuzzer_sys::fuzz_target!(|replies: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    let download = download::Download {
        url: "",
        token: None,
        path: &path,
    };
    for reply in replies.split(|&byte| byte == b'\x0c') {
        let parsed = ureq_proto::parser::try_parse_response::<MOST_HEADERS>(reply);
        let Ok(Some((head_bytes, head))) = parsed else {
            continue;
        };
        let header = |name| head.headers().get(name)?.to_str().ok();
        let stated = match head.status().as_u16() {
            206 => header("content-range").and_then(|range| range.rsplit('/').next()),
            _ => header("content-length"),
        };
        let stated: Option<u64> = stated.and_then(|text| text.parse().ok());
        let response = head.map(|()| &reply[head_bytes..]);
        let is_fetched = download.save(response, None, &download.held()).is_ok();
        assert_eq!(path.exists(), is_fetched);
        if is_fetched {
            let length = path.metadata().unwrap().len();
            assert!(stated.is_none_or(|stated| stated == length));
            return;
        }
    }
});
