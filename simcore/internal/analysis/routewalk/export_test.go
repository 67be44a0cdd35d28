package routewalk

// MeasureWithin is Measure within other budgets.
var MeasureWithin = measure
