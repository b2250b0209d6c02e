-- 1 if the pull request is known to be no stranger's. Of earlier rows it is not known.
ALTER TABLE runs ADD COLUMN trusted INTEGER NOT NULL DEFAULT 0;

-- Finds failed runs by a hash of what their failures could be learned by:
-- the fingerprint, the test, the rule or the job.
-- Earlier runs have no rows here, and are found by runs.fingerprint.
CREATE TABLE failures (
    run BIGINT NOT NULL,
    hash BIGINT NOT NULL,
    repo TEXT NOT NULL,
    at BIGINT NOT NULL,
    pull BIGINT NOT NULL,
    PRIMARY KEY (run, hash)
) {clustered};
CREATE INDEX failures_by_hash ON failures (hash, repo, at, pull, run);
CREATE INDEX failed_runs_by_job ON runs (job, at, pull) WHERE class <> 'none';

-- The latest mark of each fingerprint.
CREATE TABLE marked_failures (
    repo TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    hash BIGINT NOT NULL,   -- as in failures
    class TEXT NOT NULL,
    issue TEXT NOT NULL,
    author TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (repo, fingerprint)
);

-- Stretches of sorted test names, which runs share.
CREATE TABLE test_lists (
    id {serial},            -- a hash of the names
    used BIGINT NOT NULL,   -- the start of the last day on which a run named it
    body {bytes} NOT NULL   -- deflated JSON
);

-- The last three columns each hold ids of test_lists, eight bytes for each.
CREATE TABLE run_tests (
    run {serial},
    reported INTEGER NOT NULL, -- 0 if there was no report, so that only failed tests are known
    ran {bytes} NOT NULL,
    failed {bytes} NOT NULL,
    flaked {bytes} NOT NULL
);
