package rules

// Layout describes how tools lay out their logs: where steps and tests begin
// and end, what marks a phase, and which lines are worth reading. It says what
// failed; rules say why. Every layer adds to the built-in layout.
type Layout struct {
	Steps        []StepFormat     `yaml:"steps" doc:"How CI systems mark the steps of a job."`
	Tests        []TestFormat     `yaml:"tests" doc:"How test runners report failed tests."`
	Summaries    []SummaryTest    `yaml:"summaries" doc:"Tests that sum up many events, and are explained only if each event is."`
	Consequences []Consequence    `yaml:"consequences" doc:"Failures that need no explaining once something else has failed."`
	Phases       []PhaseMarker    `yaml:"phases" doc:"Lines and step names that show which phase a job is in."`
	Versions     []Pattern        `yaml:"versions" doc:"Lines that give the product's version, in a capture named version."`
	Rollbacks    []RollbackFormat `yaml:"rollbacks" doc:"How a product's jobs show that they turned back to an older version."`
	Clues        []Clue           `yaml:"clues" doc:"What kinds of line say about a failure."`
	Locations    []LocationFormat `yaml:"locations" doc:"How tools name a place in the source."`
}

// A StepFormat describes one CI system's steps. A capture called name, in
// Start or Failed, names the step.
type StepFormat struct {
	Tool      string    `yaml:"tool,required" doc:"The CI system, for the reader."`
	FirstLine []Pattern `yaml:"first_line" doc:"If given, the lines below mark steps only in a log that begins with such a line."`
	Start     []Pattern `yaml:"start" doc:"Lines that begin a step."`
	ScriptEnd []Pattern `yaml:"script_end" doc:"Lines that end the script echoed after a step's start. The script is not output."`
	Passed    []Pattern `yaml:"passed" doc:"Lines that end a step that passed."`
	Failed    []Pattern `yaml:"failed" doc:"Lines that end a step that failed."`
	Error     []Pattern `yaml:"error" doc:"Lines that show that a step failed, if it ends soon after."`
	Epilogue  []Pattern `yaml:"epilogue" doc:"Lines that begin a closing summary of the failed steps."`
	Accounts  []Pattern `yaml:"accounts" doc:"Lines of that summary, or of a test that restates a step, which begin the account of the failed step in the capture name, or give the stage of those that follow in the capture stage."`
	Stages    []string  `yaml:"stages" doc:"The names of the stages, in the order in which they run."`
}

// A TestFormat describes one test runner's output. A capture called name, in
// Failed, Listed or Passed, names the test; without one, the next line does. One
// called suite gives its package, class or file.
type TestFormat struct {
	Tool      string     `yaml:"tool,required" doc:"The test runner. Items with one name describe one runner, and share its totals."`
	Begin     []Pattern  `yaml:"begin" doc:"Lines with which the runner begins a run."`
	Heading   []Pattern  `yaml:"heading" doc:"If given, failed, listed and passed lines count only between such a line and the next end. One with a capture called name announces that test, if a failed line follows."`
	Start     []Pattern  `yaml:"start" doc:"Lines that end in a test's name and are followed by its output, before its result is known."`
	Failed    []Pattern  `yaml:"failed" doc:"Lines that announce a failed test."`
	NameUntil string     `yaml:"name_until" doc:"For names that run over several lines: the text that ends the last."`
	Output    OutputSide `yaml:"output" enum:"after,before,around" default:"after" doc:"On which side of the announcement the test's output lies."`
	Continues []Pattern  `yaml:"continues" doc:"If given, output after the announcement ends at the first line that is neither empty nor one of these."`
	Listed    []Pattern  `yaml:"listed" doc:"Lines of a closing list of failed tests, which have no output of their own."`
	Passed    []Pattern  `yaml:"passed" doc:"Lines that report a pass, for runners that try again: a test that both failed and passed is a flake."`
	End       []Pattern  `yaml:"end" doc:"Other lines that bound a test's output."`

	Suite       []Pattern `yaml:"suite" doc:"Lines that name the suite of the tests that follow, in a capture named suite."`
	SuiteFailed []Pattern `yaml:"suite_failed" doc:"Lines that close a failed suite, named in a capture. With no failed test in it, the suite is itself a failure."`
	SuitePassed []Pattern `yaml:"suite_passed" doc:"Lines that close a suite that passed."`
	Total       []Pattern `yaml:"total" doc:"Lines that count a run's failed tests, as the sum of the captures named failed. Any that were not found are a failure of the step."`
}

