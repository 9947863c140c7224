CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL,
    setup TEXT NOT NULL,
    conversation TEXT,
    asked_at TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('pending', 'denied', 'claimed', 'done')),
    decided_at TEXT,
    outcome TEXT
);
CREATE INDEX approvals_by_state ON approvals (state, asked_at);
