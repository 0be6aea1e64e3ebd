"""Every HTTP call."""

from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes import concepts, experiments, faces, jobs, keys, quiz, rating_tasks, trainer

ROUTES: tuple[Route, ...] = tuple(
    route for api in (quiz, trainer, experiments, jobs, concepts, faces, rating_tasks, keys) for route in api.ROUTES
)
