// Package forge keeps one comment up to date on a GitHub pull request or a GitLab merge request.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Kind is a forge's name.
type Kind string

// The kinds.
const (
	GitHub Kind = "GitHub"
	GitLab Kind = "GitLab"
)

// Review is a pull or merge request, and the way to it.
type Review struct {
	Kind    Kind
	API     string // the REST API's root
	Project string // owner/name, or on GitLab also a number
	Number  int
	Token   string
	// User is taken for the token's account if the forge does not tell. If it is empty too, a comment by any GitHub App counts.
	User string
}

// comment is one that is on the review.
type comment struct {
	id           int64
	author, body string
}

// client is what differs between the forges.
type client interface {
	// account returns the name of the token's account, or "" if the forge does not tell.
	account(ctx context.Context) (string, error)
	// comments returns a page, oldest first, and whether another may follow. The first page is 1.
	comments(ctx context.Context, page int) ([]comment, bool, error)
	create(ctx context.Context, body string) error
	update(ctx context.Context, id int64, body string) error
}

const perPage = 100

// Rewrite gives edit the text of this account's comment that starts with signature, or "" if there is none,
// and stores what edit returns. If that is "", nothing is stored. edit may be called more than once.
func (r Review) Rewrite(ctx context.Context, timeout time.Duration, signature string, edit func(old string) string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	c, err := r.client()
	if err != nil {
		return err
	}
	// Each attempt looks for the comment anew, so one whose answer was lost makes no second comment.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		err = r.rewrite(ctx, c, signature, edit)
		if err == nil {
			return nil
		}
		if attempt == attempts || !mayPass(err) {
			break
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(attempt) * time.Second / 2):
		}
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%s did not answer within %v; run the job again, or raise --comment-timeout", r.Kind, timeout)
	}
	return r.explain(err)
}

func (r Review) client() (client, error) {
	// A redirect is not followed: the token goes only where the pipeline said.
	web := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if r.Kind == GitLab {
		return newGitLab(r, web)
	}
	return newGitHub(r, web)
}

func (r Review) rewrite(ctx context.Context, c client, signature string, edit func(old string) string) error {
	own, err := r.find(ctx, c, signature)
	if err != nil {
		return err
	}
	switch body := edit(own.body); {
	case body == "" || body == own.body:
		return nil
	case own.body == "":
		return c.create(ctx, body)
	default:
		return c.update(ctx, own.id, body)
	}
}

// find goes by the author too, since anyone can paste the signature. It returns the zero comment if there is none.
func (r Review) find(ctx context.Context, c client, signature string) (comment, error) {
	account, err := c.account(ctx)
	if err != nil {
		return comment{}, err
	}
	if account == "" {
		account = r.User
	}
	for page := 1; ; page++ {
		all, mayHaveMore, err := c.comments(ctx, page)
		if err != nil {
			return comment{}, err
		}
		for _, found := range all {
			found.body = strings.ReplaceAll(found.body, "\r\n", "\n") // An edit in the browser changes the line ends.
			if isBy(found, account) && strings.HasPrefix(found.body, signature) {
				return found, nil
			}
		}
		if !mayHaveMore {
			return comment{}, nil
		}
	}
}

// isBy takes a name as people write it: in any case, and perhaps after an @.
func isBy(c comment, account string) bool {
	if account == "" {
		return strings.HasSuffix(c.author, appSuffix)
	}
	return strings.EqualFold(c.author, strings.TrimPrefix(strings.TrimSpace(account), "@"))
}
