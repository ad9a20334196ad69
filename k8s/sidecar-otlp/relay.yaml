apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      initContainers:
        - name: scrubd
          env:
            - { name: SCRUBD_API, value: "127.0.0.1:50080" }
          envFrom:
            - configMapRef: { name: scrubd-otlp }
