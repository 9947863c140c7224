import pytest

from tests.checks.cases import cases, judge

SAME = cases(
    "fr",
    """
    nimbus.example/audit => Voir https://www.Nimbus.example/audit/.
    RH@mecaval.example => Écrivez à rh@mecaval.example.
    02 61 91 40 12 => Au 02.61.91.40.12, au 0261914012 ou au +33 (0)2 61 91 40 12.
    tel: 261914012 => Au 02 61 91 40 12.
    code HIVER20 => Avec le code « HIVER20 ».
    ISO27001 => Norme ISO 27001.
    norme EN 1090 => Norme NF EN 1090.
    DPE : C => DPE classé C.
    vente aux entreprises => Du B2B, moins de CO2.
    """,
) + cases(
    "en",
    """
    +44 20 7946 0188 => Call (020) 7946 0188.
    (207) 555-0146 => Call +1 207-555-0146.
    Helio A 22, IP68 => The A22 chip is IP68.
    @ternkettles => Follow @TernKettles.
    tea => BUY NOW AND USE YOUR CUP.
    """,
)
WRONG = cases(
    "fr",
    """
    nimbus.example/audit => Voir [[nimbus.example/audits]].
    nimbus.example/audit => Voir [[nimbus.fr/audit]].
    rh@mecaval.example => Écrivez à [[rh@mecaval.com]].
    02 61 91 40 12 => Au [[02 61 91 40 21]].
    02 61 91 40 12 => Au [[+33 3 61 91 40 12]].
    promo d'hiver, code HIVER20 => Avec le code [[HIVER]].
    code BIENVENUE => Avec le code [[BIENVENU]].
    ISO 27001, 9001 clients => Norme [[ISO 9001]].
    DPE : C => [[DPE : B]].
    T3 à vendre => Un [[T4]].
    boulangerie => Au [[06 39 98 15 47]].
    """,
) + cases("en", "IP67 => Rated [[IP68]].\nEPC rating C => An [[EPC rating of B]].\n@tern => Follow [[@terns]].")


@pytest.mark.parametrize(("facts", "text", "language"), SAME)
def test_a_reference_passes_however_it_is_written(facts, text, language):
    assert judge(facts, text, language)[0].findings == ()


@pytest.mark.parametrize(("facts", "text", "language"), WRONG)
def test_a_mutated_or_invented_reference_is_an_error(facts, text, language):
    assert judge(facts, text, language)[1] == {("reference", "error")}


def test_the_site_of_the_briefs_page_is_a_warning():
    assert judge("nimbus.example/audit", "See [[nimbus.example]].", "en")[1] == {("reference", "warning")}
