"""`arbitre serve`: the HTTP API, and the review page under `pages/`."""
