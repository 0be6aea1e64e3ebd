"""Every HTTP call."""

from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes import concepts, experiments, exports, faces, jobs, keys, quiz, rating_tasks, trainer

ROUTES: tuple[Route, ...] = tuple(
    route
    for api in (quiz, trainer, exports, experiments, jobs, concepts, faces, rating_tasks, keys)
    for route in api.ROUTES
)
