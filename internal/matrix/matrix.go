// Package matrix reads the names that Actions gives the legs of a matrix, such
// as "test (windows-latest, 1.26)".
package matrix

import (
	"slices"
	"strings"
)

// Name returns what the legs of a matrix share, unless the workflow names them itself.
func Name(job string) string {
	name, _, _ := strings.Cut(job, " (")
	return name
}

// systems names the operating system of a runner's label, by how that begins.
var systems = [][2]string{{"windows", "Windows"}, {"macos", "macOS"}, {"ubuntu", "Linux"}, {"linux", "Linux"}}

func systemOf(value string) string {
	for _, system := range systems {
		if strings.HasPrefix(strings.ToLower(value), system[0]) {
			return system[1]
		}
	}
	return ""
}

// traits returns a leg's values, each after its operating system if it names one.
func traits(job string) []string {
	_, values, isLeg := strings.Cut(job, " (")
	if !isLeg {
		return nil
	}
	values, _, _ = strings.Cut(values, ") / ") // the job of a reusable workflow follows
	var all []string
	for value := range strings.SplitSeq(strings.TrimSuffix(values, ")"), ", ") {
		if system := systemOf(value); system != "" && system != value {
			all = append(all, system)
		}
		all = append(all, value)
	}
	return all
}

// Only returns the traits of a failed leg without which every leg passed, such as
// "Windows" or a version. A leg that was cancelled, or still runs, has not passed.
func Only(job string, passed, notPassed []string) []string {
	return slices.DeleteFunc(traits(job), func(trait string) bool {
		lacks := func(other string) bool {
			return Name(other) == Name(job) && other != Name(job) && !slices.Contains(traits(other), trait)
		}
		return !slices.ContainsFunc(passed, lacks) || slices.ContainsFunc(notPassed, lacks)
	})
}

// Shared returns the traits that are in each of several results of [Only]. A
// runner's label is left out where its operating system says enough.
func Shared(only ...[]string) []string {
	if len(only) == 0 {
		return nil
	}
	shared := slices.DeleteFunc(slices.Clone(only[0]), func(trait string) bool {
		return slices.ContainsFunc(only, func(other []string) bool { return !slices.Contains(other, trait) })
	})
	return slices.DeleteFunc(slices.Clone(shared), func(trait string) bool {
		return systemOf(trait) != trait && slices.Contains(shared, systemOf(trait))
	})
}
