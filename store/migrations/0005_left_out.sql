-- +goose Up
-- For a set that was made from a folder: JSON with the names of the files that could not be read, and a cause for each.
ALTER TABLE uploads ADD COLUMN left_out TEXT NOT NULL DEFAULT 'null';

-- Before format 4, a set without a name was called "3 files". Such a title must follow the members too.
UPDATE uploads SET title_of_members = 1
WHERE kind = 'set' AND first_title IS NULL AND title = CAST(title AS INTEGER) || ' files';
UPDATE uploads
SET title = (SELECT count(*) || iif(count(*) = 1, ' file', ' files') FROM uploads AS members WHERE members.parent = uploads.id)
WHERE title_of_members AND title = CAST(title AS INTEGER) || ' files';
