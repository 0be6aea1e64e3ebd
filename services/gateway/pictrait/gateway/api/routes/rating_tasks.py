"""Collecting ratings of faces."""

from pictrait.api.trainer.v1 import rating_tasks_pb2
from pictrait.gateway.api.downloads import Export
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import MINUTES, api_of

tasks = api_of("trainer", rating_tasks_pb2.DESCRIPTOR)


class RatingsFile(Export):
    file_name = "{quiz}-ratings.csv"


ROUTES = (
    Route("POST", "/v1/ratingTasks/{quiz}", tasks("CreateRatingTask")),
    Route("GET", "/v1/ratingTasks/{quiz}/agreement", tasks("GetRaterAgreement")),
    RatingsFile("GET", "/v1/ratingTasks/{quiz}/ratings", tasks("ExportRatings", MINUTES)),
)
