package family

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Request names the subject of a refactor.
type Request struct {
	Resources []string // a resource or module call; or several resources of one type, to merge
	Into      string   // the new name; by default the first resource's
	Without   []string // relatives to leave as they are
	// Edited is set if the list behind the subject is edited too, which touches all that goes over that list.
	Edited bool
}

// Find returns the family that a request names. An error is the user's, and says what to name instead.
func Find(a *analysis.Analysis, req Request) (*Family, error) {
	s := a.Snapshot
	subject, err := findSubject(s, req.Resources)
	if err != nil {
		return nil, err
	}
	if req.Into != "" {
		if err := rename(s, subject, req.Into); err != nil {
			return nil, err
		}
	}
	for _, e := range subject.Elements {
		e.Lead = [2]*Element{e, e}
	}
	f := &Family{Snapshot: s, Links: trustedLinks(a), Analysis: a, Subject: subject, Members: []*Member{subject}}
	for _, m := range findRelatives(f, req.Edited) {
		included := !slices.Contains(req.Without, m.Sources[0])
		f.Relatives = append(f.Relatives, Relative{m.Sources[0], included})
		if included {
			f.Members = append(f.Members, m)
		}
	}
	if err := checkWithout(f, req.Without); err != nil {
		return nil, err
	}
	f.index()
	return f, nil
}

func trustedLinks(a *analysis.Analysis) *links.Set {
	shifted := map[*snapshot.Block]bool{}
	for _, finding := range a.Findings {
		for _, s := range finding.Shifts {
			shifted[s.Instances[0].Resource.Block] = true
		}
	}
	return a.Links.Trusting(func(b *snapshot.Block) bool { return shifted[b] })
}

func checkWithout(f *Family, without []string) error {
	const longestQuoted, mostNamed = 200, 5
	relatives := group.Map(f.Relatives, func(r Relative) string { return r.Address })
	for _, address := range without {
		if slices.Contains(relatives, address) {
			continue
		}
		cure := "Nothing is re-keyed with it, so leave `without` out."
		if len(relatives) > 0 {
			cure = "Choose from " + words.List(relatives, mostNamed) + "."
		}
		return fault.New(fault.Invalid, "`without` names %q, which is not in the family of %s. %s",
			words.Clip(address, longestQuoted), f.Subject.Sources[0], cure)
	}
	return nil
}

// enterIn notes the element of each of the member's instances in a table by Instance.Seq.
func (m *Member) enterIn(elements []*Element) {
	for _, e := range m.Elements {
		for _, in := range e.Instances {
			elements[in.Seq] = e
		}
	}
}

// findSubject resolves addresses. Keys in them are ignored: the source of a
// module is the same for all its instances, so all are re-keyed.
func findSubject(s *snapshot.Snapshot, addresses []string) (*Member, error) {
	var blocks []*snapshot.Block
	var subject *Member
	for _, address := range addresses {
		if call, err := addr.ParseModule(address); err == nil && len(call) > 0 && len(addresses) == 1 {
			subject = callMember(s, call)
			break
		}
		at, err := addr.ParseInstance(address)
		b := s.Block(at.Block())
		switch {
		case err != nil || b == nil || at.Mode != addr.Managed:
			return nil, noSuchSubject(s, address)
		case len(blocks) > 0 && (b.Type != blocks[0].Type || b.Module().Call() != blocks[0].Module().Call()):
			return nil, fault.New(fault.Invalid,
				"Only resources of one type in one module can be merged, and %s is not like %s.", b.Address, blocks[0].Address)
		}
		blocks = append(blocks, b)
	}
	if blocks != nil {
		subject = resourceMember(group.Unique(blocks)...)
	}
	if subject == nil || len(subject.Elements) == 0 {
		return nil, noSuchSubject(s, strings.Join(addresses, ", "))
	}
	return subject, checkOneProvider(subject)
}

