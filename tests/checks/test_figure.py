from decimal import Context, localcontext

import pytest

from arbitre import Brief, check
from arbitre.checks import check_stated
from tests.checks.cases import both, cases, judge, rules

SAME = cases(
    "fr",
    """
    engagement 12 mois => Un engagement d'un an.
    durée 1h30 => Comptez 90 minutes, soit une heure et demie.
    70 places => Septante places.
    budget 1200 € => Un budget de 1,2 k€ ou 1.200 €.
    prix 29,90 € => Seulement 29€90, ou vingt-neuf euros quatre-vingt-dix.
    prix 29,90 € => Pour moins de 30 €.
    523 clients => Plus de 500 clients.
    48 exposants => Une cinquantaine d'exposants.
    94 % de réussite => Plus de 9 élèves sur 10 réussissent.
    25 % de remise => Un quart de remise.
    -50 % le mardi => Moitié prix le mardi.
    taille 180 cm => Il mesure 1m80, soit 1,80 m.
    bouteille 75 cl => Trois quarts de litre.
    sachet 500 g => Un demi-kilo.
    32-36 k€ brut/an => Entre 32 000 et 36 000 euros bruts annuels.
    19 € HT/util./mois => 19 euros hors taxes par mois et par utilisateur.
    89 € HT par poste => 89 € HT par ordinateur.
    essai 30 j => Trente jours d'essai.
    lun-ven 9h-18h => Du lundi au vendredi, de neuf heures à dix-huit heures, même le mercredi.
    ouvert de 9h à 12h et 14h-19h => De 9 h à midi, puis jusqu'à sept heures du soir.
    7j/7 24h/24 => Ouvert sept jours sur sept, 24 heures sur 24, même le dimanche.
    ouvert tous les jours => Ouvert 7j/7.
    fermé dimanche et lundi => Ouvert du mardi au samedi, cinq jours sur sept.
    note 4,9/5 => Noté 4,9 étoiles.
    du mardi au dimanche => Ouvert six jours sur sept.
    15-16 mars 2027 => Les lundi 15 et mardi 16 mars, sur deux jours.
    du 6 au 19 janvier 2027 => Entre le 06/01 et le 19/01/2027.
    le 1er avril 2027 => Dès le premier avril, en avril 2027.
    T3 au 4e étage => Un trois-pièces au quatrième étage.
    appartement 3 pièces => Un T3.
    maison du 19e siècle => Une maison du XIXe siècle.
    ordinateur reconditionné => Un ordinateur comme neuf, à deux pas, en un clin d'œil.
    pain => Mille et une saveurs, un jour ou l'autre, une seconde vie.
    prix_eur: 49⏎poids_kg: 1.2 => 49 € pour 1 200 g.
    Prix TTC (€): 49⏎Durée (h): 2 => 49 € TTC les 120 minutes.
    taux: 0.32 => Un taux de 32 %.
    valeur: 12 => Douze kilos.
    congélation -18 °C => Conservez à moins 18 degrés.
    note 4,8/5 (212 avis) => Noté 4,8 sur 5 par plus de 200 avis.
    location 7 nuits => Une semaine sur place.
    coffret de 12 à 29 € => Douze macarons pour 29 €.
    49 €/mois sur 24 mois => 49 € par mois pendant deux ans.
    dès 6 ans, 12 enfants max => À partir de six ans, jusqu'à douze enfants.
    The room is 27 sq m, £45 a month ex VAT => Une salle de 27 m², à 45 £ HT par mois.
    bâtie en 1954 => Une maison des années 50, du XXe siècle.
    cidre à 4,5° => Un cidre à 4,5 %.
    stage de 3 j / 7-9 mai => Du 7 au 9 mai.
    entretien trimestriel => Un entretien tous les trois mois.
    1 200 € payables en 12 mensualités => Payez 1 200 € sur douze mois.
    La semaine coûte 690 € TTC. => 690 € TTC la semaine.
    6 x 33 cl => Six bouteilles de 33 cl.
    d'avril à octobre, mar-dim => Du mardi au dimanche.
    Prix public : 34,90 €⏎Extension : 16 € => La boîte est à 34,90 €.
    Dim. L x H (cm) : 80 x 125 => Haute de 1,25 m.
    Piscine : mai-sept. => De mai à septembre.
    PAO : 6M => À utiliser dans les six mois.
    autonomie_min: 45 => Il tient trois quarts d'heure.
    2300-2700 € brut/mois => Entre 2,3 et 2,7 k€ brut mensuels.
    Abonnement 46 €/mois ; 39 € pour les premiers inscrits => L'abonnement est à 39 € au lieu de 46 €.
    2,5 millions d'euros de CA => 2,5 M€ de chiffre d'affaires.
    """,
) + cases(
    "en",
    """
    starts 14:00 => It starts at 2 pm, two o'clock, 2.00pm.
    doors 19:30 => Doors open at half past seven.
    revenue $48,200,000 => Revenue of $48.2 million, nearly $50m.
    12 eggs => A dozen eggs.
    30 min call => Half an hour, a half-hour call.
    2.5 hours => Two and a half hours, or 2½ hours.
    14 days to return => A fortnight to return it.
    10 km => About six miles, or 6.2 miles.
    weight 1.1 kg => It weighs 2.4 lb.
    oven at 180 °C => Bake at 356°F.
    £5 off, 50p each => A fiver off, £0.50 each.
    5 to 20 seats => Up to 20 seats, from five.
    ages 4-11 => For four- to eleven-year-olds.
    under 12s go free => Children under twelve go free.
    18+ only => Aged 18 or over.
    max 8 per class => No more than eight in a class.
    minimum order £20 => Orders from £20.
    80% pass => Four out of five pass, 8 in 10.
    32% of members => Nearly a third of members.
    May 1-31, 2027 => From 1st to 31st May 2027, all through May.
    2027-04-20 => On Tuesday, April 20th, 2027.
    open 9-5 => Open 9am to 5pm.
    open 9am-5pm => Open 9 to 5.
    Mon-Fri 9-5, Sat 9-1 => Open on Saturday too, six days a week.
    ends midnight 30 Nov => Until the thirtieth of November.
    tea, cake => 1. Tea⏎2. Cake
    open 9-5.30 Monday to Saturday and 11-4 on Sundays => From Monday, seven days a week.
    2.4m parcels => More than two million parcels.
    10am to 12.30 => Two and a half hours.
    Mon-Sat => Six days a week.
    24/7 support => Help 24 hours a day, seven days a week.
    tea => Second to none, one of a kind, first things first, for a day to remember.
    weight_kg: 1.1⏎power_w: 1200 => A 1.2 kW kettle of 1,100 g.
    priceGbp: 89⏎bedrooms: 2 => Two bedrooms for £89.
    89 € HT par poste et par mois => €89 per seat per month, excluding VAT.
    up to 12 colours => Choose from 12 colours.
    2 sessions/week => Twice a week.
    £1.2k pcm => £1,200 a month.
    free delivery over £50 => Spend £50 or more and delivery is free.
    100 Mbps, 1 TB => A terabyte at 100 megabits per second.
    established 1998 => Since nineteen ninety-eight.
    starts 18:45 => We start at six forty-five, at a quarter to seven.
    16-18 July 2027 => From Friday to Sunday, Saturday included.
    built 1887 => An 1880s mill, from the 19th century.
    2027-03 => In March 2027.
    10% off Jan-Mar => Take 10% off Jan-Mar.
    cut £30, 30 min trim £12 => A cut is £30 and a half-hour trim is £12.
    loops of 3 km or 8 km => Walk our 3km and 8km loops.
    tea => No two days are alike.
    offer until 30 April => Book before 1 May.
    open all year => Open 365 days a year.
    Tue-Sat => For a lazy Sunday at home.
    gates 7am-9pm daily => Open seven days a week.
    free within 5 miles, min spend £20 => We come within five miles.
    £41-45k DOE => Between £41,000 and £45,000.
    book min 3 days ahead => Book up to three days before.
    2 sprays twice a day => Two sprays, two times daily.
    10 km race => A 10k race.
    Class size: 6 max => Six students at most.
    ages 3-7 => For under-8s.
    Sq ft: 810 => An 810-square-foot flat.
    3 lb 6 oz => It weighs 3 pounds 6 ounces.
    5 ft 10 in => The model is 5 ft 10 in tall.
    Power: 3 kW => It has 3,000 W of power.
    cells and tables => Module 1: cells⏎Module 2: tables
    3 bed, 2 bath => Three bedrooms and two bathrooms.
    """,
)

