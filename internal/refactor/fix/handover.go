package fix

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/patch"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// MovedFile is where the moved blocks go, in the root module.
const MovedFile = "moved.tf"

// result turns a draft into what the user gets.
func (d *draft) result() *Result {
	own := d.main()
	r := &Result{Steps: d.steps, draft: d}
	for _, name := range slices.Sorted(maps.Keys(own.tree.Files)) {
		if old, next := own.Snapshot.Sources.Files[name].Text, own.tree.Files[name].Text; old != next {
			r.Patch = append(r.Patch, patch.File{Path: inSources(own.tree, name), Old: old, New: next})
		}
	}
	roots := group.By(d.trials, func(t *trial) string { return t.tree.Dir })
	for _, same := range roots {
		if r.ByScript == nil {
			r.ByScript = whyNoBlocks(same)
		}
	}
	for _, t := range d.trials {
		w := &Workspace{Upload: t.Upload, Patched: t.tree, Moves: t.moves, Intent: t.intent}
		if t.plan != nil {
			w.Plan, w.Verdict, w.Predicted = t.plan, t.verdict(), t.predicted
		}
		if r.ByScript != nil {
			w.Script = moved.Script(moved.Sh, t.Snapshot.Program(), moved.StateMv(t.stateMoves()))
		}
		r.Workspaces = append(r.Workspaces, w)
	}
	for _, same := range roots {
		if moves := allMoves(same); len(moves) > 0 && r.ByScript == nil {
			r.addBlocks(same[0].tree, moves, group.Map(same, func(t *trial) string { return t.Name }))
		}
	}
	if len(own.moves) > 0 && own.tree != own.Snapshot.Sources {
		r.Workspaces[0].WithoutMoves, _ = own.baseline.Replan(own.tree, nil) // The same sources have been planned with them.
	}
	r.Warnings = d.warnings(r)
	return r
}

// allMoves returns the moved blocks that some workspaces need together. What a plan imports is not in the state, and needs none.
func allMoves(trials []*trial) []moved.Move {
	var all []moved.Move
	for _, t := range trials {
		all = append(all, group.Where(t.moves, func(m moved.Move) bool {
			return t.Snapshot.Instance(m.From) == nil || !t.Snapshot.Instance(m.From).Importing
		})...)
	}
	return group.Unique(all)
}

// whyNoBlocks returns nil if one set of moved blocks serves all workspaces of a root module.
func whyNoBlocks(trials []*trial) words.Text {
	all := allMoves(trials)
	if len(all) == 0 {
		return nil
	}
	from := group.Distinct(all, func(m moved.Move) string { return m.From })
	to := group.Distinct(all, func(m moved.Move) string { return m.To })
	isAmbiguous := len(from) < len(all) || len(to) < len(all)
	together := moved.TableOf(all)
	for _, t := range trials {
		own := moved.TableOf(t.moves)
		var modules []addr.Module // of the objects that are named in a block
		for _, in := range t.Snapshot.Instances {
			if !in.Managed() || !in.Exists(snapshot.Before) || in.Importing {
				continue
			}
			place := own.Follow(in.Addr).String()
			if isAmbiguous || place != together.Follow(in.Addr).String() {
				return words.Say("The workspaces have different objects at the same addresses, so no {} blocks can serve them all.",
					words.Code("moved"))
			}
			if own[in.Address] != "" {
				modules = append(modules, in.Addr.Module)
			}
		}
		if obstacle := moved.Supported(t.Snapshot, modules...); obstacle != moved.None {
			return words.Say("{}.", obstacle.String())
		}
		if _, admitsBlocks := t.tree.Versions(moved.FirstVersion); !admitsBlocks {
			return words.Say("{} rules out every version that has {} blocks.", words.Code("required_version"), words.Code("moved"))
		}
	}
	return nil
}

