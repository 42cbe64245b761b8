//! NIST SPHERE headers, or with an odd first byte a Sphinx model's list of phones.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, bytes)) = data.split_first() else {
        return;
    };
    if choice % 2 == 1 {
        let _ = phonoprint_tokenizers::mdef_phones(bytes);
    } else if let Ok(header) = phonoprint_audio::SphereHeader::parse(bytes) {
        assert!(header.length <= phonoprint_audio::MAX_SPHERE_HEADER);
    }
});
