package topology

func highRadix() []Family { return nil }
