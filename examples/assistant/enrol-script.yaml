# Plays the model, so that the example needs no key.
assistant:
  - {tool: find_course, arguments: {topic: Docker}}
  - {tool: enrol, arguments: {learner: Ada Lovelace, course: INF-402}}
  - Ada Lovelace is enrolled on Docker et les conteneurs (INF-402).
