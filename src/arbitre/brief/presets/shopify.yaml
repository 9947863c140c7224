# Shopify's product export. Use it with `extends: shopify`, or copy this file and change it.
# A column named here may be missing from the sheet, and "..." stands for any characters.

# A sheet that has all the columns of one of these lists is Shopify's.
headers:
  - [URL handle, Title]
  - [Handle, Body (HTML)]
  - [Handle, Option1 Name]
  - [Handle, Variant Price]

# Today's name of a column, then its older ones. Any of them may be used in a template.
names:
  URL handle: [Handle]
  Description: [Body (HTML)]
  Price: [Variant Price]
  Compare-at price: [Variant Compare At Price]
  Weight (g): [Weight value (grams), Variant Grams]
  SKU: [Variant SKU]
  Inventory quantity: [Variant Inventory Qty]

# A product's rows share its handle. The first has the product, and each may have a variant or an image.
id: URL handle
options: {Option... name: Option... value}
variants: [Price, Compare-at price, Weight (g)]

# A French Excel saves with semicolons, which Shopify refuses.
delimiter: ","

hide:
  - URL handle
  - Cost per item
  - SKU
  - ...Barcode...
  - ...Inventory...
  - Continue selling when out of stock
  - Status
  - Published...
  - Tags
  - Product category
  - Standard... Product Type
  - Collection
  - Gift card
  - Charge tax
  - Variant Taxable
  - ...Tax code
  - ...Fulfillment service
  - ...Requires shipping
  - ...Weight unit...
  - Unit price...
  - Packed product...
  - Option... Linked To
  - Image...
  - Product image URL
  - Variant image...
  - Google Shopping / ...
  - Google:...
  - Included / ...
  - Price / ...
  - Compare-at price / ...
  - ...shopify--discovery...

# What the shop asks of each column that holds a text. A field that goes there gets these keys.
texts:
  Title: {format: plain, characters: [0, 255]}
  Description: {format: html}
  SEO title: {format: plain, characters: [0, 70]}
  SEO description: {format: plain, characters: [0, 320]}

task: Product page for an online shop
fields:
  body: {column: Description}
  seo_title: {column: SEO title}
  seo_description: {column: SEO description}
