-- What the critic said of a text under review, each time that a person asked.
CREATE TABLE readings (
    subject TEXT NOT NULL,
    run TEXT NOT NULL,
    round INTEGER NOT NULL,
    reading TEXT NOT NULL,
    UNIQUE (subject, run, round)
);

-- A model's version of a text under review, until a person takes it or declines it.
CREATE TABLE mendings (
    subject TEXT PRIMARY KEY,
    mending TEXT NOT NULL
);

-- The texts that such versions took the place of, which a person can have back.
CREATE TABLE replaced (
    subject TEXT NOT NULL,
    draft TEXT NOT NULL,
    UNIQUE (subject, draft)
);

-- An edit alone no longer lifts the critic's refusal.
DELETE FROM standings;
