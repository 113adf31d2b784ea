// Package group has the few operations on slices that package slices lacks.
// All keep the order in which things first appear, so results never vary from run to run.
package group

// By splits items by key.
func By[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i = len(groups)
			index[k] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Distinct returns each key that items give, once.
func Distinct[T any, K comparable](items []T, key func(T) K) []K {
	var out []K
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k], out = true, append(out, k)
		}
	}
	return out
}

// Unique returns each item once.
func Unique[T comparable](items []T) []T { return Distinct(items, func(item T) T { return item }) }

// Where returns the items that pass a test, in a new slice.
func Where[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

// Map returns f of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// All reports whether every item passes a test.
func All[T any](items []T, test func(T) bool) bool {
	for _, item := range items {
		if !test(item) {
			return false
		}
	}
	return true
}

// First returns at most n items.
func First[T any](items []T, n int) []T { return items[:min(len(items), n)] }
