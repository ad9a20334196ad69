# What the app's exporter is told. Kustomize reads this, and leaves it out of its output.
apiVersion: v1
kind: ConfigMap
metadata:
  name: scrubd-otlp-exporter
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  endpoint: http://127.0.0.1:50080
  protocol: http/protobuf
