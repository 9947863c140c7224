# A product feed for Google Merchant Center. Use it with `extends: merchant`, or copy this file and change it.
# A column named here may be missing from the sheet, and "..." stands for any characters.

# A sheet that has all the columns of one of these lists is a feed. "image link" is the same as "image_link".
headers:
  - [id, title, link, image_link]
  - [id, title, description, link, availability]

# Google shows each variant by itself, so each row gets its own text. For one text a group, set `id: item_group_id`.
id: id
each_row: yes

# A text may give no price, sale date, shipping or link. With none among the facts, the checks refuse any that it gives.
hide: [
  id, item_group_id, ...price..., cost_of_goods_sold, custom_label..., ...link..., ads_redirect, availability...,
  expiration_date, ...shipping..., ...handling_time, ...transit_time..., tax..., installment..., subscription_cost...,
  loyalty..., promotion_id, gtin, mpn, identifier_exists, google_product_category, adult, is_bundle, unit_pricing...,
  ...destination, pause, external_seller_id, sell_on_google_quantity, structured_...,
]

# What Google asks of each column that holds a text. A field that goes there gets these keys.
texts:
  title:
    format: plain
    characters: [0, 150]
    task: Name the product and its variant. No promotion, and no capitals for emphasis
    must_avoid: &commercial [
      "€", "£", "$", www, https, free shipping, free delivery, on sale, special offer, buy now,
      livraison gratuite, livraison offerte, en promotion, en solde, achetez,
    ]
  description:
    format: plain
    characters: [0, 5000]
    task: >-
      Describe the product alone, for a shopping feed. No price, offer, shipping, name of the shop, link or comparison,
      and no capitals for emphasis
    must_avoid: *commercial

# A generated text goes in another column, under this mark. The plain column would win over it, and is emptied.
generated: {title: structured_title, description: structured_description}
mark: trained_algorithmic_media

column: description
