"""Notes that each read alone, for a text that has no headings: a list, or the line under a search result."""

from collections.abc import Collection, Sequence

from arbitre import languages
from arbitre.workshop.builtin.labels import says
from arbitre.workshop.builtin.notes import BULLET, STOPS, Note, is_item_of, leans


def standing_alone(notes: Sequence[Note], unfit: Collection[Note], language: str) -> list[Note]:
    """Return the fit notes without bullets, each after its headings and with the sentences that lean on it."""
    headings = {note.needs for note in notes if note.needs and is_item_of(note, note.needs)}
    needed = {note.needs for note in notes}
    made: dict[Note, Note] = {}
    left_out = set(unfit)
    for note in notes:
        if note in left_out or note.needs in left_out:
            left_out.add(note)
            continue
        above = made.get(note.needs) if note.needs and not note.needs.name else None
        text = _unbulleted(note.text)
        if above and note.needs in headings:
            if not says("plain_heading", above.text):
                text = languages.say(language, "builtin.line", label=above.text.rstrip(" :\u00a0"), value=text)
            above = above.needs
        elif above and leans(text):
            above.text += f" {text}"
            made[note] = above
            continue
        is_heading = note in headings or (note.is_heading and note not in needed)
        made[note] = Note(
            text, above, name=note.name, is_heading=is_heading, value=note.value, is_record=note.is_record
        )
    return [note for note in dict.fromkeys(made.values()) if not note.is_heading]


def with_stop(text: str) -> str:
    return text if text.endswith(STOPS) else f"{text}."


def _unbulleted(text: str) -> str:
    text = text.lstrip()
    return text[bullet.end() :] if (bullet := BULLET.match(text)) else text
