"""Holds the generated Avro readers and writers, and the gate, to fastavro.

usage: check_avro.py CONTRACTS_COMMAND [--edits N] [--first SEED] [FOLDER...]

Each seed gives a random schema and an edited copy. The self-contained .avsc files in each folder are checked too.
"""

import argparse
import copy
import datetime
import decimal
import io
import json
import math
import os
import pathlib
import random
import shutil
import subprocess
import sys
import tempfile
import uuid
from base64 import b64decode
from collections import Counter

import fastavro

from avro_cases import Schemas, datum, edit, without_logical_types

ROOT = pathlib.Path(__file__).resolve().parent.parent
DATA_PER_PAIR = 20

PROBE = """
#![allow(deprecated)]
use event_contracts::serde_json::{self, json};
use event_contracts::{Avro, Error, Value};

mod events;

/// Reads a datum with its writer's schema, and writes it again by way of the JSON form.
fn probe<T: Avro + PartialEq>(writer: &str, datum: &[u8]) -> Result<Value, Error> {
    let (reader, own) = (T::reader_for(writer)?, T::reader_for(T::AVRO_SCHEMA)?);
    let value = reader.read(datum)?;
    let text = value.to_json()?;
    assert!(T::from_json(&text)? == value, "{} does not survive its JSON form", T::ID);
    let (json, written) = (serde_json::from_slice::<Value>(&text).unwrap(), value.to_avro().ok());
    Ok(json!({"json": json, "written": written, "schema": T::AVRO_SCHEMA, "fingerprint": own.fingerprint()}))
}

fn main() {
    for line in std::io::stdin().lines() {
        let (id, writer, datum): (String, String, Vec<u8>) = serde_json::from_str(&line.unwrap()).unwrap();
        let answer = match id.as_str() {
            ARMS
            _ => unreachable!(),
        };
        println!("{}", answer.unwrap_or_else(|error| json!({"error": error.to_string()})));
    }
}
"""


def write(schema, value):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, without_logical_types(schema), value)
    return out.getvalue()


def read(data, writer, reader):
    return fastavro.schemaless_reader(io.BytesIO(data), copy.deepcopy(writer), copy.deepcopy(reader))


def same(theirs, ours):
    """Whether a value from fastavro is the one in our JSON form, or in another of its own."""
    if isinstance(theirs, dict) and isinstance(ours, dict) and theirs.keys() == ours.keys():
        return all(same(theirs[key], ours[key]) for key in theirs)
    if isinstance(ours, dict):  # A branch of a union, under its name
        return len(ours) == 1 and same(theirs, *ours.values())
    if isinstance(theirs, list) and isinstance(ours, list):
        return len(theirs) == len(ours) and all(map(same, theirs, ours))
    if isinstance(theirs, float) or isinstance(ours, float):  # fastavro promotes to a double where a float is meant
        return math.isclose(theirs, ours, rel_tol=1e-6)
    for kind in (datetime.datetime, datetime.date, datetime.time):
        if isinstance(theirs, kind) and isinstance(ours, str):
            return theirs == kind.fromisoformat(ours)
    for kind, parse in ((uuid.UUID, uuid.UUID), (decimal.Decimal, decimal.Decimal), (bytes, b64decode)):
        if isinstance(theirs, kind) and isinstance(ours, str):
            return theirs == parse(ours)
    return theirs == ours


