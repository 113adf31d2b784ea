package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/keyshift/keyshift/internal/model/caseless"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Get returns one upload or set.
func (s *Store) Get(ctx context.Context, id string) (Upload, error) {
	return only(s.query(ctx, `id = ?`, id))
}

// Requested returns what was stored under a request key.
func (s *Store) Requested(ctx context.Context, requestKey string) (Upload, error) {
	return only(s.query(ctx, `request_key = ?`, hash(requestKey)))
}

// Members returns the uploads of a set, in the order they were sent.
func (s *Store) Members(ctx context.Context, set string) ([]Upload, error) {
	return s.query(ctx, `parent = ? ORDER BY seq`, set)
}

// Previous returns the upload of the same kind, project and branch that came
// before this one. For a member of a set, it must have arrived with the same title too.
func (s *Store) Previous(ctx context.Context, u Upload) (Upload, error) {
	if u.Project == "" {
		return Upload{}, ErrNotFound
	}
	const firstTitle = `coalesce(first_title, sha256(title))`
	return only(s.query(ctx, `project = ? AND branch = ? AND kind = ?
		AND (parent IS NULL AND ? = '' OR `+firstTitle+` = (SELECT `+firstTitle+` FROM uploads WHERE id = ?))
		AND seq < (SELECT seq FROM uploads WHERE id = ?) ORDER BY seq DESC LIMIT 1`, u.Project, u.Branch, u.Kind, u.Set, u.ID, u.ID))
}

// Query selects uploads for a list.
type Query struct {
	Offset, Limit int
	Project       string
	// Search is words that must all occur in the title, origin or headline, or in the title given to the upload's set.
	// Case does not matter.
	Search string
	// Sets lists each set in the place of its members. A search also lists the members that have one of its words themselves.
	Sets bool
}

// List returns uploads, newest first, and whether more follow.
func (s *Store) List(ctx context.Context, q Query) (uploads []Upload, more bool, err error) {
	return s.ListWith(ctx, q, nil)
}

// ListWith is List in which the uploads with some ids match the search, whatever their words.
func (s *Store) ListWith(ctx context.Context, q Query, matching []string) (uploads []Upload, more bool, err error) {
	words := searchWords(q.Search)
	where, args := `kind != 'set'`, []any{}
	switch {
	case q.Sets && words != "":
		where, args = `(parent IS NULL OR has_any_word(title || ' ' || headline, ?))`, append(args, words)
	case q.Sets:
		where = `parent IS NULL`
	}
	if q.Project != "" {
		where, args = where+` AND project = ?`, append(args, q.Project)
	}
	if words != "" {
		ids, err := json.Marshal(matching)
		if err != nil {
			return nil, false, err
		}
		where += ` AND (id IN (SELECT value FROM json_each(?)) OR has_every_word(concat_ws(' ',
			title, project, branch, commit_sha, review_url, headline,
			(SELECT sets.title FROM uploads AS sets WHERE sets.id = uploads.parent AND NOT sets.title_of_members)), ?))`
		args = append(args, string(ids), words)
	}
	uploads, err = s.query(ctx, where+` ORDER BY seq DESC LIMIT ? OFFSET ?`, append(args, q.Limit+1, q.Offset)...)
	return uploads[:min(len(uploads), q.Limit)], len(uploads) > q.Limit, err
}

// searchWords returns the first words of a search, folded.
func searchWords(search string) string {
	const mostWords = 10
	words := strings.Fields(caseless.Fold(search))
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

func only(found []Upload, err error) (Upload, error) {
	if err != nil {
		return Upload{}, err
	}
	if len(found) == 0 {
		return Upload{}, ErrNotFound
	}
	return found[0], nil
}

// query never returns what has expired, whether or not it has been swept yet.
func (s *Store) query(ctx context.Context, where string, args ...any) ([]Upload, error) {
	return s.queryIn(ctx, s.read, where, args...)
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func (s *Store) queryIn(ctx context.Context, db querier, where string, args ...any) ([]Upload, error) {
	rows, err := db.QueryContext(ctx, `SELECT seq, id, kind, title, project, branch, commit_sha, review_url,
		coalesce(parent, ''), created_at, summary, severity, headline, source_files, title_of_members, left_out, first_title IS NOT NULL,
		parent IS NOT NULL AND NOT EXISTS (SELECT 1 FROM uploads AS others WHERE others.parent = uploads.parent AND others.seq != uploads.seq)
		FROM uploads WHERE +created_at > ? AND `+where, append([]any{s.cutoff()}, args...)...)
	if err != nil {
		return nil, fmt.Errorf("reading uploads: %w", err)
	}
	defer rows.Close()
	var uploads []Upload
	for rows.Next() {
		var u Upload
		var created int64
		var summary, leftOut []byte
		err := rows.Scan(&u.Row, &u.ID, &u.Kind, &u.Title, &u.Project, &u.Branch, &u.Commit, &u.ReviewURL,
			&u.Set, &created, &summary, &u.Severity, &u.Headline, &u.SourceFiles, &u.TitleOfMembers, &leftOut, &u.Renamed, &u.OnlyMember)
		if err != nil {
			return nil, fmt.Errorf("reading uploads: %w", err)
		}
		if json.Unmarshal(summary, u.counts()) != nil || json.Unmarshal(leftOut, &u.LeftOut) != nil {
			u.Summary, u.DataLost, u.LeftOut, u.Damaged = snapshot.Summary{}, 0, nil, true
		}
		u.CreatedAt = time.Unix(created, 0).UTC()
		s.setExpiry(&u)
		uploads = append(uploads, u)
	}
	return uploads, rows.Err()
}
