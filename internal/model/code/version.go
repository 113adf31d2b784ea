package code

import (
	"fmt"
	"path"

	"github.com/hashicorp/go-version"
)

// constraints returns the root module's required_version. What cannot be read is left out.
func (t *Tree) constraints() version.Constraints {
	var all version.Constraints
	for _, f := range t.Files {
		for _, b := range f.Body.Blocks {
			if b.Type != "terraform" || path.Dir(f.Path) != t.Root.Dir {
				continue
			}
			if own, err := version.NewConstraint(Text(Argument(b, "required_version"))); err == nil {
				all = append(all, own...)
			}
		}
	}
	return all
}

// Versions tells whether the root module's required_version admits any version of Terraform below a given one, and any from it on.
// Without a required_version, only the later ones count.
func (t *Tree) Versions(boundary string) (admitsEarlier, admitsLater bool) {
	const minors, patches = 40, 40 // Every version from 0.0.0 to 1.39.39 is tried.
	constraints, from := t.constraints(), version.Must(version.NewVersion(boundary))
	if len(constraints) == 0 {
		return false, true
	}
	for n := range 2 * minors * patches {
		v := version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", n/(minors*patches), n/patches%minors, n%patches)))
		if constraints.Check(v) {
			admitsEarlier, admitsLater = admitsEarlier || v.LessThan(from), admitsLater || !v.LessThan(from)
		}
	}
	return admitsEarlier, admitsLater
}
