// Package server is Keyshift's HTTP side: routes, handlers, middleware and access.
package server

import (
	"cmp"
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/keyshift/keyshift/internal/fault"
	"github.com/keyshift/keyshift/internal/findings"
	"github.com/keyshift/keyshift/internal/ingest"
	"github.com/keyshift/keyshift/store"
)

// Options configure a server. The zero value gives the defaults.
type Options struct {
	MaxSize   int64 // of an upload after decompression, in bytes
	CacheSize int64 // of the analyses kept in memory, in bytes
	Log       *slog.Logger
}

// Server answers every route.
type Server struct {
	options Options
	store   *store.Store
	cache   *cache
	router  chi.Router
	prefix  string // the path of the base URL
}

// New returns a server on an open store.
func New(db *store.Store, options Options) *Server {
	const defaultCacheSize = 512 << 20
	options.MaxSize = cmp.Or(options.MaxSize, ingest.DefaultLimit)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	s := &Server{options: options, store: db, cache: newCache(cmp.Or(options.CacheSize, defaultCacheSize))}
	s.router = s.routes()
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

func (s *Server) routes() chi.Router {
	const fastest = 1
	r := chi.NewRouter()
	r.Use(s.withSite, s.logged, protectiveHeaders, middleware.Compress(fastest), s.recovered, s.sameOrigin, middleware.StripSlashes, middleware.GetHead)
	r.NotFound(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.NotFound, "There is nothing at this address. Check that the link is complete.")
	}))
	r.MethodNotAllowed(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.NoMethod, "This address does not take that method. The routes are listed in docs/api.md.")
	}))

	r.Get("/healthz", s.handle(s.health))
	r.Get("/static/{version}/*", s.handle(serveAsset))
	r.Get("/", s.handle(s.homePage))
	r.Post("/uploads", s.handle(s.uploadFromForm))
	r.Get("/u/{id}", s.withUpload(findingsPage))
	r.Get("/u/{id}/attachments", s.withUpload(attachmentsPage))
	r.Get("/u/{id}/graph", s.withUpload(graphPage))
	r.Get("/u/{id}/graph.{format}", s.withUpload(graphExport))
	r.Get("/u/{id}/changes", s.withUpload(changesPage))
	r.Get("/u/{id}/refactor", s.withUpload(refactorPage))
	r.Get("/u/{id}/refactor/{format}", s.withUpload(refactorFile))
	r.Get("/u/{id}/report.md", s.withUpload(s.markdownReport))
	r.Get("/u/{id}/moved.tf", s.withUpload(remedyFile("moved.tf", func(f *findings.Finding) string { return f.MovedHCL })))
	r.Get("/u/{id}/move.sh", s.withUpload(remedyFile("move.sh", func(f *findings.Finding) string { return f.Script })))
	r.Get("/compare", s.handle(s.comparePage))
	r.Get("/compare/moved.tf", s.withComparison(compareMoves))
	r.Get("/compare/report.md", s.withComparison(s.compareMarkdown))
	r.Post("/u/{id}/delete", s.handle(s.deleteFromForm))

	r.Post("/api/v1/uploads", s.handle(s.uploadCreate))
	r.Get("/api/v1/uploads", s.handle(s.uploadList))
	r.Get("/api/v1/uploads/{id}", s.withUpload(uploadReport))
	r.Get("/api/v1/uploads/{id}/document", s.withUpload(uploadDocument))
	r.Get("/api/v1/uploads/{id}/links", s.withUpload(uploadLinks))
	r.Get("/api/v1/uploads/{id}/refactor", s.withUpload(refactorReport))
	r.Get("/api/v1/compare", s.withComparison(compareReport))
	r.Delete("/api/v1/uploads/{id}", s.handle(s.uploadDelete))
	return r
}
