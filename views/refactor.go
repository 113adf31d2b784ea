package views

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/controls"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/present/search"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

const (
	entriesShown      = 40
	hitsElsewhere     = 5
	placeholdersShown = 10
	predictionsShown  = 60
	entriesInPreview  = 40
	droppedNamed      = 3
)

// RefactorQuery is the state of the Refactor tab, all of which is in its URL.
type RefactorQuery struct {
	refactor.Request
	Find  string // searches the upload for an instance
	Place string // At as it was typed, which may be no number
}

// RefactorView is a query and its answer. With a Mistake there is no Result.
type RefactorView struct {
	Query   RefactorQuery
	Choices []family.Choice
	Result  *refactor.Result
	Mistake string
	// Unedited is set with a Mistake, if the subject exists. It answers for the subject and the key alone, and only fills the form's lists.
	Unedited *refactor.Result
	Patch    PatchView // has no Fix without sources
	NoPatch  string    // why these sources can give none
	Dropped  []string  // removals that were ticked under another resource, and do not apply to this one
}

// isEdited reports whether the answer is about an edit to the list, which a patch does not make.
func (v RefactorView) isEdited() bool {
	return v.Patch.Query != nil && v.Result != nil && v.Result.Edited
}

// outcome returns what the controls lead to, or nil if the answer is not theirs.
func (v RefactorView) outcome() *refactor.Outcome {
	switch {
	case v.Result == nil || v.Patch.isOffered() && v.Patch.Query == nil:
		return nil
	case v.Patch.isOffered() && !v.isEdited():
		return v.Patch.Outcomes[0]
	default:
		return cmp.Or(v.Result.Favoured(), v.Result.Outcomes.WithMoved)
	}
}

// basis returns what the form's lists are drawn from, or nil.
func (v RefactorView) basis() *refactor.Result { return cmp.Or(v.Result, v.Unedited) }

// defaultKey says what an empty key field stands for.
func (v RefactorView) defaultKey() string {
	switch r := v.basis(); {
	case v.Query.Key == "" && v.Patch.isOffered():
		return "as in the patch"
	case v.Query.Key == "" && r != nil:
		return r.Key
	default:
		return "chosen for you"
	}
}

// usesKey reports whether the answer has the keys of a template. Left to itself, a patch may take others from the sources.
func (v RefactorView) usesKey(template string) bool {
	return template == v.basis().Key && (v.Query.Key != "" || !v.Patch.isOffered())
}

func (v RefactorView) offersKeepBoth(u Upload) bool {
	replacesKeys := func(f *findings.Finding) bool { return f.Kind == findings.KeysReplaced }
	return v.Query.KeepBoth || slices.ContainsFunc(u.Analysis.Findings, replacesKeys)
}

func (q RefactorQuery) url(ctx context.Context, u Upload, file string) string {
	values := url.Values{"resource": q.Resources, "without": q.Without, "remove": q.Remove}
	for name, v := range map[string]string{"into": q.Into, "key": q.Key, "add": q.Add, "at": q.place(), "q": q.Find, "pin": flag(q.Pin)} {
		if v != "" {
			values.Set(name, v)
		}
	}
	if q.KeepBoth {
		values.Set("keep", "both")
	}
	return u.page(ctx, "/refactor"+file) + encode(values)
}

func (q RefactorQuery) place() string {
	if q.At == 0 {
		return q.Place
	}
	return strconv.Itoa(q.At)
}

func (q RefactorQuery) keyed(key string, pin bool) RefactorQuery {
	q.Key, q.Pin = key, pin
	return q
}

// turnedTo returns the same search in the resource of an instance, and that with the instance removed.
func (q RefactorQuery) turnedTo(in *snapshot.Instance) (opening, removing RefactorQuery) {
	choice, element := family.ChoiceFor(in)
	opening = RefactorQuery{Request: refactor.Request{Resources: []string{choice}}, Find: q.Find}
	removing = opening
	removing.Remove = []string{element}
	return opening, removing
}

