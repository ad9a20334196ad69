apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: scrubd
spec:
  groups:
    - name: scrubd
      rules:
        - alert: ScrubdDown
          expr: up{job="scrubd"} == 0
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: "scrubd in {{ $labels.namespace }}/{{ $labels.pod }} does not answer."
            description: Read the container's log. A policy that does not load stops start-up, and the log says why.

        - alert: ScrubdRestarting
          expr: changes(process_start_time_seconds{job="scrubd"}[30m]) >= 2
          labels: { severity: warning }
          annotations:
            summary: "scrubd in {{ $labels.namespace }}/{{ $labels.pod }} keeps restarting."
            description: Each restart breaks its open streams. If it was OOMKilled, raise the memory limit.

        # Bad input is the caller's fault, and does not count.
        - alert: ScrubdCallsFailing
          expr: |
            sum by (namespace, pod) (rate(scrubd_requests_total{job="scrubd", code=~"UNAVAILABLE|INTERNAL|DEADLINE_EXCEEDED"}[5m]))
              / sum by (namespace, pod) (rate(scrubd_requests_total{job="scrubd"}[5m])) > 0.01
          for: 10m
          labels: { severity: critical }
          annotations:
            summary: "scrubd in {{ $labels.namespace }}/{{ $labels.pod }} fails {{ $value | humanizePercentage }} of calls."
            description: Those callers get no text. Look for overload or lost workers on the dashboard.

        - alert: ScrubdSlow
          expr: |
            histogram_quantile(0.99,
              sum by (namespace, pod, le) (rate(scrubd_request_duration_seconds_bucket{job="scrubd"}[5m]))) > 0.25
          for: 15m
          labels: { severity: warning }
          annotations:
            summary: "One call in 100 to {{ $labels.namespace }}/{{ $labels.pod }} takes over 250 ms."
            description: Check for CPU throttling, and for calls that wait for the admission budget.

        - alert: ScrubdGrpcThreadBusy
          expr: rate(scrubd_grpc_thread_busy_seconds_total{job="scrubd"}[5m]) > 0.85
          for: 15m
          labels: { severity: warning }
          annotations:
            summary: "The gRPC thread in {{ $labels.namespace }}/{{ $labels.pod }} is nearly full."
            description: Add replicas, or send batches. More workers will not help.

        - alert: ScrubdWorkersBusy
          expr: rate(scrubd_pool_busy_seconds_total{job="scrubd"}[5m]) / scrubd_pool_workers{job="scrubd"} > 0.85
          for: 15m
          labels: { severity: warning }
          annotations:
            summary: "The workers in {{ $labels.namespace }}/{{ $labels.pod }} are nearly full."
            description: Add replicas, or raise SCRUBD_WORKERS together with the CPU limit.

        - alert: ScrubdBudgetFull
          expr: avg_over_time(scrubd_admission_waiting_calls{job="scrubd"}[5m]) > 1
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: "Calls to {{ $labels.namespace }}/{{ $labels.pod }} wait for the admission budget."
            description: Add replicas, or raise SCRUBD_MAX_BUFFERED_BYTES together with the memory limit.

        - alert: ScrubdUpstreamFailing
          expr: |
            sum by (namespace, pod, upstream) (rate(scrubd_upstream_requests_total{job="scrubd", outcome=~"unreachable|retryable"}[5m]))
              / sum by (namespace, pod, upstream) (rate(scrubd_upstream_requests_total{job="scrubd"}[5m])) > 0.05
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: "Upstream {{ $labels.upstream }} of {{ $labels.namespace }}/{{ $labels.pod }} fails {{ $value | humanizePercentage }} of requests."
            description: scrubd keeps nothing, so what callers stop retrying is lost. Check the upstream, its certificate and the network policy.

        - alert: ScrubdTelemetryLost
          expr: |
            sum by (namespace, pod) (
              increase(scrubd_requests_total{job="scrubd", method=~"Export.*", code=~"INVALID_ARGUMENT|RESOURCE_EXHAUSTED|UNIMPLEMENTED|INTERNAL"}[10m])
                or increase(scrubd_upstream_requests_total{job="scrubd", upstream="otlp", outcome="rejected"}[10m])) > 0
          labels: { severity: warning }
          annotations:
            summary: "Telemetry from {{ $labels.namespace }}/{{ $labels.pod }} was refused, and will not be sent again."
            description: The exporter's log says why. Look for batches over SCRUBD_MAX_MESSAGE_BYTES, and for credentials that the upstream refuses.

        - alert: ScrubdConnectionsRefused
          expr: increase(scrubd_refused_connections_total{job="scrubd"}[10m]) > 0
          labels: { severity: warning }
          annotations:
            summary: "scrubd in {{ $labels.namespace }}/{{ $labels.pod }} is at its connection limit."
            description: Look for a caller that makes a client for each call, or raise SCRUBD_MAX_CONNECTIONS.

        - alert: ScrubdWorkerLost
          expr: increase(scrubd_worker_failures_total{job="scrubd"}[15m]) > 0
          labels: { severity: warning }
          annotations:
            summary: "A worker in {{ $labels.namespace }}/{{ $labels.pod }} was replaced after a {{ $labels.reason }}."
            description: Its calls were retried or refused. This should never happen, so keep the log.

        - alert: ScrubdPolicyStale
          expr: scrubd_policy_last_reload_successful{job="scrubd"} == 0
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: "scrubd in {{ $labels.namespace }}/{{ $labels.pod }} cannot load its changed policy."
            description: New rules and rotated known values are not being hidden, and a restart will fail. The log says why.

        - alert: ScrubdCertificateExpiring
          expr: scrubd_tls_certificate_expiry_timestamp_seconds{job="scrubd"} - time() < 7 * 86400
          for: 1h
          labels: { severity: warning }
          annotations:
            summary: "The certificate of {{ $labels.namespace }}/{{ $labels.pod }} expires within 7 days."
            description: Renew the Secret. If it was renewed, the log says why the new files were refused.