// checkOneProvider refuses a merge that would put an object under another account or region.
func checkOneProvider(m *Member) error {
	if !m.IsMerge() {
		return nil
	}
	var first *snapshot.Instance
	for _, e := range m.Elements {
		switch in := e.Instances[0]; {
		case in.ProviderConfig() == "":
		case first == nil:
			first = in
		case in.ProviderConfig() != first.ProviderConfig():
			return fault.New(fault.Invalid,
				"%s uses the provider configuration %s, and %s uses %s. "+
					"One block has one provider, so a merge would hand objects to another account or region. "+
					"Merge only resources that share a provider configuration.",
				first.Address, first.ProviderConfig(), in.Address, in.ProviderConfig())
		}
	}
	return nil
}

func rename(s *snapshot.Snapshot, subject *Member, name string) error {
	if !hclsyntax.ValidIdentifier(name) {
		return badName(name)
	}
	subject.Name = name
	address := addr.Join(subject.Module.Call(), subject.Local())
	inUse := slices.ContainsFunc(s.Blocks, func(b *snapshot.Block) bool { return strings.HasPrefix(b.Address+".", address+".") })
	if inUse && !slices.Contains(subject.Sources, address) {
		return fault.New(fault.Invalid, "%s exists already. Choose another name, or merge it too.", address)
	}
	return nil
}

var notInName = regexp.MustCompile(`[^\pL\pN_-]+`)

func badName(name string) error {
	name = words.Clip(name, 60)
	cure := ""
	if mended := strings.Trim(notInName.ReplaceAllString(name, "_"), "_"); hclsyntax.ValidIdentifier(mended) {
		cure = " Try `" + mended + "`."
	}
	return fault.New(fault.Invalid,
		"%q cannot be the new name. It must be a name of letters, digits, underscores and dashes that starts with a letter.%s", name, cure)
}

func noSuchSubject(s *snapshot.Snapshot, address string) error {
	cure := "This upload has nothing under count or for_each."
	if choices := Choices(s); len(choices) > 0 {
		cure = "Name one such as `" + choices[0].Address + "`."
		if meant := closestAddress(address, group.Map(choices, func(c Choice) string { return c.Address })); meant != "" {
			cure = "Did you mean `" + meant + "`?"
		}
	}
	if address == "" {
		return fault.New(fault.Invalid, "`resource` is missing. %s", cure)
	}
	return fault.New(fault.Invalid, "There is no managed resource or module call %q. %s", words.Clip(address, 200), cure)
}

// resourceMember returns the member for some blocks of one type.
func resourceMember(blocks ...*snapshot.Block) *Member {
	first := blocks[0].Resources[0].Addr
	m := &Member{Module: first.Module, Type: first.Type, Name: first.Name}
	for _, b := range blocks {
		m.Sources = append(m.Sources, b.Address)
		instances := group.Where(b.Instances(), (*snapshot.Instance).IsCurrent)
		for i, in := range instances {
			e := &Element{
				Member:   m,
				Position: len(m.Elements),
				Module:   in.Addr.Module,
				Scope:    in.Resource.Module,
				Address:  in.Address,
				Name:     in.Addr.Name,
				Key:      in.Addr.Key,
			}
			e.hold(instances[i : i+1])
			m.Elements = append(m.Elements, e)
		}
	}
	return m
}

// callMember returns the member for a module call.
func callMember(s *snapshot.Snapshot, call addr.Module) *Member {
	depth, prefix := len(call)-1, call.Call()+"."
	m := &Member{Sources: []string{call.Call()}, Name: call[depth].Name}
	var last *Element
	for _, r := range s.Resources {
		if !strings.HasPrefix(r.Block.Address, prefix) {
			continue
		}
		instances := group.Where(r.Instances, (*snapshot.Instance).IsCurrent)
		if len(instances) == 0 {
			continue
		}
		path := r.Addr.Module[:depth+1]
		if address := path.String(); last == nil || last.Address != address {
			last = &Element{
				Member:   m,
				Position: len(m.Elements),
				Module:   path[:depth],
				Scope:    path[:depth].String(),
				Address:  address,
				Name:     m.Name,
				Key:      path[depth].Key,
			}
			m.Module = last.Module
			m.Elements = append(m.Elements, last)
		}
		last.hold(instances)
	}
	return m
}
