language: fr
task: Offre commerciale d'Atelier Nimbus, adressée à des cabinets comptables
facts: |
  Atelier Nimbus est une société de maintenance informatique installée à Nantes.
  Le contrat Sérénité s'adresse aux cabinets comptables de 5 à 20 postes.
  Il coûte 89 € HT par poste et par mois, avec un engagement de 12 mois.
  Nous supervisons à distance les postes et le serveur du cabinet, et nous installons les mises à jour.
  Les dossiers de vos clients sont sauvegardés chaque nuit, et nous testons leur restauration.
  En cas de panne, un technicien intervient sur site sous 4 heures ouvrées.
  Votre équipe garde le même interlocuteur, qui connaît vos logiciels de production comptable.
  Pour commencer, nous proposons un audit gratuit de 30 minutes.
  La réservation se fait sur nimbus.example/audit.
words: [80, 130]
must_include: [Atelier Nimbus, nimbus.example/audit]
must_avoid: [révolutionnaire, leader]
voice: vouvoiement, sobre et concret
