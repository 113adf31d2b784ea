-- +goose Up
-- A set is a row of kind 'set', with no document. Its members name it as their parent.
ALTER TABLE uploads ADD COLUMN parent      TEXT REFERENCES uploads (id) ON DELETE CASCADE;
ALTER TABLE uploads ADD COLUMN project     TEXT NOT NULL DEFAULT '';
ALTER TABLE uploads ADD COLUMN branch      TEXT NOT NULL DEFAULT '';
ALTER TABLE uploads ADD COLUMN commit_sha  TEXT NOT NULL DEFAULT '';
ALTER TABLE uploads ADD COLUMN review_url  TEXT NOT NULL DEFAULT '';
ALTER TABLE uploads ADD COLUMN request_key BLOB; -- SHA-256 of the caller and its Idempotency-Key

CREATE INDEX uploads_by_parent ON uploads (parent);
CREATE INDEX uploads_by_branch ON uploads (project, branch, seq);
CREATE INDEX uploads_by_age ON uploads (created_at);
CREATE UNIQUE INDEX uploads_by_request ON uploads (request_key);

CREATE TABLE tokens (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    hash        BLOB NOT NULL UNIQUE, -- SHA-256; the token has 256 random bits, so it needs no slow hash
    upload_only INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,     -- Unix seconds
    revoked_at  INTEGER
) STRICT;

CREATE TABLE sessions (
    hash       BLOB PRIMARY KEY,               -- SHA-256 of the cookie
    name       TEXT NOT NULL,                  -- an email address, or the token's name
    token      INTEGER REFERENCES tokens (id), -- if it was opened with one, it ends with it
    expires_at INTEGER NOT NULL                -- Unix seconds
) STRICT;
