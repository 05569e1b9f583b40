/* Watches a machine with the model "fan", teaches it the state after its sensor was mounted anew,
 * and saves, resets and restores that. */
#include "check.h"
#include "fan.h"

static uint32_t learner[FAN_LEARNER_BYTES / 4], stream[FAN_STREAM_BYTES / 4];
static uint32_t detector[FAN_DETECTOR_BYTES / 4];
static uint8_t state[FAN_STATE_BYTES];

static void on_event(const fan_result *event, void *context) {
    (void)context;
    EXPECT(event->index, FAN_CLASS_ANOMALY);
}

/* The events in a recording, with what has been learned. */
static int events_in(const float *values, size_t count) {
    fan_result result;
    EXPECT(fan_learner_classify_window(learner, values, &result), 0);
    SHOW(result, FAN_CLASSES);
    EXPECT(fan_detector_start(detector, sizeof detector, 0), 0);
    return fan_learner_listen(learner, detector, values, count, on_event, NULL);
}

int main(void) {
    fan_result result;
    EXPECT(fan_self_test(), 0);
    EXPECT(fan_stream_start(stream, sizeof stream), 0);
    EXPECT(fan_detector_start(detector, sizeof detector, 0), 0);
    EXPECT(fan_listen(stream, detector, MOVED, COUNT(MOVED), on_event, NULL), 1);

    EXPECT(fan_learner_start(learner, sizeof learner), 0);
    EXPECT(events_in(MOVED, COUNT(MOVED)), 1);
    EXPECT(fan_learner_learn_window(learner, FAULTY), 0);
    EXPECT(fan_learner_add_normal(learner), FAN_ERROR_TOO_FEW);
    EXPECT(fan_learner_discard_samples(learner), 0);
    EXPECT(fan_stream_start(stream, sizeof stream), 0);
    for (size_t at = 0; at < COUNT(MOVED); at += FAN_CHANNELS) {
        if (fan_stream_push(stream, MOVED + at, FAN_CHANNELS, &result) == 1) {
            EXPECT(fan_learner_learn_stream(learner, stream), 0);
        }
    }
    EXPECT(fan_learner_add_normal(learner), 0);
    EXPECT(events_in(FAULTY, COUNT(FAULTY)), 1);

    int length = fan_learner_save(learner, state, sizeof state);
    for (int at = 0; at < length; at++) {
        printf("%02x", state[at]);
    }
    printf("\n");
    EXPECT(fan_learner_reset(learner), 0);
    EXPECT(events_in(MOVED, COUNT(MOVED)), 1);
    EXPECT(fan_learner_restore(learner, state, sizeof state), 0);
    EXPECT(events_in(MOVED, FAN_INPUTS), 0);
    return 0;
}
