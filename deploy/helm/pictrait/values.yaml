images:
  # Required: where the images of `make images` were pushed.
  registry: ""
  # The default is the chart's appVersion.
  tag: ""
  pullSecrets: []

# Required: a Secret with the keys admin-key, service-key and database-url.
secret: ""

blobs:
  # Required: s3://bucket/prefix.
  url: ""
  region: us-east-1
  # For a store other than Amazon's.
  endpoint: ""
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Without one, give the service accounts a role.
  secret: ""
  # The same for the gateway, which only reads public/. The default is `secret`. On Amazon's S3 let it list the bucket
  # too, or a missing picture is reported as forbidden.
  gatewaySecret: ""

models:
  # A claim with folders of weights, mounted read-only at /weights. Name the folders in `env` to work offline, as in
  # PICTRAIT_CLASSIFIER: /weights/resnet-50, and likewise PICTRAIT_BACKBONE and PICTRAIT_DETECTOR.
  weightsClaim: ""
  # A ReadWriteMany claim. With one, a model is downloaded, converted and compiled once, not by each new pod.
  # Pods that share it should have one kind of GPU.
  cacheClaim: ""

tls:
  # A Secret with tls.crt, tls.key and ca.crt, valid for *.NAMESPACE.svc. It turns on TLS for every gRPC service but Triton.
  secret: ""

# Variables for all of Pictrait's containers, such as PICTRAIT_LOG_LEVEL or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}

ingress:
  # The gateway's host name. Without one there is no Ingress.
  host: ""
  className: ""
  tlsSecret: ""
  # Added to the chart's own, which lift ingress-nginx's limits on a request's size and time.
  annotations: {}
  # Required with a host: the networks that the controller calls from. Only they may name a respondent's address.
  trustedProxies: []
  grpc:
    # Publishes the gRPC APIs on port 443 of quiz.DOMAIN, trainer.DOMAIN and so on, for commands and other teams.
    domain: ""
    tlsSecret: ""
    # The chart tells ingress-nginx and Traefik that these backends speak gRPC. Tell another controller here.
    annotations: {}
    serviceAnnotations: {}

networkPolicy:
  enabled: true
  # Peers, as in a NetworkPolicy's `from`, that may call the gRPC APIs. With ingress.grpc, list the controller.
  grpcFrom: []
  # Peers that may read the metrics.
  metricsFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

monitoring:
  # A PodMonitor and a PrometheusRule, which need the Prometheus Operator, and the dashboard for Grafana's sidecar.
  enabled: false
  # The labels by which your Prometheus selects them.
  labels: {}

# A service autoscales when `max` is above `min`. Each also takes env, nodeSelector, tolerations and
# serviceAccountAnnotations.
gateway:
  replicas: {min: 2, max: 10, cpuPercent: 70}
  resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 1Gi}}
quiz:
  replicas: {min: 2, max: 10, cpuPercent: 70}
  resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 2Gi}}
# These three start a thread for each core of their CPU limit.
concepts:
  replicas: {min: 1, max: 8, cpuPercent: 70}
  resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 4, memory: 6Gi}}
trainer:
  replicas: {min: 1, max: 4, cpuPercent: 70}
  resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 4, memory: 8Gi}}
# To train on a GPU, add nvidia.com/gpu to its limits.
faces:
  replicas: {min: 1, max: 4, cpuPercent: 70}
  resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 4, memory: 8Gi}}

triton:
  # Without it, concepts and faces run their models themselves.
  enabled: false
  # It needs a GPU of compute capability 7.5 (a T4) or later, and an NVIDIA driver for CUDA 13 (580 or later).
  image: nvcr.io/nvidia/tritonserver:25.10-py3
  # The GPUs for each pod. With 0, the models are set up for the CPU.
  gpus: 1
  # The target is the mean time that a request waits in a pod's queue: 50m is 50 ms. Scaling needs monitoring.enabled,
  # and prometheus-adapter with the values in deploy/helm/prometheus-adapter.yaml. Until then it stays at `min`.
  replicas: {min: 1, max: 4, queueSeconds: 50m}
  resources: {requests: {cpu: 2, memory: 4Gi}, limits: {memory: 16Gi}}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
