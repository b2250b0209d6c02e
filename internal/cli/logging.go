package cli

import (
	"fmt"
	"strings"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/secret"
)

// logger returns a JSON log on standard error, as Prow's components keep.
func (p Process) logger(level string, masker *secret.Masker) (*logrus.Logger, error) {
	parsed, err := logrus.ParseLevel(level)
	if err != nil {
		return nil, badInput("--log-level is %q: use debug, info, warn or error", level)
	}
	log := logrus.New()
	log.SetOutput(p.Stderr)
	log.SetLevel(parsed)
	log.SetFormatter(safeFormatter{masker})
	return log, nil
}

// warnings returns a log on standard error for a person at a terminal.
func (p Process) warnings() *logrus.Logger {
	log := logrus.New()
	log.SetOutput(p.Stderr)
	log.SetLevel(logrus.WarnLevel)
	log.SetFormatter(&logrus.TextFormatter{DisableTimestamp: true, DisableColors: true})
	return log
}

// safeFormatter keeps secrets out of the log, and keeps what is quoted in it
// from acting as a command to a terminal or an Actions runner.
type safeFormatter struct{ masker *secret.Masker }

func (f safeFormatter) Format(e *logrus.Entry) ([]byte, error) {
	masked := *e
	masked.Message, masked.Data = f.masker.Mask(e.Message), logrus.Fields{"component": "ci-triage"}
	for key, value := range e.Data {
		switch value.(type) {
		case nil:
		case int, int64, bool, float64:
			masked.Data[key] = value
		default:
			masked.Data[key] = f.masker.Mask(fmt.Sprint(value))
		}
	}
	line, err := (&logrus.JSONFormatter{DisableHTMLEscape: true}).Format(&masked)
	return []byte(report.Printable(strings.TrimSuffix(string(line), "\n")) + "\n"), err
}
