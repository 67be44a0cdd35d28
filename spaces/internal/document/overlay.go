package document

import (
	"reflect"

	"github.com/netdse/netdse/spaces/internal/schema"
)

// kindKeys are the keys that say what kind of thing their section is, and so which other keys it takes.
var kindKeys = []string{"family", "pattern", "policy"}

// Overlay lays top over base. Both are compiled, with the keys of type t. Mappings merge, and anything else
// replaces. If top names a family, pattern or policy, it takes up the branch of base that has it; with fix, that
// branch's own choices fall back to their defaults.
func Overlay(base, top *Node, t reflect.Type, fix bool) *Node {
	each := func(choice *Node, lay func(option *Node) *Node) *Node {
		out, _ := choice.EachItem(func(option *Node) (*Node, error) { return lay(option), nil })
		return out
	}
	if base == nil || top.Kind == Null {
		return top
	}
	if top.Kind == Choice && (schema.Fields(t) != nil || top.Items[0].Kind == Map) {
		return each(top, func(option *Node) *Node { return Overlay(base, option, t, fix) })
	}
	if top.Kind != Map {
		isMixture := base.Get("distribution") != nil || base.Get("weights") != nil // of sizes, which one size replaces
		if schema.Shorthand(t) == "" || len(top.Items) > 0 || isMixture {
			return top
		}
		top = asSection(top, t)
	}
	key, kind := kindOf(top)
	switch {
	case kind != nil && top.Get("path") != nil && !sameKind(base.Get(key), kind):
		return top // a network that exists takes no radix or size from those that are designed
	case base.Kind == Choice && kind != nil:
		return Overlay(branch(base, t, key, kind, fix), top, t, fix)
	case base.Kind == Choice:
		if allSet(base, top, t) {
			return top
		}
		return each(base, func(option *Node) *Node { return Overlay(option, top, t, fix) })
	case base.Kind != Map:
		base = asSection(base, t)
		if base == nil {
			return top
		}
	}
	namesWork := formOfWork(top) != "" || top.Get("pattern") != nil || top.Get("matrix") != nil
	if namesWork && formOfWork(top) != formOfWork(base) {
		return top
	}
	base = withoutReplacedKind(base, top, t)
	for _, e := range top.Entries {
		e.Value = Overlay(base.Get(e.Key), e.Value, schema.Child(t, e.Key).Type, fix)
		base = base.With(e)
	}
	return base
}

// formOfWork tells apart the workloads that share no keys; "" is steady traffic.
func formOfWork(n *Node) string {
	switch {
	case n.Get("jobs") != nil:
		return "jobs"
	case n.Get("application") != nil:
		return "application"
	}
	return ""
}

// kindOf returns the key that says what kind of thing a section is, with its value; that is nil if there is none.
func kindOf(n *Node) (key string, kind *Node) {
	for _, key := range kindKeys {
		if kind := n.Get(key); kind != nil {
			return key, kind
		}
	}
	return "", nil
}

// allSet reports whether top gives every key that the options of a choice give, so that no choice is left.
func allSet(choice, top *Node, t reflect.Type) bool {
	for _, option := range choice.Items {
		if option.Kind != Map && top.Get(schema.Shorthand(t)) == nil {
			return false
		}
		for _, e := range option.Entries {
			if value := top.Get(e.Key); value == nil || value.Kind == Map {
				return false
			}
		}
	}
	return true
}

// branch returns the first option of a choice that is of the given kind; nil if there is none.
func branch(choice *Node, t reflect.Type, key string, kind *Node, fix bool) *Node {
	for _, option := range choice.Items {
		if option.Kind == Map && sameKind(option.Get(key), kind) {
			return option.Without(func(e Entry) bool { return fix && (e.Value.Kind == Choice || e.Value.Kind == All) })
		}
	}
	// What all options agree on, such as a workload's load, is not part of the choice.
	return choice.Items[0].Without(func(e Entry) bool {
		for _, option := range choice.Items {
			if !sameKind(option.Get(e.Key), e.Value) {
				return true
			}
		}
		return schema.Child(t, e.Key).Type == nil
	})
}

func sameKind(a, b *Node) bool {
	return a != nil && a.Kind == Scalar && b.Kind == Scalar && schema.Same(a.Text, b.Text)
}

// withoutReplacedKind drops the keys that belong to a family, pattern or matrix that top replaces.
func withoutReplacedKind(base, top *Node, t reflect.Type) *Node {
	key, kind := kindOf(top)
	old := base.Get(key)
	otherKind := old != nil && old.Kind == Scalar && kind.Kind == Scalar && !sameKind(old, kind)
	replaced := otherKind || top.Get("matrix") != nil
	return base.Without(func(e Entry) bool {
		return replaced && (schema.Child(t, e.Key).Type == nil || schema.Same(e.Key, "pattern")) ||
			key == "pattern" && schema.Same(e.Key, "matrix")
	})
}
