//! Protobuf as Confluent's clients ask for it: a file's descriptor in base64.

use std::fs;
use std::path::Path;

use base64::Engine;
use protox::prost::Message;
use serde_json::Value;

/// `referred` gives the schema of a reference. A schema that was registered in this form stays as it is.
pub fn serialized(schema: &Value, referred: &dyn Fn(&Value) -> Value) -> String {
    let text = schema["schema"].as_str().unwrap();
    if !text.contains([' ', ';']) {
        return text.to_owned();
    }
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "default", schema, referred);
    let file = protox::compile(["default"], [folder.path()]).unwrap().file.pop().unwrap();
    base64::prelude::BASE64_STANDARD.encode(file.encode_to_vec())
}

fn write(folder: &Path, name: &str, schema: &Value, referred: &dyn Fn(&Value) -> Value) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, schema["schema"].as_str().unwrap()).unwrap();
    for reference in schema["references"].as_array().into_iter().flatten() {
        write(folder, reference["name"].as_str().unwrap(), &referred(reference), referred);
    }
}
