"""A sensitive tool: each call waits for a person.

arbitre ask "Enrol Ada Lovelace on the Docker course" --tools enrol.py --model script:enrol-script.yaml
"""

import json
from pathlib import Path
from typing import Annotated

from pydantic import Field

import arbitre

REGISTER = Path("outputs/enrolments.jsonl")


@arbitre.tool(sensitive=True)
def enrol(
    learner: Annotated[str, Field(min_length=1, max_length=100)],
    course: Annotated[str, Field(pattern=r"^[A-Z]{2,3}-[0-9]{3}$")],
) -> dict[str, str]:
    """Enrol a learner on a course.

    Args:
        learner: The learner's full name.
        course: The course's code, as find_course gives it.
    """
    enrolment = {"learner": learner, "course": course}
    REGISTER.parent.mkdir(exist_ok=True)
    with REGISTER.open("a", encoding="utf-8") as register:
        register.write(json.dumps(enrolment, ensure_ascii=False) + "\n")
    return enrolment
