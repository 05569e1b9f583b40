/* Prints the events that the model "listener" finds in a recording: first reading by reading, as
 * docs/c.md did it in 0.1.0, and then in blocks of several sizes. */
#include "check.h"
#include "listener.h"

static uint32_t stream[LISTENER_STREAM_BYTES / 4], detector[LISTENER_DETECTOR_BYTES / 4];

static void start(void) {
    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_detector_start(detector, sizeof detector, 0), 0);
    EXPECT(listener_detector_lasting(detector), 0);
}

static void reading_by_reading(void) {
    start();
    for (size_t at = 0; at < COUNT(VALUES); at += LISTENER_CHANNELS) {
        listener_result result;
        if (listener_stream_push(stream, VALUES + at, LISTENER_CHANNELS, &result) > 0 &&
            listener_detector_update(detector, result.index, result.confidence, result.verdict) > 0) {
            EXPECT(listener_detector_lasting(detector), 1);
            puts(result.label);
        }
    }
}

static void on_event(const listener_result *event, void *seen) {
    EXPECT(event->label == listener_label(event->index), 1);
    EXPECT(event->verdict, LISTENER_VERDICT_CLASS);
    printf("%s %d\n", event->label, event->confidence);
    ++*(int *)seen;
}

static void in_blocks(size_t block) {
    int seen = 0, reported = 0;
    start();
    for (size_t at = 0; at < COUNT(VALUES); at += block) {
        size_t count = COUNT(VALUES) - at < block ? COUNT(VALUES) - at : block;
        reported += listener_listen(stream, detector, VALUES + at, count, on_event, &seen);
    }
    EXPECT(reported, seen);
}

int main(void) {
    EXPECT(listener_listen(stream, detector, VALUES, 0, on_event, NULL), LISTENER_ERROR_NOT_STARTED);
    reading_by_reading();
    for (size_t readings = 9; readings <= 9000; readings *= 10) {
        in_blocks(readings * LISTENER_CHANNELS);
    }
    in_blocks(7); /* which ends in the middle of readings */

    EXPECT(listener_listen(stream, detector, VALUES, 0, on_event, NULL), 0);
    EXPECT(listener_listen(stream, detector, VALUES, 9, NULL, NULL), LISTENER_ERROR_NULL);
    EXPECT(listener_listen(stream, detector, NULL, 9, on_event, NULL), LISTENER_ERROR_NULL);
    EXPECT(listener_listen(stream, stream, VALUES, 9, on_event, NULL), LISTENER_ERROR_NOT_STARTED);
    return 0;
}