def build(work, command):
    """Gives the probe's path, and the id of each file's contract."""
    run = lambda *words: subprocess.run([command, *words], cwd=work, check=True, stdout=subprocess.PIPE).stdout
    run("generate", "contracts", "--out", "src/events.rs")
    listed = json.loads(run("list", "contracts", "--format", "json"))
    arms = "".join(f'"{own["id"]}" => probe::<events::{own["rust_path"]}>(&writer, &datum),\n' for own in listed)
    (work / "src/main.rs").write_text(PROBE.replace("ARMS", arms))
    runtime = f'{{ path = "{ROOT}/runtime", default-features = false, features = ["avro"] }}'
    manifest = f'[package]\nname = "avro-probe"\nedition = "2024"\n[dependencies]\nevent-contracts = {runtime}\n'
    (work / "Cargo.toml").write_text(manifest + "[profile.dev]\ndebug = false\nincremental = false\n")
    shutil.copy(ROOT / "Cargo.lock", work)
    target = ROOT / "target/avro-probe"
    subprocess.run(["cargo", "build", "--quiet"], cwd=work, check=True, env={**os.environ, "CARGO_TARGET_DIR": str(target)})
    return target / "debug/avro-probe", {pathlib.Path(own["file"]).name: own["id"] for own in listed}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", type=os.path.abspath)
    parser.add_argument("folders", nargs="*", type=pathlib.Path)
    parser.add_argument("--edits", type=int, default=60)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_intermixed_args()
    schemas, edits = {}, {}
    for seed in range(arguments.first, arguments.first + arguments.edits):
        rng, names = random.Random(seed), (f"old.seed{seed}.v1.avsc", f"new.seed{seed}.v1.avsc")
        maker = Schemas(rng)
        old = maker.record(0)
        new, edits[names] = edit(maker, old)
        schemas.update(zip(names, (old, new)))
    for path in (path for folder in arguments.folders for path in sorted(folder.glob("*.avsc"))):
        schemas[path.name] = json.loads(path.read_text())

    with tempfile.TemporaryDirectory() as folder:
        work = pathlib.Path(folder)
        (work / "contracts").mkdir()
        for name, schema in schemas.items():
            (work / "contracts" / name).write_text(json.dumps(schema))
        probe, ids = build(work, arguments.command)
        pairs = [(name, name) for name in schemas if name in ids] + [own for pair in edits for own in (pair, pair[::-1])]
        rng = random.Random(0)
        cases = [(*pair, write(schemas[pair[0]], datum(schemas[pair[0]], rng))) for pair in pairs for _ in range(DATA_PER_PAIR)]
        lines = "".join(json.dumps([ids[reader], json.dumps(schemas[writer]), list(data)]) + "\n" for writer, reader, data in cases)
        answers = subprocess.run([probe], input=lines, encoding="utf-8", check=True, stdout=subprocess.PIPE).stdout.split("\n")
        faults, counts, unreadable = [], Counter(), set()
        for (writer, reader, data), answer in zip(cases, map(json.loads, answers[:-1]), strict=True):
            outcome, fault = judge(schemas[writer], schemas[reader], data, answer)
            counts[outcome] += 1
            unreadable.update([writer, reader] if outcome in ("refused by both", "refused only by fastavro, for a symbol") else [])
            faults += [f"{writer} read as {reader}: {fault}"] if fault else []
        for (old, new), (name, bump) in edits.items():
            diff = subprocess.run([arguments.command, "diff", old, new, "--format", "json"], cwd=work / "contracts", stdout=subprocess.PIPE)
            found = json.loads(diff.stdout)["bump"]
            counts[f"{found} edits"] += 1
            if (old in unreadable and found != "major") or bump not in (None, found):
                faults.append(f"{new}: the gate says {found} for `{name}`")
    print(f"{len(ids)} contracts:", ", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    print(*dict.fromkeys(faults), sep="\n")
    sys.exit(bool(faults))


def judge(writer, reader, data, answer):
    """What became of a datum, and what is wrong with that."""
    try:
        theirs = read(data, writer, reader)
    except (fastavro.read.SchemaResolutionError, UnicodeDecodeError) as error:
        if "error" in answer:
            return "refused by both", None
        # We keep an unknown symbol, which the reader's own schema cannot write.
        return "refused only by fastavro, for a symbol", answer["written"] is not None and f"only fastavro refuses: {error}"
    if "error" in answer:
        return "refused only by us", answer["error"]
    if answer["written"] is None:
        return "read with an unknown symbol", "NEW" not in json.dumps(answer["json"]) and "it cannot be written"
    if not same(theirs, answer["json"]):
        return "misread", f"{answer['json']} is not {theirs}"
    ours, written = json.loads(answer["schema"]), bytes(answer["written"])
    if not same(theirs, read(written, ours, reader)) or (writer is reader and written != data):
        return "miswritten", f"{written.hex()} is not {theirs}"
    fingerprint = fastavro.schema.fingerprint(fastavro.schema.to_parsing_canonical_form(reader), "CRC-64-AVRO")
    return "read and written alike", fingerprint != answer["fingerprint"].to_bytes(8, "little").hex() and "another fingerprint"


main()
