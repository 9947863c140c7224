-- A text gets a row for each brief that it has had. They share the id of the first, and the last is the one listed.
ALTER TABLE texts ADD COLUMN root TEXT NOT NULL DEFAULT '';

UPDATE texts SET root = id;

CREATE INDEX texts_by_root ON texts (root);

ALTER TABLE texts ADD COLUMN name TEXT NOT NULL DEFAULT '';

ALTER TABLE texts ADD COLUMN change TEXT;

ALTER TABLE texts ADD COLUMN is_own INTEGER NOT NULL DEFAULT 0;
