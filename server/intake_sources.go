package server

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/input/source"
)

// sourceParts is the sources of one request. They serve the file just before them, and all that follow.
type sourceParts struct {
	source.Pool
	size  int64
	alone error // what to answer if no plan or state comes with them
}

var (
	errSourcesAlone = fault.New(fault.HCL,
		"This is the configuration, without a plan or state. Run `terraform plan -out=tfplan`, "+
			"then `terraform show -json tfplan > plan.json`, and upload plan.json together with it.")
	errSourcesLate = fault.New(fault.Invalid,
		"With several files, the sources must come first in the form. Put `-F source=@…` before the files.")
)

// isSource reports whether a part is sources. A person who drops files does not say which is which.
func isSource(field, path string, body *bufio.Reader) bool {
	head, _ := body.Peek(len("PK.."))
	return field == "source" || field != "text" && (source.IsArchive(head) || source.IsPart(path))
}

func (in *intake) addSource(ctx context.Context, path string, body *bufio.Reader) error {
	if len(in.files) > 0 {
		return errSourcesLate
	}
	if err := in.takePlace(ctx); err != nil {
		return err
	}
	const enoughToExplain = 512
	head, _ := body.Peek(enoughToExplain)
	if in.sources.alone == nil {
		in.sources.alone = errSourcesAlone
	}
	if source.IsArchive(head) {
		_, _, err := ingest.Read(bytes.NewReader(head), enoughToExplain)
		in.sources.alone = named(path, err)
	}
	var err error
	if source.IsPart(path) {
		err = in.sources.AddFile(path, weighed{body, in})
	} else {
		err = in.sources.AddArchive(weighed{body, in})
	}
	if err != nil && fault.From(err) == nil {
		return fault.New(fault.Truncated, "The sources are cut off. Send them again.")
	}
	return err
}

// weighed counts what is read of the sources against the gate and the size limit.
type weighed struct {
	io.Reader
	intake *intake
}

func (w weighed) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	in := w.intake
	in.sources.size += int64(n)
	if limit := in.server.options.MaxSize; in.sources.size > limit {
		return n, ingest.TooLarge(limit)
	}
	return n, cmp.Or(in.place.grow(in.sources.size), err)
}