DERIVED = cases(
    "fr",
    """
    11 numéros/an⏎6 € le numéro⏎abonnement 49 € => Onze numéros : un abonnement à 49 € au lieu de 66 €.
    1200 € en 3 fois => Trois versements de 400 €.
    100 € en 3 fois => 3 x 33,33 €.
    18 € le cours, carte de 10 cours 150 € => Vous économisez 30 €, soit 15 € le cours.
    89 € HT par mois, TVA 20 % => Soit 106,80 € TTC par mois.
    19 €/mois => 228 € par an.
    19 €/mois ou 190 €/an => Économisez 38 € par an.
    table 1200 €, livraison 49 € => 1 249 € au total.
    80 €, -25 % avec le code => 60 € au lieu de 80 €.
    149 € au lieu de 189 € => Plus de 20 % de remise.
    12 sachets de 50 g => 600 g de thé.
    piscine 10 x 4 m => Un bassin de 40 m².
    315000 €, 70 m2 => 4 500 €/m².
    séjour 900 €, acompte 30 % => Un acompte de 270 €, puis un solde de 630 €.
    formation 9h-17h => Huit heures de formation.
    5 jours, 7 h/jour => 35 heures en tout.
    780 €/an⏎inscription 25 € => 805 € l'année, inscription comprise.
    un repas coûte 2,50 €, don de 100 € => Un don de cent euros, c'est 40 repas.
    19 €/mois ou 190 €/an => À 190 € par an, vous gagnez deux mois.
    prix 1000 €, acompte 100 €, solde en 3 fois => Après l'acompte, le solde du prix se règle en trois fois 300 €.
    90 € la nuit, 3 nuits minimum => 270 € les trois nuits.
    """,
) + cases(
    "en",
    """
    £95 per delegate, teams of 4 => £380 for a team of four.
    £45 a month, 12-month contract, set-up £120 => £660 in the first year.
    8 weeks, Wednesdays 18:30-21:00⏎£240 => Twenty hours in all, at £30 a session.
    sleeps 6, £840 a week => £20 each per night for six.
    £2.50 per m2, min 40 m2 => From £100.
    £216 for 12 lessons => Just £18 a lesson.
    £27, £5 off with the code => Your first is only £22 with the code.
    40 hours a week over 4 days => Ten hours a day.
    25 days holiday plus 8 bank holidays => 33 days off in total.
    10 panels x 430 W => A 4.3 kW system.
    starts 7pm, lasts 2 hours => From 7pm to 9pm.
    £12 an hour, 30 hours a week => That is £360 a week.
    adult £12, child £7 => An adult and a child pay £19 altogether.
    """,
)

WRONG = cases(
    "fr",
    """
    89 € HT par mois => [[89 € TTC]] par mois.
    89 € HT par mois => [[89 € HT par an]].
    89 € HT par mois => [[89 $]] HT par mois.
    89 € par personne => [[89 € par groupe]].
    18 € la séance => [[18 € par mois]].
    32 k€ brut => [[32 k€ net]].
    sous 4 jours ouvrés => Sous [[4 jours calendaires]].
    loyer 650 € CC => Loyer de [[650 € hors charges]].
    29,90 € => Seulement [[30 €]].
    4,8/5 => Noté [[5/5]].
    jusqu'à 500 factures => [[Au moins 500]] factures.
    au moins 400 photos => [[400 photos retouchées au maximum]].
    moins de 26 ans => Pour les [[plus de 26 ans]].
    moins de 26 ans => Pour les [[moins de 30 ans]].
    avant le 28/02/2027 => [[Après le 28 février]].
    5 à 20 postes => De 5 à [[25 postes]].
    523 clients => [[Plus de 600]] clients.
    garantie 2 ans => Garantie [[un an]].
    livraison en 3 jours => Livraison en [[une semaine]].
    19 €/mois, engagement 12 mois => Un engagement d'[[un mois]].
    abonnement annuel, engagement 24 mois => Un engagement de [[12 mois]].
    1h30 => [[Deux heures]].
    3 chambres, 6 personnes => [[Six chambres]].
    Chambres : 2 => [[Deux salles de bains]].
    Lyon 7e => Un pain aux [[sept céréales]].
    4e étage => Au [[premier étage]].
    13 mars 2027 => Le [[dimanche 13 mars]] 2027.
    13 mars 2027 => Le [[13 mars 2028]].
    du mardi au samedi => Du [[lundi]] au samedi.
    du mardi au samedi => Du mardi au [[vendredi]].
    de mai à septembre => D'[[avril]] à septembre.
    ouvert à 7h => Ouvert à [[19 h]].
    séjour 27 m2, balcon 9 m2 => Un séjour de [[9 m²]] et un balcon de 27 m².
    Adulte : 12 €⏎Enfant : 8 € => Pour les adultes, comptez [[8 €]] ; pour les enfants, 12 €.
    rent £1200, deposit £1380 => Un loyer de [[1 380 £]] et une caution de 1 200 £.
    poids_kg: 12 => Il pèse [[12 g]].
    Prix HT (€): 49 => [[49 € TTC]].
    table 49 €, chaise 30 €, tabouret 75 € => Le tabouret coûte [[79 €]].
    prêt sur 12 à 60 mois => Un prêt sur un à [[six ans]].
    groupe 7 à 12⏎3-4 h de marche/jour => Trois à [[sept heures]] de marche par jour.
    50 courriers suivis de relance/mois => [[50 courriers suivis de relance quotidiens]].
    commande avant 14h⏎retrait 9h-12h => Commandez [[avant 17 h]], soit la veille.
    visite 1h30⏎départs 10h, 13h30, 16h => Départs à 10 h, [[14 h 30]] et 16 h.
    débit 3 Mb/s⏎engagement 24 mois => Un engagement de [[trois ans]].
    bâtie en 1954 => Une maison des années [[30]].
    1200 € en 3 fois => [[Quatre versements]] de 300 €.
    1200 € en 3 fois => Trois versements de [[350 €]].
    sous 24 h, lun-ven => Support [[24h/24]].
    boulangerie => [[Des milliers de clients]] conquis.
    96 % de réussite => [[100 % de réussite]].
    89 € HT => Soit [[106,80 € TTC]].
    depuis 1987 => [[Près de 40 ans]] de métier.
    table 49 €, chaise 30 € => Repartez meublé pour [[79 €]].
    La semaine coûte 690 € TTC. => [[690 € TTC la nuit]].
    Dosage : 1/4 de cuillère => Comptez [[4 cuillères]].
    Dilution 1:7 => Diluez à [[7:1]].
    fondée en 2009 => Fondée en [[2010]].
    """,
) + cases(
    "en",
    """
    desk £180, pass £25 (all ex VAT) => A desk is [[£180]]. All prices include VAT.
    £34,000 a year => The monthly salary is [[£34,000]].
    one-off £120 => [[£120 a month]].
    48,300 meals => [[Fewer than 48,000]] meals.
    exam £59 (usually £89) => The exam is [[£89]] instead of £59.
    courses: 4⏎meals_per_week: 4 => [[Four meals a month]].
    groups of 8 max. £275 a week => Groups of [[at least eight]].
    min_order_gbp: 25 => The maximum order is [[£25]].
    6 sailings daily => We sail [[six times a week]].
    3 sensors + 1 camera => Three sensors, [[four badges]] and a camera.
    Ports: 2 AC, 4 USB => Four sockets and [[two USB ports]].
    8 pupils max => Groups of [[ten or fewer]].
    cars under 10 years old => Any car [[over ten years old]].
    40 paintings => [[Five rooms]]: come and see.
    garages x2 => It has [[two bathrooms]].
    offer until 30 April => Book [[before 2 May]].
    ages 2-9, max 5 per class => For children aged two to [[ten]].
    delivery in 30 min => Fancy delivery in [[20 minutes]]?
    4 bedrooms⏎2 garages => A house with [[6 bedrooms]] and two garages.
    from £55 => [[Up to £55]].
    2+ years => [[At most two years]].
    max 12 => Groups of [[more than 12]].
    Price: £49. Delivery: £5. => Now only [[£44]]!
    room £84, cot £13 => Baby comes too? [[£97]].
    Solo $15 a month. Team $40 a month. => Solo saves you [[$40]].
    Price: $65⏎Quantity: 3 => Covered for [[3 years]].
    Pole: 3.6 m => A [[4 m]] pole.
    Kettle £45. RRP £60. => It costs [[£60]].
    Screen 16:9 => A [[4:3]] screen.
    A steel kettle => It boils in [[two minutes]].
    2-4 working days => [[Within 2 working days]].
    1.2 kg => [[1,200 kg]].
    12 km => [[12 miles]].
    10 km => [[Eight miles]].
    closes 6pm => Closes at [[6am]].
    £95 + VAT per delegate, teams of 4 => [[£380 including VAT]] for four.
    99.9% uptime => [[99.99%]] uptime.
    tea => We have served [[five thousand]] people.
    value: -5 => The result is [[5]].
    basic:⏎  price_gbp: 9⏎pro:⏎  price_gbp: 19 => Basic is [[£19]] and Pro is £9.
    Tuesday 12:15, Thursday 19:00 => Tuesdays at [[7pm]] and Thursdays at 12.15pm.
    check-in 3pm, check-out 11am => Check in from [[11am]].
    """,
)

DOUBTFUL = cases(
    "fr",
    """
    dès 16 ans => Interdit aux [[moins de 16 ans]].
    annulation jusqu'à 24h avant => Annulez [[au moins 24 h]] à l'avance.
    68,7 m2 => [[69 m²]].
    89 € HT => [[89 €]].
    à partir de 750 € => Le séjour coûte [[750 €]].
    2 semaines => [[Quinze jours]].
    port offert dès 50 € => [[En dessous de 50 €]], le port est dû.
    mardi et jeudi => [[Deux fois]] par semaine.
    """,
) + cases(
    "en",
    """
    a ferry every 20 min => [[Three crossings an hour]].
    min order 6 => Orders [[under 6]] are not taken.
    30 days notice => [[One month]] of notice.
    4 working days => [[4 days]].
    Tue-Sun => Any day but [[Monday]].
    Monday to Saturday => Closed on [[Sundays]].
    """,
)

NAMED = cases(
    "fr",
    """
    Chambre 84 € la nuit. Lit bébé 13 €. Petit-déjeuner 9 €. => Une nuit avec petit-déjeuner revient à {93|97} €.
    Loyer 410 €/mois + charges 85 € => Comptez {495|325} € par mois, charges comprises.
    Loyer 410 €/mois. Caution 2 mois de loyer. Bail 12 mois => Un bail de douze mois, avec {820|1 230} € de caution.
    280 000 € net vendeur + honoraires 5 % => Proposée à {294 000|266 000} € honoraires inclus.
    24,50 $/h + prime de soir 1,50 $/h => Tu gagnes {26|23} $ l'heure, prime incluse.
    Révision 65 €. Marquage 20 €. Les deux : 72 €. => Révision (65 €) et marquage (20 €) : 72 € au lieu de {85|92}.
    Bouteille 18 €, carton de 6 à 96 €, bidon 57 € => Le carton, à 96 €, vous fait économiser {12|78} €.
    Bouteille 18 €, bidon 3 L à 57 € => Le bidon de trois litres à 57 € ramène le litre à {19|17} €.
    Horaires : 9h-12h30 et 13h30-17h => Des journées de {sept|huit} heures.
    RDC : 1 chambre. Étage : 3 chambres. => Une maison de {quatre|cinq} chambres.
    2400 € brut/mois sur 13 mois => Soit {31 200|33 600} € brut par an.
    Adulte 68 €, enfant 34 €. => Pour deux adultes et deux enfants, comptez {204|170} €.
    Entrée 15 €, carnet de 10 : 125 € => L'entrée est à 15 €, ou {12,50|11,50} € avec le carnet.
    2 500 à 2 800 € brut/mois sur 13 mois => De 32 500 à {36 400|37 400} € brut par an, sur 13 mois.
    Transfert 12 € la cassette. Clé USB 15 €. => 5 cassettes et une clé à 15 €, cela fait {75|60} € en tout.
    """,
) + cases(
    "en",
    """
    Room £84 a night. Cot £13. Breakfast £9. => A night with breakfast costs {£93|£97}.
    Price: £49. Delivery: £5. => With delivery it comes to {£54|£44}.
    Box £14.50⏎Delivery free on orders £20+, otherwise £2 => It comes to {£16.50|£34.50} with delivery.
    Adults £42, children £26. Family ticket for 2 adults + 2 children £120. => The £120 ticket saves {£16|£78}.
    Day pass £12, 10-visit card £95, shoe hire £3.50 => The card costs £95 and saves {£25|£83}.
    $85 by July 15, then $105. Siblings $15 off. => Pay $85 by July 15, a {$20|$70} saving.
    Course £210. Deposit £50. Clay £12. => Pay £50 now and {£160|£148} later.
    Price: £1,800⏎Rack: £45 extra⏎Lock: £30 extra => Buying with the rack? That is {£1,845|£1,830}.
    Subscription $17 (reg. $20) => Pay $17, {15%|18%} off the regular price.
    Bedding: £20 per bed⏎Winter: £95/night⏎Deposit: £750 => A three-night escape costs {£285|£305}.
    Paddle: $79 extra⏎Price: $599 => With the paddle it is {$678|$520}.
    £68 per adult => {£136|£204} for two.
    250 g tin, 5 g a pot => Enough for {50|60} pots.
    First coach: departs 05:15, arrives 07:45 => The journey takes {two|three} and a half hours.
    Pockets: 2 bellows, 2 handwarmer, 1 inside => It has {five|six} pockets.
    """,
)

EXCEPTIONS = cases(
    "fr",
    """
    t-shirt en coton => {100 % coton|100 % de réussite}.
    Parfums : vanille, café, citron => {Trois|Cinq} parfums.
    matelas => Rien de tel pour {deux dormeurs|sept dormeurs}.
    matelas => {On ne le choisit pas en cinq minutes|Il se déplie en cinq minutes}.
    Pointures : 36-42 => Elle existe en {39|44}.
    """,
) + cases(
    "en",
    """
    tours in English, German and Italian => In {three|four} languages.
    800 clients => Nobody is in {two places|two countries} at once, but we are.
    Chip: SM8550 => It runs on the {8550|8650}.
    """,
)


@pytest.mark.parametrize(("facts", "text", "language"), SAME)
def test_what_means_the_same_passes_with_no_warning(facts, text, language):
    assert judge(facts, text, language)[0].findings == ()


@pytest.mark.parametrize(("facts", "text", "language"), DERIVED)
def test_what_follows_from_the_facts_passes_with_its_formula_unless_derivation_is_off(facts, text, language):
    verdict, _ = judge(facts, text, language)
    assert verdict.findings == ()
    assert any(evidence.formula for evidence in verdict.evidence)
    assert not check_stated(text, Brief(facts=facts, language=language)).passed


@pytest.mark.parametrize(("facts", "text", "language"), WRONG)
def test_what_departs_from_the_facts_is_an_error_in_its_place(facts, text, language):
    assert ("figure", "error") in judge(facts, text, language)[1]


@pytest.mark.parametrize(("facts", "text", "language"), DOUBTFUL)
def test_a_doubt_is_a_warning(facts, text, language):
    verdict, marked = judge(facts, text, language)
    assert marked == {("figure", "warning")}
    assert verdict.passed


@pytest.mark.parametrize(("facts", "text", "language"), NAMED)
def test_a_formula_takes_the_facts_that_the_wording_names_and_no_others(facts, text, language):
    assert rules(both(facts, text, language)) == ([], {"figure"})


@pytest.mark.parametrize(("facts", "text", "language"), EXCEPTIONS)
def test_an_exception_only_warns_and_its_near_miss_is_refused(facts, text, language):
    findings, codes = rules(both(facts, text, language))
    assert ([one[:2] for one in findings], codes) == ([("figure.unsure", "warning")], {"figure"})


@pytest.mark.parametrize(("facts", "text"), [({"price": "£34"}, "Wren costs £43."), ("Prix : 49 €", "Il coûte 59 €.")])
def test_another_price_is_a_changed_figure(facts, text):
    assert [one.code for one in check(text, Brief(facts=facts)).findings] == ["figure.changed"]


