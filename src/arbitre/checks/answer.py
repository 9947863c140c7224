"""An assistant's answer, held against the question and the tools' results and nothing else."""

from collections.abc import Iterable

from arbitre.brief import Brief
from arbitre.checks import check_stated
from arbitre.errors import ArbitreError
from arbitre.values import to_json
from arbitre.verdict import Finding, Verdict


def check_answer(text: str, *, question: str, language: str, results: Iterable[object]) -> Verdict:
    """`results` are those of the calls whose status is `ok`, in order, as returned or as a trace holds them.

    A figure that only follows from them is refused: the model's own arithmetic is not to be trusted.
    """
    facts = {"question": question, "results": [to_json(result) for result in results]}
    try:
        return check_stated(text, Brief(facts=facts, language=language, severity={"format": "off"}))
    except ArbitreError as error:
        # Too long to be checked. That is no fault of the user's, and no reason to let it pass.
        return Verdict((Finding("length", "error", str(error)),))
