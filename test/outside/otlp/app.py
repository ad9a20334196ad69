"""Reports one log, one span and one count, configured by the environment. Its arguments are a token and a password."""

import os
import sys
from importlib import import_module

from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.trace import StatusCode

token, password = sys.argv[1:]
package = "opentelemetry.exporter.otlp.proto." + os.environ["OTEL_EXPORTER_OTLP_PROTOCOL"].split("/")[0]

logs = LoggerProvider()
logs.add_log_record_processor(SimpleLogRecordProcessor(import_module(package + "._log_exporter").OTLPLogExporter()))
traces = TracerProvider()
traces.add_span_processor(SimpleSpanProcessor(import_module(package + ".trace_exporter").OTLPSpanExporter()))
metrics = MeterProvider([PeriodicExportingMetricReader(import_module(package + ".metric_exporter").OTLPMetricExporter())])

attributes = {"db.password": password, "db.user": "bob"}
with traces.get_tracer("shop").start_as_current_span(f"GET {token}", attributes=attributes) as span:
    logs.get_logger("shop").emit(body=f"café {token}", attributes=attributes)
    metrics.get_meter("shop").create_counter("orders").add(3, attributes)
    span.add_event(f"saw {token}", attributes)
    span.set_status(StatusCode.ERROR, f"bad {token}")
for provider in (logs, traces, metrics):
    provider.shutdown()
