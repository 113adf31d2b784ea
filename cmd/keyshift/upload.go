package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/client"
	"github.com/keyshift/keyshift/internal/input/redact"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/present/review"
)

type uploadCommand struct {
	Files     []string      `arg:"" name:"file" sep:"none" help:"Plans or states as JSON, folders that hold some, saved plans, whose sources go along, or - for standard input. Several become one set."`
	Server    string        `required:"" env:"KEYSHIFT_SERVER" placeholder:"URL" help:"The Keyshift server."`
	Token     string        `env:"KEYSHIFT_TOKEN" help:"A token for it. Prefer the variable."`
	Title     string        `env:"KEYSHIFT_TITLE" help:"What to call the upload."`
	Project   string        `env:"KEYSHIFT_PROJECT" help:"By default the repository, in GitHub Actions, GitLab CI and Atlantis."`
	Branch    string        `env:"KEYSHIFT_BRANCH" help:"By default the pipeline's."`
	ReviewURL string        `name:"review-url" env:"KEYSHIFT_REVIEW_URL" placeholder:"URL" help:"By default the pipeline's pull or merge request."`
	Format    string        `enum:"url,json,markdown" default:"url" env:"KEYSHIFT_FORMAT" help:"One of: ${enum}."`
	Retries   uint8         `default:"5" env:"KEYSHIFT_RETRIES" help:"How often to try again after a passing failure."`
	Timeout   time.Duration `default:"10m" env:"KEYSHIFT_TIMEOUT" help:"How long each attempt may take."`
	gating
	commenting
	withSources
}

func (cmd *uploadCommand) Run(ctx context.Context, c *console) error {
	status := statusLine(c.err)
	sender, found, err := cmd.prepare(ctx, c, status)
	status("")
	if err != nil {
		return cmd.postFailure(ctx, c, err)
	}
	plans := group.Map(found.files, func(f client.File) review.File {
		return review.File{Name: f.Name, Analysis: analyzeToShare(f.Snapshot)}
	})
	fields := cmd.fields()
	fields["left_out"] = group.Map(found.leftOut, func(f leftout.File) string { return string(f.Cause) + " " + f.Name })
	created, unsent := sender.Upload(ctx, found.files, fields)
	status("")
	// The plans were judged here, so the comment and the gate need no server.
	if unsent != nil && !cmd.Comment && !cmd.BestEffort {
		return unsent
	}
	if unsent != nil {
		unsent = fmt.Errorf("nothing was uploaded: %w", unsent)
	}
	told := render.Review{
		SetURL:     created.URL,
		Entries:    entriesOf(plans, created, fields.Get("title")),
		Opening:    render.OpeningOfSet(leftout.ListOf(found.leftOut)),
		Commit:     fields.Get("commit"),
		Gate:       cmd.gate(),
		AcceptFile: cmd.AcceptFile,
		IsUnsent:   unsent != nil,
	}
	if len(plans) == 1 && !isFolder(cmd.Files[0]) {
		plans[0].Name = ""
	}
	return errors.Join(cmd.tolerate(c, unsent), cmd.print(c, created, told), cmd.post(ctx, c, told, plans), cmd.judge(c, plans))
}

// prepare does all that needs no server.
func (cmd *uploadCommand) prepare(ctx context.Context, c *console, status func(string)) (*client.Client, *collection, error) {
	server, err := webURL("--server", cmd.Server)
	if err != nil {
		return nil, nil, err
	}
	if cmd.accepted, err = cmd.reasons(); err != nil {
		return nil, nil, err
	}
	sender := &client.Client{
		Server: server, Token: strings.TrimSpace(cmd.Token), Retries: int(cmd.Retries), Timeout: cmd.Timeout,
		Progress: func(sent, total int) { status(fmt.Sprintf("Uploading… %d%%", 100*sent/total)) },
		Retrying: func(cause error, wait time.Duration) {
			status("")
			fmt.Fprintf(c.err, "keyshift: %v (trying again in %v)\n", cause, wait)
		},
	}
	found, err := cmd.collect(ctx, c, status)
	return sender, found, err
}

// fields returns where the upload comes from.
func (cmd *uploadCommand) fields() url.Values {
	fields := cmd.job().fields()
	flags := map[string]string{"title": cmd.Title, "project": cmd.Project, "branch": cmd.Branch, "review_url": cmd.ReviewURL}
	for name := range fields {
		fields.Set(name, redact.Text(cmp.Or(flags[name], fields.Get(name))))
	}
	return fields
}

func entriesOf(plans []review.File, created client.Created, title string) []render.Entry {
	entries := make([]render.Entry, len(plans))
	for i, plan := range plans {
		entries[i] = render.Entry{Title: plan.Name, URL: created.URL, Analysis: plan.Analysis, Fix: fixFinder(plan.Analysis)}
		if len(created.Uploads) == len(plans) {
			entries[i].URL = created.Uploads[i].URL
		} else if len(plans) == 1 {
			entries[i].Title = cmp.Or(title, plan.Name)
		}
	}
	return entries
}

func (cmd *uploadCommand) print(c *console, created client.Created, told render.Review) (err error) {
	switch {
	case cmd.Format == "markdown":
		_, err = io.WriteString(c.out, told.Markdown())
	case told.IsUnsent:
	case cmd.Format == "json":
		err = render.JSON(c.out, created)
	default:
		_, err = fmt.Fprintln(c.out, created.URL)
	}
	return err
}

// statusLine returns a function that rewrites one line of a terminal, and does nothing elsewhere.
func statusLine(out io.Writer) func(string) {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func(string) {}
	}
	return func(text string) { fmt.Fprint(out, "\r\x1b[K", text) }
}
