"""pictrait job"""

from typing import Annotated

import typer

from pictrait.api.jobs.v1 import jobs_pb2 as pb
from pictrait.api.jobs.v1.jobs_pb2_grpc import JobsServiceStub
from pictrait.cli.deployment import calling, reach
from pictrait.cli.job_progress import follow
from pictrait.cli.options import Json, Server
from pictrait.cli.output import local_time, show_list, show_result
from pictrait.runtime.errors import NotFoundError
from pictrait.runtime.services import JOB_HELPERS

app = typer.Typer()

JobId = Annotated[str, typer.Argument(metavar="JOB", help="The job's id, from `job list`.")]


@app.command("list")
def list_jobs(as_json: Json = False, server: Server = None) -> None:
    """List each service's latest 100 jobs."""
    with reach(server, *JOB_HELPERS) as deployment:
        pages = [deployment.connect(each).stub(JobsServiceStub).ListJobs(pb.ListJobsRequest()) for each in JOB_HELPERS]
    jobs = sorted((job for page in pages for job in page.jobs), key=lambda job: -job.create_time.ToMicroseconds())
    show_list(
        jobs,
        as_json,
        ("job", "kind", "started", "state", ""),
        lambda job: [(job.id, job.kind, local_time(job.create_time), job.state, job.error or job.activity)],
    )


@app.command()
def watch(job_id: JobId, as_json: Json = False, server: Server = None) -> None:
    """Follow a job until it ends. One whose service had stopped goes on. Ctrl-C here does not cancel it."""
    service = _service_of(job_id)
    with reach(server, service, *JOB_HELPERS[service]) as deployment:
        job = follow(deployment.connect(service), job_id)
    result = "".join(f"\n{name}: {value}" for name, value in sorted(job.result.items()) if value)
    show_result(job, as_json, f"{job.id}: {job.state}.{result}")


@app.command()
def cancel(job_id: JobId, as_json: Json = False, server: Server = None) -> None:
    """Stop a job."""
    service = _service_of(job_id)
    with calling(server, JobsServiceStub, service) as jobs:
        job = jobs.CancelJob(pb.CancelJobRequest(id=job_id))
    show_result(job, as_json, f"{job.id}: {job.state}.")


def _service_of(job_id: str) -> str:
    service = job_id.partition("-")[0]
    if service not in JOB_HELPERS:
        raise NotFoundError(f'There is no job "{job_id}". See `pictrait job list`.')
    return service
