package trace

// Of returns its argument.
func Of[T any](t T) T { return t }
