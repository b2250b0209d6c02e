package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

const maxReplyBytes = 8 << 20

// client follows no redirect, which would lead to a sign-in page or to a host that nobody listed.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// getJSON reads a reply into out. signIn adds any credentials.
func getJSON(ctx context.Context, address string, signIn func(*http.Request), out any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "application/json")
	signIn(req)
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return errHidden
	default:
		return fmt.Errorf("GET %s: status %d", req.URL.Path, resp.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxReplyBytes)).Decode(out); err != nil {
		return fmt.Errorf("GET %s: reading the reply: %w", req.URL.Path, err)
	}
	return nil
}
