"""`arbitre doctor --exam`: the price, then each mistake as it is made, then the score."""

from arbitre.cli import terminal
from arbitre.cli.output.write import spent
from arbitre.cli.terminal import Exit
from arbitre.languages.messages import figure, message
from arbitre.models.registry import Models
from arbitre.workshop import exam
from arbitre.workshop.api import Workshop


async def examine(models: Models, *, as_json: bool) -> Exit:
    async with models:
        workshop, name = Workshop(models, purpose="proofread"), models.choice("critic").name
        least, most = exam.price(models)
        low, high = (figure(usage.input_tokens + usage.output_tokens) for usage in (least, most))
        tokens = message("command.range", low=low, high=high)
        price = (
            message("command.no_price")
            if least.cost is None or most.cost is None
            else message("command.price", low=least.cost, high=most.cost)
        )
        terminal.note(message("command.exam", name=name, calls=most.calls, tokens=tokens, price=price))
        answers = []
        async for answer in exam.sit(workshop):
            answers.append(answer)
            (terminal.note if as_json else terminal.out)(_line(answer))
    score = exam.score(answers)
    if as_json:
        terminal.out_json({"model": name, **vars(score), "answers": answers})
    else:
        terminal.out(_summary(score))
    return Exit.OK if score.passed else Exit.REFUSED


def _line(answer: exam.Answer) -> str:
    case = answer.case
    words = answer.failure or case.fault or " … ".join(answer.quotes)
    outcome = message(f"command.outcomes.{answer.outcome}")
    return f"{outcome:<16} {case.language}  {case.kind:<14} {words}".rstrip()


def _summary(score: exam.Score) -> str:
    lines = [
        message(
            "command.score",
            faults=score.faults,
            found=score.found,
            missed=score.missed,
            faithful=score.faithful,
            wrongly_refused=score.wrongly_refused,
        ),
        *[message("command.unusable", unusable=score.unusable)] * bool(score.unusable),
        spent(score.usage),
        message("command.passed") if score.passed else message("command.failed"),
    ]
    return "\n".join(lines)
