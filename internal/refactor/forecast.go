package refactor

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
)

// Forecast is the plan that is predicted for a change. Its Summary leaves out what is unsure, and its Notes say what cannot be told.
type Forecast struct {
	*predict.Analysis
	Change whatif.Change
	Unsure int
	// Instances is what happens in each block that fares otherwise than in the upload.
	Instances []Prediction
	// IsCertain is set if nothing is unsure, and nothing may change unseen.
	IsCertain bool
	Fix       *Fix // nil for today's code; it may be empty

	inputs *whatif.Inputs
	steps  int
}

func forecastOf(upload *analysis.Analysis, change whatif.Change, plan *predict.Plan) *Forecast {
	if len(readByProviders(upload, change)) > 0 {
		plan.DoubtUnchanged()
	}
	f := &Forecast{Analysis: plan.Analyze(), Change: change, Unsure: plan.Unsure, Instances: predictionsOf(plan), steps: plan.Steps}
	f.Summary.Counts = plan.Counts
	doubts := slices.Concat(sayUnsure(plan), sayUnseen(upload, change, plan))
	f.IsCertain = len(doubts) == 0
	f.Notes = slices.Concat(sayPrevented(plan), f.Notes, doubts)
	slices.SortStableFunc(f.Notes, func(a, b findings.Note) int { return b.Severity.Rank() - a.Severity.Rank() })
	return f
}

func sayUnsure(plan *predict.Plan) []findings.Note {
	unsure := group.Where(plan.Changes, func(c predict.Change) bool { return c.Unsure })
	if len(unsure) == 0 {
		return nil
	}
	n := len(unsure)
	addresses := group.Map(unsure, func(c predict.Change) string { return c.Address })
	detail := words.Say("{} may be updated, replaced or left alone, and {} in none of the counts.",
		words.Each(words.Code, addresses, mostNamed), words.Pick(n, "is", "are"))
	attributes := group.Unique(slices.Concat(group.Map(unsure, func(c predict.Change) []string { return c.Attributes })...))
	if len(attributes) > 0 {
		detail = detail.Then("It turns on {}.", words.Each(words.Code, attributes, mostNamed))
	}
	if atRisk := len(group.Where(unsure, func(c predict.Change) bool { return findings.HoldsData(c.Object) })); atRisk > 0 {
		detail = detail.Then("{}", words.Strong(words.Capital(words.Small(atRisk))+words.Pick(atRisk, " holds", " hold")+" data."))
	}
	title := "Keyshift cannot tell what happens to " + words.Count(n, "instance")
	return []findings.Note{{Severity: severity.Warning, Title: title, Detail: detail.Then("Only a real plan can tell.")}}
}

// readByProviders returns the inputs that a change gives another value, and that a provider's settings rest on.
func readByProviders(upload *analysis.Analysis, change whatif.Change) []string {
	read := group.Where(change, func(s whatif.Setting) bool {
		return s.Value != s.Input.Now && slices.Contains(upload.Snapshot.Sources.ProviderInputs, s.Input.Name)
	})
	return group.Map(read, func(s whatif.Setting) string { return s.Input.Name })
}

// sayUnseen names the ways in which the real plan may do more than the predicted one shows.
func sayUnseen(upload *analysis.Analysis, change whatif.Change, plan *predict.Plan) []findings.Note {
	var notes []findings.Note
	add := func(title string, detail words.Text) {
		notes = append(notes, findings.Note{Severity: severity.Warning, Title: title, Detail: detail})
	}
	if read := readByProviders(upload, change); len(read) > 0 {
		add("A provider's settings change too",
			words.Say("They read {}, and Keyshift does not keep them. If that is a region or a default tag, it reaches nearly every object.",
				words.Each(words.Code, read, mostNamed)))
	}
	if len(plan.Unseen) > 0 {
		add("A module without code gets other inputs", words.Say(
			"The code of {} is not among the sources, so it may add or destroy what is not shown here. The saved plan has all modules.",
			words.Each(words.Code, plan.Unseen, mostNamed)))
	}
	if upload.Snapshot.Kind == snapshot.State && upload.Sources.Differing > 0 {
		sequel := "If that is an edit that has not been applied, the real plan has it too."
		if predict.LagsBehind(upload) {
			sequel = "So this plan also has what it takes to catch up. It is wrong if the state was applied with other variables."
		}
		add("The sources and the state differ already", findings.SayDifference(upload.Sources.Differences[0], snapshot.State).Then(sequel))
	}
	return notes
}

// sayPrevented notes that Terraform would refuse the plan. The rest is still shown, since the guard is what people remove next.
func sayPrevented(plan *predict.Plan) []findings.Note {
	in := findings.Prevented(plan.Snapshot)
	if in == nil {
		return nil
	}
	return []findings.Note{{
		Severity: severity.Danger, Title: "Terraform would refuse this plan",
		Detail: words.Say("It destroys {}, which has {}. What is shown here happens if that guard is removed.",
			words.Code(in.Address), words.Code("prevent_destroy")),
	}}
}

// ForecastReport is the JSON form of a Forecast. It has all that an UploadReport has.
type ForecastReport struct {
	UploadReport
	Summary   ForecastSummary   `json:"summary"`
	Variables map[string]string `json:"variables"` // that are changed
	Instances []Prediction      `json:"instances"`
	Fix       *FixReport        `json:"fix,omitempty"`
	Inputs    []*whatif.Input   `json:"inputs,omitempty"` // that decide, if none is changed
}

// ForecastSummary adds to a summary the instances that are in none of its counts.
type ForecastSummary struct {
	snapshot.Summary
	Unsure int `json:"unsure"`
}

// Report returns what the API and `whatif --format json` print. id is the upload's.
func (f *Forecast) Report(id string) ForecastReport {
	r := ForecastReport{
		UploadReport: UploadReport{Report: f.Analysis.Report(id)},
		Summary:      ForecastSummary{f.Summary, f.Unsure},
		Variables:    map[string]string{},
	}
	for _, s := range f.Change {
		r.Variables[s.Input.Name] = s.Value
	}
	if len(f.Change) == 0 {
		r.Inputs = f.inputs.Deciding()
	}
	r.Instances = withNames(f.Instances)
	if f.Fix != nil {
		r.Fix = new(f.Fix.Report())
	}
	return r
}
