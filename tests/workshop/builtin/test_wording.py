"""One kind of fact, one sentence."""

import pytest

from arbitre import Brief
from arbitre.workshop.builtin import compose


def written(facts, language, **keys):
    return compose(Brief(facts=facts, language=language, **keys)).text


@pytest.mark.parametrize(
    ("note", "sentence"),
    [
        ("Prix : 19 € HT/utilisateur/mois", "Le prix est de 19 € HT par utilisateur et par mois."),
        ("Charges : 140 €/mois", "Les charges sont de 140 € par mois."),
        ("Abonnement illimité : 69 €/mois", "L'abonnement illimité coûte 69 € par mois."),
        ("engagt 12 mois", "L'engagement est de 12 mois."),
        ("Prise de poste : 01/04/2027", "La prise de poste est prévue le 1er avril 2027."),
        ("support lun-ven 9h-18h", "Le support est joignable du lundi au vendredi de 9h à 18h."),
        ("Télétravail : non", "Il n'y a pas de télétravail."),
        ("animaux acceptés", "Les animaux sont acceptés."),
        ("casque + antivol fournis", "Le casque et l'antivol sont fournis."),
        (
            "résa gite.example ou 02 61 91 40 12",
            "Pour réserver, rendez-vous sur gite.example ou appelez le 02 61 91 40 12.",
        ),
        ("Privatisation : 300 €", "La privatisation coûte 300 €."),
        ("Zorgue : 12 €", "Côté zorgue, comptez 12 €."),
    ],
)
def test_a_french_note_becomes_a_sentence(note, sentence):
    assert written(note, "fr") == sentence


@pytest.mark.parametrize(
    ("note", "sentence"),
    [
        ("Price: £79 inc VAT", "The price is £79 including VAT."),
        ("Delivery: £3.95, 2-4 working days", "Delivery costs £3.95 and takes 2 to 4 working days."),
        ("min term 6 mths", "The minimum term is 6 months."),
        ("closing date: 2027-04-20", "The closing date is 20 April 2027."),
        ("Open Mon-Sat 8.30am-6pm", "We are open from Monday to Saturday, from 8.30am to 6pm."),
        ("adults £44, under 16s £28", "Adults pay £44 and under 16s pay £28."),
        ("Promo: TRAIL10 = 10% off", "The code TRAIL10 gives 10% off."),
        ("goods insured up to £25k", "Goods are insured up to £25k."),
        ("Call-outs: within 24 hrs", "Call-outs are within 24 hours."),
        ("book -> kiln.example/a-b", "To book, visit kiln.example/a-b."),
        ("Spout: gooseneck", "The spout is gooseneck."),
    ],
)
def test_an_english_note_becomes_a_sentence(note, sentence):
    assert written(note, "en") == sentence


@pytest.mark.parametrize(
    ("note", "words"),
    [("Accès : ss rdv", "sans rendez-vous"), ("Parking : ss vidéosurveillance", "sous vidéosurveillance")],
)
def test_an_abbreviation_with_two_meanings_is_read_from_what_follows(note, words):
    assert words in written(note, "fr")


def test_a_price_stays_with_the_thing_it_follows():
    assert written("Livraison : 48 h, 4,90 €", "fr") == "La livraison prend 48 heures, pour 4,90 €."


def test_a_qualifier_of_several_prices_stays_in_their_sentence():
    text = written("desk £180, locker £9, mailbox £20, day pass £25 (all ex VAT)", "en")
    assert text == (
        "The desk costs £180, the locker costs £9, the mailbox costs £20"
        " and the day pass costs £25 (all excluding VAT)."
    )


def test_a_participle_agrees_with_the_subject():
    text = written("table Solène\n- fabriqué en France", "fr", task="Fiche produit, livraison")
    assert text == "Découvrez la table Solène. Elle est fabriquée en France."


def test_a_key_gives_its_unit_to_the_value():
    facts = {"weight_kg": 1.5, "dimensions_cm": {"width": 30}, "price": {"amount": 9.5, "currency": "GBP"}}
    assert written(facts, "en") == "The product weighs 1.5 kg and the width is 30 cm. The price is £9.50."


def test_a_row_with_english_headers_is_written_in_french():
    row = {"id": "17", "name": "Sac Nomade", "price": "59 €", "weight_g": "450", "colour": "noir"}
    assert (
        written(row, "fr") == "Découvrez le sac Nomade. Le prix est de 59 €. Le sac pèse 450 g et est proposé en noir."
    )


def test_a_header_gets_back_its_accents_and_its_qualifiers():
    row = {"Prix TTC (€)": "129.9", "duree_jours": "2", "animaux_acceptes": "non"}
    text = written(row, "fr")
    assert text == "Le prix est de 129,90 € TTC. L'offre dure 2 jours. Les animaux ne sont pas acceptés."


def test_each_record_of_a_list_keeps_its_own_price():
    facts = {"plans": [{"name": "Care Basic", "price_gbp": 9}, {"name": "Care Plus", "price_gbp": 15}]}
    assert written(facts, "en") == "For Care Basic, the price is £9. For Care Plus, the price is £15."


def test_a_heading_governs_its_bullets():
    assert written("Not included:\n- flights\n- insurance", "en") == "The offer does not include flights and insurance."


def test_wrapped_prose_is_one_sentence():
    assert written("We repair bikes in the\nheart of York.", "en") == "We repair bikes in the heart of York."


@pytest.mark.parametrize(
    ("language", "facts", "text"),
    [
        ("fr", "Garantie 5 ans. C'est pour un post Facebook, ton chaleureux.", "La garantie est de 5 ans."),
        ("fr", "Prix : 90 € (indiquer le total pour 3)\nTon : sobre", "Le prix est de 90 €."),
        ("fr", "Prix : 90 €\nNe pas mentionner la remise, elle est de 10 %.", "Le prix est de 90 €."),
        ("fr", "Préciser que le parking est gratuit.", "Le parking est gratuit."),
        ("en", "Job ad please. We have 60 covers.", "We have 60 covers."),
        ("en", "price: £95\nplease also quote the total for a team of 4", "The price is £95."),
        ("en", "Leaflet for Spoke Cycles, York. Keep it friendly, nothing soppy.", "Discover Spoke Cycles, in York."),
        ("en", "Hi, can you write our ad? We have 3 vets. Think Herriot, not Hollywood.", "We have 3 vets."),
    ],
)
def test_what_is_said_to_the_writer_is_left_out(language, facts, text):
    assert written(facts, language) == text


def test_an_order_to_the_reader_is_no_aside():
    facts = "Don't miss our sale on 3 May.\nBring your own mug."
    assert written(facts, "en") == "Don't miss our sale on 3 May. Bring your own mug."


@pytest.mark.parametrize(
    ("language", "prose"),
    [
        ("fr", "Entre deux balades, plongez dans la piscine. Artisans, simplifiez votre facturation."),
        ("en", "Spend less time on your books. If plans change, give us notice. One rule: the dog picks the sofa."),
    ],
)
def test_prose_is_left_as_it_is_whatever_its_verbs(language, prose):
    assert written(prose, language) == prose
