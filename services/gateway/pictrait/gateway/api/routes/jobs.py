"""Jobs, whichever service runs them."""

from pictrait.api.jobs.v1 import jobs_pb2
from pictrait.gateway.api.jobs import OnJob, Wait, Watch
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import HOUR, MINUTES, api_of
from pictrait.runtime.services import JOB_HELPERS

jobs = api_of("trainer", jobs_pb2.DESCRIPTOR)

ROUTES = (
    OnJob("GET", "/v1/jobs/{id}", jobs("GetJob")),
    Wait("GET", "/v1/jobs/{id}:wait", jobs("WatchJob", MINUTES)),
    Watch("GET", "/v1/jobs/{id}:watch", jobs("WatchJob", HOUR)),
    OnJob("POST", "/v1/jobs/{id}:cancel", jobs("CancelJob")),
    *(Route("GET", f"/v1/{host}/jobs", api_of(host, jobs_pb2.DESCRIPTOR)("ListJobs")) for host in JOB_HELPERS),
)
