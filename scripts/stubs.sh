#!/usr/bin/env bash
# Generates the gRPC stubs under the folder given (src, or an empty folder to compare with it).
set -euo pipefail
out=$1
mkdir -p "$out/pictrait/api"
# The descriptor set keeps the comments, which the stubs drop and the gateway's OpenAPI document shows.
python -m grpc_tools.protoc -Iproto --python_out="$out" --grpc_python_out="$out" \
  --descriptor_set_out="$out/pictrait/api/descriptors.binpb" --include_source_info \
  --mypy_out=quiet:"$out" --mypy_grpc_out=quiet:"$out" $(find proto -name '*.proto' | sort)
find "$out/pictrait/api" -type d ! -name __pycache__ -exec touch {}/__init__.py \;

# The generator makes each stub refuse any runtime older than itself, but other teams install the client beside their
# own grpcio and protobuf. The real floors are in pyproject.toml, and tests/install/test_client.py makes calls on them.
find "$out/pictrait/api" -name '*_pb2.py' -exec sed -i.guarded \
  -e '/^from google.protobuf import runtime_version/d' \
  -e '/^_runtime_version.ValidateProtobufRuntimeVersion/,/^)/d' {} +
find "$out/pictrait/api" -name '*_pb2_grpc.py' -exec sed -i.guarded -e '/^GRPC_GENERATED_VERSION/,/^    )/d' {} +
find "$out/pictrait/api" -name '*.guarded' -delete
