# PrestaShop's product import file. Use it with `extends: prestashop`, or copy this file and change it.
# A column named here may be missing from the sheet, and "..." stands for any characters.

# A sheet that has all the columns of one of these lists is PrestaShop's.
headers:
  - [Active (0/1), Name]
  - [Actif (0/1), Nom]
  - [Product ID, Name, Price tax excluded, Description]

# A column's name, then those of other versions and languages. Any of them may be used in a template.
names:
  Product ID: [ID]
  Active (0/1): [Actif (0/1)]
  Name: [Nom]
  Reference: [Référence]
  Categories: ["Categories (x,y,z...)"]
  Price tax excluded: [Prix HT, Prix hors taxe, Montant HT]
  Price tax included: [Prix TTC]
  Brand: [Manufacturer, Marque, Fabricant]
  Summary: [Short description, Récapitulatif, Résumé, Description courte]
  Meta title: [Balise titre]
  Features: ["Feature (Name:Value:Position...)", "Caractéristique (Nom:Valeur:Position...)"]

# Combinations come in a file of their own, which has no text. So a product is one row.
id: [Product ID, Reference]
pairs: [Features]

# Most columns are settings of the shop, so this lists the facts. All the others are kept back, such as Wholesale price,
# Supplier and Quantity. So are sizes and weights, whose units the file does not give.
columns:
  - Name
  - Categories
  - Brand
  - Price tax excluded
  - Price tax included
  - Features
  - Summary
  - Description
  - Meta title
  - Meta description

# What the shop asks of each column that holds a text. A field that goes there gets these keys.
texts:
  Name: {format: plain, characters: [0, 128], must_avoid: ["<", ">", ";", "=", "#", "{", "}"]}
  Description: {format: html}
  Summary: {format: html, characters: [0, 800]}
  Meta title: {format: plain, characters: [0, 255], must_avoid: ["<", ">", "=", "{", "}"]}
  Meta description: {format: plain, characters: [0, 512], must_avoid: ["<", ">", "=", "{", "}"]}

task: Product page for an online shop. A price that excludes tax must say so, or be left out
fields:
  body: {column: Description}
  summary: {column: Summary}
  seo_title: {column: Meta title}
  seo_description: {column: Meta description}
