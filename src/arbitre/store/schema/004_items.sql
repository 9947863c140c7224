-- The rows of an item other than the one that its text belongs to.
CREATE TABLE variant_rows (
    batch TEXT NOT NULL,
    number INTEGER NOT NULL,
    lead INTEGER NOT NULL,
    cells TEXT NOT NULL,
    PRIMARY KEY (batch, number)
);

-- Each brief that an item has had, in order. These outlive a batch's rows, as an item may be absent for a week.
CREATE TABLE versions (
    item TEXT NOT NULL,
    batch TEXT NOT NULL,
    key TEXT NOT NULL,
    setup TEXT NOT NULL,
    view TEXT NOT NULL,
    terms TEXT NOT NULL,
    origin TEXT NOT NULL,
    live TEXT NOT NULL,
    brief TEXT NOT NULL,
    made_at TEXT NOT NULL,
    UNIQUE (item, batch, key)
);

-- A key whose text comes from another's. It has a link until the change is worked out.
CREATE TABLE changes (
    key TEXT PRIMARY KEY,
    link TEXT,
    change TEXT
);

-- What was exported, so that a text which comes back from the shop is not taken for a source or an edit.
CREATE TABLE exports (
    key TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (key, fingerprint)
);
