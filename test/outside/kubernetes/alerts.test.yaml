# For `promtool test rules`. In each case the pod "bad" fires one alert, and the pod "good" none.
rule_files: [rules.yaml]
evaluation_interval: 1m

tests:
  - name: ScrubdDown; a pod that is down for a minute does not count
    interval: 1m
    input_series:
      - { series: 'up{job="scrubd", pod="bad"}', values: 1 0x30 }
      - { series: 'up{job="scrubd", pod="good"}', values: 1x18 0x12 }
    promql_expr_test:
      - expr: &firing count by (alertname, pod) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdDown", pod="bad"}', value: 1 }]

  - name: ScrubdRestarting; one restart does not count
    interval: 1m
    input_series:
      - { series: 'process_start_time_seconds{job="scrubd", pod="bad"}', values: 1x5 2x5 3x20 }
      - { series: 'process_start_time_seconds{job="scrubd", pod="good"}', values: 1x5 2x25 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdRestarting", pod="bad"}', value: 1 }]

  - name: ScrubdCallsFailing; bad input does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_requests_total{job="scrubd", pod="bad", code="OK"}', values: 0+95x30 }
      - { series: 'scrubd_requests_total{job="scrubd", pod="bad", code="UNAVAILABLE"}', values: 0+5x30 }
      - { series: 'scrubd_requests_total{job="scrubd", pod="good", code="INVALID_ARGUMENT"}', values: 0+999x30 }
      - { series: 'scrubd_requests_total{job="scrubd", pod="good", code="UNAVAILABLE"}', values: 0+1x30 }
      - { series: 'scrubd_requests_total{job="scrubd", pod="idle", code="UNAVAILABLE"}', values: 0x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdCallsFailing", pod="bad"}', value: 1 }]

  - name: ScrubdSlow; one slow call in 1,000 does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_request_duration_seconds_bucket{job="scrubd", pod="bad", le="0.25"}', values: 0+900x30 }
      - { series: 'scrubd_request_duration_seconds_bucket{job="scrubd", pod="bad", le="1"}', values: 0+1000x30 }
      - { series: 'scrubd_request_duration_seconds_bucket{job="scrubd", pod="bad", le="+Inf"}', values: 0+1000x30 }
      - { series: 'scrubd_request_duration_seconds_bucket{job="scrubd", pod="good", le="0.25"}', values: 0+999x30 }
      - { series: 'scrubd_request_duration_seconds_bucket{job="scrubd", pod="good", le="1"}', values: 0+1000x30 }
      - { series: 'scrubd_request_duration_seconds_bucket{job="scrubd", pod="good", le="+Inf"}', values: 0+1000x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples: [{ labels: '{alertname="ScrubdSlow", pod="bad"}', value: 1 }]

  - name: ScrubdGrpcThreadBusy; half use does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_grpc_thread_busy_seconds_total{job="scrubd", pod="bad"}', values: 0+57x30 }
      - { series: 'scrubd_grpc_thread_busy_seconds_total{job="scrubd", pod="good"}', values: 0+30x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples: [{ labels: '{alertname="ScrubdGrpcThreadBusy", pod="bad"}', value: 1 }]

  - name: ScrubdWorkersBusy; the same work on two workers does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_pool_busy_seconds_total{job="scrubd", pod="bad"}', values: 0+57x30 }
      - { series: 'scrubd_pool_busy_seconds_total{job="scrubd", pod="good"}', values: 0+57x30 }
      - { series: 'scrubd_pool_workers{job="scrubd", pod="bad"}', values: 1x30 }
      - { series: 'scrubd_pool_workers{job="scrubd", pod="good"}', values: 2x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples: [{ labels: '{alertname="ScrubdWorkersBusy", pod="bad"}', value: 1 }]

  - name: ScrubdBudgetFull; one burst does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_admission_waiting_calls{job="scrubd", pod="bad"}', values: 8x30 }
      - { series: 'scrubd_admission_waiting_calls{job="scrubd", pod="good"}', values: 0x17 400 0x12 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdBudgetFull", pod="bad"}', value: 1 }]

  - name: ScrubdUpstreamFailing; callers that leave do not count
    interval: 1m
    input_series:
      - {
          series: 'scrubd_upstream_requests_total{job="scrubd", pod="bad", upstream="otlp", outcome="accepted"}',
          values: 0+90x30,
        }
      - {
          series: 'scrubd_upstream_requests_total{job="scrubd", pod="bad", upstream="otlp", outcome="unreachable"}',
          values: 0+10x30,
        }
      - {
          series: 'scrubd_upstream_requests_total{job="scrubd", pod="good", upstream="otlp", outcome="cancelled"}',
          values: 0+99x30,
        }
      - {
          series: 'scrubd_upstream_requests_total{job="scrubd", pod="good", upstream="otlp", outcome="retryable"}',
          values: 0+1x30,
        }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdUpstreamFailing", pod="bad"}', value: 1 }]

  - name: ScrubdTelemetryLost, by either side; what is sent again, and other calls, do not count
    interval: 1m
    input_series:
      - {
          series: 'scrubd_requests_total{job="scrubd", pod="bad", method="ExportLogs", code="RESOURCE_EXHAUSTED"}',
          values: 0x17 1x12,
        }
      - {
          series: 'scrubd_requests_total{job="scrubd", pod="worse", method="ExportLogs", code="RESOURCE_EXHAUSTED"}',
          values: 0x30,
        }
      - {
          series: 'scrubd_upstream_requests_total{job="scrubd", pod="worse", upstream="otlp", outcome="rejected"}',
          values: 0x17 1x12,
        }
      - {
          series: 'scrubd_requests_total{job="scrubd", pod="good", method="ExportLogs", code="UNAVAILABLE"}',
          values: 0x17 1x12,
        }
      - {
          series: 'scrubd_requests_total{job="scrubd", pod="good", method="Sanitize", code="INVALID_ARGUMENT"}',
          values: 0x17 1x12,
        }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="ScrubdTelemetryLost", pod="bad"}', value: 1 }
          - { labels: '{alertname="ScrubdTelemetryLost", pod="worse"}', value: 1 }

  - name: ScrubdConnectionsRefused; old refusals do not count
    interval: 1m
    input_series:
      - { series: 'scrubd_refused_connections_total{job="scrubd", pod="bad"}', values: 0x17 3x12 }
      - { series: 'scrubd_refused_connections_total{job="scrubd", pod="good"}', values: 0 3x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdConnectionsRefused", pod="bad"}', value: 1 }]

  - name: ScrubdWorkerLost; an old loss does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_worker_failures_total{job="scrubd", pod="bad", reason="crash"}', values: 0x17 1x12 }
      - { series: 'scrubd_worker_failures_total{job="scrubd", pod="good", reason="crash"}', values: 0 1x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdWorkerLost", pod="bad"}', value: 1 }]

  - name: ScrubdPolicyStale; a mended policy does not count
    interval: 1m
    input_series:
      - { series: 'scrubd_policy_last_reload_successful{job="scrubd", pod="bad"}', values: 1 0x30 }
      - { series: 'scrubd_policy_last_reload_successful{job="scrubd", pod="good"}', values: 0x15 1x15 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ScrubdPolicyStale", pod="bad"}', value: 1 }]

  - name: ScrubdCertificateExpiring; 30 days to go do not count
    interval: 1m
    input_series:
      - { series: 'scrubd_tls_certificate_expiry_timestamp_seconds{job="scrubd", pod="bad"}', values: 86400x80 }
      - { series: 'scrubd_tls_certificate_expiry_timestamp_seconds{job="scrubd", pod="good"}', values: 2592000x80 }
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples: [{ labels: '{alertname="ScrubdCertificateExpiring", pod="bad"}', value: 1 }]
