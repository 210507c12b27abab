package command

import (
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// answering makes the handler of a command whose response is a report, as JSON.
func answering(gather func(*request) (any, mq.Result)) handler {
	return action(func(r *request) mq.Result {
		answer, result := gather(r)
		if result.Failed() {
			return result
		}
		response, err := text.JSON(answer)
		if err != nil {
			return mq.Fail(mq.MQRC_UNEXPECTED_ERROR, err.Error())
		}
		if len(response) > maxDumpLength {
			return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the answer is longer than the limit of %d MiB; ask emcue topics for one branch, or use DISPLAY", maxDumpLength>>20)
		}
		r.response = response
		return mq.OK
	})
}
