apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: scrubd
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: scrubd }
  # With no egress rule, nothing goes out. scrubd dials no one unless it is given an upstream.
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: grpc }]
      from:
        - podSelector:
            matchLabels: { scrubd/client: "true" }
        - namespaceSelector:
            matchLabels: { scrubd/clients: "true" }
          podSelector:
            matchLabels: { scrubd/client: "true" }
    - ports: [{ port: scrubd-http }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
