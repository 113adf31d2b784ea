// Package client sends redacted documents to a Keyshift server.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// File is a redacted snapshot and its title, which may be empty.
type File struct {
	Name     string
	Snapshot *snapshot.Snapshot
}

// Created is the server's answer.
type Created struct {
	ID      string    `json:"id"`
	URL     string    `json:"url"`
	Kind    string    `json:"kind"`
	Uploads []Created `json:"uploads,omitempty"` // of a set, in the order they were sent
}

// Client talks to one server.
type Client struct {
	Server  *url.URL
	Token   string
	Retries int
	Timeout time.Duration // of each attempt; ten minutes if it is 0
	// Progress is told how much of the request has been sent, and Retrying why there is a wait. Neither may be nil.
	Progress func(sent, total int)
	Retrying func(cause error, wait time.Duration)
}

// Upload sends one file, or several as a set. Every attempt carries the same
// idempotency key, so an answer that is lost makes no duplicate.
func (c *Client) Upload(ctx context.Context, files []File, fields url.Values) (Created, error) {
	body, contentType, err := encode(files, fields)
	if err != nil {
		return Created{}, err
	}
	const firstWait, longestWait = 500 * time.Millisecond, time.Minute
	key, backoff := rand.Text(), firstWait
	for attempt := 0; ; attempt, backoff = attempt+1, min(2*backoff, longestWait) {
		created, err := c.attempt(ctx, body, contentType, key)
		passing, again := errors.AsType[passingError](err)
		if !again || attempt == c.Retries || ctx.Err() != nil {
			return created, err
		}
		wait := min(max(backoff, passing.wait), longestWait)
		c.Retrying(err, wait)
		select {
		case <-ctx.Done():
			return Created{}, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// passingError is a failure that another attempt may not meet.
type passingError struct {
	error
	wait time.Duration
}

func (e passingError) Unwrap() error { return e.error }

func encode(files []File, fields url.Values) ([]byte, string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, values := range fields {
		for _, value := range values {
			if err := form.WriteField(name, value); err != nil {
				return nil, "", err
			}
		}
	}
	for _, f := range files {
		part, err := form.CreateFormFile("file", f.Name)
		if err != nil {
			return nil, "", err
		}
		packed := gzip.NewWriter(part)
		if err := errors.Join(document.Write(packed, f.Snapshot), packed.Close()); err != nil {
			return nil, "", err
		}
	}
	err := form.Close()
	return body.Bytes(), form.FormDataContentType(), err
}

type reporting struct {
	*bytes.Reader
	progress func(sent, total int)
}

func (r reporting) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.progress(int(r.Size())-r.Len(), int(r.Size()))
	return n, err
}

func (c *Client) attempt(ctx context.Context, body []byte, contentType, key string) (Created, error) {
	const longestAnswer = 1 << 20
	timeout := cmp.Or(c.Timeout, 10*time.Minute)
	content := struct{ io.Reader }{reporting{bytes.NewReader(body), c.Progress}} // Without WriteTo, which would go around Read.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Server.JoinPath("api/v1/uploads").String(), content)
	if err != nil {
		return Created{}, err
	}
	request.ContentLength = int64(len(body))
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Idempotency-Key", key)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	// A redirect is not followed: the plan and the token go only where the user said.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Timeout: timeout, CheckRedirect: stay}).Do(request)
	if err != nil {
		return Created{}, passingError{error: fmt.Errorf("%w; check --server, and that it is running", err)}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, longestAnswer))
	if err != nil {
		return Created{}, passingError{error: fmt.Errorf("the answer was cut off: %w", err)}
	}
	var answer struct {
		Created
		Error *fault.Error `json:"error"`
	}
	err = fmt.Errorf("the server answered %s, and not as Keyshift does; check --server", response.Status)
	switch understood := json.Unmarshal(text, &answer) == nil; {
	case understood && response.StatusCode == http.StatusCreated && answer.URL != "":
		return answer.Created, nil
	case understood && answer.Error != nil && response.StatusCode == http.StatusUnauthorized && c.Token == "":
		err = errors.New("the server needs a token; set KEYSHIFT_TOKEN to one from `keyshift token create NAME --upload-only`")
	case understood && answer.Error != nil:
		err = answer.Error
	}
	switch response.StatusCode {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return Created{}, passingError{err, time.Duration(seconds) * time.Second}
	default:
		return Created{}, err
	}
}
