package topology

func fromFiles() []Family { return nil }
