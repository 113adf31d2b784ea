package server

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// limiter allows each key so many events a minute, which may all come at once.
type limiter struct {
	perMinute int
	mu        sync.Mutex
	buckets   map[string]*rate.Limiter
}

func newLimiter(perMinute int) *limiter {
	return &limiter{perMinute: perMinute, buckets: map[string]*rate.Limiter{}}
}

func (l *limiter) allow(key string, now time.Time) bool {
	const mostKeys = 10_000
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets[key] == nil {
		if len(l.buckets) >= mostKeys {
			clear(l.buckets)
		}
		l.buckets[key] = rate.NewLimiter(rate.Limit(l.perMinute)/rate.Limit(time.Minute.Seconds()), l.perMinute)
	}
	return l.buckets[key].AllowN(now, 1)
}
