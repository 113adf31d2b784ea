package server

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/keyshift/keyshift/internal/base/fault"
)

// watchedBody gives up on a client that sends nothing for a while, or only a trickle.
type watchedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	patience time.Duration
	credit   time.Duration // how much longer it may keep us waiting
	err      error         // It is kept: net/http reports a body that is cut off only once, and then a clean end.
}

func (s *Server) impatient(w http.ResponseWriter, r *http.Request) *watchedBody {
	patience := s.options.Patience
	return &watchedBody{ReadCloser: r.Body, control: http.NewResponseController(w), patience: patience, credit: patience}
}

var errStalled = fault.New(fault.Stalled, "The upload stalled, and nothing was stored. Check the connection, and send it again.")

func (b *watchedBody) Read(p []byte) (int, error) {
	const slowestByte = time.Millisecond // 1 kB a second
	if b.err != nil {
		return 0, b.err
	}
	start := time.Now()
	_ = b.control.SetReadDeadline(start.Add(b.credit))
	n, err := b.ReadCloser.Read(p)
	b.credit = min(b.patience, b.credit-time.Since(start)+time.Duration(n)*slowestByte)
	b.err = err
	if errors.Is(err, os.ErrDeadlineExceeded) {
		b.err = errStalled
	} else if err != nil {
		_ = b.control.SetReadDeadline(time.Time{}) // The time that we take from here on is not the client's.
	}
	return n, b.err
}

// bodyDeadline bounds the wait for a body that no handler reads, as after a
// refusal: net/http reads it before it answers, and would wait for good.
func (s *Server) bodyDeadline(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.options.Patience))
		}
		next.ServeHTTP(w, r)
	})
}
