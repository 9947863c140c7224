language: fr
fields:
  title: {characters: [0, 20]}
  body: {must_avoid: [belle]}
