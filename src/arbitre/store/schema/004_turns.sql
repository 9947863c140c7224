-- The questions put to the server, in order. `follows` is the turn before, and `answer` is null until there is one.
CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    conversation TEXT NOT NULL,
    follows TEXT,
    question TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    answer TEXT
);
CREATE INDEX turns_by_conversation ON turns (conversation);

-- A turn has one more run after each call that a person settles.
CREATE TABLE turn_runs (
    run TEXT PRIMARY KEY,
    turn TEXT NOT NULL
);

-- An approved call as it ended, with its result.
ALTER TABLE approvals ADD COLUMN ended TEXT;
CREATE INDEX approvals_by_decision ON approvals (decided_at);
