"""Exchanges Avro and Protobuf between build-examples/formats and Confluent's serializers, across a schema change.

The example has version 1.1 of each contract. Python writes and reads with 1.0, which lacks a field, and with 1.2, which
has a further one.
"""

import base64
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory  # type: ignore[import-untyped]

CONTRACTS = Path(__file__).parent.parent / "build-examples/formats/contracts"
AT = datetime(2030, 1, 1, 0, 0, 0, 123000, timezone.utc)
BY_TOPIC = {"subject.name.strategy.type": "TOPIC"}
Fields = dict[str, Any]


@dataclass
class Format:
    """One version of one contract in Python, with payloads as dictionaries."""

    topic: str
    serializer: Any
    deserializer: Any
    message_class: Any = None

    def write(self, fields: Fields) -> bytes:
        payload = json_format.ParseDict(fields, self.message_class()) if self.message_class else fields
        return bytes(self.serializer(payload, SerializationContext(self.topic, MessageField.VALUE)))

    def read(self, body: bytes) -> Fields:
        payload = self.deserializer(body, SerializationContext(self.topic, MessageField.VALUE))
        return dict(json_format.MessageToDict(payload) if self.message_class else payload)


def avro(client: SchemaRegistryClient, minor: int) -> Format:
    schema = json.loads((CONTRACTS / "shop.stock-counted.v1.avsc").read_text())
    del schema["x-event"]
    if minor == 0:
        schema["fields"].pop()
    else:
        schema["fields"][3]["type"]["symbols"].insert(1, "USED")
        schema["fields"].insert(0, {"name": "shelf", "type": "string", "default": "none"})
    text = json.dumps(schema)
    return Format("stock", AvroSerializer(client, text, conf=BY_TOPIC), AvroDeserializer(client, text, conf=BY_TOPIC))


def protobuf(client: SchemaRegistryClient, minor: int) -> Format:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(shutil.copytree(CONTRACTS, folder, dirs_exist_ok=True)) / "shop.order-placed.v1.proto"
        text, note = file.read_text(), "string note = 5;"
        # A message before it gives the event another index.
        later = text.replace(note, f"{note} Coupon coupon = 6;").replace("message Line", "message Coupon { string code = 1; } message Line")
        file.write_text(later if minor else text.replace(note, ""))
        image = subprocess.check_output(["buf", "build", "--as-file-descriptor-set", "--output", "-"], cwd=folder)
    pool = descriptor_pool.DescriptorPool()
    for own in descriptor_pb2.FileDescriptorSet.FromString(image).file:
        pool.AddSerializedFile(own.SerializeToString())
    order = message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.OrderPlaced"))
    return Format("orders", ProtobufSerializer(order, client, BY_TOPIC), ProtobufDeserializer(order, BY_TOPIC, client), order)


def row(topic: str, body: bytes) -> str:
    """A record as Confluent's serializers send it, without a header."""
    encoded = {"base64": base64.b64encode(body).decode()}
    absent = dict.fromkeys(["routing_key", "key", "delivery"])
    return json.dumps({"format": 1, "destination": topic, "headers": [], "body": encoded, **absent}) + "\n"


def body_of(line: Fields) -> bytes:
    return base64.b64decode(line["sent"]["body"]["base64"])


def expect(actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"expected {expected!r}\nbut got  {actual!r}")


def exchange(url: str) -> None:
    environment = {**os.environ, "CONTRACTS_REGISTRY_URL": url}
    subprocess.run(["contracts", "registry", "push"], cwd=CONTRACTS.parent, env=environment, check=True)
    client = SchemaRegistryClient({"url": url})
    old_order, new_order, old_count, new_count = (of(client, minor) for of in (protobuf, avro) for minor in (0, 2))

    order = {"orderId": "o-1", "total": {"amountMinor": "1250", "currency": "EUR"}, "lines": [{"sku": "pen", "quantity": 2}]}
    placed = {**order, "placedAt": "2030-01-01T00:00:00.123Z"}
    count = {"sku": "pen", "count": -3, "at": AT, "state": "NEW"}
    from_python: list[tuple[Format, Fields, str]] = [
        (old_order, placed, 'o-1: 1250 EUR for pen at 2030-01-01T00:00:00.123Z, ""'),
        (new_order, {**placed, "note": "é", "coupon": {"code": "X"}}, 'o-1: 1250 EUR for pen at 2030-01-01T00:00:00.123Z, "é"'),
        (old_count, count, "pen: -3 NEW at 2030-01-01T00:00:00.123Z, None"),
        (new_count, {**count, "state": "USED", "note": "é", "shelf": "B2"}, 'pen: -3 USED at 2030-01-01T00:00:00.123Z, Some("é")'),
    ]
    rows = "".join(row(own.topic, own.write(fields)) for own, fields, _ in from_python)
    output = subprocess.check_output(["formats-example"], input=rows, env=environment, encoding="utf-8")
    sent_order, sent_count, *relayed = map(json.loads, output.splitlines())

    expect(old_order.read(body_of(sent_order)), order)
    expect(new_order.read(body_of(sent_order)), {**order, "note": "from Rust"})
    expect(old_count.read(body_of(sent_count)), count)
    expect(new_count.read(body_of(sent_count)), {**count, "note": "from Rust", "shelf": "none"})
    for (own, fields, summary), line in zip(from_python, relayed, strict=True):
        expect(line["read"], summary)
        # The relay has kept even what the example's version does not know.
        expect(own.read(body_of(line)), fields)
    print("Confluent's serializers read 4 records from Rust, and wrote 4 that Rust read and relayed whole")


with subprocess.Popen(["test-registry"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as registry:
    assert registry.stdout
    exchange(registry.stdout.readline().strip())
