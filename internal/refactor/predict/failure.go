package predict

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/code"
)

// Failure is why no plan can be predicted for some sources.
type Failure struct {
	At    *code.Location // may be nil
	Err   error
	Steps int // as in Plan
}

func (f *Failure) Error() string { return f.Err.Error() }

func (f *Failure) Unwrap() error { return f.Err }

// errMissingCalls is the failure of sources that call a module without code more or less often than the upload's do.
var errMissingCalls = errors.New("it changes the calls of a module whose code is not among the sources")

// Sentence says whether Terraform would refuse some values or Keyshift cannot tell, and what to do.
func (f *Failure) Sentence() string {
	const longestDetail = 500
	at := ""
	if f.At != nil {
		at = " at " + f.At.String()
	}
	var problems hcl.Diagnostics
	switch {
	case eval.IsBeyondLimits(f.Err):
		return fmt.Sprintf("Keyshift gave up%s: %v. Try a smaller value.", at, f.Err)
	case errors.Is(f.Err, errMissingCalls):
		return fmt.Sprintf("Keyshift cannot tell this plan: %v. Use the saved plan, which has all modules.", f.Err)
	case errors.Is(f.Err, eval.ErrUnknownKeys):
		return fmt.Sprintf("Keyshift cannot tell which instances the block%s would have. They depend on a data source, a file, a secret, "+
			"or something that is known only after apply. Run a real plan for this change.", at)
	case errors.As(f.Err, &problems) && len(problems) > 0:
		detail := words.Clip(strings.TrimSpace(problems[0].Detail), longestDetail)
		return fmt.Sprintf("Terraform would stop%s with “%s”. %s", at, problems[0].Summary, detail)
	default:
		detail := words.Clip(strings.TrimSuffix(f.Error(), "."), longestDetail)
		return fmt.Sprintf("Terraform would stop%s: %s. Change the value.", at, detail)
	}
}
