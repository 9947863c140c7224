# One brief for every row of products.csv. Each row's cells are its facts.
language: en
task: Product sheet for an online kitchen shop
hide: [sku, purchase price] # kept in the output, never shown to a model
must_include: ["{product}", "{brand}"]
must_avoid: [best, ultimate]
voice: plain and warm, British spelling
words: [25, 80]
