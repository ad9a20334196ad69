apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        scrubd/metrics: "true"
    spec:
      initContainers:
        - name: scrubd
          image: scrubd:0.1.0
          # A native sidecar: it starts before the app and stops after it.
          restartPolicy: Always
          args: [serve]
          # Variables, not flags, because a patch can change one by name.
          env:
            - { name: SCRUBD_GRPC, value: "127.0.0.1:50051" }
            # Probes dial the pod's IP. No text to sanitize passes through this port.
            # The app shares the pod's ports, and OpenTelemetry's Prometheus exporter takes the default, 9464.
            - { name: SCRUBD_HTTP, value: "0.0.0.0:19464" }
            - { name: SCRUBD_POLICY, value: /etc/scrubd/policy.yaml }
            - { name: SCRUBD_WORKERS, value: "1" }
            # SIGTERM comes once the app has exited, so there is little left to wait for.
            - { name: SCRUBD_SHUTDOWN_GRACE_SECONDS, value: "2" }
          ports:
            - { name: scrubd-http, containerPort: 19464 }
          # Only this probe holds the app back.
          startupProbe:
            httpGet: { path: /readyz, port: scrubd-http }
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: scrubd-http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: scrubd-http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: "1", memory: 640Mi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 1000
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          # The reason that a policy was refused shows in `kubectl describe pod`.
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - { name: scrubd-policy, mountPath: /etc/scrubd, readOnly: true }
      volumes:
        - name: scrubd-policy
          configMap: { name: scrubd-sidecar-policy }
