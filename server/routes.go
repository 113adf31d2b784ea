package server

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/engine/findings"
)

func (s *Server) routes() chi.Router {
	const fastest = 1
	r := chi.NewRouter()
	r.Use(s.observed, s.bodyDeadline, protectiveHeaders, middleware.Compress(fastest), s.withSite, s.recovered)
	r.Use(s.ownHost, s.sameOrigin, s.identified, middleware.StripSlashes, middleware.GetHead)
	r.NotFound(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.NotFound, "There is nothing at this address. Check that the link is complete.")
	}))
	r.MethodNotAllowed(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.NoMethod, "This address does not take that method. The routes are listed in docs/api.md.")
	}))

	r.Get("/healthz", s.handle(s.health))
	r.Get("/static/{version}/*", s.handle(serveAsset))
	r.Get("/folder-rules.json", s.handle(folderRules))
	r.Get("/", s.handle(s.homePage))
	r.Get("/login", s.handle(s.loginPage))
	r.Post("/login", s.handle(s.loginWithToken))
	r.Get("/login/oidc", s.handle(s.loginStart))
	r.Get("/login/callback", s.handle(s.loginFinish))
	r.Post("/logout", s.handle(s.logout))

	read := r.With(s.require(toRead))
	read.Get("/u/{id}", s.withUpload(findingsPage))
	read.Get("/u/{id}/attachments", s.withUpload(attachmentsPage))
	read.Get("/u/{id}/graph", s.withUpload(graphPage))
	read.Get("/u/{id}/graph.{format}", s.withUpload(graphExport))
	read.Get("/u/{id}/changes", s.withUpload(changesPage))
	read.Get("/u/{id}/sources", s.withUpload(sourcesPage))
	read.Get("/u/{id}/refactor", s.withUpload(s.refactorPage))
	read.Get("/u/{id}/refactor/{format}", s.withUpload(refactorFile))
	read.Get("/u/{id}/whatif", s.withUpload(s.whatIfPage))
	read.Get("/u/{id}/hazards", s.withUpload(hazardsPage))
	read.Get("/u/{id}/fix/{file}", s.withUpload(s.fixFile))
	read.Get("/u/{id}/report.md", s.withUpload(s.markdownReport))
	read.Get("/u/{id}/moved.tf", s.withUpload(remedyFile("moved.tf", func(f *findings.Finding) string { return f.MovedHCL })))
	read.Get("/u/{id}/move.sh", s.withUpload(remedyFile("move.sh", func(f *findings.Finding) string { return f.Script })))
	read.Get("/s/{id}", s.withSetMembers(s.setPage))
	read.Get("/s/{id}/report.md", s.withSetMembers(s.setMarkdown))
	read.Get("/compare", s.handle(s.comparePage))
	read.Get("/compare/moved.tf", s.withComparison(compareMoves))
	read.Get("/compare/move.sh", s.withComparison(compareScript))
	read.Get("/compare/report.md", s.withComparison(s.compareMarkdown))
	read.Get("/api/v1/uploads/{id}", s.withUpload(uploadReport))
	read.Get("/api/v1/uploads/{id}/document", s.withUpload(uploadDocument))
	read.Get("/api/v1/uploads/{id}/links", s.withUpload(uploadLinks))
	read.Get("/api/v1/uploads/{id}/refactor", s.withUpload(refactorReport))
	read.Get("/api/v1/uploads/{id}/fix", s.withUpload(s.fixReport))
	read.Get("/api/v1/uploads/{id}/whatif", s.withUpload(whatIfReport))
	read.Get("/api/v1/sets/{id}", s.withSet(s.setReport))
	read.Get("/api/v1/compare", s.withComparison(compareReport))

	upload := r.With(s.require(toUpload))
	upload.Post("/uploads", s.handle(s.uploadFromForm))
	upload.Post("/api/v1/uploads", s.handle(s.uploadCreate))

	manage := r.With(s.require(toManage))
	manage.Get("/api/v1/uploads", s.handle(s.uploadList))
	manage.Get("/api/v1/objects", s.handle(s.objectList))
	manage.Patch("/api/v1/uploads/{id}", s.handle(s.uploadRename))
	manage.Patch("/api/v1/sets/{id}", s.handle(s.uploadRename))
	manage.Post("/u/{id}/rename", s.handle(s.renameFromForm))
	manage.Delete("/api/v1/uploads/{id}", s.handle(s.uploadDelete))
	manage.Delete("/api/v1/sets/{id}", s.handle(s.uploadDelete))
	manage.Post("/u/{id}/delete", s.handle(s.deleteFromForm))
	manage.Get("/metrics", s.metrics.handler.ServeHTTP)
	return r
}
