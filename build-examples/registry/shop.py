"""The shop: it places one order, and prints its shipment. It uses only Confluent's client.

Usage: shop.py SCHEMAS ORDER [--header], where SCHEMAS is a folder that `contracts registry pull` wrote, and ORDER is JSON.
Set KAFKA_URL and CONTRACTS_REGISTRY_URL. With --header, the schema id goes in a header.
"""

import json
import os
import sys
from pathlib import Path

from confluent_kafka import Consumer, KafkaException, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

schemas, order = Path(sys.argv[1]), json.loads(sys.argv[2])
registry = SchemaRegistryClient({"url": os.environ["CONTRACTS_REGISTRY_URL"]})
kafka = {"bootstrap.servers": os.environ["KAFKA_URL"]}

# Only `contracts registry push` registers, so that every version passes its gate.
settings = {"auto.register.schemas": False}
if "--header" in sys.argv:
    settings["schema.id.serializer"] = header_schema_id_serializer
serialize = JSONSerializer((schemas / "shop.order-placed.v1.json").read_text(), registry, conf=settings)
# It holds each shipment to its own copy of the schema, which may be older than the writer's.
deserialize = JSONDeserializer((schemas / "shop.order-shipped.v1.json").read_text(), schema_registry_client=registry)

headers = []
value = serialize(order, SerializationContext("orders", MessageField.VALUE, headers))
producer = Producer(kafka)
producer.produce("orders", value, key=order["orderId"], headers=headers)
producer.flush()

consumer = Consumer({**kafka, "group.id": "shop", "auto.offset.reset": "earliest", "enable.auto.commit": False})
consumer.subscribe(["shipments"])
record = consumer.poll(60)
if record is None or record.error():
    raise KafkaException(record.error() if record else "no shipment came")
print(json.dumps(deserialize(record.value(), SerializationContext("shipments", MessageField.VALUE, record.headers()))))
consumer.commit(record, asynchronous=False)
consumer.close()
