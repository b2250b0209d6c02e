// Package command reads /triage commands out of a comment.
package command

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/rules"
)

// The two spellings. Prow's label plugin owns the short one and complains of
// words that it does not know, so the long one is advertised for Prow jobs.
const (
	Short = "/triage"
	Long  = "/ci-triage"
)

// maxPerComment bounds the work that one comment can ask for.
const maxPerComment = 10

// A Verb says what a command asks for.
type Verb string

// The verbs.
const (
	Judge   Verb = "" // the bare command
	Explain Verb = "explain"
	Draft   Verb = "draft"
	Retest  Verb = "retest"
	Pause   Verb = "pause"
	Resume  Verb = "resume"
	Mark    Verb = "mark"
	Help    Verb = "help"
	// Unknown is a word that is none of the above, and none of Prow's usual
	// ones. After Short it may still be a repository's own triage label.
	Unknown Verb = "?"
)

// prowWords name the triage/* labels of Kubernetes and OpenShift.
var prowWords = []string{"accepted", "duplicate", "needs-information", "not-reproducible", "unresolved", "support"}

// A Command is one line of a comment that addresses the bot.
type Command struct {
	Prefix string // Short or Long
	Verb   Verb
	Word   string      // what was typed in place of an Unknown verb
	Job    string      // empty for every failed job
	Class  rules.Class // for Mark
	Issue  string      // for Mark; an http or https address
	// Mistake says what would work, if the line cannot be carried out. It
	// holds none of the writer's text.
	Mistake string
}

// Parse returns the distinct commands of a comment, in order. A command counts
// at the very start of a line, outside code and HTML comments.
func Parse(body string) []Command {
	var commands []Command
	for _, line := range proseLines(body) {
		if c, ok := parseLine(line); ok && !slices.Contains(commands, c) {
			if commands = append(commands, c); len(commands) == maxPerComment {
				break
			}
		}
	}
	return commands
}

func parseLine(line string) (Command, bool) {
	if !strings.HasPrefix(line, "/") {
		return Command{}, false
	}
	words := strings.Fields(line)
	c := Command{Prefix: strings.ToLower(words[0])}
	if c.Prefix != Short && c.Prefix != Long {
		return Command{}, false
	}
	if len(words) == 1 {
		return c, true
	}
	word, args := strings.ToLower(words[1]), words[2:]
	c.Verb = Verb(word)
	switch entry := c.Entry(); {
	case entry.read != nil:
		entry.read(&c, args)
	case entry.Verb == c.Verb: // what follows is the writer's reason
	case slices.Contains(prowWords, word):
		return Command{}, false
	default:
		c.Verb, c.Word = Unknown, word
		c.Mistake = fmt.Sprintf("That is not a command. `%s help` lists them.", c.Prefix)
		if meant, ok := c.Meant(); ok {
			c.Mistake = fmt.Sprintf("That is not a command. Did you mean `%s %s`?", c.Prefix, meant)
		}
	}
	return c, true
}

func (c *Command) readJob(args []string) { c.Job = jobName(args) }

// readMark reads JOB CLASS [URL] from the end, since a job's name may hold spaces.
func (c *Command) readMark(args []string) {
	usage := fmt.Sprintf("Write `%s mark JOB CLASS [issue URL]`, where CLASS is code, product, flake, infra or unknown.", c.Prefix)
	if n := len(args); n > 0 && strings.Contains(args[n-1], "://") {
		address, err := url.Parse(strings.Trim(args[n-1], "<>"))
		if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
			c.Mistake = usage
			return
		}
		c.Issue, args = address.String(), args[:n-1]
	}
	n := len(args)
	if n < 2 {
		c.Mistake = usage
		return
	}
	c.Job, c.Class = jobName(args[:n-1]), rules.Class(strings.ToLower(args[n-1]))
	if c.Job == "" || !slices.Contains([]rules.Class{rules.Code, rules.Product, rules.Flake, rules.Infra, rules.Unknown}, c.Class) {
		c.Mistake = usage
	}
}

func jobName(words []string) string {
	return strings.Trim(strings.Join(words, " "), "`\"'“” ")
}

// Meant returns the verb of which an Unknown word is a slip or a synonym.
func (c Command) Meant() (Verb, bool) {
	if c.Word == "rerun" || c.Word == "retry" {
		return Retest, true
	}
	for _, e := range Catalog {
		if e.Verb != Judge && oneSlipApart(c.Word, string(e.Verb)) {
			return e.Verb, true
		}
	}
	return Unknown, false
}

// oneSlipApart reports whether a and b differ by one letter, or one swapped pair.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || len(a) <= 1 && len(b) <= 1
}
