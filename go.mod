module github.com/netdse/netdse

go 1.26.8

require (
	github.com/agnivade/levenshtein v1.2.2
	golang.org/x/text v0.45.0
	gonum.org/v1/gonum v0.17.0
)
