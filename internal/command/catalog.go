package command

// A Role is a commenter's standing on a pull request.
type Role int

// The roles, from the least trusted.
const (
	Anyone Role = iota
	Author
	Maintainer
)

// An Entry describes a command: how it is read, its help, and who may use it.
type Entry struct {
	Verb    Verb
	Usage   string // what follows the prefix
	Example string
	Does    string
	Who     string
	Needs   Role
	read    func(c *Command, args []string) // nil if it takes none
}

// Catalog lists the commands. Each has its handler in package reconcile.
var Catalog = []Entry{
	{Judge, "", "", "Judges the failed jobs again with today's rules", "the author or a maintainer", Author, nil},
	{Explain, "explain [job]", "explain unit", "Shows which rules held or nearly held, the files read, and why a job was or was not retested", "the author or a maintainer", Author, (*Command).readJob},
	{Draft, "draft [job]", "draft unit", "Drafts a rule for a failure", "the author or a maintainer", Author, (*Command).readJob},
	{Retest, "retest [job]", "retest e2e", "Retests now", "a maintainer, or the author within the automatic budget", Author, (*Command).readJob},
	{Pause, "pause", "pause", "Stops automatic retests on this pull request", "the author or a maintainer", Author, nil},
	{Resume, "resume", "resume", "Starts them again", "a maintainer", Maintainer, nil},
	{Mark, "mark JOB CLASS [issue URL]", "mark e2e flake", "Corrects a verdict to code, product, flake, infra or unknown", "a maintainer", Maintainer, (*Command).readMark},
	{Help, "help", "help", "Lists these commands", "anyone", Anyone, nil},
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
