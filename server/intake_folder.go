package server

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/input/folder"
	"github.com/keyshift/keyshift/internal/model/leftout"
)

// folderRules tells a page's script which files of a folder to send.
func folderRules(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, folder.Candidates)
}

// addFound reads a file that was found in a folder. Whatever it holds, the other files are still read.
func (in *intake) addFound(ctx context.Context, path string, file io.Reader) error {
	raw, refusal, err := in.open(ctx, file)
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return in.survey.Refused(path, refusal)
	case in.survey.Read(path, raw.Content()):
		return in.keep(path, raw)
	default:
		return nil
	}
}

var errBadLeftOut = fault.New(fault.Invalid,
	"`left_out` must be a cause, a space and the file's name, such as `binary_plan prod/tfplan`. The causes are listed in docs/inputs.md.")

// addReported takes a "left_out" field.
func (in *intake) addReported(text string) error {
	cause, name, _ := strings.Cut(text, " ")
	if !leftout.Cause(cause).IsKnown() || label(name) == "" {
		return errBadLeftOut
	}
	in.reported = append(in.reported, leftout.File{Name: name, Cause: leftout.Cause(cause)})
	return nil
}

// leftOut returns what the request's folders hold that was not read, or nil.
func (in *intake) leftOut() *leftout.List {
	return leftout.ListOf(group.Map(slices.Concat(in.survey.LeftOut(), in.reported), func(f leftout.File) leftout.File {
		return leftout.File{Name: label(f.Name), Cause: f.Cause}
	}))
}

// nothingRead returns the refusal of a folder that has only files that were left out, or nil if it has none of those either.
func nothingRead(list *leftout.List) error {
	if list == nil {
		return nil
	}
	first := list.Files[0]
	message := "No plan in the folder could be read. " + withoutBackticks(first.Name) + ": " + first.Cause.Reason()
	if list.Count > 1 {
		const mostNamed = 5
		message += " Also not read: " + withoutBackticks(words.List(list.Names()[1:], mostNamed)) + "."
	}
	return fault.New(fault.Unrecognized, "%s", message)
}
