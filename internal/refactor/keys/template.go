package keys

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Piece is literal text, or a placeholder.
type Piece struct {
	Text      string // as written
	IsLiteral bool
	Path      value.Path
	Ending    Ending
}

// Ending is what a placeholder takes of the instance that its path leads to, in the place of an attribute.
type Ending string

// The endings.
const (
	ItsKey  Ending = "@key"
	ItsName Ending = "@name"
)

// Parse splits a key template. A problem is returned in words.
func Parse(template string) (pieces []Piece, problem words.Text) {
	const longest = 500
	if len(template) > longest {
		return nil, words.Say("The key template is longer than {} characters.", longest)
	}
	for rest := template; rest != ""; {
		text, inside, opened := strings.Cut(rest, "{")
		inside, after, closed := strings.Cut(inside, "}")
		if strings.Contains(text, "}") || opened && !closed {
			return nil, words.Say("The braces in {} do not match. Write a placeholder as {}.",
				words.Code(template), words.Code("{tags.Name}"))
		}
		pieces = append(pieces, Piece{Text: text, IsLiteral: true})
		if !opened {
			break
		}
		p, ok := parsePlaceholder(inside)
		if !ok {
			return nil, words.Say("{} is no placeholder. Write an attribute such as {}, or {} or {}.",
				words.Code(p.Text), words.Code("{tags.Name}"), words.Code("{@key}"), words.Code("{@name}"))
		}
		pieces, rest = append(pieces, p), after
	}
	return pieces, nil
}

func parsePlaceholder(inside string) (p Piece, ok bool) {
	p.Text = "{" + inside + "}"
	path := strings.TrimSpace(inside)
	for _, e := range []Ending{ItsKey, ItsName} {
		if before, found := strings.CutSuffix(path, string(e)); found && (before == "" || strings.HasSuffix(before, ".")) {
			p.Ending, path = e, strings.TrimSuffix(before, ".")
		}
	}
	if path == "" {
		return p, p.Ending != ""
	}
	steps, err := addr.ParseSteps(path)
	for _, step := range steps {
		if step.Name != "" {
			p.Path = append(p.Path, value.Member(step.Name))
		}
		if step.Key.IsIndex() {
			p.Path = append(p.Path, value.Step{Index: step.Key.Int()})
		} else if step.Key.IsName() {
			p.Path = append(p.Path, value.Member(step.Key.Text()))
		}
	}
	return p, err == nil
}
