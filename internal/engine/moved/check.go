package moved

import (
	"strings"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// FirstVersion is the first Terraform that has moved blocks.
const FirstVersion = "1.1"

// Obstacle is why Terraform would reject or skip a moved block in the root module.
type Obstacle uint8

// The obstacles.
const (
	None          Obstacle = iota
	SecretKey              // a key is hidden, so the address cannot be written
	Occupied               // Terraform skips the move, and destroys the object
	StillDeclared          // Terraform stops with "Moved object still exists"
	NoBlocks               // this version has no moved blocks
	OtherPackage           // this version cannot reach into a module that is not a local folder
	OtherType              // the provider cannot move an object between these types
)

// String puts the obstacle into words, as a clause.
func (o Obstacle) String() string {
	return [...]string{
		SecretKey:     "A key holds a secret, which is hidden here",
		Occupied:      "Another object is at the new address already",
		StillDeclared: "The old address is still declared, which rules a moved block out",
		NoBlocks:      "Terraform before 1.1 has no moved blocks",
		OtherPackage:  "Terraform before 1.3 cannot move objects in a module from another package",
		OtherType:     "A moved block cannot change these types",
	}[o]
}

// Workspace is what a move is checked against. With whole set, an address
// without a key stands for the resource or module call with all its instances.
type Workspace interface {
	// Holds reports whether the state has an object at the address, or inside the module.
	Holds(address string, whole bool) bool
	// Declares reports whether the new configuration has the address.
	Declares(address string, whole bool) bool
}

// Check tells whether Terraform would make a move. It leaves the version to Supported.
func Check(w Workspace, m Move) Obstacle {
	// With no key at either end, a block moves every instance.
	whole := !strings.HasSuffix(m.From, "]") && !strings.HasSuffix(m.To, "]")
	switch {
	case value.HasPlaceholder(m.From) || value.HasPlaceholder(m.To):
		return SecretKey
	case w.Holds(m.To, whole):
		return Occupied
	case w.Declares(m.From, whole):
		return StillDeclared
	default:
		return None
	}
}

// Supported tells whether the program that wrote a snapshot takes blocks for what is inside the given modules.
func Supported(s *snapshot.Snapshot, modules ...addr.Module) Obstacle {
	if !s.WrittenBy("< 1.3") {
		return None
	}
	if s.WrittenBy("< " + FirstVersion) {
		return NoBlocks
	}
	for _, module := range modules {
		if s.Config.FirstForeign(module) != nil {
			return OtherPackage
		}
	}
	return None
}

// MustImport reports whether a snapshot comes from a Terraform whose `state mv` is reported to reject a move from an index to a key.
func MustImport(s *snapshot.Snapshot) bool { return s.WrittenBy(">= 0.12.0, <= 0.12.16") }
