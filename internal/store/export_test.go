package store

// ExecOnWriter runs a statement on SQLite's one writing connection.
func (s *Store) ExecOnWriter(statement string) error {
	_, err := s.writers.Exec(statement)
	return err
}
