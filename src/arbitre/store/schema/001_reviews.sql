CREATE TABLE texts (
    id TEXT PRIMARY KEY,
    brief TEXT NOT NULL,
    draft TEXT NOT NULL,
    status TEXT NOT NULL,
    result TEXT,
    made_at TEXT NOT NULL
);
CREATE TABLE reviews (
    subject TEXT PRIMARY KEY,
    edit TEXT NOT NULL,
    standing TEXT NOT NULL,
    rules TEXT NOT NULL,
    changed_at TEXT NOT NULL
);
CREATE TABLE waivers (
    subject TEXT NOT NULL,
    finding TEXT NOT NULL,
    reason TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    run TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (subject, finding)
);
CREATE TABLE sign_offs (
    subject TEXT NOT NULL,
    digest TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    run TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX sign_offs_by_subject ON sign_offs (subject);
