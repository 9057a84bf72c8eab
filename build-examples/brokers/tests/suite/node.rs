//! Envelopes both ways against `node/envelopes.mjs`, which validates with Ajv from the same schema files.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::*;

/// Runs the program, and gives the JSON of each line that it prints.
fn node(action: &str, input: &[u8]) -> Vec<Value> {
    let mut command = Command::new("node");
    command.args(["node/envelopes.mjs", action, "../../contracts"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("Node.js");
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "the program failed: has `npm ci` been run in node/?");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
fn what_node_writes_gets_ajvs_verdict() {
    let cases = node("write", b"");
    let valid = cases.iter().filter(|case| case["valid"] == true).count();
    assert!(valid >= 8 && cases.len() - valid >= 100, "{valid} of {}", cases.len());
    for case in cases {
        let envelope = &case["envelope"];
        let decoded = Wire::envelope("rust").decode::<Event>(&Record::new(envelope.to_string()));
        assert_eq!(decoded.is_ok(), case["valid"], "{decoded:?} for {envelope}");
        if let Ok(received) = decoded {
            let time = received.known().unwrap().metadata.time().unwrap().to_jiff().unwrap();
            assert_eq!(time.as_millisecond(), case["milliseconds"]);
        }
    }
}

#[test]
fn node_reads_what_is_written_and_finds_nothing_altered() {
    let wire = Wire::envelope("rust");
    let (mut lines, mut expected) = (Vec::new(), Vec::new());
    for case in node("write", b"").iter().filter(|case| case["valid"] == true) {
        let received = wire.decode::<Event>(&Record::new(case["envelope"].to_string())).unwrap().known().unwrap();
        let next = received.follow_up(received.payload.clone());
        lines.extend(wire.encode(&next).unwrap().body.unwrap().into_iter().chain(*b"\n"));
        expected.push(json!({
            "valid": true,
            "data": case["envelope"]["data"],
            "causationId": case["envelope"]["messageId"],
            "milliseconds": next.metadata.time().unwrap().to_jiff().unwrap().as_millisecond(),
        }));
    }
    assert_eq!(node("read", &lines), expected);
}
