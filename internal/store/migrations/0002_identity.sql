-- A test is known by its suite and its name. The suite is empty where it is
-- unknown, as it is for all earlier rows. The defaults let a replica of the
-- previous release go on writing until it is replaced.
CREATE TABLE flakes_with_suites (
    run BIGINT NOT NULL,
    suite TEXT NOT NULL DEFAULT '',
    test TEXT NOT NULL,
    PRIMARY KEY (run, suite, test)
) {clustered};
INSERT INTO flakes_with_suites (run, test) SELECT run, test FROM flakes;
DROP TABLE flakes;
ALTER TABLE flakes_with_suites RENAME TO flakes;
CREATE INDEX flakes_by_test ON flakes (test, suite, run);

-- The verdict's own fingerprint. runs.fingerprint remains that of the cause line.
ALTER TABLE runs ADD COLUMN verdict_fingerprint TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_verdict_fingerprint ON runs (verdict_fingerprint, at, job, fingerprint) WHERE verdict_fingerprint <> '';
