# WooCommerce's product export. Use it with `extends: woocommerce`, or copy this file and change it.
# A column named here may be missing from the sheet, and "..." stands for any characters.

# A sheet that has all the columns of one of these lists is WooCommerce's.
headers:
  - [Type, Name, Regular price, Short description]
  - [Type, Name, Regular price, Description, Parent]
  - [Type, Name, Regular price, Description, In stock?]
  - [Type, Nom, Tarif régulier, Description courte]
  - [Type, Nom, Tarif régulier, Description, Parent]

# The export is in the language of whoever made it. Any of a column's names may be used in a template.
names:
  SKU: [UGS]
  Name: [Nom]
  Short description: [Description courte]
  Regular price: [Tarif régulier]
  Sale price: [Tarif promo]
  Date sale price starts: [Date de début de promo]
  Date sale price ends: [Date de fin de promo]
  Visibility in catalog: [Visibility in catalogue, Visibilité dans le catalogue]

# A variation names its product in Parent, by its SKU or as id:12.
id: [ID, SKU]
parent: Parent
# For each attribute's name: its value, and the column that says whether customers see it.
options:
  Attribute... name: [Attribute... value(s), Attribute... visible]
  Nom de l'attribut...: [Valeur(s) de l'attribut..., Attribut... visible]
# The first is no fact outside the dates that the others give.
sale: [Sale price, Date sale price starts, Date sale price ends]
variants:
  - Regular price
  - Sale price
  - Date sale price starts
  - Date sale price ends
  - Weight (...)
  - Length (...)
  - Width (...)
  - Height (...)
  - Poids (...)
  - Longueur (...)
  - Largeur (...)
  - Hauteur (...)

hide: [
  ID, Type, SKU, Parent, Position, GTIN..., Cost of goods, Stock, Low stock amount, In stock?, Backorders allowed?,
  Purchase note, "Meta:...", Download..., Published, Is featured?, Visibility in catalog, Tax status, Tax class,
  Sold individually?, Allow customer reviews?, Tags, Shipping class, Images, Grouped products, Upsells, Cross-sells,
  External URL, Button text, Attribute... visible, Attribute... global, Attribute... default, Customs...,
  Commodity code...,
  Coût des..., Montant de stock faible, En stock?, Autoriser les..., Note de commande, Note d'achat, ...téléchargement...,
  Publié, Mis en avant?, État de la TVA, Classe de TVA, Vendre individuellement?, Étiquettes, Classe d'expédition,
  Groupes de produits, Produits groupés, Produits suggérés, Ventes croisées, URL externe, Libellé du bouton,
  Attribut... visible, Attribut... global, Attribut... par défaut,
]

# What the shop asks of each column that holds a text. A field that goes there gets these keys.
texts:
  Name: {format: plain}
  Description: {format: html}
  Short description: {format: html}

task: Product page for an online shop
fields:
  body: {column: Description}
  # The shop sets no limit, but shows this beside the price.
  summary: {column: Short description, characters: [0, 400]}
