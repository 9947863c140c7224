language: en
task: Product sheet for an online kitchen shop
facts:
  product: Tern gooseneck kettle
  brand: Marlow & Reed
  material: brushed stainless steel
  capacity_l: 0.9
  power_w: 1200
  weight_kg: 1.1
  features:
    - The temperature can be set from 40 to 100 °C.
    - It keeps water hot for up to 60 minutes.
    - The narrow spout gives a slow, steady pour.
  price: £89 including VAT
  warranty: 2 years
  delivery: £4.50, 2 to 4 working days
words: [50, 100]
must_include: [Tern, Marlow & Reed]
must_avoid: [best, ultimate]
voice: plain and warm, British spelling
