# Listed after ../sidecar, sends the app's OpenTelemetry data through scrubd.
# It needs a ConfigMap of yours, scrubd-otlp, which sets SCRUBD_OTLP_UPSTREAM.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [exporter.yaml]

patches:
  - path: relay.yaml
    target: { kind: Deployment, labelSelector: scrubd/sidecar=true }

# A patch would have to know the names of the app's containers.
replacements:
  - source: { kind: ConfigMap, name: scrubd-otlp-exporter, fieldPath: data.endpoint }
    targets:
      - select: { kind: Deployment, labelSelector: scrubd/sidecar=true }
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_EXPORTER_OTLP_ENDPOINT].value"]
        options: { create: true }
  - source: { kind: ConfigMap, name: scrubd-otlp-exporter, fieldPath: data.protocol }
    targets:
      - select: { kind: Deployment, labelSelector: scrubd/sidecar=true }
        fieldPaths: ["spec.template.spec.containers.*.env.[name=OTEL_EXPORTER_OTLP_PROTOCOL].value"]
        options: { create: true }
