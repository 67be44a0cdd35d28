package tables

import (
	"iter"
	"sync/atomic"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
)

// Budgets, in links looked at. A pass over all destinations that would exceed the first is cut to a sample that costs
// the second.
const (
	exactBudget  = 1 << 27
	sampleBudget = 1 << 24
)

// searchWork is about the cost of one search.
func (g *graph) searchWork() int { return g.fabric.Ports() + 4*g.chips() }

func (g *graph) affords(searches int) bool { return searches*g.searchWork() <= exactBudget }

// costOf returns that of so many tables.
func (g *graph) costOf(tables int) routing.Tables {
	return routing.Tables{Work: tables * g.searchWork(), Bytes: tables * g.chips() * entryBytes}
}

// sample yields the numbers below count, or an even spread of them if a search for each would take too long.
func (g *graph) sample(count int) iter.Seq[int] {
	const fewest = 16
	taken := count
	if !g.affords(count) {
		taken = min(count, max(fewest, sampleBudget/g.searchWork()))
	}
	stride := random.Stride(count)
	return func(yield func(int) bool) {
		for i := range taken {
			if !yield(i * stride % count) {
				return
			}
		}
	}
}

// lazy holds tables that are made when they are first needed. Workers that race make the same one.
type lazy[T any] []atomic.Pointer[T]

func (l lazy[T]) get(index int32, build func(int32) *T) *T {
	table := l[index].Load()
	if table == nil {
		table = build(index)
		l[index].Store(table)
	}
	return table
}
