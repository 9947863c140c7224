-- A sample of a batch. The columns from `reviewer` on are its record, once the rest has been signed.
CREATE TABLE samples (
    id TEXT PRIMARY KEY,
    batch TEXT NOT NULL,
    drawn_at TEXT NOT NULL,
    reviewer TEXT,
    population INTEGER,
    read INTEGER,
    wrong INTEGER,
    signed INTEGER,
    at TEXT
);

-- Every text that a sample speaks for, in the order of reading, and what its reader found.
CREATE TABLE drawn (
    sample TEXT NOT NULL,
    batch TEXT NOT NULL,
    position INTEGER NOT NULL,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    found TEXT CHECK (found IN ('right', 'wrong')),
    PRIMARY KEY (sample, position)
);

CREATE INDEX drawn_by_key ON drawn (key, sample);
CREATE INDEX drawn_and_wrong ON drawn (key) WHERE found = 'wrong';

-- The texts that a person has said are wrong.
CREATE TABLE faults (
    subject TEXT PRIMARY KEY,
    reviewer TEXT NOT NULL,
    run TEXT NOT NULL,
    at TEXT NOT NULL
);

ALTER TABLE sign_offs ADD COLUMN sample TEXT;
