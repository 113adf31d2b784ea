package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

const plainText = "text/plain; charset=utf-8"

// statusClientLeft is what the log and the metrics say, as nginx does, of a request that was given up. It is no failure of the server.
const statusClientLeft = 499

// handler answers a request, or returns why it cannot.
type handler func(http.ResponseWriter, *http.Request) error

func (s *Server) handle(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := h(w, r); err != nil {
			s.fail(w, r, err)
		}
	}
}

// statuses holds the codes that are not 400.
var statuses = map[fault.Code]int{
	fault.TooLarge:     http.StatusRequestEntityTooLarge,
	fault.NotFound:     http.StatusNotFound,
	fault.NoMethod:     http.StatusMethodNotAllowed,
	fault.Forbidden:    http.StatusForbidden,
	fault.Unauthorized: http.StatusUnauthorized,
	fault.RateLimited:  http.StatusTooManyRequests,
	fault.Stalled:      http.StatusRequestTimeout,
	fault.Busy:         http.StatusServiceUnavailable,
	fault.CannotStore:  http.StatusInsufficientStorage,
	fault.Internal:     http.StatusInternalServerError,
}

// statusOf returns the status for a problem, and sets the headers that go with it.
func statusOf(w http.ResponseWriter, problem *fault.Error) int {
	switch problem.Code {
	case fault.Unauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case fault.RateLimited, fault.Busy:
		w.Header().Set("Retry-After", "5")
	}
	return cmp.Or(statuses[problem.Code], http.StatusBadRequest)
}

// fail is the one place where an error becomes an answer.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		w.WriteHeader(statusClientLeft)
		return
	}
	problem := s.explain(r, err)
	status := statusOf(w, problem)
	w.Header().Del("Content-Disposition")
	if wantsJSON(r) {
		_ = writeJSON(w, status, map[string]any{"error": problem})
		return
	}
	title := http.StatusText(status)
	if status == http.StatusBadRequest {
		title = "Keyshift cannot use this"
	}
	_ = writePage(w, r, status, views.Problem(title, problem.Message))
}

func (s *Server) explain(r *http.Request, err error) *fault.Error {
	if problem := fault.From(err); problem != nil {
		return problem
	}
	if errors.Is(err, store.ErrNotFound) {
		return &fault.Error{Code: fault.NotFound, Message: "No upload has this link. " +
			"It may have been deleted, or the link may be cut short: ask for it again, or upload the file anew."}
	}
	if !errors.Is(err, context.Canceled) {
		s.options.Log.ErrorContext(r.Context(), "request failed", "route", routeOf(r), "error", err)
	}
	if store.CannotWrite(err) {
		return &fault.Error{Code: fault.CannotStore, Message: "The server's disk is full or cannot be written, so nothing was stored. " +
			"Free some space or mend the folder's permissions, and try again."}
	}
	return &fault.Error{Code: fault.Internal, Message: "Something went wrong on the server, and its log says what. " +
		"Nothing was changed; try again."}
}

func wantsJSON(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/api/") || strings.HasPrefix(r.Header.Get("Accept"), "application/json")
}

func writeJSON(w http.ResponseWriter, status int, v any) error {
	var body bytes.Buffer
	if err := render.JSON(&body, v); err != nil {
		return err
	}
	return write(w, status, "application/json", body.Bytes())
}

// writePage draws all of a page before sending any, so that a failure gives an error page and not half a result.
func writePage(w http.ResponseWriter, r *http.Request, status int, page templ.Component) error {
	var body bytes.Buffer
	if err := page.Render(r.Context(), &body); err != nil {
		return err
	}
	return write(w, status, "text/html; charset=utf-8", body.Bytes())
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) error {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that has left needs no other answer.
	return nil
}

// offerDownload names the file. Names are our own, never the user's text.
func offerDownload(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// number reads a query parameter from 1 to highest.
func number(r *http.Request, name string, fallback, highest int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > highest {
		return 0, fault.New(fault.Invalid, "`%s` must be a whole number from 1 to %d.", name, highest)
	}
	return n, nil
}

func pageNumber(r *http.Request) (int, error) {
	const lastPage = 1_000_000
	return number(r, "page", 1, lastPage)
}

// redirect sends a browser on to one of the app's paths.
func (s *Server) redirect(w http.ResponseWriter, r *http.Request, path string) {
	http.Redirect(w, r, s.prefix+path, http.StatusSeeOther)
}
