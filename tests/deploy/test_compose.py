import json
import re
from ipaddress import ip_address, ip_network
from pathlib import Path

import grpc
import pytest
from obstore.exceptions import PermissionDeniedError

from pictrait.runtime.services import USUAL_PORTS
from tests.deploy.programs import COMPOSE, ROOT, SERVICE_PORTS, background, run, wait_for
from tests.deploy.variables import check_variables
from tests.infra.servers import free_ports, open_s3
from tests.server import refused

OVERRIDES = ["gpu", "replicas", "monitoring"]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    (folder / "deploy/compose").mkdir(parents=True)
    make_keys(folder)
    return folder / "deploy/compose/.env"


def make_keys(checkout):
    run("make", "--file", ROOT / "deploy/deploy.mk", "compose-keys", cwd=checkout)


def compose(keys, *overrides, status=0):
    files = [f"--file={COMPOSE / '.'.join(['compose', *name, 'yaml'])}" for name in [[], *zip(overrides)]]
    return run("docker-compose", f"--env-file={keys}", *files, "config", "--format=json", status=status)


def project(keys, *overrides):
    return json.loads(compose(keys, *overrides).stdout)


@pytest.mark.parametrize("overrides", [[], *zip(OVERRIDES), OVERRIDES], ids="+".join)
def test_each_combination_is_valid_and_publishes_ports_on_loopback_alone(keys, overrides):
    services = project(keys, *overrides)["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert len({port["published"] for port in ports}) == len(ports)
    for name in SERVICE_PORTS:
        check_variables(name, services[name]["environment"])
        assert services[name]["read_only"]
    for volume in (volume for service in services.values() for volume in service.get("volumes", [])):
        assert volume["type"] != "bind" or (COMPOSE / volume["source"]).is_file()


def test_the_gateway_looks_for_each_service_on_the_port_that_it_takes(keys):
    assert USUAL_PORTS.items() <= SERVICE_PORTS.items()
    environment = project(keys)["services"]["gateway"]["environment"]
    for name in SERVICE_PORTS.keys() - {"gateway"}:
        assert environment[f"PICTRAIT_ADDRESSES__{name.upper()}"] == f"dns:///{name}:{SERVICE_PORTS[name]}"


def test_with_a_gpu_both_models_run_in_triton(keys):
    services = project(keys, "gpu", "replicas")["services"]
    users = {name for name, service in services.items() if "PICTRAIT_TRITON_ADDRESS" in service.get("environment", {})}
    assert users == {"concepts", "faces"}


def test_no_secret_has_a_default(keys, tmp_path):
    lines = keys.read_text().splitlines()
    assert keys.stat().st_mode & 0o077 == 0
    for missing in lines:
        (tmp_path / "env").write_text("\n".join(line for line in lines if line != missing))
        assert "make compose-keys" in compose(tmp_path / "env", "monitoring", status=1).stderr


def test_making_keys_again_adds_only_the_missing_ones(tmp_path):
    file = tmp_path / "deploy/compose/.env"
    file.parent.mkdir(parents=True)
    file.write_text("DATABASE_PASSWORD=kept")
    make_keys(tmp_path)
    assert project(file)["services"]["postgres"]["environment"]["POSTGRES_PASSWORD"] == "kept"


@pytest.mark.parametrize("setting", ["", "NETWORK=10.9.8"])
def test_the_gateway_trusts_the_hosts_address_on_the_bridge_and_no_other(keys, tmp_path, setting):
    (tmp_path / "env").write_text(keys.read_text() + setting)
    found = project(tmp_path / "env")
    (network,) = found["networks"]["default"]["ipam"]["config"]
    assert found["services"]["gateway"]["environment"]["PICTRAIT_TRUSTED_PROXIES"] == network["gateway"]
    assert ip_address(network["gateway"]) in ip_network(network["subnet"])
    assert network["subnet"].startswith(setting.removeprefix("NETWORK="))


@pytest.fixture(scope="module")
def s3_ports():
    parts = [f"{part}.port{grpc}" for part in ("master", "volume", "filer", "s3") for grpc in ("", ".grpc")]
    return dict(zip(parts, free_ports(len(parts)), strict=True))


@pytest.fixture(scope="module")
def composed_s3(keys, s3_ports, tmp_path_factory):
    """The S3 server with Compose's own flags, keys and bucket script, moved to loopback. Yields its variables."""
    found = project(keys)
    s3, folder = found["services"]["s3"], tmp_path_factory.mktemp("s3")
    for config in s3["configs"]:
        (folder / Path(config["target"]).name).write_text(found["configs"][config["source"]]["content"])
    variables = {name: value.replace("/etc", str(folder)) for name, value in s3.get("environment", {}).items()}
    moved = {"dir": folder, "s3.config": folder / "s3.json", "s3.ip.bind": "127.0.0.1", **s3_ports}
    flags = [*s3["command"], *(f"-{name}={value}" for name, value in moved.items())]
    endpoint = f"http://127.0.0.1:{s3_ports['s3.port']}"

    with background(folder, "weed", *flags, env=variables):
        wait_for(f"{endpoint}/healthz")
        (script,) = found["services"]["bucket"]["command"]
        master = f"{s3_ports['master.port']}.{s3_ports['master.port.grpc']}"
        assert re.search(r'"fsync": +true', run("sh", "-c", script.replace("9333", master), timeout=60).stdout)
        yield {name: found["services"][name]["environment"] | {"AWS_ENDPOINT": endpoint} for name in SERVICE_PORTS}


def test_the_gateways_key_reads_published_pictures_and_nothing_else(composed_s3):
    quiz, gateway = open_s3(composed_s3["quiz"]), open_s3(composed_s3["gateway"])
    assert quiz.list().collect() == []
    for path in ("public/a", "trainer/files/b"):
        quiz.put(path, b"picture")
    assert gateway.get("public/a").bytes() == b"picture"
    with pytest.raises(FileNotFoundError):
        gateway.get("public/none")
    for call in (lambda: gateway.get("trainer/files/b"), lambda: gateway.put("public/a", b"other")):
        with pytest.raises(PermissionDeniedError):
            call()


def list_policies(channel):
    """A call of the API that also adds identities, and asks for no key."""
    with channel:
        channel.unary_unary("/messaging_pb.SeaweedS3IamCache/ListPolicies")(b"", timeout=30)


def test_the_s3_servers_identity_api_answers_only_the_holder_of_its_certificate(keys, composed_s3, s3_ports):
    address = f"127.0.0.1:{s3_ports['s3.port.grpc']}"
    pem = project(keys)["configs"]["s3-certificate"]["content"].encode()
    options = [("grpc.ssl_target_name_override", "s3")]
    list_policies(grpc.secure_channel(address, grpc.ssl_channel_credentials(pem, pem, pem), options))
    with refused("UNAVAILABLE"):
        list_policies(grpc.insecure_channel(address))
    with refused("UNAVAILABLE"):
        list_policies(grpc.secure_channel(address, grpc.ssl_channel_credentials(pem), options))
