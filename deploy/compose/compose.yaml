# Pictrait on one host's CPUs, with PostgreSQL and an S3 server. `make compose-keys` writes the secrets to .env.
name: pictrait

x-build: &build
  context: ../..
  additional_contexts:
    # The default is a folder that holds no wheels.
    wheels: ${WHEELS:-../image}

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["cache:/cache"]
  depends_on:
    postgres: {condition: service_healthy}
    bucket: {condition: service_completed_successfully}

x-database: &database
  PICTRAIT_DATABASE_URL: postgresql://pictrait:${DATABASE_PASSWORD:?run make compose-keys}@postgres:5432/pictrait

x-blobs: &blobs
  PICTRAIT_BLOBS_URL: s3://pictrait
  AWS_ENDPOINT: http://s3:8333
  AWS_ALLOW_HTTP: "true"
  AWS_REGION: us-east-1
  AWS_ACCESS_KEY_ID: services
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?run make compose-keys}

x-peers: &peers
  PICTRAIT_ADDRESSES__CONCEPTS: dns:///concepts:8051
  PICTRAIT_ADDRESSES__TRAINER: dns:///trainer:8052
  PICTRAIT_ADDRESSES__QUIZ: dns:///quiz:8053
  PICTRAIT_ADDRESSES__FACES: dns:///faces:8054

x-service-key: &service-key
  PICTRAIT_SERVICE_KEY: ${PICTRAIT_SERVICE_KEY:?run make compose-keys}

services:
  gateway:
    <<: *service
    build: {<<: *build, dockerfile: services/gateway/Dockerfile}
    ports: ["127.0.0.1:8000:8000"]
    env_file: [gateway.env, &own-settings {path: settings.env, required: false}]
    environment:
      <<: [*blobs, *peers]
      AWS_ACCESS_KEY_ID: gateway
      AWS_SECRET_ACCESS_KEY: ${S3_GATEWAY_SECRET:?run make compose-keys}
      PICTRAIT_ADVERTISED__CONCEPTS: 127.0.0.1:8051
      PICTRAIT_ADVERTISED__TRAINER: 127.0.0.1:8052
      PICTRAIT_ADVERTISED__QUIZ: 127.0.0.1:8053
      PICTRAIT_ADVERTISED__FACES: 127.0.0.1:8054
    # The cache holds compiled code that the other services run, so the one that faces the world gets its own.
    volumes: []

  concepts:
    <<: *service
    build: {<<: *build, dockerfile: services/concepts/Dockerfile}
    ports: ["127.0.0.1:8051:8051"]
    env_file: &settings [*own-settings]
    environment: *database

  trainer:
    <<: *service
    build: {<<: *build, dockerfile: services/trainer/Dockerfile}
    ports: ["127.0.0.1:8052:8052"]
    env_file: *settings
    environment:
      <<: [*database, *blobs, *peers, *service-key]

  quiz:
    <<: *service
    build: {<<: *build, dockerfile: services/quiz/Dockerfile}
    ports: ["127.0.0.1:8053:8053"]
    env_file: *settings
    environment:
      <<: [*database, *blobs, *service-key]
      PICTRAIT_ADMIN_KEY: ${PICTRAIT_ADMIN_KEY:?run make compose-keys}
    volumes: []

  faces:
    <<: *service
    build: {<<: *build, dockerfile: services/faces/Dockerfile}
    ports: ["127.0.0.1:8054:8054"]
    env_file: *settings
    environment:
      <<: [*database, *blobs]

  postgres:
    image: docker.io/library/postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: pictrait
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?run make compose-keys}
    # This port and the S3 server's are published for backups.
    ports: ["127.0.0.1:15432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pictrait]
      interval: 2s
      start_period: 2m

  s3:
    image: &seaweedfs docker.io/chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # SeaweedFS's other ports ask for no key, so they stay on the container's loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -s3.config=/etc/s3.json
    # One cannot stay there: the gRPC port that adds identities takes the S3 port's address. These make it demand a
    # client certificate, whose key no other container has.
    environment:
      WEED_GRPC_CA: /etc/s3-grpc.pem
      WEED_GRPC_S3_CERT: /etc/s3-grpc.pem
      WEED_GRPC_S3_KEY: /etc/s3-grpc.pem
    configs: [{source: s3-keys, target: /etc/s3.json}, {source: s3-certificate, target: /etc/s3-grpc.pem}]
    ports: ["127.0.0.1:18333:8333"]
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      start_period: 2m

  bucket:
    image: *seaweedfs
    network_mode: service:s3
    depends_on:
      s3: {condition: service_healthy}
    entrypoint: [sh, -c]
    # Without -fsync, a file can be acknowledged before it is on disk.
    command:
      - |
        weed shell -master=127.0.0.1:9333 <<END
        fs.configure -locationPrefix=/buckets/pictrait/ -fsync -volumeGrowthCount=1 -apply
        fs.mkdir /buckets/pictrait
        END

configs:
  s3-keys:
    content: |
      {"identities": [
        {"name": "services", "credentials": [{"accessKey": "services", "secretKey": "${S3_SECRET}"}],
         "actions": ["Read:pictrait", "Write:pictrait", "List:pictrait"]},
        {"name": "gateway", "credentials": [{"accessKey": "gateway", "secretKey": "${S3_GATEWAY_SECRET}"}],
         "actions": ["Read:pictrait/public/*"]}
      ]}
  s3-certificate:
    content: ${S3_CERTIFICATE:?run make compose-keys}

networks:
  # A fixed range, so that the gateway knows the host's address in it. If the range is taken, set NETWORK in .env.
  default:
    ipam:
      config: [{subnet: "${NETWORK:-10.213.80}.0/24", gateway: "${NETWORK:-10.213.80}.1"}]

volumes:
  cache:
  postgres:
  s3:
