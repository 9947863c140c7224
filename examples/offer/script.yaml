# Replies fixed in advance, to watch the loop work:
#   scripts/run write examples/offer/brief.yaml --model script:examples/offer/script.yaml
# The first draft invents a figure (99,9 %). The checks stop it before the critic is paid.
writer:
  - >-
    Votre cabinet comptable compte de 5 à 20 postes ? À Nantes, Atelier Nimbus veille sur votre informatique avec le
    contrat Sérénité. Nous supervisons vos postes et votre serveur à distance, pour une disponibilité de 99,9 %.
    Les dossiers de vos clients sont sauvegardés chaque nuit, et nous testons leur restauration. En cas de panne,
    un technicien intervient sur site sous 4 heures ouvrées. Votre équipe garde le même interlocuteur.
    Le contrat coûte 89 € HT par poste et par mois, avec un engagement d'un an. Pour commencer, réservez votre
    audit gratuit de 30 minutes sur nimbus.example/audit.
reviser:
  - >-
    Votre cabinet comptable compte de 5 à 20 postes ? À Nantes, Atelier Nimbus veille sur votre informatique avec le
    contrat Sérénité. Nous supervisons vos postes et votre serveur à distance, et nous installons les mises à jour.
    Les dossiers de vos clients sont sauvegardés chaque nuit, et nous testons leur restauration. En cas de panne,
    un technicien intervient sur site sous 4 heures ouvrées. Votre équipe garde le même interlocuteur.
    Le contrat coûte 89 € HT par poste et par mois, avec un engagement d'un an. Pour commencer, réservez votre
    audit gratuit de 30 minutes sur nimbus.example/audit.
critic:
  - scores: {clarity: 5, relevance: 5, style: 4}
