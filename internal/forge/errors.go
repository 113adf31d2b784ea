package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

// refusal is an answer with a status that is no success. It leaves out the answer's text, which is not ours to print.
type refusal int

func (r refusal) Error() string { return fmt.Sprintf("%d %s", int(r), http.StatusText(int(r))) }

// refusalIn returns the refusal that a library's error stands for, or else that error.
func refusalIn(response *http.Response, err error) error {
	if err != nil && response != nil && response.StatusCode >= http.StatusMultipleChoices {
		return refusal(response.StatusCode)
	}
	return err
}

// mayPass reports whether another attempt could succeed.
func mayPass(err error) bool {
	if status, ok := errors.AsType[refusal](err); ok {
		return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	}
	_, isUnreached := errors.AsType[*url.Error](err)
	return isUnreached && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled)
}

// isUntold reports whether the forge refused to name the token's account, and would refuse again.
func isUntold(err error) bool {
	_, isRefusal := errors.AsType[refusal](err)
	return isRefusal && !mayPass(err)
}

var permissions = map[Kind]string{
	GitHub: "the token needs `pull-requests: write`, which a pull request from a fork does not get, and requests left in its rate limit",
	GitLab: "the token needs the `api` scope, and an account that is at least a Reporter of the project",
}

// explain adds the cure to an error.
func (r Review) explain(err error) error {
	status, isRefusal := errors.AsType[refusal](err)
	cure := "run the job again"
	switch {
	case !isRefusal:
		return fmt.Errorf("%s gave no usable answer: %w; check the API's address, and that the runner can reach it", r.Kind, err)
	case status == http.StatusUnauthorized:
		cure = "the token is wrong, expired or revoked"
	case status == http.StatusForbidden:
		cure = permissions[r.Kind]
	case status == http.StatusNotFound:
		cure = fmt.Sprintf("the token must be able to see request %d of %s", r.Number, r.Project)
	case status < http.StatusBadRequest:
		cure = "redirects are not followed, so check the API's address"
	}
	return fmt.Errorf("%s answered %w; %s", r.Kind, status, cure)
}
