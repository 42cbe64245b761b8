//! A model hub's HTTP replies to successive attempts at one file, with form feeds between them.
//! No connection is made.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/phonoprint-tokenizers/src/neural/hub/download.rs"]
mod download;

libfuzzer_sys::fuzz_target!(|replies: &str| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    let download = download::Download {
        url: "",
        token: None,
        path: &path,
    };
    for response in replies
        .split('\u{c}')
        .flat_map(str::parse::<ureq::Response>)
    {
        let stated = match response.status() {
            206 => (response.header("content-range")).and_then(|range| range.rsplit('/').next()),
            _ => response.header("content-length"),
        };
        let stated: Option<u64> = stated.and_then(|text| text.parse().ok());
        let is_fetched = download.save(response, None, &download.held()).is_ok();
        assert_eq!(path.exists(), is_fetched);
        if is_fetched {
            let length = path.metadata().unwrap().len();
            assert!(stated.is_none_or(|stated| stated == length));
            return;
        }
    }
});
