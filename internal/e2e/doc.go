// Package e2e tests the commands as a whole: the real server and the real
// Action, driven by signed events, against a fake GitHub and a fake bucket on
// loopback. All of its logs are composed.
package e2e