// A LocationFormat describes how tools name places in the source. Its patterns
// have captures called file and line, and for a JVM frame, package.
type LocationFormat struct {
	Places  []Pattern `yaml:"places" doc:"Text that names a place, in captures named file and line. With a line alone, the file is named above."`
	Above   []Pattern `yaml:"above" doc:"As places, but printed before the message that they belong to."`
	Files   []Pattern `yaml:"files" doc:"Text that names a file and no line. It counts only beside the message."`
	Foreign []Pattern `yaml:"foreign" doc:"Paths that are not the project's own: libraries, toolchains and build output."`
	Roots   []Pattern `yaml:"roots" doc:"The start of a path, up to and including the repository's directory, or up to a capture named file."`
}

// OutputSide says where a test's output lies, seen from the line that
// announces its failure.
type OutputSide string

// The sides.
const (
	OutputAfter  OutputSide = "after"
	OutputBefore OutputSide = "before"
	OutputAround OutputSide = "around"
)

// A SummaryTest is a test whose failure lists many events.
type SummaryTest struct {
	Test  Pattern `yaml:"test,required" doc:"The test's name."`
	Event Pattern `yaml:"event,required" doc:"A line of its output that reports one event."`
}

// A Consequence describes failures that follow from another.
type Consequence struct {
	Steps      []Pattern `yaml:"steps" doc:"Names of steps that gather or tidy up. Their tests are consequences too."`
	Stages     []string  `yaml:"stages" doc:"Stages all of whose steps do so."`
	Tests      []Pattern `yaml:"tests" doc:"Names of tests that restate another failure."`
	TestsAfter []Pattern `yaml:"tests_after" doc:"Lines that close one runner's report; a test that fails on that line or the next only wraps it."`
}

// A PhaseMarker gives the signs of one phase.
type PhaseMarker struct {
	Phase  Phase     `yaml:"phase,required" doc:"The phase that these signs show."`
	Lines  []Pattern `yaml:"lines" doc:"Lines printed in this phase. The last one in the failed step decides."`
	Steps  []Pattern `yaml:"steps" doc:"Names of steps of this phase, used when no line decides."`
	Stages []string  `yaml:"stages" doc:"Stages of this phase, used when the step's name does not decide either."`
}

// A RollbackFormat describes one product's rollback jobs.
type RollbackFormat struct {
	Jobs        []Pattern `yaml:"jobs" doc:"Names of jobs that are meant to turn back."`
	Started     []Pattern `yaml:"started" doc:"Lines that begin the way up. With no sign of turning back after one, the failure came before the turn-around."`
	Turned      []Pattern `yaml:"turned" doc:"The turn-around line."`
	Finished    []Pattern `yaml:"finished" doc:"Lines that, after the turn-around, show that the rollback is over."`
	Undone      []Pattern `yaml:"undone" doc:"Lines that say that an upgrade failed, and that the tool took it back by itself. The failure came before the turn-around."`
	Trouble     []Pattern `yaml:"trouble" doc:"Lines that show trouble on the way up or back. The first one is in the timeline."`
	Towards     []Pattern `yaml:"towards" doc:"Lines that give the version being worked towards, in a capture named version."`
	HistoryJobs []Pattern `yaml:"history_jobs" doc:"Names of jobs whose history is looked for even if their logs show no sign of a cluster."`
	History     []string  `yaml:"history" doc:"Globs of files that hold an OpenShift ClusterVersion as JSON."`
	State       []string  `yaml:"state" doc:"Globs of files that list a cluster's operators, nodes, machine config pools or pods as JSON."`
}

