"""The concepts by which a researcher can browse a study's pictures."""

from pictrait.api.trainer.v1 import pictures_pb2 as pb
from pictrait.trainer.methods.preparation.concepts import find_concepts
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.studies.pictures.concept_labels import plain_name
from pictrait.trainer.studies.storage.pictures import BY_FOLDER
from pictrait.trainer.studies.workbench import Workbench


def list_concepts(bench: Workbench, request: pb.ListConceptsRequest) -> pb.ListConceptsResponse:
    study = bench.studies.summary(request.study)
    by_folder = study.grouping == BY_FOLDER
    among = _usable(bench, study.name) if request.usable and study.images and not by_folder else None
    groups, token = bench.pictures.concepts(study, request, among)
    for group in groups:
        group.label = group.name if by_folder else plain_name(group.name)
    return pb.ListConceptsResponse(concepts=groups, next_page_token=token)


def _usable(bench: Workbench, study: str) -> list[str]:
    """The ids of the concepts that a build could make a question of."""
    stored = bench.studies.load(study)
    pool = bench.analyses.pool([image.sha256 for image in stored.images], stored.model).pool
    excluded = [position for position, image in enumerate(stored.images) if image.excluded]
    # For a quiz of one question, no time goes into finding clusters.
    return [concept.id for concept in find_concepts(pool, 1, BuildSettings().options, None, excluded)]
