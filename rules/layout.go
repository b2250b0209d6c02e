package rules

// Layout describes how tools lay out their logs.
type Layout struct{}
