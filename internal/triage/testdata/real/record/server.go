package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"
)

// server is a server on loopback that fails every request in one way.
type server struct{ *httptest.Server }

// serve starts a server. Its fault is an HTTP status, "reset", "cut" or "hang".
func serve(fault string) (server, error) {
	var handler http.HandlerFunc
	switch fault {
	case "reset":
		handler = reset
	case "cut":
		handler = cut
	case "hang":
		handler = hang
	default:
		status, err := strconv.Atoi(fault)
		if err != nil {
			return server{}, fmt.Errorf("server: %q is not an HTTP status, reset, cut or hang", fault)
		}
		handler = func(w http.ResponseWriter, _ *http.Request) { http.Error(w, http.StatusText(status), status) }
	}
	return server{httptest.NewServer(handler)}, nil
}

func (s server) port() string { return strconv.Itoa(s.Listener.Addr().(*net.TCPAddr).Port) }

// url names the server by its host's name, so that the output tells name and address apart.
func (s server) url() string { return "http://localhost:" + s.port() }

// rewrites gives pairs of old and new text that make the server a remote one.
func (s server) rewrites() []string {
	return []string{
		s.url(), "https://downloads.example.org",
		"localhost", "downloads.example.org",
		"127.0.0.1", "203.0.113.10",
		s.port(), "443",
	}
}

func reset(w http.ResponseWriter, _ *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(err)
	}
	_ = conn.(*net.TCPConn).SetLinger(0) // Close then sends RST.
	_ = conn.Close()
}

// cut sends less than it promises.
func cut(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "1048576")
	_, _ = w.Write(make([]byte, 4096))
}

func hang(_ http.ResponseWriter, r *http.Request) {
	select {
	case <-r.Context().Done():
	case <-time.After(time.Minute):
	}
}
