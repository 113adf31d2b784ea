package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/keyshift/keyshift/internal/base/fault"
)

// How many answers are worked out at once. What one takes grows with its uploads, so heavy ones have few places,
// and never hold up the light ones.
const (
	lightAtOnce = 8
	heavyAtOnce = 2
	setsAtOnce  = 2
	heavyFrom   = 2 << 20 // by the cache's estimate
)

// longestDrawing is how long working out one answer may take.
const longestDrawing = 2 * time.Minute

var (
	errBusyDrawing = fault.New(fault.Busy, "The server is busy with pages for other readers. This link still works: try again in a moment.")
	errTooSlow     = fault.New(fault.Busy, "Working this out took more than %.0f minutes, which is the limit. "+
		"Try again when the server is less busy, or use the `keyshift` command on the file.", longestDrawing.Minutes())
)

// drawingPlaces bounds the memory that pages, reports and other answers about uploads take together.
type drawingPlaces struct{ light, heavy, sets *places }

func newDrawingPlaces(patience time.Duration) drawingPlaces {
	return drawingPlaces{
		light: newPlaces(lightAtOnce, patience, errBusyDrawing),
		heavy: newPlaces(heavyAtOnce, patience, errBusyDrawing),
		sets:  newPlaces(setsAtOnce, patience, errBusyDrawing),
	}
}

// forSize returns the places for an answer about uploads that take so much memory.
func (d drawingPlaces) forSize(size int64) *places {
	if size >= heavyFrom {
		return d.heavy
	}
	return d.light
}

// draw runs a handler in one of the places. Its request's context ends after longestDrawing.
// The place is free again once the answer starts, so that a client that reads slowly keeps none.
func (p *places) draw(w http.ResponseWriter, r *http.Request, h handler) error {
	if err := p.enter(r.Context()); err != nil {
		return err
	}
	leave := sync.OnceFunc(p.leave)
	defer leave()
	ctx, cancel := context.WithTimeout(r.Context(), longestDrawing)
	defer cancel()
	err := h(announcingWriter{w, leave}, r.WithContext(ctx))
	if errors.Is(err, context.DeadlineExceeded) {
		return errTooSlow
	}
	return err
}

// announcingWriter calls a function before each write.
type announcingWriter struct {
	http.ResponseWriter
	beforeWrite func()
}

func (w announcingWriter) Write(p []byte) (int, error) {
	w.beforeWrite()
	return w.ResponseWriter.Write(p)
}
