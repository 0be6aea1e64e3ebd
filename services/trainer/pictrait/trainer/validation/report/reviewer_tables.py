"""The rows of the report page's tables of validity, questions and differential item functioning."""

from pictrait.api.quiz.v1 import report_pb2 as pb


def reviewer_tables(report: pb.Report) -> dict[str, object]:
    """By the names that the templates use."""
    analyzed = [question for question in report.questions.items if question.HasField("statistics")]
    return {
        "below_accuracy": below_accuracy(report),
        "convergence": _convergence(report.discriminant),
        "analyzed": analyzed,
        "functioning": [(question, test) for question in analyzed for test in question.statistics.functioning],
    }


def below_accuracy(report: pb.Report) -> list[str]:
    """The traits whose marginal reliability is under r squared, which no true one is if errors are independent."""
    marginal = {row.trait: row.marginal for row in report.reliability if row.HasField("marginal")}
    return [one.trait for one in report.forms[0].traits if marginal.get(one.trait, 1) < one.r**2]


def _convergence(matrix: pb.Discriminant) -> list[tuple[pb.DiscriminantRow, pb.Correlation, str, pb.Correlation]]:
    """Each score's row, its r with its own trait, the other trait that it follows most closely, and its r with that."""
    found = []
    for row in matrix.rows:
        others = dict(zip((one.trait for one in matrix.rows), row.score_with_traits, strict=False))
        own = others.pop(row.trait, None)
        if own and others and row.HasField("own_trait_p_value"):
            found.append((row, own, *max(others.items(), key=lambda pair: abs(pair[1].r))))
    return found
