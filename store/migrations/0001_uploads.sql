-- +goose Up
CREATE TABLE uploads (
    seq        INTEGER PRIMARY KEY,      -- order of arrival; never shown
    id         TEXT NOT NULL UNIQUE,     -- 128 random bits: the link
    kind       TEXT NOT NULL,            -- 'plan' or 'state'
    title      TEXT NOT NULL,
    created_at INTEGER NOT NULL,         -- Unix seconds
    -- What lists show without opening the document, as judged at upload.
    summary    TEXT NOT NULL,            -- JSON, as in the API
    severity   TEXT NOT NULL,            -- of the worst finding; '' if there is none
    headline   TEXT NOT NULL             -- the title of the first finding
) STRICT;

-- Apart from uploads, so that listing never pages through documents.
CREATE TABLE documents (
    upload INTEGER PRIMARY KEY REFERENCES uploads (seq) ON DELETE CASCADE,
    body   BLOB NOT NULL                 -- redacted JSON, compressed with Zstandard
) STRICT;
