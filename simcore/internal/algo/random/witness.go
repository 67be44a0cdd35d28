package random

// Witness tells whether a run has left anything to its seed. A run that has not is the same under every seed, and
// needs no repeating. A nil Witness takes no notes.
type Witness struct{ drew bool }

// Note records a draw that follows the seed.
func (w *Witness) Note() {
	if w != nil {
		w.drew = true
	}
}

// Drew reports whether a draw has been noted.
func (w *Witness) Drew() bool { return w.drew }
