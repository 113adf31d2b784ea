package board

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
)

// OfForecast draws the worst finding of a predicted plan, or else what changes in it.
func OfForecast(f *refactor.Forecast) Picture {
	for _, finding := range f.Findings {
		if drawn := OfFinding(finding); drawn != (Picture{}) {
			return drawn
		}
	}
	changing := group.Where(f.Snapshot.Instances, func(in *snapshot.Instance) bool {
		return in.Managed() && in.Action != snapshot.NoOp && f.ChangeOf(in) != nil && (!in.Addr.Key.IsNone() || len(in.Addr.Module) > 0)
	})
	blockOf := func(in *snapshot.Instance) string { return in.Resource.Block.Address }
	attachments := group.Where(changing, func(in *snapshot.Instance) bool { return catalog.Attaches(in.Addr.Type) })
	if len(attachments) > 0 {
		if drawn := ofBlocks(f.Analysis, group.Distinct(attachments, blockOf), withoutNewKeys); drawn.Board != nil {
			return drawn
		}
	}
	if len(changing) == 0 {
		return Picture{}
	}
	// The instances of a module are told apart by its keys.
	first := changing[0]
	depth := slices.IndexFunc(first.Addr.Module, func(s addr.Step) bool { return !s.Key.IsNone() })
	if depth >= 0 && first.Addr.Key.IsNone() {
		return ofBlocks(f.Analysis, []string{first.Addr.Module[:depth+1].Call()}, withoutNewKeys)
	}
	return ofBlocks(f.Analysis, []string{blockOf(first)}, withoutNewKeys)
}

// OfFixed draws the same change with a patch. Where that cures something, it shows the blocks that the patch changes.
func OfFixed(today, fixed *refactor.Forecast) Picture {
	accidents := func(f *refactor.Forecast) int {
		return len(group.Where(f.Findings, (*findings.Finding).IsAccident))
	}
	if accidents(fixed) < accidents(today) && fixed.Worst() != severity.Danger {
		return ofBlocks(fixed.Analysis, fixed.Fix.Blocks(), withoutNewKeys)
	}
	return OfForecast(fixed)
}