// relatives returns those that can be left out, and any others that the query leaves out.
func (v RefactorView) relatives() []string {
	var all []string
	if r := v.basis(); r != nil {
		all = group.Map(r.Family, func(r family.Relative) string { return r.Address })
	}
	return group.Unique(append(all, v.Query.Without...))
}

// mergeable returns the other resources of the subject's type in its module, and any others that the query merges.
func (v RefactorView) mergeable() []string {
	const mostOffered = 12
	i := slices.IndexFunc(v.Choices, func(c family.Choice) bool { return c.Address == v.Query.Resources[0] })
	alike := group.Where(v.Choices, func(c family.Choice) bool {
		return i >= 0 && c.Type != "" && c.Type == v.Choices[i].Type && c.Module == v.Choices[i].Module && c != v.Choices[i]
	})
	offered := group.Map(group.First(alike, mostOffered), func(c family.Choice) string { return c.Address })
	return group.Unique(append(offered, v.Query.Resources[1:]...))
}

// entries returns the subject's objects. With a search it returns those that match, and the matches in other resources.
func (v RefactorView) entries() (found []controls.Entry, elsewhere []search.Hit) {
	r, o := v.basis(), v.outcome()
	if r == nil {
		return nil, nil
	}
	if o == nil && v.Patch.isOffered() { // the fix of all findings
		o = v.Patch.Outcomes[0]
	}
	all := controls.Entries(r, o)
	if strings.TrimSpace(v.Query.Find) == "" {
		return all, nil
	}
	return controls.Find(r, all, v.Query.Find)
}

func (v RefactorView) sayDropped() words.Text {
	n := len(v.Dropped)
	return words.Say("{} {} no longer removed, since {} not go with {}.", words.Each(words.Code, v.Dropped, droppedNamed),
		words.IsAre(n), words.Pick(n, "it does", "they do"), words.Code(v.Query.Resources[0]))
}

// unlisted returns those of the removed that have no row.
func unlisted(removed []string, rows []controls.Entry) []string {
	return group.Where(group.Unique(removed), func(address string) bool {
		return !slices.ContainsFunc(rows, func(e controls.Entry) bool { return e.Element != nil && e.Element.Address == address })
	})
}

var entryTones = map[controls.Fate]string{
	controls.Kept: "is-none", controls.Updated: "is-update", controls.Replaced: "is-replace", controls.Destroyed: "is-destroy",
	controls.PartDestroyed: "is-replace", controls.Forgotten: "is-forget", controls.Created: "is-create", controls.NotCreated: "is-none",
	controls.Unsure: "is-unknown",
}

func shortOf(e *family.Element) string {
	if e.Member.IsCall() {
		return e.Short()
	}
	return identity.Short(e.Instances[0])
}

// severityTone is green for a route that does no harm.
func severityTone(level severity.Level) string { return "is-" + cmp.Or(string(level), "create") }

// cards returns the outcomes that stand side by side. A reorder that is not the route to take is shown with its script.
func cards(u Upload, r *refactor.Result) []render.TitledOutcome {
	return group.Where(render.Outcomes(r, u.Kind), func(o render.TitledOutcome) bool {
		if r.Recommended == findings.Reorder {
			return o.Outcome != r.Outcomes.WithoutMoved
		}
		return o.Outcome != r.Outcomes.Reordered
	})
}

// warningTone is red for the first warning if that is the verdict on a harmful route.
func warningTone(o *refactor.Outcome, position int) string {
	if position == 0 && o.Severity == severity.Danger {
		return "is-danger"
	}
	return "is-warning"
}

var predictionTones = map[string]string{refactor.Unsure: "is-unknown", "none": "is-move"}

func predictionLabel(p refactor.Prediction) string {
	return cmp.Or(map[string]string{refactor.Unsure: "cannot tell", "none": "move"}[p.Action], p.Action)
}
