-- The words of each verdict's cause, evidence and failures, for searching.
-- The rows of earlier verdicts are added by the program, in the same transaction.
{words}
