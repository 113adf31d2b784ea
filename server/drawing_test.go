package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/store"
)

func requestWith(ctx context.Context, path string) *http.Request {
	return httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil)
}

func TestReadersOfAHeavyPageTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const readers = 6
		d, done := newDrawingPlaces(time.Minute), make(chan error)
		var started atomic.Int32
		for range readers {
			go func() {
				r := requestWith(t.Context(), "/")
				done <- d.forSize(heavyFrom).draw(httptest.NewRecorder(), r, func(http.ResponseWriter, *http.Request) error {
					started.Add(1)
					time.Sleep(time.Second)
					return nil
				})
			}()
		}
		synctest.Wait()
		assert.EqualValues(t, heavyAtOnce, started.Load())
		for range readers {
			assert.NoError(t, <-done)
		}
	})
}

// unreadWriter is a client that reads nothing until it is released.
type unreadWriter struct {
	http.ResponseWriter
	release chan struct{}
}

func (w unreadWriter) Write(p []byte) (int, error) {
	<-w.release
	return len(p), nil
}

func TestASlowReaderKeepsNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, client, done := newPlaces(1, time.Minute, errBusyDrawing), unreadWriter{httptest.NewRecorder(), make(chan struct{})}, make(chan error)
		go func() {
			done <- p.draw(client, requestWith(t.Context(), "/"), func(w http.ResponseWriter, _ *http.Request) error {
				return write(w, http.StatusOK, plainText, []byte("page"))
			})
		}()
		synctest.Wait()
		assert.Empty(t, p.taken)
		close(client.release)
		assert.NoError(t, <-done)
	})
}

func TestDrawingEndsWithItsClientOrItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlaces(1, time.Hour, errBusyDrawing)
		endless := func(_ http.ResponseWriter, r *http.Request) error {
			<-r.Context().Done()
			return r.Context().Err()
		}
		ctx, leave := context.WithCancel(t.Context())
		done := make(chan error)
		for range 2 { // One draws, and one waits for the place.
			go func() { done <- p.draw(httptest.NewRecorder(), requestWith(ctx, "/"), endless) }()
		}
		synctest.Wait()
		leave()
		assert.ErrorIs(t, <-done, context.Canceled)
		assert.ErrorIs(t, <-done, context.Canceled)

		assert.ErrorIs(t, p.draw(httptest.NewRecorder(), requestWith(t.Context(), "/"), endless), errTooSlow)
		assert.Empty(t, p.taken)
	})
}

func TestALoadStopsWithItsReaderAndAnotherTakesOver(t *testing.T) {
	a := testkit.Case(t, "silent-shift/change.plan.json")
	synctest.Test(t, func(t *testing.T) {
		c, first, second := newCache(1<<20), make(chan error), make(chan error)
		ctx, leave := context.WithCancel(t.Context())
		go func() {
			_, err := c.get(ctx, "id", func() (*analysis.Analysis, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			})
			first <- err
		}()
		synctest.Wait()
		go func() {
			_, err := c.get(t.Context(), "id", func() (*analysis.Analysis, error) { return a, nil })
			second <- err
		}()
		synctest.Wait()
		assert.Nil(t, c.lookup("id"), "the second waits for the first")
		leave()
		assert.ErrorIs(t, <-first, context.Canceled)
		require.NoError(t, <-second)
		assert.Same(t, a, c.lookup("id").analysis)
	})
}

// newImpatientServer returns a server that refuses what finds no place.
func newImpatientServer(t *testing.T) *Server {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "keyshift.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return New(db, Options{Patience: 100 * time.Millisecond})
}

// addPlans stores a plan for each text, as a set if there are several. It returns the id of the plan or set.
func addPlans(t *testing.T, s *Server, texts ...string) string {
	var entries []store.Entry
	if len(texts) > 1 {
		entries = append(entries, store.Entry{Upload: &store.Upload{Kind: store.KindSet}})
	}
	for _, text := range texts {
		document, err := store.Compress(func(w io.Writer) error {
			_, err := fmt.Fprintf(w, `{"format_version":"1.2","resource_changes":[{"address":"terraform_data.a","mode":"managed",
				"type":"terraform_data","name":"a","change":{"actions":["create"],"after":{"input":%q}}}]}`, text)
			return err
		})
		require.NoError(t, err)
		entries = append(entries, store.Entry{Upload: &store.Upload{Kind: "plan", Severity: "warning"}, Document: document})
	}
	require.NoError(t, s.store.AddAll(t.Context(), "", entries))
	return entries[0].ID
}

func answerTo(ctx context.Context, s *Server, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, requestWith(ctx, path))
	return w
}

func fillAll(t *testing.T, p *places) {
	for range cap(p.taken) {
		require.NoError(t, p.enter(t.Context()))
	}
}

func TestReadersWhoFindNoPlaceAreToldTheTruth(t *testing.T) {
	s := newImpatientServer(t)
	light, heavy := addPlans(t, s, "a"), addPlans(t, s, strings.Repeat("a ", heavyFrom))
	set, unopened := addPlans(t, s, "a", "b"), addPlans(t, s, "a")
	isRefused := func(path, cause string) {
		got := answerTo(t.Context(), s, path)
		assert.Equal(t, http.StatusServiceUnavailable, got.Code, path)
		assert.NotEmpty(t, got.Header().Get("Retry-After"), path)
		assert.Contains(t, got.Body.String(), cause+". This link still works", path)
	}
	fillAll(t, s.drawing.heavy)
	fillAll(t, s.drawing.sets)
	for _, path := range []string{
		"/u/" + heavy + "/changes", "/api/v1/uploads/" + heavy, comparePath(light, heavy), "/s/" + set, "/s/" + set + "/report.md",
	} {
		isRefused(path, "busy with pages for other readers")
	}
	fillAll(t, s.opening.small)
	isRefused("/u/"+unopened, "busy opening other uploads")
	assert.Equal(t, http.StatusOK, answerTo(t.Context(), s, "/u/"+light+"/changes").Code)
}

func TestAClientThatHasLeftIsNoFailure(t *testing.T) {
	s := newImpatientServer(t)
	id := addPlans(t, s, "a")
	ctx, leave := context.WithCancel(t.Context())
	leave()
	assert.Equal(t, statusClientLeft, answerTo(ctx, s, "/u/"+id+"/changes").Code)
	assert.Zero(t, s.cache.size())
}

func TestASetOpensNoMoreThanItsBudget(t *testing.T) {
	s := newImpatientServer(t)
	s.setBudget = 1
	set := addPlans(t, s, "a", "b", "c")
	page, report := answerTo(t.Context(), s, "/s/"+set), answerTo(t.Context(), s, "/s/"+set+"/report.md")
	assert.Contains(t, page.Body.String(), "The search for shared causes left out 2 files")
	assert.Equal(t, http.StatusRequestEntityTooLarge, report.Code)
	assert.Contains(t, report.Body.String(), "too large for one report")
	assert.Len(t, s.cache.entries, 1)
}
