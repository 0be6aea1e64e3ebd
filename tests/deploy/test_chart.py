import json
import re
from functools import cache
from pathlib import Path

import pytest
import yaml

from tests.deploy.kubernetes import running_api_server
from tests.deploy.programs import CHART, ROOT, SERVICE_PORTS, VERSION, run
from tests.deploy.variables import check_variables
from tests.infra.servers import free_ports
from tests.infra.triton import TritonServer

VALUES = Path(__file__).with_name("values")
CASES = ["least", "everything", "offline"]
PORTS = {**SERVICE_PORTS, "triton": 8001}


def values(case):
    return [f"--values={VALUES / name}.yaml" for name in ("least", case)]


@cache
def rendered(case):
    text = run("helm", "template", "my", CHART, "--namespace=space", *values(case)).stdout
    return list(filter(None, yaml.safe_load_all(text)))


def by_component(case, kind):
    return {each["metadata"]["name"].removeprefix("my-"): each for each in rendered(case) if each["kind"] == kind}


def pod(case, component):
    return by_component(case, "Deployment")[component]["spec"]["template"]["spec"]


def variables(container):
    return {each["name"]: each.get("value") for each in container["env"]}


def stand_in_definition(kind):
    """The Prometheus Operator's kinds, without its schemas."""
    plural, schema = f"{kind.lower()}s", {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_api_server(tmp_path_factory.mktemp("kubernetes")) as cluster:
        for kind in ("PodMonitor", "PrometheusRule"):
            run("kubectl", "create", "--filename=-", input=json.dumps(stand_in_definition(kind)), env=cluster)
        run("kubectl", "wait", "--for=condition=Established", "crd", "--all", env=cluster)
        run("kubectl", "create", "namespace", "space", env=cluster)
        run("kubectl", "label", "namespace", "space", "pod-security.kubernetes.io/warn=restricted", env=cluster)
        yield cluster


@pytest.mark.parametrize("case", CASES)
def test_the_api_server_takes_every_object_under_the_restricted_pod_standard(cluster, case):
    flags = ["--dry-run=server", "--validate=strict", "--warnings-as-errors", "--filename=-"]
    manifests = yaml.safe_dump_all(rendered(case))
    run("kubectl", "apply", *flags, input=manifests, env=cluster)
    as_root = manifests.replace("runAsNonRoot: true", "runAsNonRoot: false")
    assert "PodSecurity" in run("kubectl", "apply", *flags, input=as_root, env=cluster, status=1).stderr


def test_a_release_installs_and_upgrades_from_each_set_of_values_to_the_next(cluster):
    for case in CASES:
        # The migration would never finish, as no pod runs.
        run("helm", "upgrade", "--install", "--no-hooks", "--namespace=space", "a", CHART, *values(case), env=cluster)
    found = run("kubectl", "get", "deployments", "--namespace=space", "--output=name", env=cluster).stdout
    assert {name.rpartition("-")[2] for name in found.split()} == {*SERVICE_PORTS, "triton"}


@pytest.mark.parametrize("case", CASES)
def test_every_variable_is_one_that_its_service_reads(case):
    for service in SERVICE_PORTS:
        check_variables(service, variables(pod(case, service)["containers"][0]))


@pytest.mark.parametrize("case", CASES[:2])
def test_every_address_is_a_headless_service_whose_policy_admits_the_caller(case):
    calls = [
        (caller, name.removeprefix("PICTRAIT_ADDRESSES__").lower(), address)
        for caller in SERVICE_PORTS
        for name, address in variables(pod(case, caller)["containers"][0]).items()
        if name.startswith(("PICTRAIT_ADDRESSES__", "PICTRAIT_TRITON_ADDRESS"))
    ]
    assert {callee for caller, callee, _ in calls if caller == "gateway"} == set(SERVICE_PORTS) - {"gateway"}
    for caller, callee, address in calls:
        callee = callee if callee in SERVICE_PORTS else "triton"
        service = by_component(case, "Service")[callee]["spec"]
        assert (address, service["clusterIP"]) == (f"dns:///my-{callee}.space.svc:{PORTS[callee]}", "None")
        assert {"name": "api", "containerPort": PORTS[callee]} in pod(case, callee)["containers"][0]["ports"]
        labels = by_component(case, "Deployment")[caller]["spec"]["template"]["metadata"]["labels"]
        rule = by_component(case, "NetworkPolicy")[callee]["spec"]["ingress"][0]
        assert {"podSelector": {"matchLabels": labels}} in rule["from"]


def test_each_advertised_host_leads_to_the_ready_pods_of_its_service():
    advertised = variables(pod("everything", "gateway")["containers"][0])
    reached = set()
    for rule in by_component("everything", "Ingress")["grpc"]["spec"]["rules"]:
        backend = rule["http"]["paths"][0]["backend"]["service"]["name"]
        service = by_component("everything", "Service")[backend.removeprefix("my-")]["spec"]
        component = service["selector"]["app.kubernetes.io/component"]
        assert advertised[f"PICTRAIT_ADVERTISED__{component.upper()}"] == f"{rule['host']}:443"
        assert "publishNotReadyAddresses" not in service
        reached.add(component)
    assert reached == SERVICE_PORTS.keys() - {"gateway"}


def test_only_concepts_and_faces_may_call_triton():
    peers = by_component("everything", "NetworkPolicy")["triton"]["spec"]["ingress"][0]["from"]
    assert [peer["podSelector"]["matchLabels"]["app.kubernetes.io/component"] for peer in peers] == [
        "concepts",
        "faces",
    ]


def test_the_gateway_holds_no_secret_but_its_own_key_to_the_pictures():
    (gateway,) = pod("everything", "gateway")["containers"]
    assert gateway["envFrom"] == [{"secretRef": {"name": "s3-public"}}]
    assert not any("valueFrom" in each for each in gateway["env"])


def test_a_large_number_stays_whole_and_a_services_own_value_wins():
    found = [variables(pod("everything", name)["containers"][0]) for name in ("trainer", "quiz")]
    assert [each["PICTRAIT_MAX_IMAGE_BYTES"] for each in found] == ["20000000", "1000000"]


def test_replicas_are_either_fixed_or_autoscaled():
    scalers, deployments = by_component("offline", "HorizontalPodAutoscaler"), by_component("offline", "Deployment")
    fixed = {name: each["spec"]["replicas"] for name, each in deployments.items() if "replicas" in each["spec"]}
    assert fixed == {"concepts": 2, "triton": 1}
    assert set(scalers) == set(deployments) - set(fixed)


def test_tritons_models_come_from_the_folders_that_the_services_name():
    (models,) = pod("offline", "triton")["initContainers"]
    folders = {"PICTRAIT_CLASSIFIER": "/weights/resnet-50", "PICTRAIT_BACKBONE": "/weights/siglip2"}
    assert variables(models) == {"HF_HUB_OFFLINE": "1", **folders}
    assert {"name": "weights", "mountPath": "/weights"} in models["volumeMounts"]
    assert "--gpu" not in models["command"]
    assert "--gpu" in pod("everything", "triton")["initContainers"][0]["command"]


def test_triton_starts_with_the_charts_flags(tmp_path):
    _, _, *flags = pod("everything", "triton")["containers"][0]["args"]
    (tmp_path / "models").mkdir()
    local = [flag.replace("collector.monitoring.svc:4318", f"127.0.0.1:{free_ports(1)[0]}") for flag in flags]
    with TritonServer(tmp_path / "models", *local):
        (log,) = tmp_path.glob("*.log")
        assert "Started GRPCInferenceService" in log.read_text()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("secret=", "admin-key"),
        ("images.registry=", "make images"),
        ("blobs.url=", "s3://bucket"),
        ("ingress.host=example.org", "ingress.trustedProxies"),
        ("ingress.grpc.domain=example.org,networkPolicy.enabled=false", "ingress.host"),
        ("ingress.grpc.domain=example.org", "networkPolicy.grpcFrom"),
        ("quiz.replica=3", "replica"),
        ("quiz.replicas.min=11", "above its max of 10"),
        ("faces.replicas.min=0", "at least 1"),
        ("quiz.replicas.max=many", "integer"),
    ],
)
def test_missing_misspelled_or_conflicting_values_are_refused(change, words):
    assert words in run("helm", "template", CHART, *values("least"), "--set", change, status=1).stderr


def test_the_chart_names_this_releases_images():
    assert pod("least", "quiz")["containers"][0]["image"] == f"registry.example.org/team/pictrait-quiz:{VERSION}"


def test_the_manuals_values_give_the_names_that_it_promises():
    page = (ROOT / "docs/deploying.md").read_text()
    first, public = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    private = run("helm", "template", "pictrait", CHART, "--values=-", input=first).stdout
    assert "registry.example.org/team/pictrait-quiz:1" in private
    assert "name: pictrait-gateway" in private
    assert (
        "quiz.grpc.example.org" in run("helm", "template", "pictrait", CHART, "--values=-", input=first + public).stdout
    )
