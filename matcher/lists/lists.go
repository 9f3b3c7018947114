// Package lists holds the few operations on lists that package slices lacks.
package lists

import "slices"

// First returns at most the first n items.
func First[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// Map returns convert's result for each item. It is never nil.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// CompareBools sorts false before true.
func CompareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// AppendNew appends the items that the list lacks.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Groups holds one value for each key, in the order that the keys were first met. The zero Groups is empty.
type Groups[K comparable, V any] struct {
	Keys   []K
	Values []V
	index  map[K]int
}

// At returns a key's value, which starts as initial. The pointer is good until the next call.
func (g *Groups[K, V]) At(key K, initial V) *V {
	i, met := g.index[key]
	if !met {
		if g.index == nil {
			g.index = map[K]int{}
		}
		i = len(g.Keys)
		g.index[key], g.Keys, g.Values = i, append(g.Keys, key), append(g.Values, initial)
	}
	return &g.Values[i]
}

// An Excerpt is the start of a list, and how many more items it has.
type Excerpt[T any] struct {
	Shown []T
	More  int
}

// ExcerptOf returns at most the first n items of a list, and counts the rest.
func ExcerptOf[T any](list []T, n int) Excerpt[T] {
	return Excerpt[T]{First(list, n), max(0, len(list)-n)}
}

// Partition returns the items that match, and the others.
func Partition[T any](list []T, matches func(T) bool) (matching, others []T) {
	for _, item := range list {
		if matches(item) {
			matching = append(matching, item)
		} else {
			others = append(others, item)
		}
	}
	return matching, others
}

// Distinct returns a list without its repeats, in the order first met.
func Distinct[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
