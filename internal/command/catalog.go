package command

// A Role is a commenter's standing on a pull request.
type Role int

// The roles, from the least trusted.
const (
	Anyone Role = iota
	Author
	Maintainer
)

// An Entry describes a command, for help texts and for deciding who may use it.
type Entry struct {
	Verb    Verb
	Usage   string // what follows the prefix
	Example string
	Does    string
	Who     string
	Needs   Role
}

// Catalog lists the commands.
var Catalog = []Entry{
	{Judge, "", "", "Judges the failed jobs again with today's rules", "the author or a maintainer", Author},
	{Explain, "explain [job]", "explain unit", "Shows which rules held or nearly held, the files read, and why a job was or was not retested", "the author or a maintainer", Author},
	{Draft, "draft [job]", "draft unit", "Drafts a rule for a failure", "the author or a maintainer", Author},
	{Retest, "retest [job]", "retest e2e", "Retests now", "a maintainer, or the author within the automatic budget", Author},
	{Pause, "pause", "pause", "Stops automatic retests on this pull request", "the author or a maintainer", Author},
	{Resume, "resume", "resume", "Starts them again", "a maintainer", Maintainer},
	{Mark, "mark JOB CLASS [issue URL]", "mark e2e flake", "Corrects a verdict to code, product, flake, infra or unknown", "a maintainer", Maintainer},
	{Help, "help", "help", "Lists these commands", "anyone", Anyone},
}

// Entry returns the catalog's entry for the command. An unknown word has the
// zero entry, which anyone may use: all it earns is a hint.
func (c Command) Entry() Entry {
	for _, e := range Catalog {
		if e.Verb == c.Verb {
			return e
		}
	}
	return Entry{}
}