// A Clue says what some lines mean.
type Clue struct {
	Kind  ClueKind  `yaml:"kind,required" enum:"crash,diagnosis,error,hint,echo,harmless,assertion,retry,exhausted,recovery,command,trace,cleanup,local,sequel,transfer,unavailable,exception,exit,count,timeout,cancel,external,heading,warning,tagged,vague,reason,logged,progress,frame,refusal,minor" doc:"What the lines mean."`
	Lines []Pattern `yaml:"lines,required" doc:"The lines."`
}

// ClueKind is the meaning of a line. A line may have several.
type ClueKind string

// How strongly a line points at the cause, from the strongest.
const (
	ClueCrash     ClueKind = "crash"     // a diagnosis that also cuts a test run short
	ClueDiagnosis ClueKind = "diagnosis" // says what is wrong: a compiler's error, a failed check
	ClueError     ClueKind = "error"     // reports an error, which may or may not be fatal
	ClueHint      ClueKind = "hint"      // worth reading only if there is nothing better
	ClueEcho      ClueKind = "echo"      // only repeats that something failed
	ClueHarmless  ClueKind = "harmless"  // looks like an error and is not
)

// What a line says about a rule's hit on or near it.
const (
	ClueAssertion   ClueKind = "assertion"   // quotes what a test expected or got
	ClueRetry       ClueKind = "retry"       // the error will be tried again, or worked around
	ClueExhausted   ClueKind = "exhausted"   // the last of several tries failed; a capture named tries says how many there were
	ClueRecovery    ClueKind = "recovery"    // the work succeeded, so earlier errors did no harm
	ClueCommand     ClueKind = "command"     // an echoed command, or a notice that one starts
	ClueTrace       ClueKind = "trace"       // what trails an error, such as a stack frame
	ClueCleanup     ClueKind = "cleanup"     // tidying up begins
	ClueLocal       ClueKind = "local"       // a mistake that no outage brings about
	ClueSequel      ClueKind = "sequel"      // an error that may only pass on an outage before it
	ClueTransfer    ClueKind = "transfer"    // an error about fetching, which may belong to an outage before or after it
	ClueUnavailable ClueKind = "unavailable" // a diagnosis that something is missing, as it also is during an outage
	ClueRefusal     ClueKind = "refusal"     // a server's or a tool's final answer, which no passing trouble brings about
	ClueException   ClueKind = "exception"   // an error that a program did not catch, which is a sequel only if it is a transfer
	ClueExit        ClueKind = "exit"        // a command ended in failure
	ClueCount       ClueKind = "count"       // counts failed tests or checks, in captures named failed
	ClueTimeout     ClueKind = "timeout"     // the step or job hit its time limit
	ClueCancel      ClueKind = "cancel"      // the step was stopped from outside, and the line does not say why
	ClueExternal    ClueKind = "external"    // the trouble may come from the network, the machine or a cluster
	ClueHeading     ClueKind = "heading"     // announces an error whose message is on a later line
	ClueWarning     ClueKind = "warning"     // harmless, but worth more than a plain line
	ClueTagged      ClueKind = "tagged"      // starts with a logger's tag, and so belongs with neighbours that have the same
	ClueVague       ClueKind = "vague"       // ends many unrelated failures, and so is no part of a fingerprint
	ClueReason      ClueKind = "reason"      // a test framework's own statement of why a test failed, which outweighs a diagnosis
	ClueLogged      ClueKind = "logged"      // an error that a test logged, in the form in which it also logs its progress
	ClueProgress    ClueKind = "progress"    // says what is being worked on, and is harmless unless it is also an error
	ClueFrame       ClueKind = "frame"       // a trace, as are the lines of source that are indented below it
	ClueMinor       ClueKind = "minor"       // logged at a level below an error's, as a warning is
)