// stateMoves returns the moves for commands, which start from the state and take one object each.
func (t *trial) stateMoves() []moved.Move {
	table := moved.TableOf(t.moves)
	var out []moved.Move
	for _, in := range t.Snapshot.Instances {
		if to := table.Follow(in.Addr).String(); to != in.Address && in.IsCurrent() && in.Exists(snapshot.Before) && !in.Importing {
			out = append(out, moved.Move{From: cmp.Or(in.Previous, &in.Addr).String(), To: to})
		}
	}
	return out
}

// addBlocks puts moves in the MovedFile of a root module, after whatever is there.
func (r *Result) addBlocks(tree *code.Tree, moves []moved.Move, workspaces []string) {
	text := "# These moves fit the state that they were made from. Another workspace may\n# have other objects at the old addresses.\n\n"
	if len(workspaces) > 1 {
		text = "# These moves were checked against the states of " + words.Few(len(workspaces), "workspace") + ". Any other\n" +
			"# may have other objects at the old addresses.\n\n"
	}
	text += moved.HCL(moves)
	f := patch.File{Path: inSources(tree, MovedFile), IsNew: tree.Files[MovedFile] == nil}
	i := slices.IndexFunc(r.Patch, func(other patch.File) bool { return other.Path == f.Path })
	switch {
	case i >= 0:
		f, r.Patch = r.Patch[i], slices.Delete(r.Patch, i, i+1)
	case !f.IsNew:
		f.Old, f.New = tree.Files[MovedFile].Text, tree.Files[MovedFile].Text
	}
	neighbour := f.Old // a file of the root module, whose line ends the blocks get
	for _, name := range slices.Sorted(maps.Keys(tree.Files)) {
		if neighbour == "" && !strings.Contains(name, "/") {
			neighbour = tree.Files[name].Text
		}
	}
	switch {
	case strings.HasSuffix(f.New, "\n"):
		text = "\n" + text
	case f.New != "":
		text = "\n\n" + text
	}
	f.New += rewrite.WithLineEndsOf(neighbour, text)
	r.Patch = append(r.Patch, f)
}

func (d *draft) warnings(r *Result) []words.Text {
	out := group.Map(group.Where(d.caveats, func(caveat string) bool { return caveat != "" }), words.Backticked)
	out = slices.Concat(out, d.repointed(), d.doubled())
	own := d.main()
	for _, f := range own.Findings {
		if f.Misplacement == findings.MaybeMisplaced && len(d.steps) > 0 {
			out = append(out, findings.SayIfMovesAreWrong(f).Then("Then leave this patch out, since it would keep the objects there."))
		}
	}
	if d.hasPins {
		out = append(out, words.Say("The patch writes down today's positions, to hold this workspace's objects where they are. "+
			"Leave the patch out if you mean them to move, and check it against any other workspace that uses this code."))
	}
	for _, m := range group.Where(own.tree.Modules(), func(m *code.Module) bool { return m.Parent != nil }) {
		dir := inSources(own.tree, m.Dir)
		isEdited := slices.ContainsFunc(r.Patch, func(f patch.File) bool { return path.Dir(f.Path) == dir })
		if isEdited && len(own.moves) > 0 {
			out = append(out, words.Say("Any other configuration that calls {} gets the new keys too, and needs moves of its own.",
				words.Code(dir)))
			break
		}
	}
	if n := d.unnamed; n > 0 {
		out = append(out, words.Say("{} that you took out {} no new key, so putting {} back would build {} anew.",
			words.Capital(words.Few(n, "entry")), words.Pick(n, "gets", "get"), words.Pick(n, "it", "them"), words.Pick(n, "it", "them")))
	}
	hasBlocks := r.ByScript == nil && len(own.moves) > 0
	if admitsOlder, _ := own.tree.Versions(moved.FirstVersion); admitsOlder && hasBlocks && !own.Snapshot.OpenTofu {
		out = append(out, words.Say("{} still admits Terraform before 1.1, which rejects {} blocks. "+
			"Raise it if anyone could run such a version.", words.Code("required_version"), words.Code("moved")))
	}
	return out
}
