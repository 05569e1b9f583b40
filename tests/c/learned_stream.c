/* Teaches the model "listener" a class from a window and one from a stream, and listens for them. */
#include "check.h"
#include "listener.h"

static uint32_t learner[LISTENER_LEARNER_BYTES / 4], stream[LISTENER_STREAM_BYTES / 4];
static uint32_t detector[LISTENER_DETECTOR_BYTES / 4];

static void show(const listener_learner_result *event, void *context) {
    (void)context;
    printf("%s %d\n", event->label, event->confidence);
}

int main(void) {
    listener_result unlearned;
    listener_learner_result result;
    EXPECT(listener_learner_start(learner, sizeof learner), 0);
    EXPECT(listener_learner_stream_push(learner, VALUES, 7, &result), 0);
    EXPECT(listener_learner_learn_window(learner, "first", VALUES), 0);
    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_learner_learn_stream(learner, "early", stream), LISTENER_ERROR_LENGTH);
    for (size_t at = 0; at < COUNT(VALUES); at++) {
        EXPECT(listener_stream_push(stream, VALUES + at, 1, &unlearned) >= 0, 1);
    }
    EXPECT(listener_learner_learn_stream(learner, "last", stream), 0);
    EXPECT(listener_learner_refit(learner), 0);

    EXPECT(listener_learner_classify_window(learner, VALUES, &result), 0);
    SHOW(result, LISTENER_CLASSES + 2);
    EXPECT(listener_learner_stream_push(learner, VALUES, 7, &result), 0);
    EXPECT(listener_learner_stream_push(learner, VALUES + 7, COUNT(VALUES) - 7, &result),
           LISTENER_ERROR_BLOCK);
    EXPECT(listener_learner_stream_push(learner, VALUES + 7, LISTENER_INPUTS - 7, &result), 1);
    SHOW(result, LISTENER_CLASSES + 2);

    EXPECT(listener_learner_refit(learner), 0); /* which starts its stream again */
    EXPECT(listener_detector_start(detector, sizeof detector, 1), 0);
    EXPECT(listener_learner_listen(learner, detector, VALUES, COUNT(VALUES), show, NULL) > 0, 1);
    return 0;
}
