-- Times are Unix milliseconds, and 0 when unknown. A day is the number of whole
-- UTC days since 1970. Repositories are in lower case. Words in braces are
-- filled in for each database.

CREATE TABLE ci_triage_migrations (version INTEGER PRIMARY KEY, applied BIGINT NOT NULL);

CREATE TABLE probe (id {serial}, filler {bytes} NOT NULL);

CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires BIGINT NOT NULL) {clustered};

CREATE TABLE documents (name TEXT PRIMARY KEY, saved BIGINT NOT NULL, body {bytes} NOT NULL);

CREATE TABLE spends (budget TEXT NOT NULL, expires BIGINT NOT NULL);
CREATE INDEX spends_by_budget ON spends (budget, expires);

CREATE TABLE repositories (repo TEXT PRIMARY KEY, spelling TEXT NOT NULL, seen BIGINT NOT NULL);

-- A job with no name stands for a whole Actions workflow.
CREATE TABLE jobs (
    id {serial},
    repo TEXT NOT NULL,
    workflow TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (repo, workflow, name)
);

CREATE TABLE runs (
    seq {serial},
    id TEXT NOT NULL UNIQUE,
    job BIGINT NOT NULL,
    repo TEXT NOT NULL,
    pull BIGINT NOT NULL,
    author TEXT NOT NULL,
    branch TEXT NOT NULL,
    sha TEXT NOT NULL,
    url TEXT NOT NULL,
    started BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    recorded BIGINT NOT NULL,
    at BIGINT NOT NULL,     -- finished, else started, else recorded
    class TEXT NOT NULL,    -- 'none' for a pass
    phase TEXT NOT NULL,
    rule TEXT NOT NULL,     -- the rule that decides the class
    fingerprint TEXT NOT NULL,
    leg TEXT NOT NULL,      -- empty unless it is a rollback run
    older TEXT NOT NULL,
    newer TEXT NOT NULL
);
CREATE INDEX runs_by_time ON runs (at, class);
CREATE INDEX runs_by_job ON runs (job, at);
CREATE INDEX failures_by_job ON runs (job, class, rule, at) WHERE class <> 'none';
CREATE INDEX runs_by_commit ON runs (sha, repo);
CREATE INDEX runs_on_branches ON runs (job, branch, at, class, fingerprint) WHERE pull = 0;
CREATE INDEX runs_by_fingerprint ON runs (fingerprint, repo, at, pull, job) WHERE fingerprint <> '';
CREATE INDEX runs_unexplained ON runs (fingerprint, at, job) WHERE class = 'unknown';
CREATE INDEX runs_rolled_back ON runs (older, newer, phase, leg, class, rule, at) WHERE leg <> '';

-- The JSON of 'ci-triage analyze --format json', for each failed run.
CREATE TABLE verdicts (run {serial}, body TEXT NOT NULL);

CREATE TABLE findings (
    run BIGINT NOT NULL,
    rule TEXT NOT NULL,
    cause INTEGER NOT NULL, -- 1 for a cause, 0 if merely seen
    job BIGINT NOT NULL,
    at BIGINT NOT NULL,
    recorded BIGINT NOT NULL,
    PRIMARY KEY (run, rule)
) {clustered};
CREATE INDEX findings_by_rule ON findings (rule, at, cause, job, run);
CREATE INDEX causes_by_arrival ON findings (rule, recorded, run) WHERE cause = 1;

-- Tests that failed in a run whose job then passed on the same commit.
CREATE TABLE flakes (run BIGINT NOT NULL, test TEXT NOT NULL, PRIMARY KEY (run, test)) {clustered};
CREATE INDEX flakes_by_test ON flakes (test, run);

-- Daily totals, kept in step with runs and findings, so that no page reads every run.
CREATE TABLE job_days (
    job BIGINT NOT NULL,
    day INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    PRIMARY KEY (job, day)
) {clustered};
CREATE TABLE class_days (
    class TEXT NOT NULL,
    day INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    PRIMARY KEY (class, day)
) {clustered};
CREATE TABLE rule_days (
    rule TEXT NOT NULL,
    day INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    causes INTEGER NOT NULL,
    PRIMARY KEY (rule, day)
) {clustered};

CREATE TABLE retests (
    run_id TEXT NOT NULL,
    rule TEXT NOT NULL,
    repo TEXT NOT NULL,
    at BIGINT NOT NULL,
    outcome TEXT NOT NULL,  -- 'passed', 'failed', or empty until it is known
    PRIMARY KEY (run_id, rule)
);
CREATE INDEX retests_by_rule ON retests (rule, at, repo, outcome);

CREATE TABLE marks (
    run_id TEXT PRIMARY KEY,
    repo TEXT NOT NULL,
    job TEXT NOT NULL,
    rule TEXT NOT NULL,
    was TEXT NOT NULL,
    class TEXT NOT NULL,
    issue TEXT NOT NULL,
    author TEXT NOT NULL,
    at BIGINT NOT NULL
);
