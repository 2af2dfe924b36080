use serde_json::Value as Json;
use weirline_tests::{Flow, files_in};

use crate::cases::public_set;

#[test]
fn the_public_set_passes() {
    let Some(directory) = public_set("csv") else { return };
    let files: Vec<_> =
        files_in(&directory).into_iter().filter(|file| file.extension().is_some_and(|it| it == "csv")).collect();
    assert!(!files.is_empty());
    let flow = Flow::of(&[
        "name: in, readStdin: {reader: {csv: {}}}",
        "name: out, writeStdout: {writer: {json: {array: true}}}",
    ]);
    for file in files {
        let [input, expected] = [&file, &file.with_extension("json")].map(|path| std::fs::read(path).unwrap());
        let found: Json = serde_json::from_str(&flow.run_once(input).lines(0).concat()).unwrap();
        assert_eq!(found, serde_json::from_slice::<Json>(&expected).unwrap(), "{}", file.display());
    }
}
