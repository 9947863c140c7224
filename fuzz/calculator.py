"""Any text gives a finite value that reads back as itself, or a typed error; and quickly.

pip install atheris && python fuzz/calculator.py -max_total_time=120 -timeout=2
"""

import sys

import atheris

with atheris.instrument_imports(include=["arbitre.tools"]):
    from arbitre.tools.calculator import calculate
    from arbitre.tools.expression import CalculationError

# Random bytes would seldom get past the first token, so most inputs are made of the grammar's own pieces.
PIECES = [*"0123456789 .,;()+-*/%^e²×÷−x\u202f", "**", "//", "000", "mean(", "round(", "sum(", "1e299", "9" * 50]


def one_input(data):
    is_raw = data[:1] < b"\x40"
    text = data[1:].decode(errors="replace") if is_raw else "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
    try:
        value = calculate(text)
    except CalculationError as error:
        error.say("fr")  # Raises if a message is missing.
    else:
        assert calculate(f"{value:f}") == value


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
