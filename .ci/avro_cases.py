"""Random Avro schemas, data for them, and edits to them."""

import copy
import struct
import uuid

PLAIN = ["boolean", "int", "long", "float", "double", "bytes", "string"]
DAYS = 2_932_896  # To the end of the year 9999
LOGICAL = {
    "uuid": ("string", lambda rng: str(uuid.UUID(int=rng.getrandbits(128)))),
    "date": ("int", lambda rng: rng.randrange(-719_000, DAYS)),
    "time-millis": ("int", lambda rng: rng.randrange(86_400_000)),
    "time-micros": ("long", lambda rng: rng.randrange(86_400_000_000)),
    "timestamp-millis": ("long", lambda rng: rng.randrange(-(10**13), 10**14)),
    "timestamp-micros": ("long", lambda rng: rng.randrange(-(10**16), 10**17)),
    "local-timestamp-millis": ("long", lambda rng: rng.randrange(-(10**13), 10**14)),
}
DEFAULTS = [("int", -3), ("long", 2**40), ("double", 0.5), ("string", "é"), ("boolean", True), (["null", "string"], None)]
DEFAULTS += [({"type": "array", "items": "long"}, [1, 2]), ({"type": "map", "values": "string"}, {"k": "v"})]


def kind(schema):
    return "union" if isinstance(schema, list) else schema if isinstance(schema, str) else schema["type"]


def label(schema):
    return schema.get("name", schema["type"]) if isinstance(schema, dict) else schema


