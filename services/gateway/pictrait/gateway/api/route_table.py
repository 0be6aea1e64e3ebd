"""Every HTTP call."""

from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes import concepts, experiments, faces, jobs, keys, quiz, trainer

ROUTES: tuple[Route, ...] = tuple(
    route for api in (quiz, trainer, experiments, jobs, concepts, faces, keys) for route in api.ROUTES
)
