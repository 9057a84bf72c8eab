"""Holds the gate's verdict on Protobuf edits to that of `buf breaking` under its WIRE rules."""

import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

EDITS = Path(__file__).parent.parent / "tests/cases/protobuf/edits.json"
SCALARS = "double float int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string bytes"
DECLARED = "enum K { Z = 0; } enum L { Y = 0; } message M {} message N {}"
SHAPES = {
    "proto3": ["{} a = 1;", "optional {} a = 1;", "repeated {} a = 1;", "oneof o {{ {} a = 1; }}", "map<string, {}> a = 1;"],
    "proto2": ["optional {} a = 1;", "required {} a = 1;", "repeated {} a = 1;", "oneof o {{ {} a = 1; }}"],
}

# The syntax, and the declarations before and after.
Edit = tuple[str, str, str]


def every_field_change() -> Iterator[Edit]:
    """Each type to each other, and each label to each other."""

    def edit(syntax: str, before: str, after: str) -> Edit:
        return syntax, f"message Event {{ {DECLARED} {before} }}", f"message Event {{ {DECLARED} {after} }}"

    for before, after in itertools.permutations([*SCALARS.split(), *"KLMN"], 2):
        yield edit("proto3", f"{before} a = 1;", f"{after} a = 1;")
    for (syntax, shapes), kind in itertools.product(SHAPES.items(), ["int32", "string", "K", "M"]):
        for before, after in itertools.permutations(shapes, 2):
            yield edit(syntax, before.format(kind), after.format(kind))


def output(*command: str, folder: Path, exits: tuple[int, ...]) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in exits:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def main() -> None:
    listed = [(edit.get("syntax", "proto3"), edit["before"], edit["after"]) for edit in json.loads(EDITS.read_text())]
    edits = {f"e{number}": edit for number, edit in enumerate([*listed, *every_field_change()])}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for (name, (syntax, *texts)), side in itertools.product(edits.items(), range(2)):
            file = folder / ["old", "new"][side] / name / "event.v1.proto"
            file.parent.mkdir(parents=True)
            file.write_text(f'syntax = "{syntax}";\npackage {name};\n{texts[side]}\n')
        config = json.dumps({"version": "v2", "breaking": {"use": ["WIRE"]}})
        (folder / "new/buf.yaml").write_text(config)
        buf = ["buf", "breaking", "new", "--against", "old", "--error-format", "json"]
        lines = output(*buf, folder=folder, exits=(100,)).splitlines()
        theirs = {Path(json.loads(line)["path"]).parent.name for line in lines}
        report = output("contracts", "diff", "old", "new", "--format", "json", folder=folder, exits=(1,))
        ours = {change["contract"].split(".")[0] for change in json.loads(report)["changes"] if change["bump"] == "major"}
    for name in sorted(ours ^ theirs):
        print(f"only {'the gate' if name in ours else 'buf'} refuses {edits[name]}")
    print(f"{len(edits) - len(ours ^ theirs)} of {len(edits)} verdicts agree with buf, which refuses {len(theirs)}")
    sys.exit(ours != theirs)


main()
