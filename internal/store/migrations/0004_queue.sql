-- The first release kept indexes of its own on River's table. A replica of that
-- release works without them until it is replaced.
DROP INDEX IF EXISTS tasks_by_group;
DROP INDEX IF EXISTS tasks_by_key;
