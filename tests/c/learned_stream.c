/* Teaches the model "listener" a class from a window and one from a stream, and listens for them. */
#include "check.h"
#include "listener.h"

static uint32_t learner[LISTENER_LEARNER_BYTES / 4], stream[LISTENER_STREAM_BYTES / 4];

int main(void) {
    listener_result unlearned;
    listener_learner_result result;
    EXPECT(listener_learner_start(learner, sizeof learner), 0);
    EXPECT(listener_learner_stream_push(learner, VALUES, 7, &result), 0);
    EXPECT(listener_learner_learn_window(learner, "first", VALUES), 0);
    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_learner_learn_stream(learner, "early", stream), LISTENER_ERROR_LENGTH);
    EXPECT(listener_stream_push(stream, VALUES, COUNT(VALUES), &unlearned) > 1, 1);
    EXPECT(listener_learner_learn_stream(learner, "last", stream), 0);
    EXPECT(listener_learner_refit(learner), 0);

    EXPECT(listener_learner_classify_window(learner, VALUES, &result), 0);
    SHOW(result, LISTENER_CLASSES + 2);
    EXPECT(listener_learner_stream_push(learner, VALUES, 7, &result), 0);
    EXPECT(listener_learner_stream_push(learner, VALUES + 7, COUNT(VALUES) - 7, &result) > 1, 1);
    SHOW(result, LISTENER_CLASSES + 2);
    return 0;
}
