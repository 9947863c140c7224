-- The templates that people saved on the page, each with the keys that its file would have.
CREATE TABLE templates (
    name TEXT PRIMARY KEY,
    keys TEXT NOT NULL
);
