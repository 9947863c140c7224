CREATE TABLE batches (
    id TEXT PRIMARY KEY,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    layout TEXT NOT NULL
);
CREATE TABLE batch_rows (
    batch TEXT NOT NULL REFERENCES batches (id),
    number INTEGER NOT NULL,
    key TEXT,
    problem TEXT,
    cells TEXT NOT NULL,
    brief TEXT,
    PRIMARY KEY (batch, number)
);
CREATE TABLE results (
    key TEXT PRIMARY KEY,
    status TEXT NOT NULL CHECK (status IN ('accepted', 'rejected', 'impossible', 'failed')),
    rules TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    checks INTEGER NOT NULL,
    finished_at TEXT NOT NULL,
    result TEXT NOT NULL
);
