"""Any file is a brief that survives being saved, or an ArbitreError.

pip install atheris && python fuzz/brief.py -max_total_time=180
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arbitre"]):
    from arbitre import ArbitreError
    from arbitre.brief import Brief, saved
    from arbitre.brief.loader import parse_keys
    from arbitre.files.text import decode
    from arbitre.serialize import dumps

EXAMPLES = Path(__file__).parents[1] / "examples"
# Random bytes would seldom get past the syntax, so they are spliced into a valid file.
SEEDS = [
    *((".yaml", path.read_bytes()) for path in sorted(EXAMPLES.glob("*/brief.yaml"))),
    (".yaml", b"facts: &a {x: [1, *b]}\nfields: {t: {words: [1,2]}}\nrubric: {a: b}\nseverity: {claim: off}"),
    (".json", b'{"facts": {"a": [1.5, true]}, "words": [1, 2], "pass_mark": 3, "fields": {"t": {}}, "voice": 1}'),
    (".toml", b'words = [1, 2]\nversion = 1\nmust_avoid = ["a"]\n[facts]\na = 2027-01-01\nb = 1e3'),
    (".md", b"---\nwords: 1-2\n---\nfacts"),
]


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    suffix, seed = source.PickValueInList(SEEDS)
    at, cut = source.ConsumeIntInRange(0, len(seed)), source.ConsumeIntInRange(0, 40)
    content = seed[:at] + source.ConsumeBytes(len(data)) + seed[at + cut :]
    try:
        brief = Brief(**parse_keys(decode(content, name="brief"), name=f"brief{suffix}"))
    except ArbitreError:
        return
    dumps(saved(brief)).encode()
    assert Brief(**saved(brief)) == brief


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
