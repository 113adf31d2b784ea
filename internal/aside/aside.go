// Package aside runs work on another core.
package aside

import (
	"fmt"
	"runtime/debug"
	"sync"
)

// Do starts f, and returns a function that waits for it. A panic in f is raised
// again in whoever waits, where a request's recovery can catch it.
func Do(f func()) (wait func()) {
	done := make(chan any, 1)
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		f()
	}()
	return sync.OnceFunc(func() {
		if cause := <-done; cause != nil {
			panic(cause)
		}
	})
}
