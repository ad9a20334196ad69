"""Prints each field of a signal's request as JSON: its path of names, its number, its type, and whether it repeats."""

import json
import sys
from importlib import import_module

from google.protobuf.descriptor_pb2 import FieldDescriptorProto


def fields_of(message, path, around):
    for field in message.fields:
        inner = field.message_type
        type_name = inner.name if inner else FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        yield [[*path, field.name], field.json_name, field.number, type_name, field.is_repeated]
        if inner and inner not in around:
            yield from fields_of(inner, [*path, field.name], [*around, inner])


name = sys.argv[1]
service = import_module(f"opentelemetry.proto.collector.{name}.v1.{name}_service_pb2")
print(json.dumps(list(fields_of(getattr(service, f"Export{name.title()}ServiceRequest").DESCRIPTOR, [], []))))