class Schemas:
    def __init__(self, rng):
        self.rng, self.count, self.finished = rng, 0, []

    def name(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def named(self, schema):
        self.finished.append(schema["name"])
        return schema

    def record(self, depth):
        name, fields = self.name("space.R"), []
        for _ in range(self.rng.randint(3, 7) if depth == 0 else self.rng.randint(0, 3)):
            if self.rng.random() < 0.15:
                fields.append(self.with_default())
            else:
                schema = ["null", name] if self.rng.random() < 0.05 else self.any(depth + 1)
                fields.append({"name": self.name("f"), "type": schema})
        return self.named({"type": "record", "name": name, "fields": fields})

    def with_default(self):
        schema, default = copy.deepcopy(self.rng.choice(DEFAULTS))
        return {"name": self.name("f"), "type": schema, "default": default}

    def any(self, depth, may_be_union=True):
        rng = self.rng
        match rng.randrange(13 if depth < 3 else 7):
            case 0 | 1 | 2:
                return rng.choice(PLAIN)
            case 3:
                name = rng.choice(list(LOGICAL))
                return {"type": LOGICAL[name][0], "logicalType": name}
            case 4:
                precision = rng.choice([rng.randint(1, 38), rng.randint(1, 38), 76])
                holder = rng.choice([{"type": "bytes"}, {"type": "fixed", "name": self.name("space.D"), "size": 33}])
                return {**holder, "logicalType": "decimal", "precision": precision, "scale": rng.randint(0, precision)}
            case 5:
                default = rng.choice([{}, {"default": "A"}])
                return self.named({"type": "enum", "name": self.name("other.E"), "symbols": ["A", "B", "C"], **default})
            case 6:
                return self.named({"type": "fixed", "name": self.name("space.F"), "size": rng.randint(1, 5)})
            case 7:
                return {"type": "array", "items": self.any(depth + 1)}
            case 8:
                return {"type": "map", "values": self.any(depth + 1)}
            case 9 if self.finished:
                return rng.choice(self.finished)
            case 10 | 11 if may_be_union:
                return self.union(depth)
        return self.record(depth)

    def union(self, depth):
        # fastavro takes the first branch that a value promotes to, and Java and we take its own. So no two may promote.
        family = lambda own: {"int": "double", "long": "double", "float": "double", "bytes": "string"}.get(label(own), label(own))
        branches = []
        for _ in range(self.rng.randint(1, 3)):
            finished, branch = list(self.finished), self.any(depth + 1, False)
            if family(branch) in map(family, branches):
                self.finished = finished
            else:
                branches.append(branch)
        if self.rng.random() < 0.7:
            branches.insert(self.rng.randint(0, len(branches)), "null")
        return branches


def parts(schema):
    """Every type that is written in a schema."""
    yield schema
    if isinstance(schema, dict):
        schema = [schema[key] for key in ("items", "values") if key in schema] + [own["type"] for own in schema.get("fields", [])]
    for inner in schema if isinstance(schema, list) else []:
        yield from parts(inner)


def without_logical_types(schema):
    schema = copy.deepcopy(schema)
    for part in parts(schema):
        if isinstance(part, dict):
            part.pop("logicalType", None)
    return schema


def datum(root, rng):
    """A value of the types under the logical ones. A union's is a tuple that names its branch."""
    named = {label(own).rpartition(".")[2]: own for own in parts(root) if isinstance(own, dict) and "name" in own}
    text = lambda: "".join(rng.choices("aZ \"é\n😀", k=rng.choice([0, 1, 5, 70])))
    integer = lambda bits: rng.choice([0, -1, 64, -(2**bits), 2**bits - 1, rng.randrange(-(2**bits), 2**bits)])

    def value(schema, depth, space):
        schema = named.get(schema.rpartition(".")[2], schema) if isinstance(schema, str) else schema
        logical, count = isinstance(schema, dict) and schema.get("logicalType"), rng.randrange(3 if depth < 5 else 1)
        if logical in LOGICAL:
            return LOGICAL[logical][1](rng)
        if logical == "decimal":
            digits = rng.choice([0, -1, 128, -128, rng.getrandbits(128)]) % 10 ** min(schema["precision"], 38) * rng.choice([1, -1])
            digits *= 10 ** rng.randint(0, min(max(schema["precision"] - 38, 0), schema["scale"]))
            return digits.to_bytes(schema.get("size", (digits + (digits < 0)).bit_length() // 8 + 1), "big", signed=True)
        match kind(schema):
            case "union":
                branch = "null" if depth > 4 and "null" in schema else rng.choice(schema)
                own = named.get(label(branch).rpartition(".")[2])
                return (full_name(own, space) if own else label(branch), value(branch, depth + 1, space))
            case "record":
                space = full_name(schema, space).rpartition(".")[0]
                return {field["name"]: value(field["type"], depth + 1, space) for field in schema["fields"]}
            case "array":
                return [value(schema["items"], depth + 1, space) for _ in range(count)]
            case "map":
                return {f"k{at}": value(schema["values"], depth + 1, space) for at in range(count)}
            case "enum":
                return rng.choice(schema["symbols"])
            case "fixed":
                return rng.randbytes(schema["size"])
        single = struct.unpack("f", struct.pack("f", rng.uniform(-1e6, 1e6)))[0]
        values = {"null": None, "boolean": rng.random() < 0.5, "int": integer(31), "long": integer(63), "float": single}
        return {**values, "double": rng.uniform(-1e9, 1e9), "bytes": rng.randbytes(count), "string": text()}[kind(schema)]

    return value(root, 0, "")


def full_name(schema, enclosing):
    space = schema.get("namespace", enclosing)
    return schema["name"] if "." in schema["name"] or not space else f"{space}.{schema['name']}"


def edit(maker, old):
    """An edited copy, with the edit's name and the bump that it needs, where that is certain."""
    rng, new = maker.rng, copy.deepcopy(old)
    of_kind = lambda wanted: [own for own in parts(new) if kind(own) == wanted and not isinstance(own, str)]
    defines_nothing = lambda schema: not any(isinstance(own, dict) and "name" in own for own in parts(schema))
    while True:
        fields, enums, unions = rng.choice(of_kind("record"))["fields"], of_kind("enum"), of_kind("union")
        field = rng.choice([own for own in fields if defines_nothing(own["type"])] or [None])
        match rng.choice(["default", "required", "remove", "reorder", "rename", "promote", "symbol", "symbols", "branch", "branches", "wrap"]):
            case "default":
                fields.insert(rng.randint(0, len(fields)), maker.with_default())
                return new, ("add a field with a default", "minor")
            case "required":
                maker.finished = []
                fields.insert(rng.randint(0, len(fields)), {"name": "added", "type": maker.any(1)})
                return new, ("add a field", "major")
            case "remove" if field:
                fields.remove(field)
                return new, ("remove a field", "major")
            case "reorder" if field and field is not fields[-1]:
                fields.append(fields.pop(fields.index(field)))
                return new, ("move a field", "minor")
            case "rename" if field:
                field.update(aliases=[field["name"]], name="renamed")
                return new, ("rename a field", "major")
            case "promote" if field and field["type"] in ("int", "long", "float", "string") and "default" not in field:
                wider = {"int": ["long", "float", "double"], "long": ["float", "double"], "float": ["double"], "string": ["bytes"]}
                field["type"] = rng.choice(wider[field["type"]])
                return new, ("promote a field", "major")
            case "symbol" if enums:
                enum = rng.choice(enums)
                enum["symbols"].insert(rng.randint(0, 3), "NEW")
                return new, ("add a symbol", "minor" if "default" in enum else "major")
            case "symbols" if enums:
                rng.choice(enums)["symbols"].reverse()
                return new, ("reorder symbols", "minor")
            case "branch" if unions:
                rng.choice(unions).append({"type": "fixed", "name": "space.Added", "size": 1})
                return new, ("add a branch", "major")
            case "branches" if field and kind(field["type"]) == "union" and len(field["type"]) > 1 and "default" not in field:
                field["type"].reverse()
                return new, ("reorder branches", "minor")
            case "wrap" if field and kind(field["type"]) != "union":
                field["type"] = [field["type"], "null"]
                return new, ("allow null", "major")
