# The model's side of `arbitre ask --demo`. Only these replies are fixed: the tools and the checks really run.
version: 1
assistant:
  - {tool: calculate, arguments: {expression: "mean(12; 15; 18)"}}
  - The average is 15.
  - {tool: find_course, arguments: {topic: RAG}}
  - "Two courses cover RAG: RAG local (14 hours, €1,290) and Recherche sémantique (7 hours, €690)."
  - It will be sunny in Nantes tomorrow, around 21 degrees.
