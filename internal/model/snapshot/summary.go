package snapshot

// Counts are the three numbers of Terraform's "Plan:" line.
type Counts struct {
	Add     int `json:"add"`
	Change  int `json:"change"`
	Destroy int `json:"destroy"`
}

// Count adds one action. A replacement is one add and one destroy.
func (c *Counts) Count(a Action) {
	if a.Creates() {
		c.Add++
	}
	if a.Destroys() {
		c.Destroy++
	}
	if a == Update {
		c.Change++
	}
}

// Summary counts the managed instances and what happens to them.
type Summary struct {
	Instances int `json:"instances"`
	Counts
	Move   int `json:"move"`
	Import int `json:"import"`
	Forget int `json:"forget"`
	// Unknown counts instances whose action this release does not know.
	Unknown int `json:"unknown,omitzero"`
}

// Summary counts as Terraform does. A deposed object is destroyed, but is no instance.
func (s *Snapshot) Summary() Summary {
	var sum Summary
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	planned := false
	for _, in := range s.Instances {
		if !in.Managed() {
			continue
		}
		planned = planned || in.Planned
		sum.Count(in.Action)
		count(&sum.Instances, in.Deposed == "")
		count(&sum.Move, in.Previous != nil)
		count(&sum.Import, in.Importing)
		count(&sum.Forget, in.Action.Forgets())
		count(&sum.Unknown, in.Action == Unrecognized)
	}
	if !planned { // A refresh-only plan lists its moves as drift.
		for _, in := range s.Drift {
			count(&sum.Move, in.Previous != nil)
		}
	}
	return sum
}

// Include adds another summary to this one.
func (s *Summary) Include(o Summary) {
	s.Instances += o.Instances
	s.Add += o.Add
	s.Change += o.Change
	s.Destroy += o.Destroy
	s.Move += o.Move
	s.Import += o.Import
	s.Forget += o.Forget
	s.Unknown += o.Unknown
}
