//! Downloads from a scripted server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread::JoinHandle;

use super::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// Gives each reply in turn, and then returns the requests in lower case.
fn serve(replies: Vec<String>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |reply: String| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        stream.write_all(reply.as_bytes()).unwrap();
        request.join("\n").to_lowercase()
    };
    (
        endpoint,
        std::thread::spawn(|| replies.into_iter().map(answer).collect()),
    )
}

fn reply(status: u16, tag: &str, length: usize, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nETag: \"{tag}\"\r\nX-Repo-Commit: {COMMIT}\r\n\
         Content-Range: bytes 3-5/6\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

fn hub(cache: &Path, revision: &str, name: &str, value: &str) -> Hub {
    let lookup = |asked: &str| match asked {
        "XDG_CACHE_HOME" => Some(cache.display().to_string()),
        _ => (asked == name).then(|| value.to_owned()),
    };
    Hub::new("owner/model", revision, Environment::read(lookup).unwrap())
}

fn fetch(hub: &Hub, file: &str) -> String {
    fs::read_to_string(hub.download(file).unwrap().unwrap()).unwrap()
}

#[test]
fn a_broken_download_resumes_with_the_token_and_pins_the_commit() {
    let cache = tempfile::tempdir().unwrap();
    fs::create_dir(cache.path().join("huggingface")).unwrap();
    fs::write(cache.path().join("huggingface/token"), "made-up\n").unwrap();
    let (endpoint, server) = serve(vec![
        reply(200, "a", 6, "abc"),
        reply(206, "a", 3, "def"),
        reply(404, "", 0, ""),
        reply(401, "", 0, ""),
    ]);
    let hub = hub(cache.path(), "main", "HF_ENDPOINT", &endpoint);
    assert_eq!(fetch(&hub, "one"), "abcdef");
    assert_eq!(fetch(&hub, "one"), "abcdef");
    assert_eq!(hub.download("two"), Ok(None));
    assert!(hub.download("three").unwrap_err().contains("HF_TOKEN"));
    let requests = server.join().unwrap();
    assert!(requests[0].contains("authorization: bearer made-up"));
    assert!(requests[1].contains("range: bytes=3-"));
    assert!(requests[2].contains(&format!("/owner/model/resolve/{COMMIT}/two")));
}

#[test]
fn a_models_one_onnx_file_is_found_by_asking_once() {
    let onnx = |files: &[&str], asked: Option<&str>| {
        let listed = Vec::from_iter(
            files
                .iter()
                .map(|file| serde_json::json!({ "rfilename": file })),
        );
        let listing = serde_json::json!({ "siblings": listed }).to_string();
        let mut replies = Vec::from_iter(
            asked
                .is_none()
                .then(|| reply(200, "a", listing.len(), &listing)),
        );
        replies.push(reply(200, "b", 3, "abc"));
        let (cache, (endpoint, _server)) = (tempfile::tempdir().unwrap(), serve(replies));
        hub(cache.path(), "main", "HF_ENDPOINT", &endpoint).onnx(asked)?;
        let path = hub(cache.path(), "main", "HF_HUB_OFFLINE", "1").onnx(asked)?;
        Ok::<_, String>(fs::read_to_string(path).unwrap())
    };
    assert_eq!(
        onnx(&["README.md", "export/voice.onnx"], None).unwrap(),
        "abc"
    );
    assert_eq!(onnx(&[], Some("b.onnx")).unwrap(), "abc");
    assert!(
        onnx(&["a.onnx", "b.onnx"], None)
            .unwrap_err()
            .contains("owner/model/a.onnx")
    );
    assert!(
        onnx(&["model.pt"], None)
            .unwrap_err()
            .contains("no ONNX file")
    );
    assert!(
        onnx(&["../a.onnx"], None)
            .unwrap_err()
            .contains("no plain name")
    );
}

#[test]
fn parts_of_different_files_are_never_joined() {
    let cache = tempfile::tempdir().unwrap();
    let (endpoint, _server) = serve(vec![
        reply(200, "a", 6, "abc"),
        reply(206, "b", 3, "DEF"),
        reply(200, "b", 6, "ABCDEF"),
    ]);
    let hub = hub(cache.path(), "main", "HF_ENDPOINT", &endpoint);
    assert_eq!(fetch(&hub, "one"), "ABCDEF");
}

#[test]
fn a_busy_server_is_asked_again() {
    let cache = tempfile::tempdir().unwrap();
    let busy = |status| reply(status, "", 0, "").replace("ETag", "Retry-After: 0\r\nETag");
    let mut replies = vec![busy(429), busy(503), reply(200, "a", 3, "abc")];
    replies.extend(vec![busy(429); 5]);
    let (endpoint, _server) = serve(replies);
    let hub = hub(cache.path(), "main", "HF_ENDPOINT", &endpoint);
    assert_eq!(fetch(&hub, "one"), "abc");
    assert!(hub.download("two").unwrap_err().contains("status 429"));
}

#[test]
fn downloads_go_into_the_named_cache_in_pythons_layout() {
    let parent = tempfile::tempdir().unwrap();
    let cache = parent.path().join("models");
    let (endpoint, _server) = serve(vec![reply(200, "a", 3, "abc")]);
    let lookup = |name: &str| match name {
        "HF_HUB_CACHE" => Some(cache.display().to_string()),
        "HF_HOME" => Some(parent.path().join("home").display().to_string()),
        "HF_ENDPOINT" => Some(endpoint.clone()),
        _ => None,
    };
    let hub = |revision| Hub::new("owner/model", revision, Environment::read(lookup).unwrap());
    let path = hub("pr/1").download("one").unwrap().unwrap();
    let model = cache.join("models--owner--model");
    assert_eq!(path, model.join("snapshots").join(COMMIT).join("one"));
    assert_eq!(fs::read_to_string(model.join("refs/pr/1")).unwrap(), COMMIT);
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
    assert!(
        hub("../x")
            .download("one")
            .unwrap_err()
            .contains("`revision`")
    );
}

#[test]
fn a_header_without_a_value_is_an_error() {
    let cache = tempfile::tempdir().unwrap();
    let (endpoint, _server) = serve(vec!["HTTP/1.1 200 OK\r\nETag\r\n\r\nabc".into()]);
    let hub = hub(cache.path(), "main", "HF_ENDPOINT", &endpoint);
    assert!(hub.download("one").unwrap_err().contains("header"));
}

#[test]
fn offline_a_branch_or_a_commit_is_found_in_pythons_cache() {
    let cache = tempfile::tempdir().unwrap();
    let model = cache.path().join("huggingface/hub/models--owner--model");
    let snapshot = model.join("snapshots").join(COMMIT);
    fs::create_dir_all(&snapshot).unwrap();
    fs::write(snapshot.join("one"), "").unwrap();
    let offline = |revision| hub(cache.path(), revision, "HF_HUB_OFFLINE", "1");
    assert_eq!(offline(COMMIT).at_hand("one"), Some(snapshot.join("one")));
    assert_eq!(offline("main").at_hand("one"), None);

    fs::create_dir(model.join("refs")).unwrap();
    fs::write(model.join("refs/main"), COMMIT).unwrap();
    assert_eq!(offline("main").at_hand("one"), Some(snapshot.join("one")));
    assert!(
        offline("main")
            .download("two")
            .unwrap_err()
            .contains("offline mode")
    );
}

#[test]
#[ignore = "needs the Hugging Face hub"]
fn the_files_of_a_real_model_are_fetched_and_resumed() {
    let cache = tempfile::tempdir().unwrap();
    let lookup = |name: &str| match name {
        "HF_HOME" => Some(cache.path().display().to_string()),
        "HF_ENDPOINT" => std::env::var(name).ok(),
        _ => None,
    };
    let hub = Hub::new(
        "facebook/wav2vec2-base-960h",
        "main",
        Environment::read(lookup).unwrap(),
    );
    let config = fetch(&hub, "config.json");
    assert!(config.contains("wav2vec2") && hub.commit().is_some());
    assert!(fetch(&hub, "vocab.json").contains("<pad>"));

    // A mirror may send the whole file again, or only the rest.
    let url = format!(
        "{}/{}/resolve/main/config.json",
        hub.environment.endpoint, hub.model
    );
    let head = download::agent()
        .head(&url)
        .header("Accept-Encoding", "identity")
        .call()
        .unwrap();
    fs::remove_file(hub.at_hand("config.json").unwrap()).unwrap();
    fs::write(hub.folder.join("blobs/config.json.partial"), &config[..9]).unwrap();
    fs::write(
        hub.folder.join("blobs/config.json.etag"),
        &head.headers()["etag"],
    )
    .unwrap();
    assert_eq!(fetch(&hub, "config.json"), config);
}
