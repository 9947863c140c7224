# Three texts for every row of products.csv, each with its own limits and its own output column.
language: en
task: Product page for an online kitchen shop
hide: [sku, purchase price]
must_avoid: [best, ultimate]
voice: plain and warm, British spelling
fields:
  title:
    characters: [0, 60]
    must_include: ["{product}"]
  meta_description:
    characters: [50, 155]
    must_include: ["{brand}"]
  body:
    words: [25, 80]
