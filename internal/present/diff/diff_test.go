package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// edits lists what a diff would draw in colour.
func edits(n *diff.Node, at string) []string {
	sign := map[diff.Op]string{diff.Added: "+", diff.Removed: "-", diff.Changed: "~"}
	var out []string
	if n.Forces {
		out = append(out, at+" forces")
	}
	switch {
	case n.IsMoved() && n.Op == diff.Same:
		out = append(out, fmt.Sprint(at, " moves ", n.Moved))
	case n.Op == diff.Same:
	case n.Form == diff.Text:
		for _, l := range n.Lines {
			if l.Folded != nil {
				out = append(out, fmt.Sprintf("%s %d folded", at, len(l.Folded)))
			} else if l.Op != diff.Same {
				out = append(out, at+" "+sign[l.Op]+l.Text)
			}
		}
	case n.Op == diff.Changed && n.Form != diff.Leaf:
		for _, c := range n.Children {
			out = append(out, edits(c, strings.Trim(at+"."+c.Name, "."))...)
		}
	default:
		out = append(out, fmt.Sprintf("%s %s %s %s", at, sign[n.Op], n.Before.Fingerprint(), n.After.Fingerprint()))
	}
	return out
}

func TestOf(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, forcing string
		want                   []string
	}{
		"one removed rule is one removal": {
			before: `{"r":[{"port":22},{"port":80},{"port":443}]}`, after: `{"r":[{"port":80},{"port":443}]}`,
			want: []string{`r - {"port":22} null`},
		},
		"an edited element is paired with its old self": {
			before: `{"r":[{"name":"a","v":1},{"name":"b","v":2}]}`, after: `{"r":[{"name":"b","v":3}]}`,
			want: []string{`r - {"name":"a","v":1} null`, `r.v ~ 2 3`},
		},
		"a change of order is told": {before: `{"r":["a","b","c"]}`, after: `{"r":["c","a","b"]}`, want: []string{"r moves [3 1]"}},
		"JSON in a string": {
			before: `{"policy":"{\"Action\":[\"a\",\"b\"],\"Effect\":\"Allow\"}"}`,
			after:  `{"policy":"{\"Effect\": \"Allow\", \"Action\": [\"b\"]}"}`,
			want:   []string{`policy.Action - "a" null`},
		},
		"long text": {
			before: `{"t":"1\n2\n3\n4\n5\n6"}`, after: `{"t":"1\n2\n3\n4\n5\nsix"}`,
			want: []string{"t 3 folded", "t -6", "t +six"},
		},
		"every digit counts": {
			before: `{"n":9007199254740993}`, after: `{"n":9007199254740992}`,
			want: []string{"n ~ 9007199254740993 9007199254740992"},
		},
		"empty values are alike beside a real change": {before: `{"a":"","b":1}`, after: `{"a":null,"b":2}`, want: []string{"b ~ 1 2"}},
		"and differ when nothing else does":           {before: `{"a":null}`, after: `{"a":[]}`, want: []string{"a + null []"}},
		"the very attribute forces replacement": {
			before: `{"disk":[{"size":1,"type":"a"}]}`, after: `{"disk":[{"size":2,"type":"b"}]}`, forcing: `["disk",0,"type"]`,
			want: []string{"disk.size ~ 1 2", "disk.type forces", `disk.type ~ "a" "b"`},
		},
		"a path into a hidden value marks that value": {
			before: `{"m":"(hidden#1)"}`, after: `{"m":"(hidden#2)"}`, forcing: `["m","k"]`,
			want: []string{"m forces", `m ~ "(hidden#1)" "(hidden#2)"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			parse := func(text string) *value.Value {
				v, err := value.NewParser().Parse([]byte(text))
				require.NoError(t, err)
				return v
			}
			root := diff.Of(parse(c.before), parse(c.after), []value.Path{value.PathOf(parse(c.forcing))})
			assert.Equal(t, c.want, edits(root, ""))
		})
	}
}

func parsed(t *testing.T, v any) *value.Value {
	text, err := json.Marshal(v)
	require.NoError(t, err)
	out, err := value.NewParser().Parse(text)
	require.NoError(t, err)
	return out
}

type object = map[string]any

func pathsOf(n *diff.Node) []string {
	return group.Map(n.Edits(), func(e diff.Edit) string { return fmt.Sprint(e.Path, " ", e.Op, " ", e.Title()) })
}

func TestLongListsArePairedByNameOrByWhatSinglesThemOut(t *testing.T) {
	for _, name := range []string{"name", "title", "unheard_of"} {
		from := func(first int) (rules []any) {
			for i := first; i < 300; i++ {
				rules = append(rules, object{name: fmt.Sprint("rule-", i), "priority": i - first, "action": "block", "match": fmt.Sprint("/", i*i)})
			}
			return rules
		}
		edits := diff.Of(parsed(t, object{"rule": from(0)}), parsed(t, object{"rule": from(1)}), nil).Edits()
		require.Len(t, edits, 300, name)
		assert.Equal(t, diff.Removed, edits[0].Op)
		assert.Equal(t, "rule-0", edits[0].Before.Get(name).Text())
		assert.True(t, group.All(edits[1:], func(e diff.Edit) bool { return e.Name == "priority" }), name)
	}
}

func TestALongTextHasJustItsChangedLines(t *testing.T) {
	script := func(version int) string {
		text := "#!/bin/sh\n"
		for i := range 1200 {
			text += fmt.Sprintf("pull app-%d:%d\nsleep 1\n", i, map[bool]int{true: version}[i%10 == 0])
		}
		return text
	}
	assert.Len(t, diff.Of(value.NewString(script(1)), value.NewString(script(2)), nil).ChangedLines(), 240)
}

func TestYAMLIsComparedByStructureWhereThatTellsAll(t *testing.T) {
	const before = "web:\n  image: app:1\n  ports: [80]\ndb: {size: 1}\n"
	for after, want := range map[string][]string{
		"db:\n  size: 1\nweb:\n  image: app:2\n  ports: [80]\n":    {"web.image 3 "},
		"web:\n  image: app:1\n  ports: [80]\ndb: {size: \"1\"}\n": {"db.size 3 "},
		before + "cache: null\n":                                   {"cache 1 "},
		"#cloud-config\n" + before + "x: 1\n":                      nil,
		"db: {size: 1}\nweb:\n  image: app:1\n  ports: [80]\n":     nil, // Only the order changes.
		before + "db: {size: 2}\n":                                 nil,
		before + "a: &x [1]\nb: *x\n":                              nil,
		before + "  broken: [\n":                                   nil,
	} {
		n := diff.Of(value.NewString(before), value.NewString(after), nil)
		if want == nil {
			assert.NotEmpty(t, n.ChangedLines(), after)
		} else {
			assert.Equal(t, want, pathsOf(n), after)
		}
	}
}

func TestExcerptsNeverReadAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 1))
	for range 2000 {
		a := []rune(strings.Repeat("ä1", 1+random.IntN(200)))
		at := random.IntN(len(a))
		b := slices.Concat(a[:at], []rune(strings.Repeat("x", 1+random.IntN(90))), a[min(len(a), at+random.IntN(3)):])
		x, y := diff.Excerpt(string(a), string(b), 60), diff.Excerpt(string(b), string(a), 60)
		require.NotEqual(t, x, y)
		require.Contains(t, y, "x")
		require.LessOrEqual(t, len([]rune(y)), 62)
	}
}
