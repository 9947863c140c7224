import subprocess
import sys


def test_checking_a_text_loads_neither_adk_nor_pydantic():
    program = (
        "import sys, arbitre; arbitre.check('89 € HT par mois', arbitre.Brief(facts='89 € HT par mois'));"
        "print([name for name in ('google.adk', 'openai', 'pydantic') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
