# Moves both models to Triton on an NVIDIA GPU, and lets faces train on it.
# Triton's image needs compute capability 7.5 (a T4) or later, and a driver for CUDA 13 (580 or later).
x-gpu: &gpu
  resources:
    reservations:
      devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

x-uses-triton: &uses-triton
  environment:
    PICTRAIT_TRITON_ADDRESS: dns:///triton:8001
  depends_on:
    triton: {condition: service_healthy}

services:
  concepts: *uses-triton

  faces:
    <<: *uses-triton
    deploy: *gpu

  models:
    extends: {file: compose.yaml, service: faces}
    command: [pictrait, triton, repository, /data/models, --gpu, --engine-cache=/data/tensorrt]
    restart: "no"
    volumes: ["models:/data"]
    ports: !reset []
    environment: !reset {}
    depends_on: !reset {}
    healthcheck: {disable: true}

  triton:
    image: nvcr.io/nvidia/tritonserver:25.10-py3
    # For traces to reach Triton, add the --trace-config flags that the Helm chart gives it.
    command: [tritonserver, --model-repository=/data/models, --grpc-max-connection-age=120000]
    restart: unless-stopped
    user: "10001:10001"
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # TensorRT would otherwise round an fp32 model's products to TF32, which is as coarse as fp16.
    environment: {HOME: /tmp, NVIDIA_TF32_OVERRIDE: "0"}
    volumes: ["models:/data", /tmp]
    deploy: *gpu
    depends_on:
      models: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8000/v2/health/ready"]
      interval: 10s
      start_period: 30m

volumes:
  models:
