-- What the critic said of a text under review, each time that a person asked.
CREATE TABLE readings (
    subject TEXT NOT NULL,
    run TEXT NOT NULL,
    round INTEGER NOT NULL,
    reading TEXT NOT NULL,
    UNIQUE (subject, run, round)
);

-- A model's version of a text under review. Once a person has taken it, this holds the text that it replaced.
CREATE TABLE mendings (
    subject TEXT NOT NULL,
    mending TEXT NOT NULL,
    replaced TEXT
);
CREATE INDEX mendings_by_subject ON mendings (subject);

-- An edit alone no longer lifts the critic's refusal.
DELETE FROM standings;
