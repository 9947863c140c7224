-- The name that a person gave the batch.
ALTER TABLE batches ADD COLUMN title TEXT;

-- The file that a batch's rows come from, and how it was read. The fingerprint is a hash of both.
CREATE TABLE originals (
    batch TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    recipe TEXT NOT NULL,
    content BLOB
);

-- A batch's limit, and what it has spent since its file last changed.
CREATE TABLE spending (
    batch TEXT PRIMARY KEY,
    ceiling TEXT NOT NULL DEFAULT '{}',
    spent TEXT NOT NULL DEFAULT '{}'
);

-- The rows that the latest version of a file changed. One has no kind until its change is worked out.
CREATE TABLE news (
    batch TEXT NOT NULL,
    number INTEGER NOT NULL,
    kind TEXT,
    PRIMARY KEY (batch, number)
);
