package server

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	uploads  *prometheus.CounterVec
}

func newMetrics(c *cache) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "keyshift_cache_bytes", Help: "Estimated memory of the uploads that are open."},
		func() float64 { return float64(c.size()) })
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}),
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "keyshift_requests_total", Help: "Requests answered."},
			[]string{"route", "status"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{Name: "keyshift_request_seconds", Help: "Time to answer."},
			[]string{"route"}),
		uploads: add.NewCounterVec(prometheus.CounterOpts{Name: "keyshift_uploads_total", Help: "Uploads stored."}, []string{"kind"}),
	}
}

// observed logs and counts each request. It names the route and not the path, which holds an upload's id.
func (s *Server) observed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, recorder := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorder, r)
		route, took := routeOf(r), time.Since(start)
		s.metrics.requests.WithLabelValues(route, strconv.Itoa(recorder.Status())).Inc()
		s.metrics.seconds.WithLabelValues(route).Observe(took.Seconds())
		if route != "/healthz" && route != "/metrics" && route != "/static/{version}/*" {
			s.options.Log.InfoContext(r.Context(), "request",
				"method", r.Method, "route", route, "status", recorder.Status(), "ms", took.Milliseconds())
		}
	})
}

func routeOf(r *http.Request) string {
	return cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "none")
}
