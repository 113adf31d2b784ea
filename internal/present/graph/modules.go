package graph

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// call is a module call with resources at any depth.
type call struct {
	address, parent string
	contents        []string // its blocks, without its own address
}

// callsOf returns each call after the one around it.
func callsOf(s *snapshot.Snapshot) []*call {
	var calls []*call
	byAddress := map[string]*call{}
	for _, b := range s.Blocks {
		for depth := range b.Module() {
			address := b.Module()[:depth+1].Call()
			c := byAddress[address]
			if c == nil {
				c = &call{address: address, parent: b.Module()[:depth].Call()}
				byAddress[address] = c
				calls = append(calls, c)
			}
			c.contents = append(c.contents, strings.TrimPrefix(b.Address, address))
		}
	}
	return calls
}

// Modules returns the calls that Options.Module can name, with those that hold only other modules.
func (g *Graph) Modules() []string { return g.modules }

// likeCalls finds module calls that are copies of one another, if there are enough to be worth folding.
func likeCalls(calls []*call) map[string]string {
	const fewestAlike = 4
	like := map[string]string{}
	for _, alike := range group.By(calls, func(c *call) string { return c.parent + " " + strings.Join(c.contents, " ") }) {
		if len(alike) < fewestAlike {
			continue
		}
		for _, c := range alike {
			like[c.address] = alike[0].address
		}
	}
	return like
}