def test_evidence_ties_a_figure_to_its_place_in_the_brief():
    brief = Brief(facts={"price": "£45 a month", "set-up": "£120"})
    (evidence,) = check("That is £540 a year.", brief).evidence
    (fact,) = evidence.facts
    assert (evidence.quote, evidence.formula) == ("£540 a year", "£45 a month × 12")
    assert brief.facts_text[fact.start : fact.end] == fact.quote == "£45 a month"


def test_a_finding_quotes_the_fact_that_speaks_of_the_same_thing():
    (finding,) = check("Delivery is £50.", Brief(facts="Table £45. Delivery £4.")).findings
    assert finding.message == "“£50”: the brief says “£4”"


def test_the_task_and_the_mentions_support_figures_with_no_span():
    brief = Brief(facts="tea", task="An offer for teams of 12 people", must_include=["since 1998"])
    facts = [evidence.facts[0] for evidence in check("Tea for 12 people since 1998", brief).evidence]
    assert [(fact.quote, fact.start) for fact in facts] == [("12 people", None), ("1998", None)]


def test_the_callers_decimal_context_changes_nothing():
    with localcontext(Context(prec=2)):
        assert not check("1,234 kg", Brief(facts="1.235 tonnes and 7 g, said the label on the box")).evidence


def test_a_text_may_count_the_items_of_a_list():
    brief = Brief(facts={"results": [{"title": "Excel", "level": "easy"}, {"title": "Word", "level": "hard"}]})
    assert [check(f"I found {count} courses.", brief).passed for count in ("two", "3")] == [True, False]


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        ("A peak of 29.5 in March 2021.", []),
        ("A peak of 29.5 in February 2021.", ["29.5"]),
        ("On 3 February 2021 it stood at 12.5.", ["12.5"]),
    ],
)
def test_in_a_table_a_value_belongs_to_its_date(text, quotes):
    table = "\n".join(f"2021-{2 + day // 20:02}-{day % 20 + 1:02},{day}.5" for day in range(30))
    assert [one.quote for one in check(text, Brief(facts=table, language="en")).errors] == quotes


def test_two_counts_of_people_that_trade_their_nouns_are_swapped():
    brief = Brief(facts="40 pupils, 6 teachers", language="en")
    assert [one.quote for one in check("We have 40 teachers and 6 pupils.", brief).errors] == [
        "40 teachers",
        "6 pupils",
    ]
    assert check("Our 6 teachers know all 40 pupils.", brief).passed
